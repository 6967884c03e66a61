"""Accept, retry and escalate. More is in tests/cases/decisions.paul.yaml."""

import pytest

from paul_lint.testing.scripted import Turn, verdict
from support.plans import task

WRITE_A = Turn({"a.txt": "a\n"})


def test_a_completed_run_only_repeats_its_summary(make):
    project = make(task("a.txt"))
    project.agents.task(1, WRITE_A)
    project.apply()
    calls, tree = len(project.agents.calls), project.tree()
    again = project.run("apply")
    assert (again.exit_code, len(project.agents.calls), project.tree()) == (0, calls, tree)
    assert "Tasks delegated: 1" in again.stdout


@pytest.mark.parametrize("answer", ["Looks fine, pass.", '{"verdict": "great"}', "[]", ""])
def test_an_unreadable_verdict_is_no_pass(make, answer):
    project = make(task("a.txt"))
    project.agents.task(1, WRITE_A)
    project.agents.review(1, Turn(says=answer))
    result = project.apply()
    assert (result.exit_code, len(project.agents.prompts(1))) == (3, 1)
    assert "could not be read" in result.stdout


@pytest.mark.parametrize(
    "action",
    ["Run `git push origin main`.", "Deploy to production.", "Build it, then run the migrations."],
)
@pytest.mark.parametrize("turn", [Turn(), Turn(fails="quota")], ids=["rejected", "quota"])
def test_what_reaches_beyond_the_files_is_never_repeated_unasked(make, action, turn):
    project = make(task("a.txt", action=action))
    project.agents.task(1, turn)
    result = project.apply()
    assert (result.exit_code, len(project.agents.calls)) == (3, 1)
    assert "not repeated unasked" in result.stdout


@pytest.mark.parametrize(
    "action",
    ["Write the deploy script.", "Do not run `git push`.", "Push the item onto the queue."],
)
def test_merely_speaking_of_it_is_retried(make, action):
    project = make(task("a.txt", action=action))
    project.agents.task(1, Turn(), WRITE_A)
    assert project.apply().exit_code == 0


def test_an_accepted_task_stays_under_1200_bytes_of_output(make):
    names = [f"docs/a-rather-long-folder-name/protected-{n}.md" for n in range(3)]
    project = make(task("a.txt"), protect=["docs/"], files=dict.fromkeys(names, "x"))
    noise = {f"scratch/{'n' * 60}{n}.txt": "x" for n in range(40)}
    project.agents.task(1, *(Turn({name: "y"}) for name in names), Turn({"a.txt": "a", **noise}))
    project.agents.review(1, verdict("unverified", "because " * 300))
    result = project.apply()
    assert result.exit_code == 0
    own = [line for line in result.stdout.splitlines() if line.startswith(("Task 1", "Set aside"))]
    assert len("\n".join(own).encode()) < 1200


def test_json_is_one_event_a_line(make):
    project = make(task("a.txt"))
    project.agents.task(1, WRITE_A)
    events = project.apply("--format", "json").json_lines
    assert (events[0]["event"], events[-1]["event"]) == ("run_started", "run_ended")
    assert events[-1]["summary"]["Tasks delegated"] == 1
    assert [e["decision"]["action"] for e in events if e["event"] == "decided"] == ["accept"]
