"""Applies fixes until none is left, and saves the result without losing anything."""

from __future__ import annotations

import contextlib
import os
import stat
from collections import Counter
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from paul_lint.atomic import staging_path, write_atomically
from paul_lint.errors import PaulError
from paul_lint.lint.diagnostic import Diagnostic
from paul_lint.lint.edits import apply_fixes
from paul_lint.lint.engine import MAX_COUNTED, Linter
from paul_lint.lint.rule import Fix
from paul_lint.plan.model import Plan
from paul_lint.plan.reader import MAX_PLAN_BYTES, parse_plan

MAX_PASSES = 100
"""Of one rule. Fixes that touch each other go in one at a time."""
MIN_PASSES = 8
MAX_SINGLE_TRIES = 10


class Fixed(NamedTuple):
    plan: Plan
    applied: int
    left_out: Mapping[str, str]
    """For each rule with a fix that did not go in, why not."""


class _Version(NamedTuple):
    plan: Plan
    diagnostics: Sequence[Diagnostic]
    applied: int = 0


def fix_plan(plan: Plan, linter: Linter, unsafe: bool = False) -> Fixed:
    """Fix one rule's findings at a time, so that a harmful fix is known and can be left out."""
    if len(plan.raw) > MAX_PLAN_BYTES:
        return Fixed(plan, 0, {})
    fixer = _Fixer(linter, unsafe)
    # Each pass reads the whole plan again, so a huge one gets fewer.
    limit = min(max(MAX_PLAN_BYTES // (len(plan.raw) + 1), MIN_PASSES), MAX_PASSES)
    current = original = _Version(plan, linter.lint(plan, shown=MAX_COUNTED))
    passes = Counter[str]()
    while step := fixer.step(current):
        rule, current = step
        passes[rule] += 1
        if passes[rule] > limit or len(current.plan.raw) > MAX_PLAN_BYTES:
            fixer.endless[rule] = f"does not come to an end in {limit} passes"
            current, passes = original, Counter()
    return Fixed(current.plan, current.applied, fixer.refused | fixer.endless)


class _Fixer:
    def __init__(self, linter: Linter, unsafe: bool) -> None:
        self.linter = linter
        self.unsafe = unsafe
        self.endless: dict[str, str] = {}
        self.refused: dict[str, str] = {}

    def step(self, before: _Version) -> tuple[str, _Version] | None:
        """The first rule whose fixes do no harm, and the plan after them."""
        pending = sorted(self._by_rule(before.diagnostics).items(), key=self._was_refused)
        self.refused = {rule: self.refused[rule] for rule, _ in pending if rule in self.refused}
        for rule, fixes in pending:
            singles = [[fix] for fix in fixes[:MAX_SINGLE_TRIES]] if len(fixes) > 1 else []
            for attempt in (fixes, *singles):
                raw, applied = apply_fixes(before.plan, attempt)
                if raw == before.plan.raw:
                    self.refused.setdefault(rule, "does not fit the file's bytes")
                    continue
                plan = parse_plan(raw, before.plan.path)
                found = self.linter.lint(plan, shown=MAX_COUNTED)
                after = _Version(plan, found, before.applied + len(applied))
                if not (harm := self._harm(rule, applied[0], before, after)):
                    return rule, after
                self.refused[rule] = harm
        return None

    def _was_refused(self, entry: tuple[str, object]) -> bool:
        return entry[0] in self.refused

    def _by_rule(self, diagnostics: Sequence[Diagnostic]) -> dict[str, list[Fix]]:
        """New bytes for the whole file come first: they may be what makes it readable."""
        by_rule: dict[str, list[Fix]] = {}
        for found in sorted(diagnostics, key=lambda one: not one.fix or one.fix.content is None):
            if found.fix and (self.unsafe or found.fix.safe) and found.rule not in self.endless:
                by_rule.setdefault(found.rule, []).append(found.fix)
        return by_rule

    def _harm(self, rule: str, fix: Fix, before: _Version, after: _Version) -> str | None:
        if len(after.plan.raw) > MAX_PLAN_BYTES:
            return None  # The caller takes back all that this rule did.
        errors = {found.rule for found in before.diagnostics if found.severity == "error"}
        was_unreadable = any(self.linter.selection.rules[name].blocking for name in errors)
        # Making a file readable brings to light the slips that it had all along.
        if was_unreadable and fix.content is not None:
            return None
        if _is_more_broken(after.plan, before.plan):
            return "would break the plan's syntax"
        if self.unsafe or was_unreadable or fix.content is not None:
            return None
        as_grave = ("error",) if rule in errors else ("error", "warning")
        had = Counter(found.rule for found in before.diagnostics)
        has = Counter(
            found.rule
            for found in after.diagnostics
            if found.severity in as_grave and not (found.fix and found.fix.safe)
        )
        if new := min(has - had, default=None):
            return f"would bring a '{new}' finding, so it needs --unsafe-fixes"
        return None


def _is_more_broken(after: Plan, before: Plan) -> bool:
    more_problems = len(after.problems) - len(before.problems)
    lost = len(after.tasks) < len(before.tasks) or (before.frontmatter and not after.frontmatter)
    return more_problems > 0 or (more_problems == 0 and bool(lost))


def save_fixed(path: Path, old: bytes, new: bytes) -> None:
    """Replace the plan, or what it links to, unless it no longer holds `old`."""
    target = Path(os.path.realpath(path))
    staged = staging_path(target)
    try:
        status = target.stat()
        if not stat.S_ISREG(status.st_mode) or not status.st_mode & 0o222:
            raise PaulError(f"{path} is read-only, so it was not fixed.")
        try:
            write_atomically(staged, new, stat.S_IMODE(status.st_mode))
            with contextlib.suppress(AttributeError, OSError):
                os.chown(staged, status.st_uid, status.st_gid)
            # Compared last, to leave another writer as little time as possible.
            if target.read_bytes() not in (old, new):
                raise PaulError(f"{path} changed while it was being fixed. It was left as it is.")
            staged.replace(target)
        finally:
            staged.unlink(missing_ok=True)
    except OSError as error:
        raise PaulError(f"Cannot save the fixes to {path}: {error.strerror}.") from error
