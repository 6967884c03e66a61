"""An open plan, and its places as the editor counts them."""

from __future__ import annotations

import re
from bisect import bisect_right
from pathlib import Path

from lsprotocol import types
from pygls.workspace import PositionCodec

from paul_lint import Span, parse_plan


class Document:
    """Offsets are those of `plan.text`. The editor may count UTF-16 units, and keep the BOM."""

    def __init__(self, source: str, path: Path, codec: PositionCodec) -> None:
        # A half-typed emoji is one UTF-16 unit, and so is the `?` that stands in for it.
        self.plan = parse_plan(source.encode(errors="replace"), path)
        self._source = source
        self._codec = codec
        self._bom = int(source.startswith("\ufeff"))
        self._starts = [0, *(match.end() for match in re.finditer(r"\r\n?|\n", source))]

    def range(self, span: Span) -> types.Range:
        return types.Range(self._position(span.start), self._position(span.end))

    def line(self, number: int) -> Span:
        """A line, counted from 0, without its end."""
        start, end = [*self._starts[number : number + 2], *[len(self._source)] * 2][:2]
        length = len(self._source[start:end].rstrip("\r\n"))
        return Span(max(start - self._bom, 0), start + length - self._bom)

    def edit_to(self, raw: bytes) -> types.TextEdit | None:
        """The one small edit that turns the document into `raw`, if an edit can do that."""
        old, new = self._source, raw.decode(errors="replace")
        if old == new:
            return None
        start = _shared(old, new)
        start -= old[:start].endswith("\r")
        kept = _shared(old[start:][::-1], new[start:][::-1])
        kept -= kept > 0 and old[: len(old) - kept].endswith("\r")
        span = Span(start - self._bom, len(old) - kept - self._bom)
        return types.TextEdit(self.range(span), new[start : len(new) - kept])

    def _position(self, offset: int) -> types.Position:
        offset += self._bom
        line = bisect_right(self._starts, offset) - 1
        before = self._source[self._starts[line] : offset].rstrip("\r")
        units = len(before) if before.isascii() else self._codec.client_num_units(before)
        return types.Position(line, units)


def _shared(one: str, other: str) -> int:
    """The length of the start that the two have in common."""
    differences = (at for at, (a, b) in enumerate(zip(one, other, strict=False)) if a != b)
    return next(differences, min(len(one), len(other)))
