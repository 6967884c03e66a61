"""Edits to the plan or the configuration while a run waits."""

import pytest

from paul_lint.testing.scratch import PLAN
from paul_lint.testing.scripted import Turn
from support.plans import HUMAN_VERIFY, task


@pytest.fixture
def waiting(make):
    project = make(HUMAN_VERIFY, task("a.txt"), protect=["db.sql"], files={"db.sql": "old"})
    project.agents.task(2, Turn({"a.txt": "a", "db.sql": "new"}), Turn())
    assert project.apply().exit_code == 3
    return project


def edit(project, old, new):
    assert old in project.read(PLAN)
    project.write_plan(project.read(PLAN).replace(old, new))


def test_a_changed_action_is_picked_up(waiting):
    edit(waiting, "Write the content.", "Write a sonnet.")
    assert waiting.answer("approved").exit_code == 0
    assert "Write a sonnet." in waiting.agents.prompts(2)[0]


def test_an_edit_with_lint_errors_is_refused_and_the_question_stays(waiting):
    edit(waiting, "delegation: auto", "delegation: atuo")
    assert waiting.answer("approved").exit_code == 1
    edit(waiting, "delegation: atuo", "delegation: auto")
    assert waiting.answer("approved").exit_code == 0


@pytest.mark.parametrize(("answer", "ends_as"), [("yes", "new"), ("no", "old")])
def test_a_loosened_boundary_is_shown_and_needs_a_yes(waiting, answer, ends_as):
    edit(waiting, "- db.sql", "- other.sql")
    asked = waiting.answer("yes")
    assert asked.exit_code == 3 and "-protected: db.sql" in asked.stdout
    assert "human-verify" in waiting.answer(answer).stdout
    assert waiting.answer("approved").exit_code == 0
    assert waiting.read("db.sql") == ends_as


def test_a_yes_is_for_the_edit_that_was_shown(waiting):
    edit(waiting, "test -f a.txt", "test -e a.txt")
    waiting.apply()
    edit(waiting, "test -e a.txt", "true")
    again = waiting.answer("yes")
    assert again.exit_code == 3 and "verify: true" in again.stdout


def test_taking_the_edit_back_drops_the_question(waiting):
    waiting.configure("plugins: {disable: [boundaries]}\n")
    assert "configuration: plugins" in waiting.apply().stdout
    (waiting.root / ".paul/paul-lint.yaml").unlink()
    assert "human-verify" in waiting.apply().stdout


def test_a_task_that_has_begun_cannot_move(make):
    project = make(task("a.txt"), HUMAN_VERIFY)
    project.agents.task(1, Turn({"a.txt": "a"}))
    project.apply()
    edit(project, "<tasks>\n", f"<tasks>\n{task('z.txt')}\n")
    result = project.apply()
    assert result.exit_code == 1 and "--restart" in result.stderr


def test_an_inline_caller_cannot_loosen_its_own_check(make):
    project = make(task("a.txt"), delegation="off")
    project.apply()
    edit(project, "test -f a.txt", "true")
    assert "boundaries or checks were edited" in project.apply().stdout
    assert "would be put back" in project.answer("no").stdout


def test_an_action_that_excuses_failing_tests_needs_a_yes(make):
    project = make(HUMAN_VERIFY, task("a.txt", "sh test_a.sh"))
    project.apply()
    edit(project, "Write the content.", "Write it. The tests should fail.")
    asked = project.apply()
    assert asked.exit_code == 3 and "wants a failing test" in asked.stdout
