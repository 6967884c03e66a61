"""Runs the examples of every registered rule. `-k RULE` picks one rule's."""

import re
from pathlib import Path

import pytest

from paul_lint import Plugins, Project, read_plan
from paul_lint.lint.describe import as_example
from paul_lint.lint.engine import Linter
from paul_lint.lint.fixing import fix_plan
from paul_lint.lint.notices import ALWAYS_ON, NOTICES
from paul_lint.lint.selection import Layer, registered_rules

PLUGINS = Plugins.load()
RULES = registered_rules(Project(Path(__file__).parent, PLUGINS, b""))


def cases(kind):
    return [
        pytest.param(rule, as_example(example), id=f"{rule.name}-{name}")
        for rule in RULES.values()
        for name, example in getattr(rule, kind).items()
    ]


@pytest.fixture
def set_up(tmp_path, monkeypatch):
    """The example on disk, and a linter that runs its rule alone."""

    def set_up(rule, example):
        root = tmp_path / "project"
        monkeypatch.setenv("HOME", str(tmp_path / "home"))
        (root / ".paul").mkdir(parents=True)
        for name, content in {**example.files, example.path: example.plan}.items():
            path = root / Path(name).expanduser()
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content if isinstance(content, bytes) else content.encode())
        wanted = [notice.name for notice in NOTICES] if rule in NOTICES else [rule.name]
        alone = Layer(select=wanted, ignore=[name for name in RULES if name not in wanted])
        return read_plan(root / example.path), Linter(Project(root, PLUGINS), [alone])

    return set_up


def findings(rule, plan, linter):
    found = linter.lint(plan)
    assert [str(one) for one in found if one.rule in ALWAYS_ON] == []
    return [one for one in found if one.rule == rule.name]


@pytest.mark.parametrize(("rule", "example"), cases("passes"))
def test_passes(rule, example, set_up):
    assert [str(one) for one in findings(rule, *set_up(rule, example))] == []


@pytest.mark.parametrize(("rule", "example"), cases("fails"))
def test_fails(rule, example, set_up):
    plan, linter = set_up(rule, example)
    before = findings(rule, plan, linter)
    assert before, "the rule found nothing"
    if rule.severity == "info":
        assert {one.severity for one in before} == {"info"}, "info rules run only on request"

    fixable = [one for one in before if one.fix]
    fixed = fix_plan(plan, linter, unsafe=True)
    after = findings(rule, fixed.plan, linter)
    assert fixed.left_out == {}
    assert len(after) <= len(before) - len(fixable), "the fix leaves its finding"


@pytest.mark.parametrize("rule", RULES.values(), ids=RULES)
def test_is_documented(rule):
    assert re.fullmatch(r"[a-z0-9]+(-[a-z0-9]+)*", rule.name)
    assert rule.why.strip(), "the docstring must say why"
    if rule.name not in ALWAYS_ON:
        assert rule.passes and rule.fails, "it needs an example of each kind"
