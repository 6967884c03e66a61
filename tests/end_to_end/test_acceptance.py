"""Delegation, routing, fallback, the encoding guard and parallel waves, with the real CLIs."""

import pytest

from support.plans import HUMAN_VERIFY, task

GUARD = (
    "IMPORTANT: All files must remain UTF-8 without BOM. "
    "Preserve Polish characters (ą,ć,ę,ł,ń,ó,ś,ź,ż)."
)
POLISH = "Zażółć gęślą jaźń, a potem wróć do źródła.\n"


def test_each_task_goes_to_a_fresh_agent_and_checkpoints_stay_with_the_person(stage):
    stage.plan(task("a.txt"), HUMAN_VERIFY, task("b.txt"))
    stage.judge_passes()
    stage.writes("b.txt")
    stage.writes("a.txt")
    assert "Execution mode: delegated" in stage.apply(expect=3)
    assert len(stage.tasks) == 1
    assert "Tasks delegated: 2" in stage.apply("--answer", "approved")
    assert [c.api for c in stage.tasks] == ["anthropic"] * 2


def test_the_prompt_is_all_that_the_agent_needs(stage):
    stage.plan(task("a.txt", action="Spell out the alphabet."), protect=["db.sql (the schema)"])
    stage.judge_passes()
    stage.writes("a.txt")
    stage.apply()
    wanted = (
        "Make a.txt",
        "Spell out the alphabet.",
        "db.sql",
        "test -f a.txt",
        "content is there",
    )
    assert [part for part in wanted if part not in stage.tasks[0].prompt] == []


def test_every_decision_is_logged(stage):
    stage.plan(task("a.txt"), task("b.txt"))
    stage.judge_passes()
    stage.model.on("Make b.txt", {"say": "Status: NEEDS_CONTEXT"})
    stage.model.on("Make a.txt", {"say": "Status: DONE"}, times=1)
    stage.writes("a.txt")
    output = stage.apply(expect=3)
    assert all(d in output for d in ("Task 1: retry 1", "Task 1: accepted", "Task 2: escalated"))


@pytest.mark.parametrize("delegation", ["off", ""])
def test_without_delegation_no_agent_starts(stage, delegation):
    project = stage.plan(*(task(f"{name}.txt") for name in "abcd"), delegation=delegation)
    assert "Execution mode: inline" in stage.apply(expect=3)
    project.write({"a.txt": ""})
    assert "Task 1: accepted" in stage.apply(expect=3)
    assert stage.model.conversations == []


def test_independent_tasks_overlap_in_time(stage):
    stage.plan(task("a.txt"), task("b.txt"), delegation="parallel")
    stage.judge_passes()
    for own, other in ("ab", "ba"):
        meet = (
            f"touch {own}.txt; for n in $(seq 200); do test -f {other}.txt && break; sleep .1; done"
        )
        stage.model.on(f"- {own}.txt", {"shell": f"{meet}; ls ?.txt > {own}.txt"})
    stage.apply()
    assert stage.project.read("a.txt") == stage.project.read("b.txt") == "a.txt\nb.txt\n"


def test_codex_gets_the_two_simplest_of_six_tasks_each_with_the_guard(stage):
    files = ["a.txt, a2.txt", "b.txt", "c.txt, c2.txt", "d.txt, d2.txt", "e.txt", "f.txt, f2.txt"]
    stage.plan(*map(task, files))
    for name in "fedcba":
        stage.writes(f"{name}.txt")
    output = stage.apply("--judge", "off")
    assert "Executor assignment: 4 Claude, 2 Codex (no file conflicts)" in output
    assert [c.api == "openai" for c in stage.tasks] == [False, True, False, False, True, False]
    assert [GUARD in c.prompt for c in stage.tasks] == [False, True, False, False, True, False]
    assert stage.tasks[1].prompt.rstrip().endswith("- Do NOT add BOM markers")


def test_up_to_three_tasks_never_go_to_codex(stage):
    stage.plan(*(task(f"{name}.txt") for name in "abc"))
    for name in "cba":
        stage.writes(f"{name}.txt")
    assert "Tasks via Claude: 3" in stage.apply("--judge", "off")
    assert {c.api for c in stage.tasks} == {"anthropic"}


@pytest.mark.parametrize("error", ["usage_limit", "quota", "rate_limit"])
def test_a_quota_halfway_through_an_edit_leaves_codex_a_clean_start(stage, error):
    project = stage.plan(task("a.txt"), files={"a.txt": "old\n"})
    stage.judge_passes()
    halfway = {"shell": "echo half >> a.txt; touch junk.txt"}
    stage.model.on("Make a.txt", halfway, {"error": error}, api="anthropic")
    stage.model.on("Make a.txt", {"shell": "echo whole >> a.txt"})
    output = stage.apply()
    assert "Task 1: Claude quota → fallback Codex" in output.splitlines()
    assert "Tasks via Codex (fallback): 1" in output
    assert (project.read("a.txt"), project.read("junk.txt")) == ("old\nwhole\n", None)


def test_a_summary_that_discusses_rate_limits_causes_no_fallback(stage):
    stage.plan(task("a.txt"))
    stage.judge_passes()
    says = "Status: DONE\nAPI Error: 429. You've hit your usage limit; quota exceeded, rate_limit."
    stage.writes("a.txt", "a\n", {"say": says})
    assert "Tasks via Claude: 1" in stage.apply()
    assert {c.api for c in stage.model.conversations} == {"anthropic"}


def test_with_both_subscriptions_dry_the_run_waits(stage):
    stage.plan(task("a.txt"))
    stage.model.on("Make a.txt", {"error": "usage_limit"})
    assert "no executor is left" in stage.apply(expect=3)
    assert [c.api for c in stage.tasks] == ["anthropic", "openai"]


def test_codex_that_hangs_is_stopped_and_claude_is_offered(stage):
    stage.plan(task("a.txt"), delegation="codex")
    stage.judge_passes()
    stage.model.on("Make a.txt", {"hang": True}, api="openai")
    stage.writes("a.txt")
    assert "--answer claude" in stage.apply("--timeout", "2", expect=3)
    assert "Tasks via Claude: 1" in stage.apply("--answer", "claude", "--timeout", "120")


def test_polish_text_that_codex_saves_in_a_code_page_is_repaired(stage):
    project = stage.plan(task("a.txt"), delegation="codex", files={"a.txt": POLISH})
    stage.judge_passes()
    damage = "echo Koniec. >> a.txt; iconv -f utf-8 -t cp1250 a.txt > t; cat t > a.txt; rm t"
    stage.model.on("Make a.txt", {"shell": damage})
    assert "warning" in stage.apply()
    assert project.read("a.txt") == POLISH + "Koniec.\n"


def test_files_under_the_claude_folder_are_edited_only_with_consent(stage):
    folder = stage.agents.home / ".claude" / "paul-framework"
    stage.plan(task("~/.claude/paul-framework/references/new.md"))
    stage.judge_passes()
    stage.model.on("Make", {"write": str(folder / "references" / "new.md"), "text": POLISH})
    assert "--allow-outside" in stage.apply(expect=1)
    assert stage.model.conversations == []
    stage.apply("--allow-outside", folder)
    assert (folder / "references" / "new.md").read_text("utf-8") == POLISH
