"""Tells quoted code from the plan's own words."""

from __future__ import annotations

import re
from bisect import bisect_right
from collections.abc import Sequence
from sys import maxsize


def with_line_feeds(text: str) -> str:
    """A file whose lines end in CR alone gets LF instead, which moves no offset."""
    return text if "\n" in text else text.replace("\r", "\n")


def within(spans: Sequence[tuple[int, int]], offset: int) -> bool:
    """Whether one of `spans`, which are in order and do not overlap, holds `offset`."""
    index = bisect_right(spans, (offset, maxsize))
    return index > 0 and offset < spans[index - 1][1]


class InlineCode:
    """The offsets between backticks. Only lines that are asked about are read, each once."""

    def __init__(self, text: str) -> None:
        self._text = text
        self._lines: list[tuple[int, int]] = []
        self._spans: dict[int, list[tuple[int, int]]] = {}

    def __contains__(self, offset: int) -> bool:
        index = bisect_right(self._lines, (offset, maxsize))
        if index and offset <= self._lines[index - 1][1]:
            return within(self._spans[self._lines[index - 1][0]], offset)
        start = self._text.rfind("\n", 0, offset) + 1
        end = self._text.find("\n", offset)
        end = len(self._text) if end < 0 else end
        self._lines.insert(index, (start, end))
        spans = self._spans[start] = self._read(start, end)
        return within(spans, offset)

    def _read(self, start: int, end: int) -> list[tuple[int, int]]:
        """As in Markdown, a run of backticks is closed by the next run of the same length."""
        runs = [match.span() for match in re.compile("`+").finditer(self._text, start, end)]
        closers: dict[int, int] = {}
        latest: dict[int, int] = {}
        for first, last in runs:
            if last - first in latest:
                closers[latest[last - first]] = last
            latest[last - first] = first
        spans: list[tuple[int, int]] = []
        for first, _ in runs:
            if first in closers and not (spans and first < spans[-1][1]):
                spans.append((first, closers[first]))
        return spans
