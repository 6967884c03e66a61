"""Verify commands and configured checks as steps of a run."""

import json
import sys

import pytest

from paul_lint.testing.scripted import Turn
from paul_lint_checks.running import ARGUMENT_BYTES, batches
from support.plans import project_with, task

RECORD = """import json, os, sys
with open(os.environ["CALLS"], "a") as calls:
    print(json.dumps(sys.argv[1:]), file=calls)
sys.exit("found a tab" if any("\\t" in open(path).read() for path in sys.argv[1:]) else 0)
"""


@pytest.fixture
def checked(tmp_path, monkeypatch):
    """Gives a project with one configured check, and a function for that check's arguments."""
    calls = tmp_path / "calls"
    calls.touch()
    monkeypatch.setenv("CALLS", str(calls))

    def make(*tasks, check, files=(), **options):
        config = json.dumps({"checks": [{"command": [sys.executable, "-c", RECORD], **check}]})
        files = {".paul/paul-lint.yaml": config, **dict(files)}
        project = project_with(tmp_path / "project", *tasks, files=files, **options)
        return project, lambda: [json.loads(line) for line in calls.read_text().splitlines()]

    return make


def test_a_failing_command_reaches_the_next_prompt(tmp_path):
    project = project_with(tmp_path, task("a.txt", "grep -q right a.txt"))
    project.agents.task(1, Turn({"a.txt": "wrong"}), Turn({"a.txt": "right"}))
    assert project.apply().exit_code == 0
    assert "`grep -q right a.txt` exited with 1" in project.agents.prompts(1)[1]


def test_a_missing_program_costs_no_retry_and_is_listed(tmp_path):
    project = project_with(tmp_path, task("a.txt", "absent/bin/pytest -q"))
    project.agents.task(1, Turn({"a.txt": "a"}))
    result = project.apply()
    assert (result.exit_code, len(project.agents.prompts(1))) == (0, 1)
    assert "absent/bin/pytest is missing" in result.stdout


def test_a_check_gets_the_changed_files_that_match_as_arguments(checked):
    project, calls = checked(
        task("a.py"),
        check={"files": ["*.py"], "exclude": ["vendor/"]},
        files={"gone.py": "", "same.py": ""},
    )
    names = ["a.py", "-n.py", "src/$(touch x) y.py", "vendor/v.py", "notes.md"]
    project.agents.task(1, Turn(dict.fromkeys(names, "x"), deletes=["gone.py"]))
    assert project.apply().exit_code == 0
    assert calls() == [["./-n.py", "a.py", "src/$(touch x) y.py"]]


def test_a_failing_check_rejects_and_sees_the_files_of_earlier_attempts(checked):
    project, calls = checked(task("a.py, b.py"), check={"name": "tabs", "files": ["*.py"]})
    project.agents.task(1, Turn({"a.py": "x", "b.py": "\t"}), Turn({"b.py": " "}))
    assert project.apply().exit_code == 0
    feedback = project.agents.prompts(1)[1]
    assert "Check 'tabs' exited with 1" in feedback and "found a tab" in feedback
    assert calls() == [["a.py", "b.py"]] * 2


@pytest.mark.parametrize(("check", "count"), [({}, 2), ({"files": ["*.py"]}, 0)])
def test_only_a_check_without_globs_always_runs(checked, check, count):
    project, calls = checked(task("a.txt"), check=check, verification="- [ ] `test -f a.txt`")
    project.agents.task(1, Turn({"a.txt": "a"}))
    assert project.apply().exit_code == 0
    assert calls() == [[]] * count


def test_a_check_whose_program_is_missing_is_unverified(checked):
    project, _ = checked(task("a.txt"), check={"command": ["absent-linter"]})
    project.agents.task(1, Turn({"a.txt": "a"}))
    result = project.apply()
    assert (result.exit_code, len(project.agents.prompts(1))) == (0, 1)
    assert "Check 'absent-linter' was not run" in result.stdout


@pytest.mark.parametrize("command", [[], "ruff check"])
def test_a_command_that_is_no_list_of_words_is_a_configuration_error(checked, command):
    project, _ = checked(task("a.txt"), check={"command": command})
    result = project.apply()
    assert (result.exit_code, "command" in result.stderr) == (2, True)


def test_many_files_go_in_batches_that_fit():
    paths = [f"zażółć/{number}.py" for number in range(20_000)]
    made = list(batches(["lint", "-q"], paths))
    assert [path for argv in made for path in argv[2:]] == paths
    assert all(argv[:2] == ("lint", "-q") for argv in made)
    assert max(len(" ".join(argv).encode()) for argv in made) < ARGUMENT_BYTES
