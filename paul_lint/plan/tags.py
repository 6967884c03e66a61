"""Finds the tags of a plan, and learns from the grammar where each one belongs."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping
from functools import cache, lru_cache
from typing import NamedTuple

from paul_lint.plan.code import InlineCode
from paul_lint.plan.model import Span, as_span
from paul_lint.plan.parser import grammar

TOP = ""
"""Stands for the plan itself where the name of an element is expected."""

MARGINS = ("\n", "\n  ", "\n    ")
"""What usually comes before the first word of a line, and is quick to test for."""

_LOOK_BACK = 80
_LINE_END = re.compile(r"[ \t]*+(?:[\r\n]|\Z|(<[/!\w]))")


class Vocabulary(NamedTuple):
    names: frozenset[str]
    children: Mapping[str, frozenset[str]]
    """For the plan and for each element that holds tags rather than text: the tags it takes."""


class Tag:
    __slots__ = ("closes", "end", "index", "is_prose", "name", "partner", "stands_out", "start")

    def __init__(self, name: str, closes: bool, start: int, end: int, stands_out: bool) -> None:
        self.name, self.closes, self.start, self.end = name, closes, start, end
        self.stands_out = stands_out
        """Whether it is at the edge of its line or next to a tag, and not inside a sentence."""
        self.partner: Tag | None = None
        self.is_prose = False
        self.index = -1

    @property
    def span(self) -> Span:
        return as_span((self.start, self.end))

    def __str__(self) -> str:
        return f"</{self.name[:60]}>" if self.closes else f"<{self.name[:60]}>"


@cache
def vocabulary() -> Vocabulary:
    states = grammar("plan").states

    def opened(keys: Iterable[str]) -> frozenset[str]:
        return frozenset(key.strip("<>.") for key in keys if key[0] == "<" and key[1] != "/")

    shifts = {key: state for row in states for key, state in row.items() if state >= 0}
    names = opened(shifts)
    holders = {TOP: 0} | {name: shifts[f"<{name}>"] for name in names if f"<{name}>" in shifts}
    return Vocabulary(names, {name: opened(states[state]) for name, state in holders.items()})


def find_tags(text: str, offset: int, inline_code: InlineCode) -> list[Tag]:
    """The tags from `offset` on, except those between backticks."""
    tags: list[Tag] = []
    previous_end = -1
    for match in grammar("tags").terminal("TAG").finditer(text, offset):
        start, end = match.span()
        slash, name = match.groups()
        if text[end : end + 1] in "\r\n" if slash else text.endswith(MARGINS, 0, start):
            at_edge = stands_out = True
        else:
            before = text[start - _LOOK_BACK if start > _LOOK_BACK else 0 : start]
            lead = before.rstrip(" \t")
            at_edge = stands_out = lead[-1:] in "\n"
            if not at_edge and slash:
                after = _LINE_END.match(text, end)
                stands_out, at_edge = after is not None, after is not None and not after[1]
            elif not at_edge:
                stands_out = start - len(before) + len(lead) == previous_end
        if at_edge or (text[end - 1] == ">" and start not in inline_code):
            tags.append(Tag(name.lower(), slash is not None, start, end, stands_out))
            previous_end = end
    return tags


def pair(text: str, tags: list[Tag]) -> None:
    """Number the tags, and match each closing tag with the latest open one of its name."""
    waiting: dict[str, list[Tag]] = defaultdict(list)
    for index, tag in enumerate(tags):
        tag.index = index
        if tag.closes:
            if opened := waiting[tag.name]:
                tag.partner = opening = opened.pop()
                opening.partner = tag
        elif text[tag.end - 2] == "/":
            tag.partner = tag
        else:
            waiting[tag.name].append(tag)


@lru_cache(maxsize=1024)
def is_near_miss(written: str, name: str) -> bool:
    """Whether `written` is `name` but for its plural, its separators or a slip of the finger."""
    if abs(len(written) - len(name)) > 2:
        return False
    ours, theirs = _stem(written), _stem(name)
    return _within_slips(ours, theirs, 2 if len(name) > 9 else 1) or _within_slips(written, name, 1)


def _stem(name: str) -> str:
    return name.replace("-", "").replace("_", "").replace("ies", "y").removesuffix("s")


def _within_slips(a: str, b: str, slips: int) -> bool:
    while a and a[:1] == b[:1]:
        a, b = a[1:], b[1:]
    if a == b or not slips:
        return a == b
    rests = [(a[1:], b[1:]), (a[1:], b), (a, b[1:]), (a[1:2] + a[:1] + a[2:], b)]
    return any(_within_slips(x, y, slips - 1) for x, y in rests)
