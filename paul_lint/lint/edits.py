"""Turns a fix into new bytes, keeping every byte that it does not name."""

from __future__ import annotations

import codecs
from collections.abc import Iterable, Sequence
from itertools import pairwise

from paul_lint.lint.rule import Fix
from paul_lint.plan.model import Plan, Span

Edit = tuple[Span, str]


def apply_fixes(plan: Plan, fixes: Sequence[Fix]) -> tuple[bytes, list[Fix]]:
    """The plan's new bytes, and those of `fixes` that went in.

    A fix is left out when it touches an earlier one, or text that did not decode.
    """
    for fix in fixes:
        if fix.content is not None and fix.content != plan.raw:
            return fix.content, [fix]
    if plan.raw.decode("utf-8-sig", "replace") != plan.text:
        return plan.raw, []
    is_utf8 = plan.raw.removeprefix(codecs.BOM_UTF8) == plan.text.encode()
    edits: list[Edit] = []
    taken: list[Fix] = []
    reached = -1
    for fix in sorted((fix for fix in fixes if fix.edits), key=lambda fix: min(fix.edits)):
        own = sorted((_fitted(plan.text, *edit) for edit in fix.edits), key=lambda edit: edit[0])
        if own[0][0].start > reached and _is_sound(plan.text, own, is_utf8):
            edits += own
            taken.append(fix)
            reached = own[-1][0].end
    return _spliced(plan, edits), taken


def _fitted(text: str, span: Span, new: str) -> Edit:
    """The edit with the line ends of its surroundings, and no CRLF cut in two."""
    start, end = (at - (at > 0 and text[at - 1 : at + 1] == "\r\n") for at in span)
    if end != span.end:
        new = new.removesuffix("\r")
    if "\n" in new:
        line_end = text.find("\n", start)
        line_end = text.rfind("\n") if line_end < 0 else line_end
        if line_end > 0 and text[line_end - 1] == "\r":
            new = new.replace("\r\n", "\n").replace("\n", "\r\n")
        elif line_end < 0 and "\r" in text:
            new = new.replace("\n", "\r")
    return Span(start, end), new


def _is_sound(text: str, edits: Sequence[Edit], is_utf8: bool) -> bool:
    bounds = [0, *(offset for span, _ in edits for offset in span), len(text)]
    if any(left > right for left, right in pairwise(bounds)):
        return False
    # In a legacy code page, new letters would be in the wrong encoding and old ones lost.
    return is_utf8 or all(
        new.isascii() and "\ufffd" not in text[span.start : span.end] for span, new in edits
    )


def _spliced(plan: Plan, edits: Sequence[Edit]) -> bytes:
    at = _byte_offsets(plan, (offset for span, _ in edits for offset in span))
    pieces, kept_from = [], 0
    for span, new in edits:
        pieces += [plan.raw[kept_from : at[span.start]], new.encode()]
        kept_from = at[span.end]
    return b"".join([*pieces, plan.raw[kept_from:]])


def _byte_offsets(plan: Plan, ascending: Iterable[int]) -> dict[int, int]:
    offsets = {}
    position, previous = len(codecs.BOM_UTF8) * plan.raw.startswith(codecs.BOM_UTF8), 0
    for offset in ascending:
        first, *rest = plan.text[previous:offset].split("\ufffd")
        position += len(first.encode())
        for piece in rest:
            position += _replaced_bytes(plan.raw[position : position + 3]) + len(piece.encode())
        offsets[offset], previous = position, offset
    return offsets


def _replaced_bytes(data: bytes) -> int:
    """How many of the first bytes became one U+FFFD."""
    try:
        data.decode()
    except UnicodeDecodeError as error:
        return error.end
    return len(data)
