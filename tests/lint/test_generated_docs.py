from pathlib import Path

import pytest

from paul_lint.cli.main import main

DOCS = Path(__file__).parents[2] / "docs"


@pytest.mark.parametrize(
    ("command", "name"),
    [("rules --format markdown", "rules.md"), ("schema", "paul-lint.schema.json")],
)
def test_is_up_to_date(command, name, capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert main(command.split()) == 0
    is_current = capsys.readouterr().out == (DOCS / name).read_text(encoding="utf-8")
    assert is_current, f"Run: paul-lint {command} > docs/{name}"
