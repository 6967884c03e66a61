"""One slip gives one problem, and the rest of the plan is read as if it were not there."""

import re
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from paul_lint import parse_plan
from support.sample_plan import FRAGMENTS, PLAN, check_places, damage, meaning

TAGS = list(re.finditer(r"</?([a-z_-]+)(?: [^>\n]*)?>", PLAN))
SLIPS = {
    "deleted": lambda tag, name: "",
    "misspelt": lambda tag, name: tag.replace(name, name[1] + name[0] + name[2:], 1),
    "shortened": lambda tag, name: tag.replace(name, name[:-1], 1),
    "wrong slash": lambda tag, name: f"<{name}>" if "/" in tag else f"</{name}>",
    "no end": lambda tag, name: tag[:-1],
    "no start": lambda tag, name: tag[1:],
    "doubled": lambda tag, name: f"{tag}\n{tag}",
}


def repaired(plan):
    (start, end), replacement = plan.problems[0].repair
    return parse_plan(plan.text[:start] + replacement + plan.text[end:])


def kinds(text):
    return [problem.kind for problem in parse_plan(text).problems]


@pytest.mark.parametrize("slip", SLIPS)
def test_a_slip_in_any_tag_gives_one_problem_and_a_repair_that_works(slip):
    clean = meaning(parse_plan(PLAN))
    for tag in TAGS:
        plan = parse_plan(PLAN[: tag.start()] + SLIPS[slip](tag[0], tag[1]) + PLAN[tag.end() :])
        assert len(plan.problems) == 1, (tag, plan.problems)
        assert meaning(plan) == clean, tag
        if plan.problems[0].repair:
            assert (repaired(plan).problems, meaning(repaired(plan))) == ((), clean), tag


def test_two_slips_are_both_reported_at_their_tags():
    text = PLAN.replace("  </action>\n", "", 1).replace("<done>AC-3", "<doen>AC-3")
    plan = parse_plan(text)
    assert [(p.kind, plan.text[slice(*p.span)]) for p in plan.problems] == [
        ("unclosed-tag", "<action>"),
        ("misspelt-tag", "<doen>"),
    ]
    assert plan.problems[0].message == "<action> is never closed. Add </action> before <verify>."


def test_slips_in_two_tasks_do_not_cancel_out():
    text = PLAN.replace("  </action>\n", "", 1).replace("<action>Cover", "Cover")
    assert kinds(text) == ["unclosed-tag", "stray-tag"]
    assert meaning(parse_plan(text)) == meaning(parse_plan(PLAN))


def test_a_repair_keeps_crlf():
    text = PLAN.replace("\n", "\r\n")
    assert repaired(parse_plan(text.replace("  </action>\r\n", "", 1))).text == text


@pytest.mark.parametrize(
    "text",
    {
        "field after its task": PLAN.replace(
            "  <done>AC-3 satisfied</done>\n</task>", "</task>\n<done>AC-3 satisfied</done>"
        ),
        "task ended early": PLAN.replace("  <action>Cover", "</task>\n<action>Cover"),
        "tasks ended early": PLAN.replace("</tasks>", "").replace(
            '<task type="checkpoint:dec', '</tasks>\n<task type="checkpoint:dec'
        ),
        "section in tasks": PLAN.replace("</tasks>", "").replace(
            "</boundaries>", "</boundaries>\n</tasks>"
        ),
    }.items(),
    ids=lambda text: text[0],
)
def test_a_misplaced_tag_is_reported_and_read(text):
    assert kinds(text[1]) == ["misplaced-tag"]
    assert meaning(parse_plan(text[1])) == meaning(parse_plan(PLAN))


def test_a_cut_anywhere_among_the_tasks_gives_one_problem():
    for end in range(PLAN.index("<task ") + 3, PLAN.index("</tasks>"), 7):
        assert kinds(PLAN[:end]) in (["cut-off"], ["unclosed-tag"]), PLAN[end - 30 : end]
    assert kinds(PLAN[: PLAN.index("Cover saving") + 5]) == ["cut-off"]
    assert kinds(PLAN[: PLAN.index("<boundaries>") + 6]) == ["cut-off"]
    assert kinds(PLAN[: PLAN.index("wave")]) == ["cut-off"]


@pytest.mark.parametrize("tag", ['<task type="auto>', '<task type=auto">'])
def test_a_missing_quotation_mark(tag):
    text = PLAN.replace('<task type="auto">', tag, 1)
    assert kinds(text) == ["malformed-tag"]
    assert parse_plan(text).tasks[0].type == "auto"


def test_a_checkpoint_that_is_not_a_task_is_not_passed_over_in_silence():
    text = PLAN.replace("</tasks>", "<checkpoint>Look at it</checkpoint>\n</tasks>")
    assert kinds(text) == ["misspelt-tag"]


def test_tool_tags_are_one_problem_and_are_removed_together():
    plan = parse_plan(PLAN + "</content>\n</invoke>\n")
    assert [problem.kind for problem in plan.problems] == ["tool-tag"]
    assert repaired(plan).text == PLAN


@pytest.mark.parametrize("line", ["wave: 1\n", "Keep notes between runs.\n"])
def test_a_merge_conflict_is_one_problem(line):
    text = PLAN.replace(line, f"<<<<<<< HEAD\n{line}=======\n{line}>>>>>>> main\n")
    assert kinds(text) == ["conflict-marker"]


def test_quoted_leftovers_are_no_problem():
    assert kinds(PLAN + "```\n<<<<<<< HEAD\n</invoke>\n```\nSee `</content>`.\n") == []


def test_an_open_comment_hides_nothing():
    text = PLAN.replace("<tasks>", "<!-- note\n<tasks>").replace("Cover saving", "A --> B")
    assert kinds(text) == ["unclosed-tag"]
    assert len(parse_plan(text).tasks) == 5


@given(st.binary() | st.lists(st.sampled_from(FRAGMENTS), max_size=40).map("".join))
def test_any_input_gives_a_plan(raw):
    check_places(parse_plan(raw))


@pytest.mark.parametrize("seed", range(5))
def test_any_damage_gives_a_plan(seed):
    random = Random(seed)
    for _ in range(100):
        check_places(parse_plan(damage(PLAN, random)))


@pytest.mark.parametrize(
    "text",
    [
        '<Action\n  title="Open"\n  onAction={() => open(url)}\n/>',
        '<action android:name="a" />\nand an <action> for SEND.',
        "todo export <files> <output>\n<action> is one of start, stop.",
        "<action>  start or stop\n<name>   the name\n<task> its id",
    ],
)
def test_a_namesake_in_the_text_is_no_slip(text):
    plan = parse_plan(PLAN.replace("  </action>", f"Then:\n{text}\n  </action>", 1))
    assert plan.problems == () and plan.tasks[0].text("action").endswith(text)
    assert len(plan.tasks) == len(parse_plan(PLAN).tasks)


@pytest.mark.parametrize(
    ("whole", "broken"),
    [("</name>", ""), ("</pros>", ""), ("</name>", "</name"), ("</task>", "/task>")],
)
def test_a_slip_in_a_one_line_option_is_mended_in_its_place(whole, broken):
    option = '<option id="a"><name>Postgres</name><pros>Solid</pros><cons>Ops</cons></option>'
    text = f'<tasks>\n<task type="checkpoint:decision">\n{option}\n</task>\n</tasks>\n'
    assert repaired(parse_plan(text.replace(whole, broken))).text == text


@pytest.mark.parametrize(
    "body", ["<Action> takes a prop.", "\n  <action> is one of start, stop.\n", "Use <action> here"]
)
def test_a_field_may_start_with_its_namesake(body):
    plan = parse_plan(f"<task>\n<action>{body}</action>\n<done>It is.</done>\n</task>\n")
    assert (plan.problems, plan.tasks[0].text("action")) == ((), body.strip())


@pytest.mark.parametrize(
    "body", ['\n<Action title="x">Go</Action>\nThen test it.', "First\n<action>Second</action>"]
)
def test_a_whole_namesake_does_not_close_the_field(body):
    plan = parse_plan(f"<task>\n<action>{body}\n<done>It is.</done>\n</task>\n")
    assert [problem.kind for problem in plan.problems] == ["unclosed-tag"]
    assert plan.tasks[0].text("action").endswith(("Then test it.", "Second"))
