"""When an executor fails."""

import time

import pytest

from paul_lint.testing.scripted import Turn, verdict
from support.plans import HUMAN_VERIFY, task, work_tree

WRITE_A = Turn({"a.txt": "a\n"})


def quota(**more):
    return Turn(fails="quota", **{"resets_at": time.time() + 3600, **more})


def test_codex_gets_the_same_prompt_and_a_clean_start(make):
    project, seen = make(task("a.txt"), files={"a.txt": "old\n"}), []
    halfway = quota(writes={"a.txt": "ha", "tmp/b.txt": "b"})
    project.agents.task(1, halfway, Turn(call=lambda _: seen.append(work_tree(project))))
    result = project.apply()
    assert seen == [{"a.txt": b"old\n"}]
    to_claude, to_codex = project.agents.prompts(1)
    assert to_codex.startswith(to_claude.rstrip()) and "## IMPORTANT" in to_codex
    for line in ("Task 1: Claude quota → fallback Codex", "Tasks via Codex (fallback): 1"):
        assert line in result.stdout.splitlines()
    assert all(f"{n}: 0" in result.stdout for n in ("Retried", "via Claude", "Tasks via Codex"))


@pytest.mark.parametrize("kind", ["overloaded", "connection", "timeout"])
def test_other_causes_are_named_and_not_remembered(make, kind):
    project = make(task("a.txt"), task("b.txt"))
    project.agents.task(1, Turn(fails=kind), WRITE_A)
    project.agents.task(2, Turn({"b.txt": "b"}))
    result = project.apply()
    assert f"Task 1: Make a.txt → Claude error: {kind} → fallback Codex" in result.stdout
    assert project.agents.executors(2) == ["claude"]


def test_later_tasks_and_judges_skip_an_exhausted_executor(make):
    project = make(task("a.txt"), HUMAN_VERIFY, task("b.txt"))
    project.agents.task(1, quota(), WRITE_A)
    project.agents.task(3, Turn({"b.txt": "b"}))
    project.apply("--judge", "claude")
    assert "Tasks via Codex (fallback): 2" in project.answer("approved").stdout
    assert [call.executor for call in project.agents.calls] == ["claude", *["codex"] * 4]


def test_the_judge_falls_back_without_redoing_the_work(make):
    project = make(task("a.txt"))
    project.agents.task(1, WRITE_A)
    project.agents.review(1, quota(), verdict("pass"))
    assert "Tasks via Claude: 1" in project.apply().stdout
    assert [call.executor for call in project.agents.calls] == ["claude", "claude", "codex"]


def test_with_no_judge_left_the_run_waits_and_keeps_the_work(make):
    project = make(task("a.txt"))
    project.agents.task(1, WRITE_A)
    project.agents.review(1, quota(), quota(), verdict("pass"))
    assert (project.apply().exit_code, project.read("a.txt")) == (3, "a\n")
    assert project.apply().exit_code == 0
    assert len(project.agents.prompts(1)) == 1


def test_with_no_executor_left_the_run_waits(make):
    project = make(task("a.txt"))
    project.agents.task(1, quota(), quota(), WRITE_A)
    result = project.apply()
    assert result.exit_code == 3 and "--wait" in result.stdout
    assert "Tasks via Claude: 1" in project.apply().stdout


def test_wait_sleeps_until_the_reset(make, monkeypatch):
    now = [time.time()]
    monkeypatch.setattr(time, "time", lambda: now[0])
    project = make(task("a.txt"))
    project.agents.missing = {"codex"}
    reset = now[0] + 600
    project.agents.task(1, quota(resets_at=reset), WRITE_A)
    real_sleep = time.sleep
    monkeypatch.setattr(
        time, "sleep", lambda s: real_sleep(s) if s < 1 else now.append(now.pop() + s)
    )
    assert project.apply("--wait").exit_code == 0
    assert reset < now[0] < reset + 10


def test_codex_that_runs_out_of_time_has_failed_and_claude_is_offered(make):
    project = make(task("a.txt"), delegation="codex")
    project.agents.task(1, Turn(fails="timeout"), WRITE_A)
    result = project.apply()
    assert result.exit_code == 3 and "--answer claude" in result.stdout
    assert project.answer("claude").exit_code == 0
    assert project.agents.executors(1) == ["codex", "claude"]


def test_a_plan_for_codex_alone_never_spends_claude_unasked(make):
    project = make(task("a.txt"), delegation="codex")
    project.agents.task(1, quota())
    assert (project.apply().exit_code, project.agents.executors(1)) == (3, ["codex"])


@pytest.mark.parametrize(("kind", "attempts"), [("auth", 1), ("missing", 1), ("unknown", 4)])
def test_other_failures_escalate_after_a_bounded_number_of_attempts(make, kind, attempts):
    project = make(task("a.txt"))
    project.agents.task(1, Turn(fails=kind))
    assert (project.apply().exit_code, project.agents.executors(1)) == (3, ["claude"] * attempts)
