"""Pieces that messages and fixes share."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING

from paul_lint import Fix, Span, Text

if TYPE_CHECKING:
    from paul_lint import Plan


def quote(value: str) -> str:
    line = value.strip().partition("\n")[0].strip()
    return f"'{line}'" if len(line) <= 100 else f"'{line[:99]}…'"


def quote_all(values: Iterable[str]) -> str:
    distinct = list(dict.fromkeys(values))
    more = f" and {len(distinct) - 3} more" if len(distinct) > 3 else ""
    return ", ".join(map(quote, distinct[:3])) + more


def source(plan: Plan, span: Span) -> str:
    return plan.text[span.start : span.end]


def scalar(plan: Plan, key: str) -> Text | None:
    """A frontmatter value, when it is one piece of text and is not blank."""
    entry = plan.field(key)
    value = entry.value if entry else None
    return value if isinstance(value, Text) and value.value else None


def replacement(span: Span, new: str, *, safe: bool = False) -> Fix:
    return Fix(f"Write {quote(new)}", ((span, new),), safe=safe)


def rewording(plan: Plan, old: Text, new: str) -> Fix | None:
    """An unsafe fix that swaps a value and keeps the quotes around it."""
    start = plan.text.find(old.value, *old.span)
    return replacement(Span(start, start + len(old.value)), new) if start >= 0 else None


def whole_lines(plan: Plan, span: Span) -> Span:
    """`span` with its indent and its line end, when nothing else is on its lines."""
    text = plan.text
    start = text.rfind("\n", 0, span.start) + 1
    end = text.find("\n", span.end - 1) + 1 or len(text)
    alone = not (text[start : span.start].strip() or text[span.end : end].strip())
    return Span(start, end) if alone else span


def line_of(plan: Plan, span: Span) -> int:
    return plan.position(span.start)[0]
