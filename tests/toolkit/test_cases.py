"""A YAML case fails when it should, says why, and stays in its folder."""

import os

import pytest
from hypothesis import given
from hypothesis import strategies as st

from paul_lint import PaulError, Plugins, UsageError
from paul_lint.testing.case_expectations import finding_differences, text_differences
from paul_lint.testing.case_format import load_cases
from paul_lint.testing.case_runner import run_case

ONE_TASK = "plan: {tasks: [{files: a.txt}]}"
WRITES_A = 'agent: {1: {writes: {a.txt: "a\\n"}}}'
PASSES = "expect: {exit-code: 0}"


@pytest.fixture
def load(tmp_path):
    def load(*lines):
        path = tmp_path / "a.paul.yaml"
        path.write_text("\n  ".join(["case:", *lines]), encoding="utf-8")
        return load_cases(path, path.name, Plugins.load())[0]

    return load


def failure_of(case):
    with pytest.raises(PaulError) as failure:
        run_case(case, Plugins.load())
    return str(failure.value)


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("expect: {exit_code: 3}", "3:12: Unknown key 'exit_code'.* Did you mean 'exit-code'"),
        ("exit-code: 3", "3:3: .* belongs, indented, under 'expect'"),
        ("expect: {decisions: {1: [acept]}}", "Did you mean 'accept'"),
        ("config: {lint: {strct: true}}", "3:19: .*Did you mean 'strict'"),
        ("files: {}", "1:1: This case expects nothing"),
        ("expect:", "1:1: This case expects nothing"),
        ("expect: {tree: {}}", "3:12: 'tree' expects nothing"),
        ("expect: {evidence: {1: {}}}", "'evidence' expects nothing"),
        ("expect: {output: {has: []}}", "looks for empty text"),
        ("expect: {prompts: {1: [{has: ''}]}}", "looks for empty text"),
        ("expect: {prompts: {first: []}}", "takes task numbers"),
        ("expect: {findings: [], exit-code: 0}", "'exit-code' is for a run"),
        (f"select: [a]\n  {PASSES}", "'select' is for a case that expects findings"),
        (f"judge: {{1: {{verdict: gap, says: No.}}}}\n  {PASSES}", "only one of"),
        ("expect: {fixed: gone.md}", "Cannot read a plan of 'case'"),
    ],
)
def test_a_mistake_is_an_error_with_its_place(load, line, message):
    with pytest.raises(UsageError, match=rf"^a\.paul\.yaml:.*{message}"):
        load(ONE_TASK, line)


@pytest.mark.parametrize("path", ["../a", "/tmp/a", "a/../../b", "~root/a", "C:a", r"..\a", "~/.."])
@pytest.mark.parametrize(
    "line",
    [
        "path: '%s'",
        "files: {'%s': x}",
        "uncommitted: {'%s': x}",
        "agent: {1: [{}, {writes: {'%s': x}}]}",
        "agent: {1: {deletes: ['%s']}}",
        "then: [{writes: {'%s': x}}]",
    ],
)
def test_a_path_that_leaves_is_refused(load, line, path):
    with pytest.raises(UsageError, match="is no file in the scratch project"):
        load(ONE_TASK, line % path, PASSES)


def test_a_link_that_a_command_made_is_not_followed_out(load, tmp_path):
    case = load(
        "plan: {tasks: [{files: a.txt, verify: bash test.sh}]}",
        f"files: {{test.sh: 'ln -sfn {tmp_path} out; false'}}",
        "agent: {1: [{}, {writes: {out/escaped: x}}]}",
        "expect: {exit-code: 3}",
    )
    assert "'out/escaped' leads out of the scratch folder" in failure_of(case)
    assert not (tmp_path / "escaped").exists()


def test_home_and_state_are_scratch_folders(load, scratch_home):
    before = dict(os.environ)
    case = load(ONE_TASK, WRITES_A, "files: {~/mine: x}", "expect: {tree: {~/mine: x}}")
    run_case(case, Plugins.load())
    assert list(scratch_home.parent.rglob("*")) == [scratch_home] and os.environ == before


def test_every_unmet_expectation_of_a_run_is_shown(load):
    failure = failure_of(
        load(
            ONE_TASK,
            WRITES_A,
            "expect:",
            "  exit-code: 3",
            "  output: {has: Hello, lacks: Task, lines: Task, starts-with: Task}",
            "  errors: {has: Oops}",
            "  decisions: {1: [retry], 9: []}",
            "  evidence: {1: {has: reject}}",
            "  prompts: {1: [{has: Hello}, {}]}",
            "  reviews: {1: []}",
            "  executors: {1: [codex]}",
            "  judges: {1: []}",
            '  tree: {a.txt: "a\\r\\n", b.txt: b, .paul: null}',
            "  changed: [b.txt]",
        )
    )
    for part in (
        "exit-code: expected 3, got 0",
        "output: should have 'Hello'\noutput: should lack 'Task'",
        "output: should have the line 'Task'\noutput: should start with 'Task'",
        "errors: should have 'Oops'",
        "decisions of task 1 (- expected, + found):\n- retry\n+ accept",
        "task 9: no run has such a task",
        "evidence of task 1: should have 'reject'",
        "| verify: pass: `test -f a.txt`",
        "prompts of task 1: expected 2, got 1",
        "prompt 1 of task 1: should have 'Hello'",
        "reviews of task 1: expected 0, got 1",
        "- codex\n+ claude",
        "judges of task 1 (- expected, + found):\n+ claude",
        "tree: a.txt (- expected, + found):\n- a\\r\n+ a",
        "tree: b.txt is missing",
        "tree: .paul should not exist",
        "changed (- expected, + found):\n- b.txt\n+ a.txt",
        "$ paul-lint apply\n  | ",
        "a.paul.yaml:1: case",
    ):
        assert part in failure


@pytest.mark.parametrize(
    ("lines", "message"),
    [
        (["missing: [claude, codex]", "expect: {changed: []}"], "expected 0, got 1"),
        (["options: [--jbs]", "then: [{expect: {changed: [a.txt]}}]"], "got 2"),
        (["files: {a: x, a/b: y}", PASSES], "cannot make its edit"),
        (["answers: [approved]", PASSES], "the run is not waiting"),
        (["git: false", PASSES, "then: [{expect: {tree: {a.txt: null}}}]"], "should not exist"),
    ],
)
def test_a_run_that_goes_wrong_on_the_way_is_no_pass(load, lines, message):
    assert message in failure_of(load(ONE_TASK, WRITES_A, *lines))


def test_a_plan_that_was_not_linted_is_no_pass(load):
    failure = failure_of(load(ONE_TASK, "select: [empty-plam]", "expect: {findings: []}"))
    assert "was not linted" in failure and "Did you mean 'empty-plan'?" in failure


def test_an_excluded_plan_is_no_pass(load):
    case = load(ONE_TASK, "config: {lint: {exclude: [.paul]}}", "expect: {findings: []}")
    assert "excludes the plan" in failure_of(case)


def test_a_lint_case_shows_both_differences(load):
    failure = failure_of(load("plan: ''", "expect: {findings: [no-tasks], fixed: x}"))
    assert "- rule: no-tasks\n+ rule: empty-plan, line: 1" in failure
    assert "fixed (- expected, + found):\n- x\n- \\ No line end" in failure


def test_a_loose_finding_leaves_the_exact_one_its_match():
    found = [{"rule": "a", "line": 1}, {"rule": "a", "line": 2}]
    assert list(finding_differences(["a", {"rule": "a", "line": 1}], found)) == []
    assert list(finding_differences(["a"], found)) and list(finding_differences(["a"] * 3, found))


PIECES = [b"a", b" ", b"\n", b"\r", b"\\", b"r", b"x20", b"\xa0", b"\xc2\xa0", b"\xef\xbb\xbf"]
TEXTS = st.lists(st.sampled_from(PIECES), max_size=3).map(b"".join)


@given(TEXTS, TEXTS, TEXTS)
def test_a_diff_shows_exactly_when_the_bytes_differ(start, one, other):
    assert bool(list(text_differences("", start + one, start + other))) == (one != other)


def test_a_stray_byte_differs_from_the_character_of_that_number():
    assert list(text_differences("", b"\xa0", "\xa0".encode()))
