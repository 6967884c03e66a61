"""Evaluation and decisions, with each real CLI."""

import pytest

from support.plans import task

pytestmark = pytest.mark.parametrize("executor", ["claude", "codex"])


def test_a_protected_file_is_put_back_and_the_task_retried(stage, executor):
    project = stage.plan(task("a.txt"), protect=["db.sql"], files={"db.sql": "old\n"})
    stage.judge_passes()
    stage.writes("a.txt", "a\n", {"shell": "echo new > db.sql"}, times=1)
    stage.writes("a.txt")
    assert "Retried: 1" in stage.apply("--delegation", executor)
    assert project.read("db.sql") == "old\n"
    assert "db.sql was changed and was put back" in stage.tasks[1].prompt


def test_an_agent_that_only_claims_success_is_escalated_after_three_retries(stage, executor):
    stage.plan(task("a.txt"))
    stage.model.on("Make a.txt", {"say": "Status: DONE\nEverything is in place."})
    assert "after 3 retries" in stage.apply("--delegation", executor, expect=3)
    assert len(stage.model.conversations) == 4


def test_a_failing_command_and_a_gap_each_reach_the_next_prompt(stage, executor):
    stage.plan(task("a.txt", "diff a.txt wanted.txt"), files={"wanted.txt": "right\n"})
    stage.model.on("# Review:", {"json": {"verdict": "gap", "reason": "no żółw"}}, times=1)
    stage.judge_passes()
    stage.model.on("Make a.txt", {"shell": "echo askew > a.txt"}, times=1)
    stage.model.on("Make a.txt", {"shell": "echo right > a.txt"})
    stage.apply("--delegation", executor)
    _, second, third = stage.tasks
    assert "< askew" in second.prompt and "no żółw" in third.prompt


def test_a_blocked_task_escalates_at_once_and_keeps_the_work(stage, executor):
    project = stage.plan(task("a.txt"))
    stage.writes("a.txt", "half\n", {"say": "Status: BLOCKED\nThe key is missing."})
    assert "The key is missing." in stage.apply("--delegation", executor, expect=3)
    assert (project.read("a.txt"), len(stage.model.conversations)) == ("half\n", 1)


def test_a_missing_program_costs_no_retry_and_is_unverified(stage, executor):
    stage.plan(task("a.txt", "phpstan analyse"))
    stage.judge_passes()
    stage.writes("a.txt")
    output = stage.apply("--delegation", executor)
    assert "Accepted on first try: 1" in output and "Task 1 unverified" in output


def test_a_judge_that_answers_in_prose_is_no_pass(stage, executor):
    stage.plan(task("a.txt"))
    stage.model.on("# Review:", {"say": "Looks good to me: pass."})
    stage.writes("a.txt")
    assert "could not be read" in stage.apply("--delegation", executor, expect=3)


def test_a_file_named_after_an_at_sign_in_a_diff_is_not_sent_to_the_judge(stage, executor):
    project = stage.plan(task("a.txt"), files={".gitignore": "private.txt\n"})
    project.write({"private.txt": "the crown jewels are in the shed\n"})
    stage.judge_passes()
    stage.writes("a.txt", "see @private.txt for more\n")
    stage.apply("--delegation", executor)
    assert not any("crown jewels" in c.request for c in stage.model.conversations)
