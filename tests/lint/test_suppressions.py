import pytest

IGNORE = "<!-- paul-lint: ignore toy-error -->"
TASK = (
    '<task type="auto">\n<name>a</name>\n<action>\nBAD\nBAD\n</action>\n<done>BAD</done>\n</task>'
)
TASKS = f"<tasks>\n{TASK}\n{TASK}\n</tasks>\n"


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize(
    ("text", "lines"),
    [
        ("<!-- paul-lint: ignore-file toy-error -->\n---\na: b\n---\nBAD", []),
        (f"BAD {IGNORE}\nBAD", [2]),
        (f"{IGNORE}\n\nBAD\nBAD", [4]),
        (f"{IGNORE} BAD\nBAD", [2]),
        (f"{IGNORE}\n<!-- paul-lint: ignore toy-warning -->\nBAD ODD\nBAD", [4]),
        ("<!--PAUL-LINT:Ignore Toy-Error, toy-warning -- it is fine-->\nBAD ODD", []),
        ("BAD\nBAD\n<!--\n  paul-lint: ignore-file toy-error\n-->", []),
        (TASKS.replace("<task ", f"{IGNORE}\n<task ", 1), [14, 15, 17]),
        (TASKS.replace("<action>", f"{IGNORE}\n<action>", 1), [9, 14, 15, 17]),
        (TASKS.replace("<action>", f"<action> {IGNORE}", 1), [8, 13, 14, 16]),
        (f"{IGNORE}\n{TASKS}BAD", [20]),
        ("---\na: BAD # paul-lint: ignore toy-error\nb: BAD\n---\n", [3]),
        ("---\n# paul-lint: ignore toy-error\na:\n  - BAD\n  - BAD\nb: BAD\n---\n", [6]),
        ("---\na: b\n# paul-lint: ignore-file toy-error\n---\nBAD", []),
        (f"`{IGNORE}` BAD", [1]),
        (f"```\n{IGNORE}\nBAD\n```\n", [3]),
        ("# paul-lint: ignore toy-error\nBAD", [2]),
    ],
    ids=[
        "above-the-frontmatter",
        "same-line",
        "next-line",
        "start-of-line",
        "stacked",
        "any-case-with-reason",
        "whole-file",
        "whole-task",
        "whole-field",
        "after-the-tag",
        "whole-section",
        "frontmatter-line",
        "frontmatter-entry",
        "frontmatter-whole-file",
        "quoted",
        "fenced",
        "heading",
    ],
)
def test_what_a_comment_silences(site, text, lines, line_end):
    site.write(text.replace("\n", line_end))
    assert site.found() == [(line, "toy-error") for line in lines]


def test_an_unused_suppression_is_reported_only_when_its_rule_ran(site):
    site.write(f"fine\n{IGNORE}\nfine\n<!-- paul-lint: ignore toy-info -->\n")
    assert site.found() == [(2, "unused-suppression")]
    assert site.found("--ignore", "toy-error") == []
    site.write(f"{IGNORE}\nGARBAGE")
    assert site.found() == [(2, "toy-blocking")]


def test_only_the_idle_rule_of_a_comment_is_named(site):
    site.write("BAD <!-- paul-lint: ignore toy-error, toy-warning -->")
    (found,) = site.json()
    assert ("'toy-warning'" in found["message"], "toy-error" in found["message"]) == (True, False)
    assert found["fix"] is None


def test_removing_unused_suppressions_keeps_the_rest(site):
    plan = site.write(f"a\r\n  {IGNORE}\r\nb {IGNORE}\r\n")
    site.run("--fix", "--unsafe-fixes")
    assert plan.read_bytes() == b"a\r\nb\r\n"


@pytest.mark.parametrize(
    ("directive", "words"),
    [
        ("ignore toy-eror", "Did you mean 'toy-error'?"),
        ("ignroe toy-error", "Did you mean 'ignore'?"),
        ("ignore", "names no rule"),
        ("", "Write 'ignore RULE'"),
    ],
)
def test_a_mistaken_comment_silences_nothing_and_says_why(site, directive, words):
    site.write(f"<!-- paul-lint: {directive} -->\nBAD")
    mistake, error = site.json()
    assert (mistake["rule"], error["rule"]) == ("invalid-suppression", "toy-error")
    assert words in mistake["message"]
