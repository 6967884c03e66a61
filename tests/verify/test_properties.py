"""Claims that hold for any text."""

import subprocess

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from paul_lint import Plugins, Project, Supervisor, find_bash, parse_plan
from paul_lint_verify.checklist import read_checklist
from paul_lint_verify.rules import RULES
from paul_lint_verify.shell import Reader

PIECES = [
    *("true", "false", "echo a", "test -n", "cat", "touch made", "touch made", "> made", "a"),
    *(" ", " ", " ", "\n", ";", " && ", " || ", " | ", "&", "! ", "#", "\\", "\\\n", "\r", "\t"),
    *("'", '"', "`", "$(", "(", ")", "<(", "{ ", "; }", "$", "${x:-", "}", "$'", "x=", "$x"),
    *("if ", "; then ", "; fi", "for x in ", "; do ", "; done", "[[ ", " ]]", "bash -c "),
    *("<<E\n", "<<'E'\n", "\nE\n", "\n```\n", " passes", " — ", "- ", "Run: ", ".", "&amp;&amp;"),
]
WRAPPINGS = [
    *("{} && {}", "{} || {}", "{} | {}", "{}; {}", "{}\n{}", "( {}; {} )", "{} # {}", "{}#{}"),
    *('echo "$({})" {}', "echo '{}' {}", 'echo "{}" {}', "echo `{}` {}", "echo \\{} {}"),
    *("cat <<E\n{}\nE\n{}", "cat <<'E'\n{}\nE\n{}", "if {}; then {}; fi", "bash -c '{}'; {}"),
]
SOUP = st.lists(st.sampled_from(PIECES), max_size=14).map("".join)
NESTED = st.recursive(
    st.sampled_from(["true", "echo a", "false", "touch made"]) | SOUP,
    lambda inner: st.builds(str.format, st.sampled_from(WRAPPINGS), inner, inner),
    max_leaves=5,
)


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    return Project(tmp_path_factory.mktemp("project"), Plugins({}))


@settings(max_examples=150)
@given(text=NESTED)
def test_what_is_run_is_valid_bash_and_writes_nothing(project, text):
    checklist = read_checklist(text, None, project)
    for command in checklist.commands:
        assert subprocess.run([find_bash(), "-n", "-c", command]).returncode == 0
    evidence = checklist.run(Supervisor(root=project.root, token="properties", timeout=10).run)
    assert list(project.root.iterdir()) == []
    assert not any("the shell" in item.message for item in evidence)


@settings(max_examples=150)
@given(text=st.text(max_size=60) | SOUP)
def test_any_text_is_read_and_linted(project, text):
    checklist = read_checklist(text, None, project)
    assert checklist.commands or checklist.undecided
    source = f'<tasks><task type="auto"><verify>{text} || true</verify></task></tasks>'
    plan = parse_plan(source.encode(errors="replace"), project.root / "PLAN.md")
    for rule in RULES:
        for finding in rule.check(plan, project):
            assert 0 <= finding.span.start <= finding.span.end <= len(plan.text)


@pytest.mark.parametrize(
    "unit",
    ["echo $(\n", "if true; then\n", "true &&\n", "true; ", "a \\\n", "( ", "`true` ", "cat <<E\n"],
)
def test_the_work_grows_with_the_text(project, monkeypatch, unit):
    steps, match = [], Reader._match
    monkeypatch.setattr(Reader, "_match", lambda *args: steps.append(1) or match(*args))

    def work(count):
        steps.clear()
        read_checklist(unit * count, None, project)
        return len(steps)

    assert work(800) <= 5 * work(200)
