"""Has Lark turn the grammars into parser tables: `python -m paul_lint.plan.compiler`."""

from __future__ import annotations

import os
import re
from typing import Any

from lark import Lark
from lark.lexer import TerminalDef
from lark.parsers.lalr_analysis import Shift

from paul_lint.plan.parser import FOLDER, GRAMMARS, Tables, checksum

POSSESSIVE_GROUP_END = r"(?<!\\)\)(?=(?:[*+?]|\{[\d,]+\})\+)"

_HEADER = '''"""Generated from the .lark files by `python -m paul_lint.plan.compiler`."""

# ruff: noqa
# fmt: off
'''


def load(name: str) -> Lark:
    """Lark's own parser for a grammar."""
    return Lark.open(
        os.path.join(FOLDER, f"{name}.lark"),
        parser="lalr",
        keep_all_tokens=True,
        maybe_placeholders=False,
        edit_terminals=_guard_possessive_groups,
    )


def _guard_possessive_groups(terminal: TerminalDef) -> None:
    """Before 3.11.5, `re` keeps what such a group's last, failed round read (cpython#106052).

    A closing alternative that never matches puts the position back.
    """
    if terminal.pattern.type == "re":
        terminal.pattern.value = re.sub(POSSESSIVE_GROUP_END, "|(?!).)", terminal.pattern.value)


def compile_grammar(name: str) -> Tables:
    """The tables, numbered so that the same grammar always gives the same ones."""
    lark = load(name)
    table = lark.parser.parser._parse_table
    terminals = sorted(lark.terminals, key=lambda terminal: (-terminal.priority, terminal.name))
    literals = {t.name: t.pattern.value for t in terminals if t.pattern.type == "str"}
    order = [table.start_states["start"]]
    rules: list[tuple[str, int]] = []
    states = []
    for state in order:
        row = {}
        for symbol, (action, target) in sorted(table.states[state].items()):
            if action is Shift:
                row[literals.get(symbol, str(symbol))] = _number(target, order)
            else:
                rule = str(target.origin.name), len(target.expansion)
                row[literals.get(symbol, str(symbol))] = ~_number(rule, rules)
        states.append(row)
    patterns = {str(t.name): t.pattern.to_regexp() for t in terminals if t.name not in literals}
    return states, rules, patterns


def render() -> str:
    """The source of `paul_lint_grammars.tables`."""
    tables = {name: compile_grammar(name) for name in GRAMMARS}
    lines = [_HEADER, f"CHECKSUM = {checksum()}", "", "TABLES = {"]
    for name, (states, rules, patterns) in tables.items():
        lines += [f"{name!r}: ([", *(f"    {row}," for row in states), f"], {rules}, {{"]
        lines += [*(f"    {key!r}: {value!r}," for key, value in patterns.items()), "}),"]
    return "\n".join([*lines, "}", ""])


def _number(item: object, seen: list[Any]) -> int:
    if item not in seen:
        seen.append(item)
    return seen.index(item)


if __name__ == "__main__":
    from pathlib import Path

    Path(FOLDER, "tables.py").write_text(render(), encoding="utf-8", newline="\n")
