import json
from types import SimpleNamespace

import pytest

from paul_lint import hookimpl
from paul_lint.cli.main import main
from support.sample_plan import PLAN


class EveryLineIsACommand:
    @hookimpl
    def paul_checklist(self, text):
        return SimpleNamespace(commands=[f"run {line}" for line in text.split("\n")])


@pytest.fixture
def show(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "02-08-PLAN.md").write_text(PLAN)

    def run(*arguments):
        code = main(["show", *arguments], {"lines": EveryLineIsACommand()})
        return code, *capsys.readouterr()

    return run


def test_json_is_one_object_a_line(show):
    code, out, _ = show("02-08-PLAN.md", ".", "--format", "json")
    first, second = map(json.loads, out.splitlines())
    assert (code, first) == (0, second)
    assert (first["path"], first["delegation"]) == ("02-08-PLAN.md", "auto")
    assert first["protected"] == ["db/schema.sql", "migrations/"]
    assert first["tasks"][0] == {
        "number": 1,
        "type": "auto",
        "name": "Add the store",
        "files": ["src/notes/store.py"],
        "commands": ["run pytest -q"],
    }
    assert first["tasks"][1]["commands"] == []


def test_text_names_slips_and_keeps_escape_sequences_off_the_terminal(show, tmp_path):
    (tmp_path / "PLAN.md").write_text("<task>\n<name>Red \x1b[31m</name>\n<verify>a\n</task>\n")
    code, out, _ = show("PLAN.md")
    assert code == 0
    assert out.splitlines()[3:] == [
        "  Task 1 (auto): Red ",
        "    Runs: run a",
        "  Line 3: <verify> is never closed. Add </verify> before </task>.",
    ]


def test_a_missing_plan_is_wrong_usage(show):
    assert show("nothing.md") == (2, "", "paul-lint: There is no file or folder 'nothing.md'.\n")


def test_a_plan_that_cannot_be_read_fails_but_the_others_are_shown(show, tmp_path):
    (tmp_path / "wide.md").write_text(PLAN, "utf-16")
    code, out, err = show("wide.md", "02-08-PLAN.md", "--format", "json")
    assert (code, len(out.splitlines())) == (1, 1)
    assert "wide.md holds NUL bytes" in err
