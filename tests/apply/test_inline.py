"""Tasks that the caller does."""

import pytest

from paul_lint.testing.scratch import PLAN
from paul_lint.testing.scripted import Turn
from support.plans import task


@pytest.fixture(params=["", "off"], ids=["absent", "off"])
def inline(make, request):
    tasks = task("a.txt", action="Write the alphabet."), task("b.txt")
    project = make(*tasks, delegation=request.param, protect=["db.sql"], files={"db.sql": "old\n"})
    project.agents.missing = {"claude", "codex"}
    result = project.apply()
    assert result.exit_code == 3
    for part in ("Execution mode: inline", "--delegation auto", "Write the alphabet."):
        assert part in result.stdout
    return project


def test_each_apply_evaluates_one_task_and_prints_the_next(inline):
    inline.write({"a.txt": "a"})
    second = inline.apply()
    assert second.exit_code == 3 and "Make b.txt" in second.stdout
    inline.write({"b.txt": "b"})
    assert (inline.apply().exit_code, inline.agents.calls) == (0, [])


def test_a_failing_check_comes_back_with_the_task(inline):
    inline.write({"other.txt": ""})
    result = inline.apply()
    assert result.exit_code == 3
    assert "retry 1" in result.stdout and "Write the alphabet." in result.stdout


def test_a_protected_file_is_put_back_only_when_the_person_agrees(inline):
    inline.write({"a.txt": "a", "db.sql": "mine\n"})
    result = inline.apply()
    assert result.exit_code == 3 and "db.sql was changed and would be put back" in result.stdout
    assert inline.read("db.sql") == "mine\n"
    assert inline.answer("retry").exit_code == 3
    assert (inline.read("db.sql"), inline.read("a.txt")) == ("old\n", "a")
    assert "Task 1: accepted" in inline.apply().stdout


def test_accept_keeps_it(inline):
    inline.write({"a.txt": "a", "db.sql": "mine\n"})
    inline.apply()
    assert "Make b.txt" in inline.answer("accept").stdout
    assert inline.read("db.sql") == "mine\n"


def test_following_the_hint_delegates_the_waiting_task(inline):
    inline.agents.missing = set()
    inline.agents.task(1, Turn({"a.txt": "a"}))
    inline.agents.task(2, Turn({"b.txt": "b"}))
    result = inline.apply("--delegation", "auto")
    assert result.exit_code == 0 and "Accepted on first try: 2" in result.stdout


def test_a_judge_can_be_named(inline):
    inline.agents.missing = set()
    inline.write({"a.txt": "a"})
    inline.apply("--judge", "codex")
    assert inline.agents.executors(1, review=True) == ["codex"]


@pytest.mark.parametrize("path", [".paul/STATE.md", PLAN])
def test_a_task_that_declares_the_plan_or_the_state_is_always_inline(make, path):
    project = make(task(path), files={".paul/STATE.md": "state\n"})
    assert project.apply().exit_code == 3
    project.write({path: project.read(path) + "\nA note.\n"})
    assert (project.apply().exit_code, project.agents.calls) == (0, [])


def test_only_a_declared_file_has_its_encoding_repaired(inline):
    inline.write({"a.txt": "\ufeffa\n", "mine.txt": "\ufeffmine\n"})
    inline.apply()
    assert (inline.tree()["a.txt"], inline.tree()["mine.txt"][:3]) == (b"a\n", b"\xef\xbb\xbf")
