import pytest

PLAN = """\
---
phase: 01-a
owner: payments
files_modified: [db/001.sql, src/pay.py]
---
<objective>
Take payments.
</objective>
<tasks>
<task type="auto">
  <name>Migrate</name>
  <files>db/001.sql</files>
  <action>
    Add a table, no TODOs.
    Then TODO the index.
  </action>
  <verify>make migrate</verify>
</task>
<task type="auto">
  <name>Charge</name>
  <files>src/pay.py</files>
  <action>Call the bank.</action>
  <verify>pytest</verify>
</task>
<task type="checkpoint:decision">
  <decision>Which bank?</decision>
</task>
</tasks>
<boundaries>
## DO NOT CHANGE
- vendor/
</boundaries>
"""


def house(body):
    return f"house-rules:\n  ours: {{message: Mend it., {body}}}\n"


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("each: task, require: {verify: ^pytest$}", [(17, 11, "no '^pytest$' in <verify>")]),
        ("each: task, when: {files: src}, require: {verify: pytest}", []),
        (r"each: task, forbid: {action: '\btodo\b'}", [(15, 10, "'TODO'")]),
        ("each: task, when: {name: charge}, require: {done: .}", [(19, 1, "no <done>")]),
        ("each: task, forbid: {type: decision}", [(25, 24, "'decision'")]),
        ("each: task, when: {type: checkpoint}, forbid: {text: bank}", [(26, 19, "'bank'")]),
        ("each: task, when: {frontmatter: {owner: web}}, forbid: {text: .}", []),
        ("forbid: {files: ['*.sql']}", [(12, 10, "'db/001.sql'")]),
        ("require: {files: tests/}", [(4, 1, "no file under 'tests/'")]),
        (
            "require: {frontmatter: {Owner: ., ticket: .}}",
            [(1, 1, "no 'ticket' in the frontmatter")],
        ),
        ("forbid: {frontmatter: {files_modified: pay}}", [(4, 34, "'pay'")]),
        ("require: {objective: payments, success-criteria: .}", [(1, 1, "no <success_criteria>")]),
        ("require: {protects: [vendor/lib.js, .env]}", [(30, 1, "'.env' unprotected")]),
        ("forbid: {more-tasks-than: 1, more-files-than: 2}", [(19, 1, "2 tasks")]),
        ("require: {task: {type: auto, verify: pytest}}", []),
        ("require: {task: {type: human}}", [(25, 1, "no task with type 'human'")]),
        ("plans: .paul/phases/01-*, forbid: {text: 'payments.$'}", [(7, 6, "'payments.'")]),
        ("plans: [.paul/phases/02-*], forbid: {text: payments}", []),
    ],
)
def test_conditions(site, body, expected, line_end):
    site.write(PLAN.replace("\n", line_end))
    site.configure(house(body))
    found = [(one["line"], one["column"], one["message"]) for one in site.json()]
    assert found == [(line, column, f"Mend it. (found {what})") for line, column, what in expected]


def test_a_house_rule_is_a_rule_like_any_other(site):
    site.write(PLAN)
    site.configure(house("forbid: {objective: take}, why: We give."))
    assert site.run().code == 1
    assert site.found("--ignore", "ours") == []
    assert "We give." in site.run("explain", "ours").out
    site.configure(house("forbid: {objective: take}, severity: Warning"))
    assert (site.run().code, site.found()) == (0, [(7, "ours")])
    site.write(PLAN.replace("<objective>", "<!-- paul-lint: ignore ours -->\n<objective>"))
    assert site.found() == []


@pytest.mark.parametrize(
    ("body", "words"),
    [
        ("when: {text: a}", "2:3: 'ours' checks nothing"),
        ("require: {verify: a}", "2:39: 'verify' is a part of a task. Add `each: task`"),
        ("require: {verfy: a}", "Did you mean 'verify'?"),
        ("forbid: {text: '('}", "regular expression"),
        ("forbid: {text: }", "'text' is empty"),
    ],
)
def test_a_rule_that_cannot_work_is_refused(site, body, words):
    site.write(PLAN)
    site.configure(house(body))
    result = site.run()
    assert result.code == 2
    assert words in result.err
