"""`undo`, `status` and `clean`."""

import pytest

from paul_lint.run.start import KEPT_RUNS
from paul_lint.testing.scripted import Turn
from support.plans import HUMAN_VERIFY, task, work_tree


@pytest.fixture
def applied(make):
    project = make(task("a.txt"), task("new/b.txt"), files={"a.txt": "old\n", "gone.txt": "x"})
    project.write({"a.txt": "uncommitted\n"})
    project.before = project.tree()
    project.agents.task(1, Turn({"a.txt": "a\n"}, deletes=["gone.txt"]))
    project.agents.task(2, Turn({"new/b.txt": "b\n"}))
    assert project.apply().exit_code == 0
    return project


def test_undo_restores_everything_and_the_plan_can_run_again(applied):
    assert applied.run("undo").exit_code == 0
    assert applied.tree() == applied.before
    assert not (applied.root / "new").exists()
    assert applied.run("undo").exit_code == 0
    assert "Starting run 2" in applied.apply().stdout


def test_undo_changes_nothing_when_the_person_has_edited_a_file(applied):
    applied.write({"a.txt": "mine\n"})
    tree, result = applied.tree(), applied.run("undo")
    assert (result.exit_code, applied.tree()) == (1, tree)
    assert "a.txt" in result.stderr


def test_force_saves_the_persons_version(applied):
    applied.write({"a.txt": "mine\n"})
    assert applied.run("undo", "--force").exit_code == 0
    assert applied.tree() == applied.before
    [[entry]] = applied.run("aside", "--format", "json").json_lines
    applied.run("aside", "--restore", str(entry["entry"]), "--file", "a.txt")
    assert applied.tree() == {**applied.before, "a.txt": b"mine\n"}


def test_an_edit_between_two_tasks_is_the_persons_too(make):
    project = make(task("a.txt"), HUMAN_VERIFY, task("a.txt"))
    project.agents.task(1, Turn({"a.txt": "one\n"}))
    project.agents.task(3, Turn(shell="echo three >> a.txt"))
    project.apply()
    project.write({"a.txt": "one\nmine\n"})
    project.answer("approved")
    assert (project.run("undo").exit_code, project.read("a.txt")) == (1, "one\nmine\nthree\n")


def test_one_task_is_undone_and_then_redone(applied):
    after = work_tree(applied)
    assert applied.run("undo", "--task", "1").exit_code == 0
    assert work_tree(applied) == {"a.txt": b"uncommitted\n", "gone.txt": b"x", "new/b.txt": b"b\n"}
    assert "Task 1: pending" in applied.run("status").stdout
    assert (applied.apply().exit_code, work_tree(applied)) == (0, after)
    assert len(applied.agents.prompts(2)) == 1
    assert applied.run("undo").exit_code == 0
    assert applied.tree() == applied.before


def test_status_shows_the_open_question(make):
    project = make(HUMAN_VERIFY)
    assert project.run("status").exit_code == 1
    project.apply()
    assert "--answer approved" in project.run("status").stdout
    [shown] = project.run("status", "--format", "json").json_lines
    assert (shown["status"], shown["question"]["kind"]) == ("waiting", "checkpoint:human-verify")


def test_storage_is_bounded_but_an_unfinished_run_stays(make):
    other = ".paul/phases/01-example/01-02-PLAN.md"
    project = make(task("a.txt"), files={other: f"<tasks>\n{HUMAN_VERIFY}\n</tasks>\n"})
    assert project.run("apply", other).exit_code == 3
    project.agents.task(1, Turn({"a.txt": "a"}))
    for _ in range(KEPT_RUNS + 1):
        project.apply("--restart", "--judge", "off")
        project.run("undo")
    folder = project.record.folder.parent
    assert len(list(folder.glob("*/store"))) == KEPT_RUNS + 1
    project.run("clean", "--keep", "0")
    assert [path.parent.name for path in folder.glob("*/store")] == ["1"]
    assert project.run("apply", other, "--answer", "approved").exit_code == 0
