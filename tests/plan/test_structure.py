"""Tasks and sections of plans that have no slips."""

import pytest

from paul_lint import PaulError, parse_plan, read_plan
from paul_lint.plan.reader import MAX_PLAN_BYTES
from support.sample_plan import PLAN, meaning

EXAMPLE = '<task type="auto">\n<name>Example</name>\n<action>Nothing</action>\n</task>'
ACTION = "<action>Cover saving and listing.</action>"


def names(plan):
    return [task.name for task in plan.tasks]


def test_reads_every_kind_of_task():
    plan = parse_plan(PLAN)
    assert plan.problems == ()
    assert plan.variant == "full"
    assert [(task.number, task.type, task.name) for task in plan.tasks] == [
        (1, "auto", "Add the store"),
        (2, "checkpoint:decision", "Which database?"),
        (3, "auto", "Test the store"),
        (4, "checkpoint:human-action", "Sign in to the sync service"),
        (5, "checkpoint:human-verify", "Saved notes"),
    ]
    assert [option[:4] for option in plan.tasks[1].options] == [
        ("sqlite", "SQLite", "Queries", "A schema"),
        ("json", "JSON", "Readable", "Slow"),
    ]


def test_a_tag_means_what_its_place_says():
    plan = parse_plan(PLAN)
    assert plan.tasks[1].text("context") == "Both work offline."
    assert plan.tasks[3].text("verification") == "notes whoami"
    assert plan.section("verification") == "- [ ] pytest -q"
    assert [ref.path for ref in plan.references] == [".paul/PROJECT.md", "src/notes/model.py"]


def test_a_body_is_dedented_and_keeps_what_looks_like_markup():
    assert parse_plan(PLAN).tasks[0].text("action") == (
        "Write `Store`, which returns a List<Note> when a < b && b > c.\n"
        "- Keep it small:\n  ```python\n  class Store: ...\n  ```"
    )


def test_places_point_into_the_text():
    plan = parse_plan(PLAN.replace("\n", "\r\n"))
    task = plan.tasks[0]
    assert plan.text[slice(*task.tag)] == '<task type="auto">'
    assert plan.text[slice(*task.span)].endswith("</task>")
    assert plan.text[slice(*task.files[0].span)] == "src/notes/store.py"
    line = PLAN.splitlines().index("  <verify>pytest -q</verify>") + 1
    assert plan.position(task.fields["verify"].span.start) == (line, 11)
    assert plan.in_code(plan.text.index("class Store"))
    assert plan.in_code(plan.text.index("Store`"))
    assert not plan.in_code(plan.text.index("which returns"))


@pytest.mark.parametrize(
    "saved",
    {
        "crlf": PLAN.replace("\n", "\r\n"),
        "cr": PLAN.replace("\n", "\r"),
        "bom": "\ufeff" + PLAN,
        "leading blank lines": "\n \n" + PLAN,
        "leading comment": "<!-- a - b -->\n" + PLAN,
        "trailing spaces": PLAN.replace("\n", "  \n"),
        "trailing spaces and crlf": PLAN.replace("\n", " \t\r\n"),
        "no final newline": PLAN.rstrip(),
        "capital tags": PLAN.replace("task>", "TASK>").replace("<task ", "<Task "),
        "capital values": PLAN.replace('"auto"', '"Auto"').replace(": auto", ": AUTO"),
        "small headings": PLAN.replace("DO NOT CHANGE", "Do not change").replace("# AC", "# ac"),
        "other bullets": PLAN.replace("\n- `db", "\n* `db").replace("\n- src/ui", "\n+ src/ui"),
        "single quotes": PLAN.replace('type="auto"', "type = 'auto'"),
        "no quotes": PLAN.replace('type="auto"', "type=auto"),
        "attributes": PLAN.replace("<verify>", '<verify when="a > b">'),
        "wrapped attributes": PLAN.replace(' gate="blocking"', '\n      gate="blocking"'),
        "own section": PLAN.replace("<tasks>", "<notes>\n<name>x</name>\n</notes>\n<tasks>"),
        "wrapper": PLAN.replace("<objective>", "<plan>\n<objective>") + "</plan>\n",
        "waves": PLAN.replace("<tasks>", "<tasks>\n<wave>").replace("</tasks>", "</wave></tasks>"),
        "no tasks element": PLAN.replace("<tasks>", "").replace("</tasks>", ""),
        "comments": PLAN.replace("</name>", "</name> <!-- added -->"),
        "tags in prose": PLAN.replace("<tasks>", "See the <tasks> and </task> below.\n<tasks>"),
    }.items(),
    ids=lambda saved: saved[0],
)
def test_a_plan_as_people_save_it_reads_like_a_clean_one(saved):
    plan = parse_plan(saved[1])
    assert plan.problems == ()
    assert meaning(plan) == meaning(parse_plan(PLAN))


@pytest.mark.parametrize(
    "quoted",
    [
        f"```xml\n{EXAMPLE}\n```",
        f"~~~\n{EXAMPLE}\n~~~",
        f"````\n```\n{EXAMPLE}\n```\n````",
        "```markdown\n" + EXAMPLE.replace("Nothing", "\n```sh\nls\n```\n") + "\n```",
        f"<!--\n{EXAMPLE}\n-->",
        f"<example>\n{EXAMPLE}\n</example>",
        '```\n<task type="auto">\n```',
        "```\n</tasks>\n<boundaries>\n```",
        'Write `<task type="auto">`, then `</action>` and ``</task>``.',
    ],
)
@pytest.mark.parametrize("place", ["<tasks>", "</tasks>", "Keep notes between", "    - Keep it"])
def test_a_quoted_example_is_not_structure(quoted, place):
    plan = parse_plan(PLAN.replace(place, f"{quoted}\n{place}"))
    assert plan.problems == ()
    assert names(plan) == names(parse_plan(PLAN))


@pytest.mark.parametrize(
    "words",
    [EXAMPLE, "Add an <action> tag.", "End with </action> there.", "```\n</task>\n<task>\n```"],
)
def test_tags_inside_an_action_are_its_text(words):
    plan = parse_plan(PLAN.replace(ACTION, f"<action>\n{words}\n</action>"))
    assert plan.problems == ()
    assert len(plan.tasks) == 5
    assert plan.tasks[2].text("action") == words


@pytest.mark.parametrize("fence", ["```", "```sh", "~~~"])
@pytest.mark.parametrize(
    "place", ["Keep notes between", "<tasks>", "    Write `Store`", "</tasks>"]
)
def test_an_open_fence_swallows_nothing(fence, place):
    text = PLAN.replace(ACTION, "<action>\n```\nx\n```\n</action>")
    plan = parse_plan(text.replace(place, f"{fence}\n{place}"))
    assert plan.problems == ()
    assert names(plan) == names(parse_plan(PLAN))
    assert plan.protected == ("db/schema.sql", "migrations/")


def test_a_task_without_a_type_has_the_one_its_fields_suggest():
    plan = parse_plan("<task><what-built>A page</what-built></task><task><name>B</name></task>")
    assert [task.type for task in plan.tasks] == ["checkpoint:human-verify", "auto"]
    assert plan.tasks[0].attributes == {}


def test_a_repeated_tag_loses_nothing():
    plan = parse_plan(
        "<task><files>a.py</files><files>b.py</files><verify>a</verify><verify>b</verify></task>\n"
        "<boundaries>- c.py</boundaries>\n<boundaries>- d.py</boundaries>"
    )
    task = plan.tasks[0]
    assert ([ref.path for ref in task.files], task.text("verify")) == (["a.py", "b.py"], "a\n\nb")
    assert [tag.value for tag in task.repeated] == ["files", "verify"]
    assert [tag.value for tag in plan.repeated] == ["boundaries"]
    assert plan.protected == ("c.py", "d.py")


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_text_between_the_tags_of_a_task_is_its_note(line_end):
    written = (
        "<task>\n  Read this first.\n  <name>A</name>\n  <!-- not this -->\n  ---\n"
        "  <note>Tagged.</note>\n  - Keep the `<header>`.\n</task>\n<task><name>B</name>\n</task>"
    )
    first, second = parse_plan(written.replace("\n", line_end)).tasks
    assert first.text("note") == "Tagged.\n\nRead this first.\n\n- Keep the `<header>`."
    assert list(second.fields) == ["name"]


def test_comments_are_listed_unless_quoted_and_fill_no_field():
    plan = parse_plan("<task><verify><!-- later --></verify><done/></task> `<!-- quoted -->`")
    assert [comment.value for comment in plan.comments] == ["later"]
    assert {tag: body.value for tag, body in plan.tasks[0].fields.items()} == {
        "verify": "",
        "done": "",
    }


def test_a_tdd_plan_has_headings_for_sections_and_a_feature_for_a_task():
    plan = parse_plan(
        "---\nphase: 01-mail\nplan: 01\nplan_type: tdd\n---\n"
        "## Objective\nCheck addresses.\n\n## Context\n@src/mail.py\n\n"
        "## Acceptance Criteria\n- AC-1: Given a@b, then valid\n- AC-2: Given a, then not\n\n"
        "## Feature\n<feature>\n  <name>Address check</name>\n  <files>src/check.py</files>\n"
        "  <behavior>a@b is valid</behavior>\n  <implementation>Split it</implementation>\n"
        "</feature>\n\n## Boundaries\nDO NOT CHANGE: src/mail.py, db/\n\n## Verification\npytest\n"
    )
    (task,) = plan.tasks
    assert (plan.variant, plan.problems, task.type, task.is_feature) == ("tdd", (), "auto", True)
    assert task.text("action") == "Behavior:\na@b is valid\n\nImplementation:\nSplit it"
    assert [cite.value for cite in task.cites] == ["AC-1", "AC-2"]
    assert (plan.section("objective"), plan.section("verification")) == (
        "Check addresses.",
        "pytest",
    )
    assert plan.protected == ("src/mail.py", "db/")


@pytest.mark.parametrize(
    ("text", "variant"),
    [
        (f"<objective>Fix it</objective>\n<tasks>{EXAMPLE}</tasks>", "quick-fix"),
        (PLAN.replace("plan_type: execute", "type: fix"), "fix"),
        ("# Plan\n\n## Objective\nUse <div>.\n\n## Tasks\n1. Do it\n", "markdown"),
        ("", "markdown"),
    ],
)
def test_variants(text, variant):
    plan = parse_plan(text)
    assert (plan.variant, plan.problems) == (variant, ())


def test_an_oversize_plan_is_refused_unread(tmp_path):
    path = tmp_path / "PLAN.md"
    path.write_text(PLAN + " " * (MAX_PLAN_BYTES + 100))
    plan = read_plan(path)
    assert [problem.kind for problem in plan.problems] == ["too-large"]
    assert (len(plan.raw), plan.tasks) == (MAX_PLAN_BYTES + 1, ())


def test_an_unreadable_plan_is_named(tmp_path):
    with pytest.raises(PaulError, match=r"Cannot read .*missing\.md: No such file"):
        read_plan(tmp_path / "missing.md")
