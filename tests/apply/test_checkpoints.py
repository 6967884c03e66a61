"""Checkpoints, fix tasks and the final verification."""

import pytest

from paul_lint import hookimpl
from paul_lint.testing.scratch import PLAN
from paul_lint.testing.scripted import Turn, verdict
from support.plans import DECISION, HUMAN_VERIFY, human_action, task

WRITE_A = Turn({"a.txt": "a\n"})


@pytest.fixture
def waiting(make):
    project = make(task("a.txt"), HUMAN_VERIFY)
    project.agents.task(1, WRITE_A)
    result = project.apply()
    assert result.exit_code == 3
    assert f"paul-lint apply {PLAN} --answer approved" in result.stdout
    assert "Open it and look." in result.stdout
    return project


@pytest.mark.parametrize("answer", ["approved", "Approved.", ' "APPROVED" '])
def test_approval_continues(waiting, answer):
    assert waiting.run("apply", "--answer", answer).exit_code == 0


def test_any_other_text_is_a_fix_task_and_the_checkpoint_is_asked_again(waiting):
    waiting.agents.task(3, Turn({"a.txt": "mended\n"}))
    assert waiting.answer("The title is crooked").exit_code == 3
    assert "The title is crooked" in waiting.agents.prompts(3)[0]
    assert "+mended" in waiting.agents.prompts(3, review=True)[0]
    assert waiting.answer("approved").exit_code == 0


def test_an_empty_answer_is_wrong_usage(waiting):
    assert waiting.answer(" ").exit_code == 2


def test_nothing_is_answered_before_it_is_asked(make):
    project = make(HUMAN_VERIFY, HUMAN_VERIFY)
    assert project.answer("approved").exit_code == 2
    assert project.apply().exit_code == 3
    assert project.answer("approved").exit_code == 3
    assert project.answer("approved").exit_code == 0


def test_a_decision_takes_an_id_and_reaches_later_prompts(make):
    project = make(DECISION, task("a.txt"))
    project.agents.task(2, WRITE_A)
    assert "sqlite: SQLite" in project.apply().stdout
    wrong = project.answer("sqlight")
    assert wrong.exit_code == 2 and "Did you mean 'sqlite'?" in wrong.stderr
    assert project.answer("SQLite").exit_code == 0
    assert "Where notes are kept → sqlite (SQLite)" in project.agents.prompts(2)[0]


def test_a_human_action_is_followed_by_its_verification(make):
    project = make(human_action("test -f licence.txt"))
    assert project.apply().exit_code == 3
    assert project.answer("done").exit_code == 3
    project.write({"licence.txt": ""})
    result = project.answer("done")
    assert result.exit_code == 0 and "unverified" not in result.stdout
    assert project.agents.calls == []


def test_a_plugin_can_ask_the_person(make):
    answers = ["files", "approved"]

    class Person:
        @hookimpl
        def paul_ask(self, question):
            return answers.pop(0)

    project = make(DECISION, HUMAN_VERIFY)
    project.plugins["person"] = Person()
    assert (project.apply().exit_code, answers) == (0, [])


def test_the_final_verification_comes_before_a_closing_checkpoint_and_offers_a_fix(make):
    project = make(task("a.txt"), HUMAN_VERIFY, verification="- [ ] `test -f b.txt`")
    project.agents.task(1, WRITE_A)
    project.agents.task(3, Turn({"b.txt": "b\n"}))
    failed = project.apply()
    assert failed.exit_code == 3 and "fix: add a fix task" in failed.stdout
    assert "human-verify" not in failed.stdout
    assert "human-verify" in project.answer("fix").stdout
    assert "test -f b.txt" in project.agents.prompts(3)[0]
    assert project.answer("approved").exit_code == 0
    assert len(project.agents.prompts(0, review=True)) == 1


def test_the_final_verification_has_the_last_tasks_judge(make):
    project = make(task("a.txt"), verification="- [ ] It reads well", delegation="codex")
    project.agents.task(1, WRITE_A)
    project.agents.review(0, verdict("gap", "it reads badly"))
    assert "it reads badly" in project.apply().stdout
    assert project.agents.executors(0, review=True) == ["codex"]
    assert "Verification unverified" in project.answer("accept").stdout
