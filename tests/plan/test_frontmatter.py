from random import Random

import pytest

from paul_lint import Span, parse_plan
from paul_lint.plan.plain_yaml import read_plain_fields
from paul_lint.plan.yaml_fields import read_fields
from support.sample_plan import PLAN, meaning


def head(lines):
    return parse_plan(f"---\n{lines}\n---\n")


def kinds(plan):
    return [problem.kind for problem in plan.problems]


def repaired(plan):
    (start, end), replacement = plan.problems[0].repair
    return parse_plan(plan.text[:start] + replacement + plan.text[end:])


@pytest.mark.parametrize("more", ["", "\nnested: {a: b}"], ids=["plain", "yaml"])
def test_scalars_stay_text_and_keep_their_places(more):
    plan = head(f'about: żółć 😀\nplan: 08\nphase: 02.10\nx: off\nlist: ["01", b] # why{more}')
    assert [plan.field(key).value.value for key in ("plan", "phase", "x")] == ["08", "02.10", "off"]
    assert plan.position(plan.field("plan").value.span.start) == (3, 7)
    assert plan.text[slice(*plan.field("list").value_span)] == '["01", b]'
    assert [plan.text[slice(*item.span)] for item in plan.field("list").value] == ["01", "b"]


def test_the_plain_reader_agrees_with_yaml_or_declines():
    random = Random(1)
    starts = ["a: ", "b:", "c: ", "  - ", "- ", "-", " ", "", "# ", "d: [", 'e: "']
    words = [*"ab1 .~/-:#,[]\"'{}&*!|>%@?\\é\t", "ab", "a b", ", ", '"a"', "]", '"', "a.py"]
    agreed = 0
    for _ in range(20_000):
        newline = random.choice(["\n", "\r\n", "\n\n"])
        lines = (
            random.choice(starts) + "".join(random.choices(words, k=random.randrange(4)))
            for _ in range(random.randint(1, 3))
        )
        text = random.choice(["", "k:\n"]) + newline.join(lines) + newline
        if (plain := read_plain_fields(text, Span(0, len(text)))) is not None:
            assert plain == read_fields(text, Span(0, len(text))), text
            agreed += 1
    assert agreed > 500


@pytest.mark.parametrize(
    ("text", "state"),
    [
        (PLAN, "valid"),
        ("---\n---\n", "valid"),
        ("---\nphase: 01\n\n# A comment\nplan: 01\n---\n", "valid"),
        ("# Title\n\n---\n\nText\n", "absent"),
        ("---\n\n# Title\nText\n\n---\n", "absent"),
        ("---\nphase: 01\n\n# Title\nText\n\n---\n", "broken"),
        ("---\n- a\n---\n", "broken"),
        ("---\nphase: \0\n---\n", "broken"),
    ],
)
def test_state(text, state):
    plan = parse_plan(text)
    assert (plan.frontmatter_state, len(plan.problems)) == (state, state == "broken")


@pytest.mark.parametrize("text", [PLAN[4:], PLAN.replace("auto\n---", "auto") + "\n---\n"])
def test_a_missing_line_of_dashes_is_repaired(text):
    plan = parse_plan(text)
    assert kinds(plan) == ["unclosed-frontmatter"]
    assert meaning(plan) == meaning(parse_plan(PLAN))
    assert repaired(plan).text.startswith(PLAN)


@pytest.mark.parametrize(
    ("line", "value"),
    [("about: Notes: a tool", "Notes: a tool"), ('about: `a` "b"', '`a` "b"'), ("about:x", "x")],
)
def test_a_broken_entry_hides_no_other_and_is_repaired(line, value):
    plan = parse_plan(PLAN.replace("wave: 1", line))
    assert kinds(plan) == ["invalid-frontmatter"]
    assert plan.position(plan.problems[0].span.start)[0] == 5
    assert meaning(plan) == meaning(parse_plan(PLAN))
    assert (repaired(plan).problems, repaired(plan).field("about").value.value) == ((), value)


def test_an_open_list_is_reported_on_its_line_and_still_read():
    plan = parse_plan(PLAN.replace("01-02]", "01-02"))
    assert [plan.position(problem.span.start)[0] for problem in plan.problems] == [6]
    assert meaning(plan) == meaning(parse_plan(PLAN))


def test_a_modest_alias_is_followed():
    plan = head("own: &mine [a.py]\nfiles_modified: *mine")
    assert (plan.problems, [ref.path for ref in plan.files_modified]) == ((), ["a.py"])


@pytest.mark.parametrize(
    "lines",
    [
        "k0: &k0 x\n" + "\n".join(f"k{n + 1}: &k{n + 1} [{f'*k{n},' * 9}]" for n in range(9)),
        "key: " + "[" * 100_000,
        "key:\n" + "- " * 5000,
    ],
    ids=["aliases", "brackets", "dashes"],
)
def test_bombs_are_refused(lines):
    assert kinds(head(lines)) == ["frontmatter-bomb"]


@pytest.mark.parametrize(
    ("written", "mode"),
    [("off", "off"), ("Auto # why", "auto"), ("'PARALLEL'", "parallel"), ("my-agent", "my-agent")],
)
def test_delegation(written, mode):
    plan = head(f"delegation: {written}")
    assert (plan.delegation, plan.problems) == (mode, ())


@pytest.mark.parametrize("written", ["false", "No", "true", "", "~", "[auto]", "auto, codex", "{}"])
def test_a_doubtful_delegation_is_reported_and_starts_no_agent(written):
    plan = head(f"delegation: {written}")
    assert (plan.delegation, kinds(plan)) == ("off", ["malformed-delegation"])


@pytest.mark.parametrize(
    ("written", "ids"),
    [("[]", []), ("", []), ("none", []), ("01-01", ["01-01"]), ("01-01, 02", ["01-01", "02"])],
)
def test_depends_on(written, ids):
    assert [item.value for item in head(f"depends_on: {written}").depends_on] == ids
