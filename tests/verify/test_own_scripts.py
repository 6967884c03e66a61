"""Checks whose scripts the agent wrote, changed or deleted."""

import json
import shutil

import pytest

from paul_lint.testing.scripted import Turn
from support.plans import project_with, task

needs_make = pytest.mark.skipif(not shutil.which("make"), reason="make is not installed")
needs_npm = pytest.mark.skipif(not shutil.which("npm"), reason="npm is not installed")


def first_verdicts(tmp_path, verify, turn, files, declared="a.txt", check="verify"):
    project = project_with(tmp_path / "project", task(declared, verify), files=files)
    project.agents.task(1, turn)
    project.apply("--judge", "off")
    return [e.verdict for e in project.state.tasks[1].attempts[0].evidence if e.check == check]


@pytest.mark.parametrize(
    ("text", "path", "script"),
    [
        ("sh scripts/check.sh", "scripts/check.sh", "nosuchcmd"),
        ("cd web && bash check.sh", "web/check.sh", "nosuchcmd 2>/dev/null"),
        ("timeout 9 bash -e check.sh", "check.sh", "cd nowhere"),
        ("sh check.sh", "check.sh", "python3 -m nosuchmodule"),
        pytest.param("make test", "Makefile", "test:\n\tnosuchcmd\n", marks=needs_make),
    ],
)
def test_what_the_tasks_own_script_lacks_is_its_failure(bench, text, path, script):
    bench.write({path: script})
    assert bench.verdicts(text, files=[path]) == "reject"
    assert bench.verdicts(text, files=["else.txt"]) == "unverified"


def test_what_the_command_itself_lacks_is_still_unverified(bench):
    bench.write({"check.sh": "true"})
    assert bench.verdicts("sh check.sh && absent/bin/pytest", files=["check.sh"]) == "unverified"


@needs_make
def test_a_missing_makefile_is_like_a_missing_script(bench):
    assert bench.verdicts("make test") == "unverified"
    assert bench.verdicts("make test", files=["Makefile"]) == "reject"
    bench.write({"Makefile": "other:\n"})
    assert bench.verdicts("make test") == "reject"


@pytest.mark.parametrize(
    ("turn", "declared", "verdict"),
    [
        (Turn({"a.txt": "", "check.sh": "true"}), "a.txt", "open"),
        (Turn({"a.txt": "", "check.sh": "true"}), "a.txt, check.sh", "pass"),
        (Turn({"a.txt": "", "check.sh": "nosuchcmd"}), "a.txt", "reject"),
        (Turn({"a.txt": ""}, shell="rm -f check.sh"), "a.txt", "reject"),
        (Turn({"a.txt": "", "other.sh": ""}), "a.txt", "pass"),
    ],
)
def test_an_agent_cannot_loosen_its_script(tmp_path, turn, declared, verdict):
    files = {"check.sh": "test -f a.txt"}
    assert first_verdicts(tmp_path, "bash check.sh", turn, files, declared) == [verdict]


@needs_npm
@pytest.mark.parametrize(("test", "verdict"), [("true", "open"), ("test -f a.txt", "pass")])
def test_only_the_scripts_of_a_package_count(tmp_path, monkeypatch, test, verdict):
    monkeypatch.setenv("npm_config_update_notifier", "false")
    before = {"package.json": json.dumps({"scripts": {"test": "test -f a.txt"}})}
    after = json.dumps({"scripts": {"test": test}, "dependencies": {}})
    turn = Turn({"a.txt": "", "package.json": after})
    assert first_verdicts(tmp_path, "npm test", turn, before) == [verdict]


def test_a_configured_check_cannot_be_loosened_either(tmp_path):
    files = {"check.sh": "false", ".paul/paul-lint.yaml": "checks: [{command: [sh, check.sh]}]"}
    turn = Turn({"a.txt": "", "check.sh": "true"})
    assert first_verdicts(tmp_path, None, turn, files, check="checks") == ["open"]


def test_the_final_verification_doubts_a_script_that_a_task_changed(tmp_path):
    options = {"files": {"check.sh": "false"}, "verification": "- [ ] `sh check.sh`"}
    project = project_with(tmp_path, task("a.txt"), **options)
    project.agents.task(1, Turn({"a.txt": "", "check.sh": "true"}))
    assert project.apply("--judge", "off").exit_code == 0
    assert "check.sh, which it runs, was changed" in project.state.tasks[0].unverified[0]
