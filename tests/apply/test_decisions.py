"""Accept, retry and escalate."""

import pytest

from paul_lint.testing.scripted import Turn, verdict
from support.plans import task, work_tree

WRITE_A = Turn({"a.txt": "a\n"})


def test_good_work_is_accepted_and_summed_up(make):
    project = make(task("a.txt"), task("b.txt"))
    project.agents.task(1, Turn({"a.txt": "a\n"}, says="Status: DONE\nChose the short form."))
    project.agents.task(2, Turn({"b.txt": "b\n"}))
    result = project.apply()
    assert result.exit_code == 0, result.output
    for line in (
        "Execution mode: delegated",
        "Executor assignment: 2 Claude, 0 Codex (no file conflicts)",
        "Delegated execution summary:",
        "Tasks delegated: 2",
        "Accepted on first try: 2",
        "Retried: 0",
        "Escalated: 0",
        "Tasks via Claude: 2",
        "Tasks via Codex: 0",
        "Tasks via Codex (fallback): 0",
    ):
        assert line in result.stdout.splitlines()
    assert "unverified" not in result.stdout
    assert "Chose the short form." in project.agents.prompts(2)[0]


def test_a_completed_run_only_repeats_its_summary(make):
    project = make(task("a.txt"))
    project.agents.task(1, WRITE_A)
    project.apply()
    calls, tree = len(project.agents.calls), project.tree()
    again = project.run("apply")
    assert (again.exit_code, len(project.agents.calls), project.tree()) == (0, calls, tree)
    assert "Tasks delegated: 1" in again.stdout


def test_claims_alone_are_escalated_after_three_retries(make):
    project = make(task("a.txt"))
    result = project.apply()
    assert result.exit_code == 3
    assert len(project.agents.prompts(1)) == 4
    assert project.agents.prompts(1, review=True) == []
    assert "after 3 retries" in result.stdout
    assert project.apply().exit_code == 3
    assert len(project.agents.prompts(1)) == 4


def test_failing_output_and_a_gap_reach_the_next_prompt(make):
    project = make(task("a.txt", "diff a.txt wanted.txt"), files={"wanted.txt": "right\n"})
    project.agents.task(1, Turn({"a.txt": "mistaken\n"}), Turn({"a.txt": "right\n"}))
    project.agents.review(1, verdict("gap", "the heading is missing"), verdict("pass"))
    result = project.apply()
    _, second, third = project.agents.prompts(1)
    assert "mistaken" in second
    assert "the heading is missing" in third and "mistaken" not in third
    assert "Retried: 1" in result.stdout


@pytest.mark.parametrize("says", ["Status: BLOCKED\nNo key.", "**Status:** needs context\nNo key."])
def test_a_blocked_task_escalates_at_once_and_keeps_its_work(make, says):
    project = make(task("a.txt"))
    project.agents.task(1, Turn({"a.txt": "half\n"}, says=says))
    result = project.apply()
    assert (result.exit_code, len(project.agents.calls)) == (3, 1)
    assert "No key." in result.stdout
    assert project.read("a.txt") == "half\n"


@pytest.fixture
def blocked(make):
    project = make(task("a.txt"), task("b.txt"), files={"a.txt": "old\n"})
    first = Turn({"a.txt": "half\n", "new/x.txt": "x"}, says="Status: BLOCKED")
    project.agents.task(1, first, WRITE_A)
    project.agents.task(2, Turn({"b.txt": "b\n"}))
    assert project.apply().exit_code == 3
    return project


def test_free_text_is_guidance(blocked):
    assert blocked.answer("Use the second key").exit_code == 0
    assert "Use the second key" in blocked.agents.prompts(1)[1]
    assert "Use the second key" in blocked.agents.prompts(1, review=True)[0]


def test_an_executors_name_hands_the_task_over(blocked):
    result = blocked.answer("Codex")
    assert blocked.agents.executors(1) == ["claude", "codex"]
    assert "Tasks via Codex: 1" in result.stdout


def test_skip_rolls_the_task_back(blocked):
    result = blocked.answer("skip")
    assert (result.exit_code, work_tree(blocked)) == (0, {"a.txt": b"old\n", "b.txt": b"b\n"})
    assert not (blocked.root / "new").exists()
    assert "Skipped: 1" in result.stdout


def test_skip_leaves_what_the_person_edited_while_it_waited(blocked):
    blocked.write({"a.txt": "mine\n"})
    blocked.answer("skip")
    assert blocked.read("a.txt") == "mine\n"


def test_accepting_against_the_evidence_is_not_a_pass(blocked):
    result = blocked.answer("accept")
    assert (result.exit_code, blocked.read("a.txt")) == (0, "half\n")
    assert "Task 1 unverified: Accepted by the person" in result.stdout


def test_stop_keeps_the_question(blocked):
    assert blocked.answer("stop").exit_code == 1
    assert blocked.apply().exit_code == 3
    assert blocked.answer("retry").exit_code == 0


def test_recheck_evaluates_the_persons_mend_without_an_agent(make):
    project = make(task("a.txt", "test -f needed.txt"))
    project.agents.task(1, WRITE_A)
    project.apply()
    project.write({"needed.txt": ""})
    assert project.answer("recheck").exit_code == 0
    assert len(project.agents.prompts(1)) == 4


@pytest.mark.parametrize(
    ("review", "options", "exit_code"),
    [("pass", (), 0), ("unverified", (), 3), ("pass", ("--judge", "off"), 3)],
)
def test_changing_nothing_needs_the_judges_pass(make, review, options, exit_code):
    project = make(task("a.txt"), files={"a.txt": "a\n"})
    project.agents.review(1, verdict(review))
    assert project.apply(*options).exit_code == exit_code
    assert all("nothing changed" in prompt for prompt in project.agents.prompts(1, review=True))


@pytest.mark.parametrize("answer", ["Looks fine, pass.", '{"verdict": "great"}', "[]", ""])
def test_an_unreadable_verdict_is_no_pass(make, answer):
    project = make(task("a.txt"))
    project.agents.task(1, WRITE_A)
    project.agents.review(1, Turn(says=answer))
    result = project.apply()
    assert (result.exit_code, len(project.agents.prompts(1))) == (3, 1)
    assert "could not be read" in result.stdout


def test_what_nobody_checked_is_listed(make):
    project = make(task("a.txt", "The page looks right in a browser"))
    project.agents.task(1, WRITE_A)
    result = project.apply("--judge", "off")
    assert result.exit_code == 0
    assert "Task 1 unverified" in result.stdout


def test_the_judge_sees_the_diff_undeclared_files_and_later_tasks(make):
    project = make(task("a.txt"), task("b.txt", name="Polish the footer"))
    project.agents.task(1, Turn({"a.txt": "alpha\n", "extra.txt": "x\n"}))
    result = project.apply("--judge", "codex")
    review = project.agents.prompts(1, review=True)[0]
    assert review.startswith("# Review:")
    assert all(part in review for part in ("+alpha", "extra.txt", "Polish the footer"))
    assert project.agents.executors(1, review=True) == ["codex"]
    assert "not declared: extra.txt" in result.stdout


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


def test_an_agents_words_cannot_act_on_a_terminal_or_ci(make):
    project = make(task("a.txt", "diff a.txt /dev/null"))
    project.agents.task(1, Turn({"a.txt": "\x1b[2J\x1b]0;title\x07\n##[error]planted\n"}))
    result = project.apply()
    assert "planted" in result.stdout
    assert not any(part in result.stdout for part in ("\x1b", "\x07", "##[error]"))


def test_json_is_one_event_a_line(make):
    project = make(task("a.txt"))
    project.agents.task(1, WRITE_A)
    events = project.apply("--format", "json").json_lines
    assert (events[0]["event"], events[-1]["event"]) == ("run_started", "run_ended")
    assert events[-1]["summary"]["Tasks delegated"] == 1
    assert [e["decision"]["action"] for e in events if e["event"] == "decided"] == ["accept"]
