"""Answers at checkpoints. More is in tests/cases/checkpoints.paul.yaml."""

import pytest

from paul_lint import hookimpl
from paul_lint.testing.scratch import PLAN
from paul_lint.testing.scripted import Turn
from support.plans import DECISION, HUMAN_VERIFY, task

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


def test_a_plugin_can_ask_the_person(make):
    answers = ["files", "approved"]

    class Person:
        @hookimpl
        def paul_ask(self, question):
            return answers.pop(0)

    project = make(DECISION, HUMAN_VERIFY)
    project.plugins["person"] = Person()
    assert (project.apply().exit_code, answers) == (0, [])
