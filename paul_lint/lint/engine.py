"""Runs the chosen rules on a plan."""

from __future__ import annotations

import os
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from paul_lint.errors import UsageError
from paul_lint.lint.diagnostic import Diagnostic as Diagnostic
from paul_lint.lint.diagnostic import Hit, locate
from paul_lint.lint.notices import INVALID_SUPPRESSION, RULE_CRASHED, UNUSED_SUPPRESSION
from paul_lint.lint.rule import Finding, Fix
from paul_lint.lint.selection import Choice, Layer, Selection, is_under
from paul_lint.lint.suppressions import Suppressions
from paul_lint.plan.model import NOWHERE, Span

if TYPE_CHECKING:
    from paul_lint.plan.model import Plan
    from paul_lint.project import Project

MAX_SHOWN = 50
"""Findings of one rule in one plan. One more says how many were left out."""
MAX_COUNTED = 2000


def lint_plan(plan: Plan, project: Project) -> list[Diagnostic]:
    """The findings under the project's configuration, in the order of the text."""
    return Linter(project).lint(plan)


class Linter:
    """Lints the plans of one project. `layers` come after the configuration's own."""

    def __init__(self, project: Project, layers: Sequence[Layer] = (), info: bool = False) -> None:
        self.project = project
        self.settings = project.config.get("lint", {})
        self.selection = Selection(project, layers, info)

    def excludes(self, plan: Path, also: Sequence[str] = ()) -> bool:
        return is_under(self.project, plan, [*self.settings.get("exclude", ()), *also])

    def lint(self, plan: Plan, shown: int = MAX_SHOWN) -> list[Diagnostic]:
        choices = self.selection.choose(plan.path)
        suppressions = Suppressions(plan)
        hits: list[Hit] = []
        unfinished: set[str] = set()
        blocked = False
        project = self.project
        for name, choice in choices.items():
            if blocked and not choice.rule.blocking:
                return locate(plan, hits)
            found: list[Hit] = []
            try:
                for finding in choice.rule.check(plan, project):
                    found += _kept(choice, finding, suppressions)
                    if len(found) == MAX_COUNTED:
                        unfinished.add(name)
                        break
            except UsageError:
                raise
            except Exception as error:
                hits.append(_crash(name, error))
                unfinished.add(name)
                continue
            if found:
                blocked |= choice.rule.blocking and any(h.severity == "error" for h in found)
                hits += _bounded(found, shown)
        if suppressions.comments:
            judged = {name for name, choice in choices.items() if "warning" in choice.shown}
            hits += self._about(suppressions, choices, judged - unfinished, shown)
        return locate(plan, hits)

    def _about(
        self,
        suppressions: Suppressions,
        choices: Mapping[str, Choice],
        judged: set[str],
        shown: int,
    ) -> Iterable[Hit]:
        known = self.selection.rules if self.selection.is_complete else None
        for notice, findings in (
            (INVALID_SUPPRESSION, suppressions.invalid(known)),
            (UNUSED_SUPPRESSION, suppressions.unused(judged - {UNUSED_SUPPRESSION.name})),
        ):
            if choice := choices.get(notice.name):
                found = [hit for each in findings for hit in _kept(choice, each, suppressions)]
                yield from _bounded(found, shown)


def _kept(choice: Choice, finding: Finding, suppressions: Suppressions) -> list[Hit]:
    """The finding as a hit, unless it is silenced or is too mild to be shown."""
    _require_well_formed(finding)
    name, severity = choice.rule.name, choice.severity_of(finding)
    is_kept = not suppressions.silences(name, finding) and severity in choice.shown
    return [Hit(name, severity, finding)] if is_kept else []


def _require_well_formed(finding: Finding) -> None:
    """Fail here, where the rule that is to blame is known."""
    span, message, fix, _ = finding
    if not (isinstance(span, Span) and isinstance(span.start + span.end, int)):
        raise TypeError(f"{span!r} is not a Span of two offsets")
    if not (isinstance(message, str) and isinstance(fix, Fix | None)):
        raise TypeError("a Finding takes a Span, a message and perhaps a Fix")
    if finding.severity not in (None, "error", "warning", "info"):
        raise ValueError(f"{finding.severity!r} is not a severity")


def _bounded(hits: list[Hit], shown: int) -> list[Hit]:
    if len(hits) <= shown + 1:
        return hits
    hits = sorted(hits, key=lambda hit: (hit.severity != "error", hit.finding.span))
    first = hits[shown]
    count = f"{'At least ' if len(hits) == MAX_COUNTED else ''}{len(hits) - shown}"
    message = f"{count} more findings of this rule are not shown. Mend the others first."
    return [*hits[:shown], first._replace(finding=Finding(first.finding.span, message))]


def _crash(rule: str, error: Exception) -> Hit:
    if os.environ.get("PAUL_LINT_DEBUG"):
        import traceback

        traceback.print_exception(error)
    message = (
        f"Rule '{rule}' crashed with {type(error).__name__}: {error}. "
        "Ignore that rule until it is mended; PAUL_LINT_DEBUG=1 shows the traceback."
    )
    return Hit(RULE_CRASHED.name, "error", Finding(NOWHERE, message))
