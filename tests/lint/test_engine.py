import itertools

import pytest

from paul_lint import Finding, Plugins, Project, Span, lint_plan, read_plan, rule
from paul_lint.lint.engine import MAX_SHOWN
from support.toy_rules import word_rule

MIXED = "BAD\nODD\nHMM\n"
ERROR, WARNING, INFO = (1, "toy-error"), (2, "toy-warning"), (3, "toy-info")


def test_lint_plan_follows_the_configuration_and_counts_characters(site):
    site.configure("lint: {ignore: [toy-warning]}")
    plan = read_plan(site.write("\ufeffODD\r\nżółć 🙂 BAD\r\n"))
    (found,) = lint_plan(plan, Project(site.root, Plugins.load()))
    assert (found.line, found.column, found.end_line, found.end_column) == (2, 8, 2, 11)
    assert found.excerpt == ("żółć 🙂 ", "BAD")


@pytest.mark.parametrize(
    ("text", "arguments", "code"),
    [
        ("BAD", [], 1),
        ("ODD", [], 0),
        ("ODD", ["--strict"], 1),
        ("HMM", ["--strict", "--info"], 0),
        ("BAD", ["--severity", "toy-error=warning"], 0),
        ("HMM", ["--severity", "toy-info=ERROR"], 1),
    ],
)
def test_only_errors_fail_unless_strict(site, text, arguments, code):
    site.write(text)
    assert site.run(*arguments).code == code


@pytest.mark.parametrize(
    ("config", "arguments", "expected"),
    [
        ("", [], [ERROR, WARNING]),
        ("", ["--info"], [ERROR, WARNING, INFO]),
        ("info: true", [], [ERROR, WARNING, INFO]),
        ("", ["--select", "toy-info"], [INFO]),
        ("", ["--select", "toy-info", "--select", "TOY-ERROR"], [ERROR, INFO]),
        ("", ["--select", "toy-*", "--ignore", "toy-error,toy-info"], [WARNING]),
        ("ignore: [toy-error]", ["--select", "toy-error"], [ERROR]),
        ("select: [toy-warning]", [], [WARNING]),
        ("severity: {toy-error: off, toy-warning: info}", [], []),
        ("overrides: [{paths: [.paul/phases/01-a], ignore: [toy-error]}]", [], [WARNING]),
        ("overrides: [{paths: [.paul/phases/02-*], ignore: [toy-error]}]", [], [ERROR, WARNING]),
        ("overrides: [{paths: ['01-*.md'], select: [toy-info]}]", [], [INFO]),
        ("", ["--ignore", ".paul/**/01-a:toy-error"], [WARNING]),
        ("", ["--ignore", "elsewhere:toy-error"], [ERROR, WARNING]),
        ("exclude: [./.paul/phases/]", [], []),
        ("", ["--exclude", "*-01-PLAN.md"], []),
    ],
)
def test_choosing_rules(site, config, arguments, expected):
    site.write(MIXED)
    site.configure(f"lint:\n  {config}")
    assert site.found(*arguments) == expected


def test_strict_in_the_configuration(site):
    site.write("ODD")
    site.configure("lint: {strict: yes}")
    assert site.run().code == 1


def test_an_unknown_rule_is_refused_with_a_suggestion(site):
    site.write("")
    result = site.run("--ignore", "toy-eror")
    assert (result.code, "Did you mean 'toy-error'?" in result.err) == (2, True)
    site.configure("lint:\n  overrides:\n  - paths: [x]\n    severity: {toy-eror: off}")
    assert "paul-lint.yaml:4:16: There is no rule 'toy-eror'. Did you" in site.run().err


def test_rules_of_a_disabled_plugin_may_stay_in_the_configuration(site):
    site.write("BAD <!-- paul-lint: ignore toy-error -->")
    site.configure("plugins: {disable: [toys]}\nlint: {ignore: [toy-warning]}")
    assert site.found() == []
    site.configure("plugins: {disable: [lsp]}\nlint: {ignore: [toy-wraning]}")
    assert site.run().code == 2


def test_two_rules_cannot_share_a_name(site):
    site.add_rules(word_rule("toy-error", "x", "error"))
    assert "Two rules are named 'toy-error'" in site.run().err


def test_a_blocking_error_hides_the_rest_even_when_not_selected(site):
    site.write(MIXED + "GARBAGE")
    assert site.found() == site.found("--select", "toy-warning") == [(4, "toy-blocking")]
    assert site.found("--ignore", "toy-blocking") == [ERROR, WARNING]
    assert len(site.found("--severity", "toy-blocking=warning")) == 3


@pytest.mark.parametrize(
    "check",
    [
        lambda plan, project: 1 / 0,
        lambda plan, project: None,
        lambda plan, project: ["not a finding"],
        lambda plan, project: [Finding(3, "no span")],
        lambda plan, project: [Finding(Span(None, None), "no offsets")],
        lambda plan, project: [Finding(Span(0, 0), "no fix", "a hint")],
        lambda plan, project: [Finding(Span(0, 0), "bad severity", severity="fatal")],
    ],
)
def test_a_crash_is_a_finding_and_the_other_rules_run(site, check):
    site.add_rules(rule("broken")(check))
    site.write("ODD")
    crash, other = site.json("--select", "broken,toy-warning")
    assert (crash["rule"], crash["severity"]) == ("rule-crashed", "error")
    assert "'broken'" in crash["message"]
    assert other["rule"] == "toy-warning"
    assert site.run("--ignore", "broken").code == 0


def test_a_flood_is_cut_short_and_its_errors_come_first(site):
    site.write("ODD\n" * 500)
    *shown, more = site.json()
    assert (len(shown), more["message"][:8]) == (MAX_SHOWN, f"{500 - MAX_SHOWN} more")

    odd, bad = Finding(Span(0, 1), "odd"), Finding(Span(9**9, 9**9), "bad", severity="error")
    endless = itertools.chain([odd] * 100, [bad], itertools.repeat(odd))
    site.add_rules(rule("endless")(lambda plan, project: endless))
    found = site.json("--select", "endless")
    assert (len(found), found[-1]["message"], found[-1]["line"]) == (MAX_SHOWN + 1, "bad", 501)
