import os
import subprocess

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from paul_lint import Finding, Fix, Span, parse_plan, rule
from paul_lint.lint.edits import apply_fixes
from paul_lint.plan.reader import MAX_PLAN_BYTES
from support import toy_rules
from support.toy_rules import word_rule

TASKS = '<tasks>\n<task type="auto">\n<name>a</name>\n</task>\n</tasks>\n'


@pytest.mark.parametrize(
    ("before", "after"),
    [
        (b"TEH TEHTEH ETH", b"the thethe the"),
        (b"\xef\xbb\xbf\xc5\xbc TEH \t\r\n\r\n", b"\xef\xbb\xbf\xc5\xbc the \t\r\n\r\n"),
        (b"a\r\nSPLIT\r\nSPLIT\nb\r\nSPLIT", b"a\r\none\r\ntwo\r\none\ntwo\nb\r\none\r\ntwo"),
        (b"\xbf\xe2\x82 \xef\xbf\xbd TEH \xff", b"\xbf\xe2\x82 \xef\xbf\xbd the \xff"),
        (b"a\rSPLIT", b"a\rone\rtwo"),
        (b"TEH\n" * 300, b"the\n" * 300),
        (b"MAYBE", b"MAYBE"),
        (b"TEH <!-- paul-lint: ignore toy-typo -->", b"TEH <!-- paul-lint: ignore toy-typo -->"),
    ],
    ids=["chained", "bom", "line-ends", "invalid-bytes", "cr", "many", "unsafe", "suppressed"],
)
def test_fixes_change_only_what_they_name(site, before, after):
    plan = site.write(before)
    assert site.run("--fix").code == 0
    assert plan.read_bytes() == after
    assert os.listdir(plan.parent) == [plan.name]


@settings(derandomize=True, max_examples=300, deadline=None)
@given(st.lists(st.sampled_from([b"TEH", b"\xef\xbb\xbf", b"\r\n", "🙂".encode()]) | st.binary()))
def test_any_bytes_around_a_fix_are_kept(pieces):
    raw = b"".join(pieces)
    plan = parse_plan(raw)
    typo = next(one for one in toy_rules.RULES if one.name == "toy-typo")
    fixes = [finding.fix for finding in typo.check(plan, None)]
    fixed = raw
    while fixes:
        fixed, _ = apply_fixes(plan, fixes)
        plan = parse_plan(fixed)
        fixes = [finding.fix for finding in typo.check(plan, None)]
    assert fixed == raw.replace(b"TEH", b"the")


@pytest.mark.parametrize(
    ("raw", "span", "new", "expected"),
    [
        (b"a\r\nb", (2, 2), "\nx", b"a\r\nx\r\nb"),
        (b"a\r\nb", (0, 2), "x", b"x\r\nb"),
        (b"a\xbfb", (0, 3), "x", b"a\xbfb"),
        (b"a\xbfb", (0, 1), "ż", b"a\xbfb"),
        (b"ab", (1, 9), "x", b"ab"),
    ],
    ids=["in-crlf", "up-to-lf", "over-invalid-bytes", "utf-8-into-a-code-page", "past-the-end"],
)
def test_an_awkward_edit_does_no_harm(raw, span, new, expected):
    assert apply_fixes(parse_plan(raw), [Fix("t", ((Span(*span), new),))])[0] == expected


def test_unsafe_fixes_are_asked_for_and_what_remains_is_reported(site):
    plan = site.write("MAYBE SPLIT BAD")
    assert "--fix mends 1. --fix --unsafe-fixes mends 1 more." in site.run().err
    result = site.run("--fix", "--unsafe-fixes")
    assert plan.read_text() == "surely one\ntwo BAD"
    assert (result.code, ":2:5: error" in result.out, "Fixed 2." in result.err) == (1, True, True)


def test_a_fix_that_breaks_the_syntax_is_left_out(site):
    site.add_rules(word_rule("vandal", "</name>", "warning", ""))
    plan = site.write(f"TEH </name>`\n{TASKS}".replace("TEH ", "TEH `"))
    assert "'vandal' was left out: it would break" in site.run("--fix", "--unsafe-fixes").err
    assert plan.read_text() == f"the ``\n{TASKS}"


@pytest.mark.parametrize("swaps", [[("A1", "A1A")], [("A1", "B1"), ("B1", "A1")]])
def test_fixes_that_never_end_are_left_out(site, swaps):
    site.add_rules(*(word_rule(f"to-{new.lower()}", old, "warning", new) for old, new in swaps))
    plan = site.write("A1 TEH")
    assert "does not come to an end" in site.run("--fix").err
    assert plan.read_text() == "A1 the"


def test_a_safe_fix_may_not_trade_its_finding_for_one_as_grave(site):
    site.add_rules(
        word_rule("trade", "OLD", "error", "BAD"), word_rule("gain", "X", "error", "ODD")
    )
    plan = site.write("OLD X")
    assert "would bring a 'toy-error' finding" in site.run("--fix").err
    assert plan.read_text() == "OLD ODD"
    site.run("--fix", "--unsafe-fixes")
    assert plan.read_text() == "BAD ODD"


def test_a_fix_that_outgrows_the_size_limit_is_left_out(site):
    @rule("grows")
    def grows(plan, project):
        yield Finding(Span(0, 0), "Short", Fix("t", content=plan.raw * 100))

    site.add_rules(grows)
    plan = site.write("text")
    site.run("--fix")
    assert plan.read_text() == "text"


def test_new_bytes_for_an_unreadable_file_let_the_other_fixes_follow(site):
    @rule("wide", "error", blocking=True)
    def wide(plan, project):
        if plan.raw.startswith(b"\xff\xfe"):
            yield Finding(
                Span(0, 0), "UTF-16", Fix("t", content=plan.raw.decode("utf-16").encode())
            )

    site.add_rules(wide)
    plan = site.write("TEH\n<tasks>\n".encode("utf-16"))
    site.run("--fix")
    assert plan.read_bytes() == b"the\n<tasks>\n"


def test_the_mode_and_a_link_are_kept(site):
    target = site.write("TEH", "notes/plan.txt")
    target.chmod(0o640)
    link = site.root / ".paul/01-01-PLAN.md"
    link.symlink_to(target)
    assert site.run("--fix").code == 0
    assert (link.is_symlink(), target.read_text()) == (True, "the")
    assert target.stat().st_mode & 0o777 == 0o640


def test_a_read_only_plan_is_left_and_the_others_are_fixed(site):
    locked, other = site.write("SPLIT"), site.write("TEH", ".paul/02-01-PLAN.md")
    locked.chmod(0o444)
    result = site.run("--fix")
    assert (result.code, locked.read_text(), other.read_text()) == (1, "SPLIT", "the")
    assert "read-only" in result.err
    assert "toy-lines" in result.out


def test_a_file_that_changed_meanwhile_is_not_overwritten(site):
    @rule("editor")
    def editor(plan, project):
        plan.path.write_text("saved from an editor")
        return ()

    site.add_rules(editor)
    plan = site.write("TEH")
    result = site.run("--fix")
    assert (result.code, plan.read_text()) == (1, "saved from an editor")
    assert "changed while" in result.err
    assert os.listdir(plan.parent) == [plan.name]


def test_a_full_disk_leaves_the_plan(site, monkeypatch):
    def full(descriptor):
        raise OSError(28, "No space left on device")

    plan = site.write("TEH")
    monkeypatch.setattr(os, "fsync", full)
    assert "No space left" in site.run("--fix").err
    assert (plan.read_text(), os.listdir(plan.parent)) == ("TEH", [plan.name])


def test_the_diff_changes_nothing_and_applies_as_a_patch(site):
    before = "\ufeffżółć\r\nSPLIT\r\nend TEH".encode()
    plan = site.write(before)
    result = site.run("--diff", "--fix")
    assert (result.code, plan.read_bytes()) == (1, before)
    subprocess.run(["git", "apply", "-p0"], input=result.raw, check=True, capture_output=True)
    assert plan.read_bytes() == "\ufeffżółć\r\none\r\ntwo\r\nend the".encode()


@pytest.mark.parametrize(
    ("given", "written"),
    [
        (b"\xffTEH\r\n", b"\xffthe\r\n"),
        (b"ODD", b"ODD"),
        (b"TEH " + b"x" * MAX_PLAN_BYTES + b"end",) * 2,
    ],
    ids=["fixed", "nothing-to-fix", "too-large"],
)
def test_fixing_standard_input_writes_the_whole_plan_and_nothing_else(site, given, written):
    plan = site.write("TEH")
    assert site.run("-", "--fix", "--stdin-filename", plan, stdin=given).raw == written
    assert plan.read_text() == "TEH"
