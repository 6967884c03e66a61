"""Runs the LALR tables that Lark built from the grammars.

Importing Lark takes longer than a whole lint may, so the tables are built ahead of time. When a
grammar has been edited since, they are built again in memory.
"""

from __future__ import annotations

import os
import re
import zlib
from collections.abc import Callable
from functools import cache, partial
from typing import Any, NamedTuple

import paul_lint_grammars

FOLDER = os.path.dirname(paul_lint_grammars.__file__)
GRAMMARS = ("tags", "plan", "boundaries", "files", "delegation")

Tables = tuple[list[dict[str, int]], list[tuple[str, int]], dict[str, str]]
"""Each state's actions (a state to go to, or `~rule`), the rules, and the terminals' patterns."""

Token = tuple[str, int, int]
"""A terminal's name, and where its text starts and ends."""

_END = "$END"
_Matchers = list[tuple[str, Callable[[str, int, int], "re.Match[str] | None"]]]


class Node(NamedTuple):
    rule: str
    children: list[Any]


_as_node = partial(tuple.__new__, Node)


class Grammar:
    def __init__(self, tables: Tables) -> None:
        self.states, rules, self._patterns = tables
        self.rules = [(name, size, not name.startswith("_")) for name, size in rules]
        self._compiled: dict[str, re.Pattern[str]] = {}
        self._matchers: dict[int, _Matchers] = {}

    def terminal(self, name: str) -> re.Pattern[str]:
        if name not in self._compiled:
            self._compiled[name] = re.compile(self._patterns[name])
        return self._compiled[name]

    def parse(self, text: str, start: int, end: int) -> list[Any] | None:
        """The children of the start rule, or None when the text does not fit the grammar."""
        parser = Parser(self)
        states, feed, known = parser.states, parser.feed, self._matchers
        while start < end:
            for name, match in known.get(states[-1]) or self._expected(states[-1]):
                if found := match(text, start, end):
                    if not feed(name, (name, start, start := found.end())):
                        return None
                    break
            else:
                return None
        return parser.finish()

    def _expected(self, state: int) -> _Matchers:
        """Like Lark's contextual lexer, try only what the state accepts, by priority."""
        names = (name for name in self._patterns if name in self.states[state])
        matchers = self._matchers[state] = [(name, self.terminal(name).match) for name in names]
        return matchers


class Parser:
    """Takes tokens one at a time. Rules whose names start with `_` leave no node."""

    def __init__(self, grammar: Grammar) -> None:
        self.states = [0]
        self._table, self._rules = grammar.states, grammar.rules
        self._values: list[Any] = []
        self._firsts: list[int] = []

    def feed(self, terminal: str, value: object) -> bool:
        """Whether the token was taken."""
        table, states, values, firsts = self._table, self.states, self._values, self._firsts
        while (action := table[states[-1]].get(terminal)) is not None:
            if action >= 0:
                states.append(action)
                firsts.append(len(values))
                values.append(value)
                return True
            rule, size, is_kept = self._rules[~action]
            if size > 1:
                del states[1 - size :], firsts[1 - size :]
            elif not size:
                states.append(0)
                firsts.append(len(values))
            if is_kept:
                values[firsts[-1] :] = [_as_node((rule, values[firsts[-1] :]))]
            states[-1] = table[states[-2]][rule]
        return False

    def finish(self) -> list[Any] | None:
        """The children of the start rule, or None when the input ended too early."""
        self.feed(_END, None)
        is_complete = self.states[1:] == [self._table[0]["start"]]
        return self._values[0].children if is_complete else None


@cache
def grammar(name: str) -> Grammar:
    return Grammar(_tables()[name])


def checksum() -> int:
    """Of all the grammars' text."""
    total = 0
    for name in (*GRAMMARS, "words"):
        with open(os.path.join(FOLDER, f"{name}.lark"), "rb") as file:
            total = zlib.crc32(file.read().replace(b"\r\n", b"\n"), total)
    return total


@cache
def _tables() -> dict[str, Tables]:
    from paul_lint_grammars import tables

    if checksum() == tables.CHECKSUM:
        return tables.TABLES
    from paul_lint.plan.compiler import compile_grammar

    return {name: compile_grammar(name) for name in GRAMMARS}
