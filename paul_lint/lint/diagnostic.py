"""A finding as it is reported: with its rule, its severity, and its place as line and column."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

from paul_lint.plan.model import NOWHERE, Span
from paul_lint.terminal import one_line

if TYPE_CHECKING:
    from paul_lint.lint.rule import Finding, Fix, Severity
    from paul_lint.plan.model import Plan

MAX_MESSAGE = 600
EXCERPT_MARGIN = 200


class Diagnostic(NamedTuple):
    """Lines and columns count characters from 1; the end is just past the last character."""

    path: str
    line: int
    column: int
    end_line: int
    end_column: int
    rule: str
    severity: Severity
    message: str
    """One printable line."""
    fix: Fix | None = None
    span: Span = NOWHERE
    excerpt: tuple[str, str] = ("", "")
    """The source line before the column, and from it on. Long lines are cut."""

    def __str__(self) -> str:
        place = f"{one_line(self.path, 4096)}:{self.line}:{self.column}"
        return f"{place}: {self.severity}: {self.message} [{self.rule}]"


class Hit(NamedTuple):
    """A finding whose severity is settled."""

    rule: str
    severity: Severity
    finding: Finding


def locate(plan: Plan, hits: Sequence[Hit]) -> list[Diagnostic]:
    """The diagnostics for `hits`, in the order of the text."""
    text, path = plan.text, str(plan.path)
    diagnostics = []
    for rule, severity, finding in hits:
        span = _within(finding.span, len(text))
        (line, column), end = plan.position(span.start), plan.position(span.end)
        before = text[span.start - min(column - 1, EXCERPT_MARGIN) : span.start]
        after = text[span.start : span.start + EXCERPT_MARGIN].partition("\n")[0].partition("\r")[0]
        message = one_line(finding.message, MAX_MESSAGE)
        diagnostics.append(
            Diagnostic(
                path,
                line,
                column,
                *end,
                rule,
                severity,
                message,
                finding.fix,
                span,
                (before, after),
            )
        )
    return sorted(diagnostics, key=lambda found: (found.span.start, found.rule, found.message))


def _within(span: Span, length: int) -> Span:
    start = min(max(span.start, 0), length)
    return Span(start, min(max(span.end, start), length))
