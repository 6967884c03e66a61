import pytest

from paul_lint.process.shims import past_shim

JSON = '{"a": "b & c"}'
NODE_SHIM = r"""@ECHO off
IF EXIST "%dp0%\node.exe" (
  SET "_prog=%dp0%\node.exe"
)
endLocal & goto #_undefined_# 2>NUL || title %COMSPEC% & "%_prog%"  "%dp0%\lib\cli.js" %*
"""


@pytest.fixture
def resolve(tmp_path):
    def resolve(text, *arguments):
        (tmp_path / "agent.cmd").write_text(text)
        (tmp_path / "agent.cmd").chmod(0o755)
        return past_shim(["agent.cmd", *arguments], str(tmp_path))

    return resolve


def test_a_script_is_given_to_node(resolve, tmp_path):
    assert resolve(NODE_SHIM, JSON) == ["node", str(tmp_path / "lib" / "cli.js"), JSON]


def test_a_native_program_is_started_directly(resolve, tmp_path):
    assert resolve(r'"%dp0%\bin\a.exe"   %*', JSON) == [str(tmp_path / "bin" / "a.exe"), JSON]


def test_another_batch_file_gets_only_harmless_arguments(resolve, tmp_path):
    assert resolve("acme %*", "run") == [str(tmp_path / "agent.cmd"), "run"]
    with pytest.raises(ValueError, match="would interpret"):
        resolve("acme %*", JSON)
