"""The prebuilt tables are the grammars, and running them is what Lark itself would do."""

import re
import shutil
import subprocess
import sys
from pathlib import Path
from random import Random

import lark
import pytest

from paul_lint.plan import compiler, parser
from support.sample_plan import FRAGMENTS, PLAN


def from_lark(tree):
    if isinstance(tree, lark.Tree):
        return str(tree.data), [from_lark(child) for child in tree.children]
    return tree.type, tree.start_pos, tree.end_pos


def test_the_tables_are_up_to_date():
    written = Path(parser.FOLDER, "tables.py").read_text("utf-8")
    assert written == compiler.render(), "Run: python -m paul_lint.plan.compiler"


@pytest.mark.parametrize("name", ["boundaries", "files", "delegation"])
def test_the_tables_parse_as_lark_does(name):
    reference, random = compiler.load(name), Random(name)
    for _ in range(500):
        words = random.choices([*FRAGMENTS, "auto", "no"], k=random.randint(1, 8))
        text = "".join(words).strip() or "off"
        try:
            expected = from_lark(reference.parse(text))[1]
        except lark.UnexpectedInput:
            expected = None
        assert parser.grammar(name).parse(text, 0, len(text)) == expected, text
        # Only a delegation value can fail to parse: the other grammars take any text.
        assert expected is not None or name == "delegation", text


def test_an_edited_grammar_counts_at_once(tmp_path, monkeypatch):
    shutil.copytree(parser.FOLDER, tmp_path, dirs_exist_ok=True)
    source = tmp_path / "delegation.lark"
    source.write_text(source.read_text("utf-8").replace("off|auto", "off|solo|auto"), "utf-8")
    monkeypatch.setattr(parser, "FOLDER", str(tmp_path))
    monkeypatch.setattr(compiler, "FOLDER", str(tmp_path))
    edited = parser.Grammar(parser._tables.__wrapped__()["delegation"])
    assert edited.parse("solo", 0, 4) == [("MODE", 0, 4)]


def test_reading_a_usual_plan_imports_neither_lark_nor_yaml():
    script = "import sys, paul_lint; paul_lint.parse_plan(sys.stdin.read()); print(*sys.modules)"
    done = subprocess.run(
        [sys.executable, "-c", script], input=PLAN, capture_output=True, text=True, check=True
    )
    assert "paul_lint.plan.reader" in done.stdout
    assert not re.search(r" (lark|yaml)\b", done.stdout)
