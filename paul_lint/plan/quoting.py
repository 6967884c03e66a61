"""Finds the fenced blocks and comments, whose tags are quoted rather than meant.

Fences are often left open or nested. One that would swallow the end of an element that began
before it is taken to be open, and quotes nothing.
"""

from __future__ import annotations

import re
from bisect import bisect_left
from collections import Counter
from functools import cached_property

from paul_lint.plan.code import InlineCode
from paul_lint.plan.model import Span, as_span
from paul_lint.plan.tags import MARGINS, Tag, vocabulary

_COMMENT = "<!--"
_PASSES = 8
"""How often the tags may be gone through, in all, so that open fences take linear time."""

_Mark = tuple[int, str, bool]
"""Where a fence or a comment starts, its sign, and whether it could close a fence."""


class Quoting:
    def __init__(self, text: str, offset: int, tags: list[Tag], inline_code: InlineCode) -> None:
        self.tags: list[Tag] = []
        """Those that are not quoted."""
        self.fences: list[Span] = []
        self.comments: list[Span] = []
        self.unclosed_comments: list[Span] = []
        self._text, self._all_tags = text, tags
        self._marks = _find_marks(text, offset, inline_code)
        self._starts = [tag.start for tag in tags] + [len(text)]
        self._allowance = _PASSES * len(tags)
        self._comment_end = 0
        self._read()

    def _read(self) -> None:
        marks, starts = self._marks, self._starts
        position = sorted_out = 0
        for index, (start, sign, _) in enumerate(marks, 1):
            if start < position:
                continue
            first = bisect_left(starts, start)
            later, later_sign, can_close = marks[index] if index < len(marks) else (0, "", False)
            closer = later + len(sign) if can_close and later_sign == sign else None
            if closer and closer <= starts[first]:
                self.fences.append(as_span((start, position := closer)))
                continue
            self.tags += self._all_tags[sorted_out:first]
            sorted_out = first
            end = self._comment(start) if sign == _COMMENT else self._fence(start, sign, closer)
            if end:
                position, sorted_out = end, bisect_left(starts, end)
        self.tags += self._all_tags[sorted_out:]

    def _fence(self, start: int, sign: str, closer: int | None) -> int | None:
        end, nested = (closer, None) if closer else (ends.get(start) for ends in self._fence_ends)
        if nested and nested != end and self._quotes(start, nested, sign, only_whole=True):
            end = nested
        elif not (end and self._quotes(start, end, sign)):
            return None
        self.fences.append(Span(start, end))
        return end

    def _comment(self, start: int) -> int | None:
        inside = start + len(_COMMENT)
        if 0 <= self._comment_end < inside:
            self._comment_end = self._text.find("-->", inside)
        end = self._comment_end + len("-->")
        if self._comment_end >= 0 and self._quotes(start, end, _COMMENT):
            self.comments.append(Span(start, end))
            return end
        self.unclosed_comments.append(Span(start, inside))
        return None

    def _quotes(self, start: int, end: int, sign: str, *, only_whole: bool = False) -> bool:
        """Whether the plan's tags match up at least as well without those in this stretch."""
        first, last = bisect_left(self._starts, start), bisect_left(self._starts, end)
        self._allowance -= last - first
        if first == last or self._allowance < 0:
            return first == last
        inside, left = _surplus(self._all_tags[first:last])
        if not (left or any(inside.values())):
            return True
        # The same sign again suggests that this one was left open, and that one was not.
        is_reopened = self._text.find(sign, start + len(sign), end - len(sign)) >= 0
        if only_whole or (left and is_reopened):
            return False
        overall = self._overall
        gain = sum(abs(overall[name]) - abs(overall[name] - inside[name]) for name in inside)
        stays_in_text = (holder := self._holder()) and holder not in left and not is_reopened
        if stays_in_text or gain > 0 or (gain == 0 and not left):
            overall.subtract(inside)
            return True
        return False

    def _holder(self) -> str | None:
        """The element of text that the plan has opened last, if nothing has followed it."""
        names, children = vocabulary()
        for tag in reversed(self.tags[-50:]):
            if tag.stands_out and tag.name in names:
                return None if tag.closes or tag.name in children else tag.name
        return None

    @cached_property
    def _overall(self) -> Counter[str]:
        return _surplus(self._all_tags)[0]

    @cached_property
    def _fence_ends(self) -> tuple[dict[int, int], dict[int, int]]:
        """Where each fence ends: as Markdown reads it, and if a fence with a language nests."""
        plain, nested = {}, {}
        longer: dict[str, list[tuple[int, int]]] = {}
        unused: dict[str, list[int]] = {}
        for start, sign, can_close in reversed(self._marks):
            closers, ends = longer.setdefault(sign[0], []), unused.setdefault(sign, [])
            if end := next((end for size, end in reversed(closers) if size >= len(sign)), None):
                plain[start] = end
            if can_close:
                while closers and closers[-1][0] <= len(sign):
                    closers.pop()
                closers.append((len(sign), start + len(sign)))
                ends.append(start + len(sign))
            elif ends:
                nested[start] = ends.pop()
        return plain, nested


def _find_marks(text: str, offset: int, inline_code: InlineCode) -> list[_Mark]:
    marks = _fence_marks(text, offset, r"(````*+)([^\n`]*+`?)")
    if "~" in text and "~~~" in text:
        marks += _fence_marks(text, offset, r"(~~~~*+)([^\n`]*+`?)")
    # A search for one rare character is many times quicker than one for a word.
    at = offset
    while (at := text.find("!", at + 1)) > 0:
        if text.startswith(_COMMENT, at - 1) and at - 1 not in inline_code:
            marks.append((at - 1, _COMMENT, False))
    return sorted(marks)


def _fence_marks(text: str, offset: int, pattern: str) -> list[_Mark]:
    marks = []
    for match in re.compile(pattern).finditer(text, offset):
        start, (sign, rest) = match.start(), match.groups()
        if rest[-1:] == "`":
            continue
        is_first = text.endswith(MARGINS, 0, start)
        before = "" if is_first else text[max(start - 80, 0) : start].rstrip(" \t")
        if before[-1:] in "\n":
            marks.append((start, sign, not rest or rest.lstrip()[:2] in ("", "</")))
        elif re.search(r"(?:<[\w-]+>|\n[ \t]*(?:[-*+]|\d+[.)]))\Z", before):
            marks.append((start, sign, False))
    return marks


def _surplus(tags: list[Tag]) -> tuple[Counter[str], set[str]]:
    """Opening minus closing plan tags by name, and the names that close before they open."""
    names = vocabulary().names
    surplus: Counter[str] = Counter()
    left = set()
    for tag in tags:
        if tag.stands_out and tag.name in names:
            surplus[tag.name] += -1 if tag.closes else 1
            if surplus[tag.name] < 0:
                left.add(tag.name)
    return surplus, left
