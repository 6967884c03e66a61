"""Files that both the person and the run have touched."""

import pytest

from paul_lint.testing.scratch import PLAN
from paul_lint.testing.scripted import Turn
from support.plans import human_action, plan, task, work_tree

POLISH = "Zażółć gęślą jaźń, a potem wróć.\n"
BLOCKED = "Status: BLOCKED"


def inline(make, **files):
    files = {"db.sql": "old\n", "notes.txt": "old\n", **files}
    project = make(task("a.txt"), delegation="off", protect=["db.sql"], files=files)
    assert project.apply().exit_code == 3
    return project


def test_recheck_after_a_block_shows_the_judge_the_file_as_it_is_now(make):
    project = make(task("a.txt"))
    project.agents.task(1, Turn({"a.txt": "agent\n"}, says=BLOCKED))
    project.apply()
    project.write({"a.txt": "agent\nperson\n"})
    assert project.answer("recheck").exit_code == 0
    assert "+agent\n+person" in project.agents.prompts(1, review=True)[0]


def test_lost_letters_do_not_pass_once_the_person_has_touched_the_file(make):
    project = make(task("a.txt"), files={"a.txt": POLISH})
    project.agents.task(1, Turn({"a.txt": POLISH.encode("ascii", "replace")}))
    project.apply()
    project.write({"a.txt": project.read("a.txt") + "More.\n"})
    assert project.answer("recheck").exit_code == 3


def test_the_persons_own_encoding_is_not_repaired(make):
    project = make(task("a.txt"), files={"a.txt": "old\n"})
    project.agents.task(1, Turn({"a.txt": "new\n"}, says=BLOCKED))
    project.apply()
    project.write({"a.txt": "\ufeffnew\n"})
    assert "unverified" in project.answer("recheck").stdout
    assert project.read("a.txt") == "\ufeffnew\n"


def test_a_botched_revert_of_a_protected_file_is_asked_about_again(make):
    project = inline(make)
    project.write({"a.txt": "a", "db.sql": "new\n"})
    project.apply()
    project.write({"db.sql": "olde\n"})
    assert "db.sql was changed and would be put back" in project.answer("recheck").stdout
    project.answer("retry")
    assert (project.apply().exit_code, project.read("db.sql")) == (0, "old\n")


def test_delegating_a_waiting_task_does_not_hide_what_the_caller_changed(make):
    project = inline(make)
    project.write({"db.sql": "mine\n"})
    project.agents.task(1, Turn({"a.txt": "a"}))
    assert "would be put back" in project.apply("--delegation", "auto").stdout
    assert project.read("db.sql") == "mine\n"


def test_undo_leaves_an_unrelated_edit_made_during_an_inline_task(make):
    project = inline(make)
    project.write({"a.txt": "a", "notes.txt": "mine\n"})
    project.apply()
    assert "Left notes.txt" in project.run("undo").stdout
    assert work_tree(project) == {"db.sql": b"old\n", "notes.txt": b"mine\n"}
    project.run("undo", "--force")
    assert project.read("notes.txt") == "old\n"


@pytest.mark.parametrize("command", [["undo"], ["undo", "--task", "1"], ["apply", "--restart"]])
def test_what_a_dropped_inline_task_overwrote_can_be_brought_back(make, command):
    project = make(task("a.txt"), delegation="off", files={"notes.txt": "old\n"})
    project.write({"notes.txt": "mine\n"})
    project.apply()
    project.write({"notes.txt": "old\n"})
    project.run(*command)
    assert project.read("notes.txt") == "old\n"
    [[entry]] = project.run("aside", "--run", "1", "--all", "--format", "json").json_lines
    project.run("aside", "--run", "1", "--restore", str(entry["entry"]))
    assert project.read("notes.txt") == "mine\n"


def test_skipping_an_inline_task_rolls_back_only_its_own_files(make):
    project = inline(make)
    project.write({"a.txt": "half", "notes.txt": "mine\n"})
    assert "not rolled back in notes.txt" in project.answer("skip").stdout
    assert work_tree(project) == {"db.sql": b"old\n", "notes.txt": b"mine\n"}


def test_an_unrelated_edit_is_no_work_on_an_inline_task(make):
    project = make(task("a.txt", "It reads well"), delegation="off")
    project.apply()
    project.write({"notes.txt": "mine\n"})
    assert "needs you" in project.apply().stdout


def test_another_plans_run_is_no_part_of_a_waiting_inline_task(make):
    other = PLAN.replace("01-01", "01-02")
    state = "Status: PLAN created\nLast activity: never\n"
    project = inline(make, **{other: plan(task("b.txt"), number="02"), ".paul/STATE.md": state})
    project.agents.task(1, Turn({"b.txt": "b"}))
    assert project.run("apply", other).exit_code == 0
    project.write({"a.txt": "a"})
    assert project.apply().exit_code == 0
    assert [change.path for change in project.state.changes_of(1)] == ["a.txt"]


def test_uncommitted_work_that_a_check_or_an_agent_wipes_is_put_back(make):
    files = {"test.sh": "git checkout -q notes.txt; rm new.txt\n", "notes.txt": "old\n"}
    project = make(task("a.txt", "bash test.sh"), files=files)
    mine = {"notes.txt": b"mine\n", "new.txt": b"mine\n", "draft.txt": b"mine\n"}
    project.write(mine)
    project.agents.task(1, Turn({"a.txt": "a", "draft.txt": ""}), Turn())
    assert project.apply().exit_code == 0
    assert mine.items() <= work_tree(project).items()


def test_an_agent_does_not_close_the_loop_with_a_summary(make):
    project, summary = make(task("a.txt")), PLAN.replace("PLAN", "SUMMARY")
    project.agents.task(1, Turn({"a.txt": "a", summary: "Done."}), Turn())
    assert (project.apply().exit_code, project.read(summary)) == (0, None)


def test_a_refusal_is_no_human_action_and_the_run_still_waits(make):
    project = make(human_action("It is there"))
    project.apply()
    assert project.answer("No, I cannot do it").exit_code == 2
    assert project.state.status == "waiting"
