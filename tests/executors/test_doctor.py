import shutil

import pytest

from paul_lint import Executor, hookimpl
from paul_lint.cli.main import main
from support.execution import fake_program


@pytest.fixture
def doctor(tmp_path, monkeypatch, capsys):
    """Runs it in a new project, and gives the exit code and the output with spaces squeezed."""
    (tmp_path / ".paul").mkdir()
    monkeypatch.chdir(tmp_path)

    def run(config=None, **plugins):
        if config:
            (tmp_path / ".paul" / "paul-lint.yaml").write_text(config)
        return main(["doctor"], plugins), " ".join(capsys.readouterr().out.split())

    return run


def test_a_healthy_machine_has_no_problem_and_no_model_is_asked(agents, doctor):
    code, output = doctor()
    assert code == 0, output
    for line in ("ok git git version", "ok bash GNU bash", "ok claude logged in", "codex-cli"):
        assert line in output
    assert agents.model.prompts == []


def test_a_missing_login_is_a_problem_with_its_command(agents, doctor, monkeypatch):
    monkeypatch.delenv("CLAUDE_CODE_OAUTH_TOKEN")
    code, output = doctor()
    assert code == 1
    assert "problem claude not logged in Run: claude auth login" in output
    assert output.endswith("1 problem.")


def test_with_no_agent_it_says_how_to_install_each(doctor):
    code, output = doctor()
    assert code == 1
    assert "npm install -g @anthropic-ai/claude-code" in output
    assert "npm install -g @openai/codex" in output


def test_one_agent_is_enough_and_a_configured_program_is_not_started(doctor, tmp_path, monkeypatch):
    fake_program(tmp_path / "bin", "acme", f"touch {tmp_path}/started", monkeypatch)
    code, output = doctor("executors: {acme: {argv: [acme]}}")
    assert (code, (tmp_path / "started").exists()) == (0, False)
    assert "ok acme installed" in output and "note codex" in output


def test_missing_git_and_bash(doctor, tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(tmp_path))
    _, output = doctor()
    assert "problem git" in output and "Install git" in output
    assert "problem bash" in output and "Install bash" in output


@pytest.mark.parametrize("name", ["claude", "codex"])
def test_a_cli_that_does_not_start(doctor, tmp_path, monkeypatch, name):
    fake_program(tmp_path / "bin", name, "printf '\\033[2Jno binary' >&2; exit 1", monkeypatch)
    assert f"problem {name} does not start (exit code 1: no binary) Run: npm" in doctor()[1]


@pytest.mark.parametrize(
    "config",
    ["lnit: {}", "a: [", "lint: {ignore: [no-such-rule]}", "executors: {auto: {argv: [a]}}"],
)
def test_the_rest_is_reported_when_the_configuration_is_broken(doctor, config):
    code, output = doctor(config)
    assert code == 1
    assert "problem configuration" in output and "paul-lint.yaml:" in output
    assert "ok git" in output and "note claude" in output


def test_a_plugin_that_raises_is_named_and_the_rest_is_reported(doctor):
    class Broken:
        @hookimpl
        def paul_executors(self):
            raise KeyError("oops")

    class Moody(Executor):
        name = "moody"

        @hookimpl
        def paul_executors(self):
            return [self]

        def diagnose(self):
            raise RuntimeError("no mood")

    code, output = doctor(broken=Broken(), moody=Moody())
    assert code == 1
    assert "problem plugins 'broken': KeyError" in output and "-p no:broken" in output
    assert "problem moody RuntimeError: no mood" in output
    assert "ok configuration" in output and "note codex" in output


def test_outside_a_project(doctor, tmp_path):
    shutil.rmtree(tmp_path / ".paul")
    (tmp_path / ".git").mkdir()
    assert "note project no .paul/ here or above" in doctor()[1]


def test_an_old_git_is_a_problem(doctor, tmp_path, monkeypatch):
    fake_program(tmp_path / "bin", "git", "echo git version 2.30.2", monkeypatch)
    assert "problem git git version 2.30.2 Install git 2.32 or later." in doctor()[1]
