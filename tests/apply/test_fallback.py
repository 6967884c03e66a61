"""When an executor fails. More is in tests/cases/fallback.paul.yaml."""

import time

import pytest

from paul_lint.testing.scripted import Turn
from support.plans import task, work_tree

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
