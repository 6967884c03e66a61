"""Finds the fenced blocks and comments, whose tags are quoted rather than meant.

Fences are often left open or nested. One that would swallow the end of an element that began
before it is taken to be open, and quotes nothing.
"""

from __future__ import annotations

import re
from bisect import bisect_left
from collections import Counter
from functools import cached_property
from typing import NamedTuple

from paul_lint.plan.code import InlineCode
from paul_lint.plan.model import Span
from paul_lint.plan.tags import Tag, vocabulary

_COMMENT = "<"
_PASSES = 8
"""How often the tags may be gone through, in all, so that open fences take linear time."""


class Quoting(NamedTuple):
    tags: list[Tag]
    """Those that are not quoted."""
    fences: list[Span]
    comments: list[Span]
    unclosed_comments: list[Span]


class _Mark(NamedTuple):
    start: int
    end: int
    sign: str
    length: int
    can_close: bool


def find_quoting(text: str, offset: int, tags: list[Tag], inline_code: InlineCode) -> Quoting:
    marks = _fence_marks(text, offset, "`")
    if "~" in text:
        marks += _fence_marks(text, offset, "~")
    for match in re.compile("<!--").finditer(text, offset):
        if match.start() not in inline_code:
            marks.append(_Mark(*match.span(), _COMMENT, 0, False))
    marks.sort()
    return _Reader(text, tags, marks).read() if marks else Quoting(tags, [], [], [])


def _fence_marks(text: str, offset: int, sign: str) -> list[_Mark]:
    marks = []
    for match in re.compile(rf"({sign * 3}{sign}*+)([^\n{sign}]*+)").finditer(text, offset):
        start, end = match.span()
        before = text[max(start - 80, 0) : start].rstrip(" \t")
        starts_line = before[-1:] in "\n"
        if text[end : end + 1] == sign or not (starts_line or _opens_block(before)):
            continue
        rest = match[2].lstrip()
        can_close = starts_line and (not rest or rest.startswith("</"))
        marks.append(_Mark(start, match.end(1), sign, len(match[1]), can_close))
    return marks


def _opens_block(before: str) -> bool:
    """Whether the line so far is a tag or a bullet."""
    return re.search(r"(?:<[\w-]+>|\n[ \t]*(?:[-*+]|\d+[.)]))\Z", before) is not None


class _Reader:
    def __init__(self, text: str, tags: list[Tag], marks: list[_Mark]) -> None:
        self._text, self._tags, self._marks = text, tags, marks
        self._starts = [tag.start for tag in tags]
        self._allowance = _PASSES * len(tags)
        self._comment_end = 0

    def read(self) -> Quoting:
        found = Quoting([], [], [], [])
        plain, nested = _closers(self._marks)
        position = kept = 0
        for mark in self._marks:
            if mark.start < position:
                continue
            if mark.sign == _COMMENT:
                end = self._end_of_comment(mark)
                (found.comments if end else found.unclosed_comments).append(
                    Span(mark.start, end or mark.end)
                )
            elif end := self._end_of_fence(mark, plain.get(mark.start), nested.get(mark.start)):
                found.fences.append(Span(mark.start, end))
            if end:
                found.tags.extend(self._tags[kept : bisect_left(self._starts, mark.start)])
                position, kept = end, bisect_left(self._starts, end)
        found.tags.extend(self._tags[kept:])
        return found

    def _end_of_fence(self, mark: _Mark, plain: int | None, nested: int | None) -> int | None:
        if nested and nested != plain and self._quotes(mark.start, nested, only_whole=True):
            return nested
        return plain if plain and self._quotes(mark.start, plain) else None

    def _end_of_comment(self, mark: _Mark) -> int | None:
        if 0 <= self._comment_end < mark.end:
            self._comment_end = self._text.find("-->", mark.end)
        end = self._comment_end + 3
        return end if self._comment_end >= 0 and self._quotes(mark.start, end) else None

    def _quotes(self, start: int, end: int, *, only_whole: bool = False) -> bool:
        """Whether the plan's tags match up at least as well without those in this stretch."""
        first, last = bisect_left(self._starts, start), bisect_left(self._starts, end)
        if first == last:
            return True
        self._allowance -= last - first
        if self._allowance < 0:
            return False
        inside, leaves_element = _surplus(self._tags[first:last])
        if only_whole and (leaves_element or any(inside.values())):
            return False
        if not any(inside.values()):
            return not leaves_element
        overall = self._overall
        gain = sum(abs(overall[name]) - abs(overall[name] - inside[name]) for name in inside)
        if gain < 0 or (gain == 0 and leaves_element):
            return False
        overall.subtract(inside)
        return True

    @cached_property
    def _overall(self) -> Counter[str]:
        return _surplus(self._tags)[0]


def _surplus(tags: list[Tag]) -> tuple[Counter[str], bool]:
    """Opening minus closing plan tags by name, and whether one closes before it opens."""
    names = vocabulary().names
    surplus: Counter[str] = Counter()
    leaves_element = False
    for tag in tags:
        if tag.stands_out and tag.name in names:
            surplus[tag.name] += -1 if tag.closes else 1
            leaves_element = leaves_element or surplus[tag.name] < 0
    return surplus, leaves_element


def _closers(marks: list[_Mark]) -> tuple[dict[int, int], dict[int, int]]:
    """Where each fence ends: as Markdown reads it, and if a fence with a language nests."""
    plain, nested = {}, {}
    longer: dict[str, list[_Mark]] = {"`": [], "~": [], _COMMENT: []}
    unused: dict[tuple[str, int], list[int]] = {}
    for start, end, sign, length, can_close in (backwards := marks[::-1]):
        ends = unused.setdefault((sign, length), [])
        if ends:
            nested[start] = 0 if can_close else ends.pop()
        if can_close:
            ends.append(end)
    for mark in backwards:
        candidates = longer[mark.sign]
        for candidate in reversed(candidates):
            if candidate.length >= mark.length:
                plain[mark.start] = candidate.end
                break
        if mark.can_close:
            while candidates and candidates[-1].length <= mark.length:
                candidates.pop()
            candidates.append(mark)
    return plain, nested
