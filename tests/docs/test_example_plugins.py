"""The plugins under docs/examples, loaded as their page says: with -p."""

import json
import subprocess
import sys

import pytest

from paul_lint.testing import Turn, sketch_plan
from support.manual import EXAMPLES


def test_an_evaluation_hook_rejects_an_attempt(paul_project):
    paul_project.configure("size-limit: 10")
    paul_project.write({"legacy.txt": "x" * 20})
    paul_project.write_plan(sketch_plan([{"files": "a.txt, legacy.txt"}]))
    large = Turn({"a.txt": "x" * 11, "legacy.txt": "y" * 21})
    paul_project.agents.task(1, large, Turn({"a.txt": "x" * 10}))
    result = paul_project.apply("-p", str(EXAMPLES / "size_limit.py"))
    assert result.exit_code == 0 and "Retried: 1" in result.stdout
    feedback = paul_project.agents.prompts(1)[1]
    assert "a.txt has 11 bytes. Keep it within 10." in feedback and "legacy.txt has" not in feedback


@pytest.mark.parametrize(
    ("mode", "options", "executors"),
    [
        ("auto", (), ["claude", "claude"]),
        ("auto", ("-p", "by_file_type.py"), ["codex", "claude"]),
        ("codex", ("-p", "by_file_type.py"), ["codex", "codex"]),
    ],
)
def test_a_plugin_replaces_the_routing(example, mode, options, executors):
    example.write_plan(sketch_plan([{"files": "a.py"}, {"files": "b.py, b.md"}], delegation=mode))
    example.agents.task(1, Turn({"a.py": "a = 1\n"}))
    example.agents.task(2, Turn({"b.py": "b = 1\n"}))
    assert example.apply(*options).exit_code == 0
    assert [*example.agents.executors(1), *example.agents.executors(2)] == executors


def test_a_reporter_formats_a_run(example):
    result = example.run("apply", "-p", "tally.py", "--format", "tally")
    *decisions, last = result.stdout.splitlines()
    assert result.exit_code == 3 and last.startswith("waiting: ")
    assert sorted(decisions) == [f"task {number}: accept" for number in range(5)]


def test_a_reporter_formats_the_findings_of_an_added_rule(example):
    rule = json.loads(example.run("plugins", "-p", "short_names.py", "--format", "json").stdout)
    assert "short_names.py" in rule["hooks"]["paul_rules"]
    example.write_plan(sketch_plan([{"files": "a", "name": "n" * size} for size in (50, 51, 52)]))
    plugins = ("-p", "tally.py", "-p", "short_names.py")
    result = example.run(*plugins, "--format", "tally", "--select", "long-task-name")
    assert result.stdout == "2 long-task-name\n"


def test_the_example_test_passes(example):
    command = [sys.executable, "-m", "pytest", "-q", "test_size_limit.py"]
    done = subprocess.run(command, cwd=example.root, capture_output=True, text=True)
    assert done.returncode == 0 and "1 passed" in done.stdout, done.stdout
