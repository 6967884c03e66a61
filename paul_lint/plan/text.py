"""Cuts pieces out of a plan's text."""

from __future__ import annotations

import re
from collections.abc import Sequence

from paul_lint.plan.model import Span, Text, as_span, as_text

_INDENT = re.compile(r"\n([ \t]*+)[^\n]")
_RAGGED_END = re.compile(r"\n(?<=[ \t\r]\n)")


def piece(text: str, start: int, end: int) -> Text:
    """The text between two offsets: trimmed, dedented and with LF line ends."""
    written = text[start:end]
    value = written.strip()
    lead = written.find(value[:1])
    span = as_span((start + lead, start + lead + len(value)))
    if "\n" not in value:
        return as_text((value, span))
    if _RAGGED_END.search(value):
        value = "\n".join([line.rstrip(" \t") for line in value.replace("\r\n", "\n").split("\n")])
    _, on_own_line, indent = written[:lead].rpartition("\n")
    if indent or not on_own_line:
        indents = _INDENT.findall(value)
        if margin := min([indent, *indents] if on_own_line else indents):
            value = value.replace("\n" + margin, "\n")
    return as_text((value, span))


def body(text: str, uncommented: str, start: int, end: int) -> Text:
    """Comments stay, as they may be content; but a body of nothing else is empty."""
    if uncommented is not text and uncommented[start:end].isspace():
        return Text("", Span(start, start))
    return piece(text, start, end)


def joined(pieces: Sequence[Text]) -> Text:
    """The bodies of a tag that is written more than once, at the place of the first."""
    if len(pieces) == 1:
        return pieces[0]
    return Text("\n\n".join(piece.value for piece in pieces if piece.value), pieces[0].span)


def blanked(text: str, spans: Sequence[Span]) -> str:
    """`text` with spaces in place of `spans`, so that every offset still holds."""
    parts: list[str] = []
    position = 0
    for start, end in spans:
        parts += text[position:start], " " * (end - start)
        position = end
    return "".join([*parts, text[position:]])
