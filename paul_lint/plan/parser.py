"""Runs the LALR tables that Lark built from the grammars.

Importing Lark takes longer than a whole lint may, so the tables are built ahead of time. When a
grammar has been edited since, they are built again in memory.
"""

from __future__ import annotations

import os
import re
import zlib
from collections.abc import Callable
from functools import cache, cached_property, partial
from typing import Any

import paul_lint_grammars

FOLDER = os.path.dirname(paul_lint_grammars.__file__)
GRAMMARS = ("tags", "plan", "boundaries", "files", "delegation")

Tables = tuple[list[dict[str, int]], list[tuple[str, int]], dict[str, str]]
"""Each state's actions (a state to go to, or `~rule`), the rules, and the terminals' patterns."""

Token = tuple[str, int, int]
"""A terminal's name, and where its text starts and ends."""

_END = "$END"
_Matcher = Callable[[str, int, int], "re.Match[str] | None"]


def _node(rule: str, children: list[Any]) -> tuple[str, list[Any]]:
    return rule, children


class _Stack(dict[str, "_Move | None"]):
    """A stack of LALR states, and where each terminal leads from it.

    The grammars do not nest, so they have few stacks, and each move is worked out only once.
    """

    def __init__(self, grammar: Grammar, states: tuple[int, ...]) -> None:
        self._grammar, self._states = grammar, states

    def __missing__(self, terminal: str) -> _Move | None:
        table, states = self._grammar.states, self._states
        nodes = []
        while (action := table[states[-1]].get(terminal)) is not None and action < 0:
            rule, size = self._grammar.rules[~action]
            below = states[: len(states) - size]
            if not rule.startswith("_") and rule != "start":
                nodes.append((rule, len(below)))
            states = (*below, table[below[-1]][rule])
        if action is not None:
            states += (action,)
        elif terminal != _END or states[1:] != (table[0]["start"],):
            return self.setdefault(terminal, None)
        return self.setdefault(terminal, (self._grammar.stack(states), nodes, len(states) - 1))

    @cached_property
    def expected(self) -> list[tuple[str, _Matcher]]:
        """Like Lark's contextual lexer, try only what the state accepts, by priority."""
        grammar = self._grammar
        names = (name for name in grammar.patterns if name in grammar.states[self._states[-1]])
        return [(name, grammar.terminal(name).match) for name in names]


_Move = tuple[_Stack, list[tuple[str, int]], int]
"""The next stack; each node that is complete, with its depth; and the depth of the token."""


class Grammar:
    def __init__(self, tables: Tables) -> None:
        self.states, self.rules, self.patterns = tables
        self.terminal = cache(lambda name: re.compile(self.patterns[name]))
        self.stack = cache(partial(_Stack, self))

    def parse(self, text: str, start: int, end: int) -> list[Any] | None:
        """The children of the start rule, or None when the text does not fit the grammar.

        Each is a `Token`, or a rule's name with its children.
        """
        parser = Parser(self, _node)
        while start < end:
            for name, match in parser.stack.expected:
                if found := match(text, start, end):
                    if not parser.feed(name, (name, start, start := found.end())):
                        return None
                    break
            else:
                return None
        return parser.finish()


class Parser:
    """Takes tokens one at a time. Rules whose names start with `_` leave no node."""

    def __init__(self, grammar: Grammar, make_node: Callable[[str, list[Any]], object]) -> None:
        self.stack = grammar.stack((0,))
        self._make_node = make_node
        self._values: list[Any] = []
        self._firsts: dict[int, int] = {}
        """For each depth of the stack, where its values start. Only `start` may be empty."""

    def feed(self, terminal: str, value: object) -> bool:
        """Whether the token was taken."""
        if (move := self.stack[terminal]) is None:
            return False
        self.stack, nodes, depth = move
        values = self._values
        if nodes:
            for rule, at in nodes:
                first = self._firsts[at]
                values[first:] = [self._make_node(rule, values[first:])]
        self._firsts[depth] = len(values)
        values.append(value)
        return True

    def finish(self) -> list[Any] | None:
        """The children of the start rule, or None when the input ended too early."""
        return self._values[:-1] if self.feed(_END, None) else None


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
