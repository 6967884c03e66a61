"""What stops a run from starting, and the commands that start nothing."""

import os
from pathlib import Path

import pytest

from paul_lint.testing.scratch import PLAN
from paul_lint.testing.scripted import Turn
from support.plans import HUMAN_VERIFY, plan, task

SECOND = ".paul/phases/01-example/01-02-PLAN.md"
WRITE_A = Turn({"a.txt": "a\n"})


def refused(project, *args, plan_path=PLAN):
    calls, result = len(project.agents.calls), project.run("apply", plan_path, *args)
    assert (result.exit_code, len(project.agents.calls)) == (1, calls)
    return result.stderr


def test_lint_errors(make):
    assert "Did you mean" in refused(make(task("a.txt"), delegation="paralel"))


def test_a_summary_unless_restarting(make):
    project = make(task("a.txt"), files={PLAN.replace("PLAN", "SUMMARY"): ""})
    project.agents.task(1, WRITE_A)
    assert "--restart" in refused(project)
    assert project.apply("--restart").exit_code == 0


def test_a_missing_executor(make):
    project = make(task("a.txt"), delegation="codex")
    project.agents.missing = {"codex"}
    assert "'codex' is not installed" in refused(project)


def test_a_dependency_is_finished_by_a_whole_run(make):
    project = make(
        task("a.txt"), files={SECOND: plan(task("a.txt"), depends_on=["01-01"], number="02")}
    )
    assert "01-01-PLAN.md" in refused(project, plan_path=SECOND)
    project.apply()
    project.answer("skip")
    assert "no task skipped" in refused(project, plan_path=SECOND)
    project.agents.task(1, WRITE_A)
    assert project.apply("--restart").exit_code == 0
    assert project.run("apply", "01-02").exit_code == 0


@pytest.mark.parametrize("spelling", ["~/notes/a.txt", "../shared/a.txt", "link/a.txt"])
def test_outside_files_need_consent_and_are_undone(make, spelling):
    project = make(task(spelling))
    (project.root.parent / "shared").mkdir()
    (project.root / "link").symlink_to("../shared")
    folder = (project.root / Path(spelling).expanduser()).resolve().parent
    project.write({str(folder / "other.txt"): "old"})
    assert f"--allow-outside {folder}" in refused(project)
    assert "--allow-outside" in refused(project, "--allow-outside", f"{folder}-elsewhere")
    granted = []
    writes = {spelling: "a", str(folder / "other.txt"): "undeclared"}
    project.agents.task(1, Turn(writes, call=lambda request: granted.extend(request.outside)))
    assert project.apply("--allow-outside", str(folder.parent)).exit_code == 0
    assert granted == [folder]
    assert project.run("undo").exit_code == 0
    assert {path.name: path.read_text() for path in folder.iterdir()} == {"other.txt": "old"}


def test_a_link_planted_by_an_earlier_task_gets_no_consent(make):
    project = make(task("a.txt"), task("out/b.txt"))
    project.agents.task(1, Turn({"a.txt": "a"}, shell="mkdir ../far; ln -s ../far out"))
    result = project.apply()
    assert result.exit_code == 1 and "--allow-outside" in result.stderr
    assert project.agents.prompts(2) == []


@pytest.mark.parametrize(
    "args", [("--delegation", "nobody"), ("--judge", "x"), ("--jobs", "0"), ("--timeout", "nan")]
)
def test_wrong_options(make, args):
    assert make(task("a.txt")).apply(*args).exit_code == 2


def test_a_run_remembers_its_options(make):
    project = make(HUMAN_VERIFY, task("a.txt"), delegation="")
    project.agents.task(2, WRITE_A)
    project.apply("--delegation", "codex", "--judge", "off")
    assert project.run("apply", "--answer", "approved").exit_code == 0
    assert [(call.executor, call.is_review) for call in project.agents.calls] == [("codex", False)]


def test_a_dry_run_changes_and_starts_nothing(make):
    project = make(*(task(f"{name}.txt") for name in "abcd"), HUMAN_VERIFY, task("~/x/e.txt"))
    before = project.tree()
    [shown] = project.apply("--dry-run", "--format", "json").json_lines
    assert shown["mode"] == "auto"
    assert [each["wave"] for each in shown["tasks"]] == [1, 2, 3, 4, 5, 6]
    executors = [each["executor"] for each in shown["tasks"]]
    assert executors == ["codex", "codex", "claude", "claude", "person", "claude"]
    assert "would be refused" in project.apply("--dry-run").stdout
    assert (project.tree(), project.agents.calls) == (before, [])
    assert not os.path.exists(os.environ["PAUL_LINT_STATE_DIR"])


@pytest.mark.parametrize("delegation", ["auto", "codex"])
def test_prompt_prints_what_the_executor_gets(make, delegation):
    project = make(task("a.txt"), HUMAN_VERIFY, delegation=delegation)
    printed = project.run("prompt", PLAN, "--task", "1").stdout
    project.apply()
    assert printed == project.agents.prompts(1)[0]
    assert project.run("prompt", PLAN, "--task", "2").exit_code == 2
