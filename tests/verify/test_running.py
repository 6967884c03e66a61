"""What each status is worth."""

import os
import tracemalloc

import pytest

FILES = {
    "a.txt": "alpha\n",
    "sub/b.txt": "beta\n",
    "sub/sub/c.txt": "",
    "other/d.txt": "",
    "test_none.sh": "echo No tests were found!!!",
    "test_good.sh": "echo fine",
    "test_bad.sh": "echo broken; exit 1",
}


@pytest.mark.parametrize(
    ("text", "verdicts"),
    [
        ("true", "pass"),
        ("false\ntrue", "reject pass"),
        ("false; true", "reject pass"),
        ("sh test_bad.sh | tail -1", "reject"),
        ("exit 3\ntest -f a.txt", "reject pass"),
        ("test -f no || exit 1\nfalse", "reject reject"),
        ("test -f no || { echo missing; exit 1; }", "reject"),
        ("test -f no || test -f a.txt", "pass"),
        ("test -f a.txt && exit 0\nfalse", "pass reject"),
        ("set -euo pipefail\nfalse\ntrue", "reject pass"),
        ("for f in no a.txt; do test -f $f; done", "reject"),
        ("for f in no a.txt; do test -f $f || exit 1; done\ntrue", "reject pass"),
        ("{ false; true; }", "reject"),
        ("(cd sub; test -f b.txt)", "pass"),
        ("! grep -q beta a.txt", "pass"),
        ("! grep -q alpha a.txt", "reject"),
        ("if grep -q alpha a.txt; then exit 1; fi", "reject"),
        ("if grep -q beta a.txt; then exit 1; fi", "pass"),
        ("grep -q beta a.txt && exit 1 || true", "pass"),
        ("cat a.txt | grep -q alpha", "pass"),
        ("cat no.txt", "reject"),
        ("test -f no.txt && echo found", "reject"),
        ('test -z "$(cat)"\ntrue', "pass pass"),
        ('NAME=a.txt\ntest -f "$NAME"', "pass"),
        ("python3 - <<'END'\nassert 1 == 2\nEND\ntrue", "reject pass"),
        ("`sh test_bad.sh` passes", "reject"),
        ("sh test_bad.sh — no errors", "reject"),
        ("sh test_good.sh\nsh test_bad.sh\nBoth must pass.", "pass reject"),
        ("sh test_bad.sh passes all 12 cases", "reject"),
        ("Before finishing:\n- [ ] `sh test_bad.sh` succeeds\n- [ ] It is blue", "reject open"),
        ("# The greeting\ngrep -q beta a.txt", "reject"),
        ("date; test -f no", "open reject"),
        ("test -f no  # must exist", "reject"),
        ("test -f no  # plik musi istnieć", "reject"),
        ("`test -f no` returns 0", "reject"),
        ("`sh test_bad.sh` kończy się kodem 0", "reject"),
        ("With no errors:\n- `sh test_good.sh`\n- `sh test_bad.sh`", "pass reject"),
    ],
)
def test_a_status_that_decides(bench, text, verdicts):
    bench.write(FILES)
    assert bench.verdicts(text) == verdicts


@pytest.mark.parametrize(
    "text",
    [
        "grep beta a.txt returns no matches",
        "grep alpha a.txt returns no matches",
        "grep beta a.txt — no errors",
        "grep beta a.txt  # should be empty",
        "grep beta a.txt\n# Expect: nothing",
        "```sh\ngrep beta a.txt\n```\nExpected: nothing",
        "No beta is left: `grep beta a.txt`",
        "`sh test_bad.sh` fails",
        "`sh test_bad.sh` exits 1",
        "`sh test_bad.sh` passes except for the old cases",
        "`sh test_bad.sh` kończy się błędem",
        "This should fail: sh test_bad.sh",
        "sh test_good.sh passes all 12 cases",
        "sh test_bad.sh || echo failed",
        "sh test_bad.sh && echo ok || echo failed",
        "sh test_bad.sh | head -1",
        "sh test_good.sh | grep error",
        "grep beta a.txt | wc -l",
        "grep -q beta a.txt && exit 1",
        "grep -q beta a.txt && echo 'still there'",
        "if test -f no; then echo yes; else echo no; fi",
        "for f in no a.txt; do test -f $f && echo ok; done",
        "seq 1000000 | sed 1q",
        "! grep -q alpha no.txt",
        "cat a.txt",
        "sh test_none.sh",
        "(false; true)",
        "true && for f in no a.txt; do test -f $f; done",
        "echo done",
        'python3 -c "print(1 == 2)"',
        'test -n "$NEVER_SET_HERE"',
        "ls -d sub folders exist",
    ],
)
def test_a_status_that_misleads_goes_to_the_judge(bench, text):
    bench.write(FILES)
    (evidence,) = bench.run(text)
    assert evidence.verdict == "open"
    assert "exited with" in evidence.message and evidence.detail


def test_a_later_line_may_read_the_status(bench):
    assert bench.verdicts("false\ntest $? -eq 1") == "open pass"
    assert bench.verdicts("true; test $? -eq 1") == "pass reject"


@pytest.mark.parametrize(
    ("fields", "verdict"),
    [
        ({"name": "RED: cover the parser"}, "open"),
        ({"name": "Write failing tests"}, "open"),
        ({"done": "The new tests fail."}, "open"),
        ({"action": "Add cases. The tests should fail for now."}, "open"),
        ({"name": "Fix the failing tests"}, "reject"),
        ({"name": "RED then GREEN"}, "reject"),
        ({"action": "No test should fail offline."}, "reject"),
        ({"action": "A bad login should fail."}, "reject"),
        ({"action": "Write a failing test, then the code.", "done": "Tests pass."}, "reject"),
    ],
)
def test_a_task_may_want_a_failing_test(bench, fields, verdict):
    bench.write(FILES)
    assert bench.verdicts("sh test_bad.sh\ntest -f no", **fields) == f"{verdict} reject"


@pytest.mark.parametrize(
    "text",
    [
        "cd sub\ntest -f b.txt",
        "cd sub || exit 1\ntest -f b.txt",
        "cd sub && test -f b.txt\ncd sub && test -f b.txt",
        "cd sub && test -f b.txt\ncd other && test -f d.txt",
        "cd sub && test -f b.txt\ncd ../other && test -f d.txt",
        "cd sub && true\ntest -f b.txt",
        "cd sub && true\ntest -f a.txt",
        "cd sub\ncd sub\ntest -f c.txt",
        "cd sub\ntrue\ncd other\ntest -f d.txt",
        "- `cd sub && true`\n- `test ! -e b.txt`",
    ],
)
def test_each_command_runs_in_the_folder_that_was_meant(bench, text):
    bench.write(FILES)
    assert set(bench.verdicts(text).split()) == {"pass"}


@pytest.mark.parametrize(
    ("text", "verdicts"),
    [
        ("absent-linter --strict\nfalse", "unverified open"),
        ("absent/bin/pytest -q\nfalse", "unverified reject"),
        ("absent-check a.txt", "unverified"),
        ("! absent-check a.txt 2>/dev/null", "unverified"),
        ("absent-check a.txt | grep error", "unverified"),
        ("python3 -m absent_check", "unverified"),
        ("./check.sh", "unverified"),
        ("cd /Users/nobody/project && false", "unverified"),
        ("test -f /home/nobody/project/a.txt", "unverified"),
        ("cd /Users/nobody/project\ntest ! -f a.txt", "unverified open"),
        ("cd absent\nfalse", "unverified open"),
        ("source absent/bin/activate && false", "unverified"),
        ("touch made\ntest -f made", "unverified open"),
        ("touch made && test -f made", "unverified"),
        ("false && touch made", "reject unverified"),
        ("Create a file by hand.\ntest -f made", "open open"),
    ],
)
def test_what_cannot_start_is_unverified_and_causes_no_false_failure(bench, text, verdicts):
    assert bench.verdicts(text, config="verify: {allow: [absent-check]}") == verdicts
    assert not (bench.root / "made").exists()


@pytest.mark.parametrize(
    ("text", "declared"),
    [
        ("./scripts/check.sh", "scripts/check.sh"),
        ("bash scripts/check.sh", "scripts/"),
        ("python3 check.py", "check.py"),
        ("python3 -m selfcheck", "selfcheck.py"),
        ("cd web && test -f app.js", "web/app.js"),
        ("test -f ~/.config/app/settings", "~/.config/app/settings"),
    ],
)
def test_what_the_task_was_to_create_must_be_there(bench, text, declared):
    assert bench.verdicts(text, files=[declared]) == "reject"
    assert bench.verdicts(text, files=["else.txt"]) == "unverified"


def test_a_failure_is_not_excused_by_what_a_test_prints(bench):
    bench.write({"test_a.sh": "echo 'sh: 1: tool: not found'; exit 1"})
    assert bench.verdicts("sh test_a.sh\ngrep -q /home/x/y test_a.sh") == "reject reject"


def test_without_bash_nothing_passes(bench, monkeypatch):
    monkeypatch.setenv("PATH", os.devnull)
    (evidence,) = bench.run("true")
    assert (evidence.verdict, "bash" in evidence.message) == ("unverified", True)


def test_a_rejection_holds_the_command_its_status_and_its_own_output(bench):
    bench.write({**FILES, "test_loud.sh": r"printf '\033[31mno end' >&2; exit 7"})
    _, evidence = bench.run("sh test_good.sh\nsh test_loud.sh")
    assert (evidence.message, evidence.detail) == ("`sh test_loud.sh` exited with 7", "no end")


def test_a_hang_is_stopped_and_what_follows_is_unverified(bench):
    bench.write({"test_slow.sh": "echo started; sleep 60"})
    first, slow, last = bench.run("true\nsh test_slow.sh\ntrue", config="verify: {timeout: 1}")
    assert (first.verdict, slow.verdict, last.verdict) == ("pass", "reject", "unverified")
    assert "within 1 s" in slow.message and slow.detail.startswith("started")


def test_output_is_held_in_bounded_memory(bench):
    bench.write({"test_flood.sh": f"yes {'x' * 999} | head -n 100000; echo the end; exit 1"})
    tracemalloc.start()
    try:
        (evidence,) = bench.run("sh test_flood.sh")
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert evidence.detail.endswith("the end") and len(evidence.detail) <= 4000
    assert peak < 30_000_000


def test_a_label_speaks_of_every_bullet_under_it(bench):
    bench.write(FILES)
    text = "Expect no matches from:\n- `grep x a.txt`\n- `grep y a.txt`\nThen:\n- `test -f no`"
    assert bench.verdicts(text) == "open open reject"


def test_a_windows_path_is_unverified(bench):
    bench.write(FILES)
    assert bench.verdicts("test -f sub\\b.txt") == "unverified"
