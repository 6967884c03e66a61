"""What a lint rule is, and what it reports."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from typing import TYPE_CHECKING, Literal, NamedTuple

if TYPE_CHECKING:
    from paul_lint.plan.model import Plan, Span
    from paul_lint.project import Project

Severity = Literal["error", "warning", "info"]


class Fix(NamedTuple):
    """Replacements in `Plan.text`, or new bytes for the whole file."""

    title: str
    edits: tuple[tuple[Span, str], ...] = ()
    content: bytes | None = None
    safe: bool = True
    """A safe fix cannot change what the plan means."""


class Finding(NamedTuple):
    span: Span
    message: str
    """Quotes the value that it objects to, and says what to do."""
    fix: Fix | None = None
    severity: Severity | None = None
    """Replaces the rule's own severity for this finding."""


class Example(NamedTuple):
    """A plan with the project around it. Text or bytes alone stand for a plan with no files."""

    plan: str | bytes
    path: str = ".paul/phases/01-example/01-01-PLAN.md"
    files: Mapping[str, str] = {}


Check = Callable[["Plan", "Project"], Iterable[Finding]]
Examples = Mapping[str, "Example | str | bytes"]


class Rule(NamedTuple):
    name: str
    check: Check
    severity: Severity
    why: str
    passes: Examples
    fails: Examples
    blocking: bool = False
    """When it finds an error, the plan cannot be read, so other rules are not run."""


def rule(
    name: str,
    severity: Severity = "warning",
    *,
    passes: Examples | None = None,
    fails: Examples | None = None,
    blocking: bool = False,
) -> Callable[[Check], Rule]:
    """Make a rule of a function. Its docstring and named examples are its docs and its tests."""

    def make(check: Check) -> Rule:
        return Rule(name, check, severity, check.__doc__ or "", passes or {}, fails or {}, blocking)

    return make
