"""Cuts pieces out of a plan's text."""

from __future__ import annotations

import re
from collections.abc import Sequence

from paul_lint.plan.model import Span, Text, as_span, as_text

_INDENT = re.compile(r"\n([ \t]*+)[^\n]")


def piece(text: str, start: int, end: int) -> Text:
    """The text between two offsets: trimmed, dedented and with LF line ends."""
    written = text[start:end]
    value = written.lstrip()
    first = end - len(value) if value else start
    value = value.rstrip()
    span = as_span((first, first + len(value)))
    if "\n" not in value:
        return as_text((value, span))
    if "\r" in value:
        value = value.replace("\r\n", "\n")
    if " \n" in value or ("\t" in value and "\t\n" in value):
        value = "\n".join([line.rstrip(" \t") for line in value.split("\n")])
    _, on_own_line, indent = written[: first - start].rpartition("\n")
    if indent or not on_own_line:
        indents = set(_INDENT.findall(value))
        if margin := min(indents | {indent} if on_own_line else indents, default=""):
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
