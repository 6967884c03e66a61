"""`python -m paul_lint.testing.mock_model RULES --home DIR -- COMMAND`."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

EXAMPLE = Path(__file__).parents[2] / "docs" / "example"


@pytest.fixture
def mocked(tmp_path):
    def run(*command, stdin=""):
        mock = [sys.executable, "-m", "paul_lint.testing.mock_model", EXAMPLE / "mock-rules.json"]
        return subprocess.run(
            [*mock, "--home", "home", "--", *command],
            cwd=tmp_path,
            input=stdin,
            capture_output=True,
            encoding="utf-8",
            timeout=240,
        )

    return run


def test_the_command_gets_stdin_and_path_but_no_credentials(mocked, tmp_path, monkeypatch):
    monkeypatch.setenv("ANTHROPIC_API_KEY", "real")
    script = "import json, os, sys; print(json.dumps([input(), sys.argv, {**os.environ}])); exit(7)"
    done = mocked(sys.executable, "-c", script, "--", "--home", stdin="typed\n")
    typed, argv, env = json.loads(done.stdout)
    assert (done.returncode, typed, argv[1:]) == (7, "typed", ["--", "--home"])
    assert "ANTHROPIC_API_KEY" not in env
    assert (env["PATH"], env["HOME"]) == (os.environ["PATH"], str(tmp_path / "home"))


@pytest.mark.parametrize(
    ("command", "message"), [([], "must follow"), (["no-such-tool"], "Cannot start no-such-tool")]
)
def test_a_missing_command_is_a_usage_error(mocked, command, message):
    done = mocked(*command)
    assert done.returncode == 2 and message in done.stderr


@pytest.mark.agents
def test_the_example_is_done_by_the_real_agents(mocked, tmp_path, monkeypatch):
    # The example's tests import it from the current folder.
    monkeypatch.delenv("PYTHONSAFEPATH", raising=False)
    project = shutil.copytree(EXAMPLE, tmp_path / "notes-demo")
    waiting = mocked("paul-lint", "apply", "notes-demo")
    assert waiting.returncode == 3, waiting.stdout + waiting.stderr
    assert "Three exporters and their tests." in waiting.stdout

    tests = [sys.executable, "-m", "unittest", "discover", "-s", "tests"]
    tested = subprocess.run(tests, cwd=project, capture_output=True, text=True)
    assert tested.returncode == 0 and "Ran 3 tests" in tested.stderr

    done = mocked("paul-lint", "apply", "notes-demo", "--answer", "approved")
    assert done.returncode == 0, done.stdout + done.stderr
    assert "Accepted on first try: 4" in done.stdout and "Tasks via Codex: 2" in done.stdout
    assert "APPLY complete" in (project / ".paul" / "STATE.md").read_text("utf-8")
