"""Applies fixes until none is left, and saves the result without losing anything."""

from __future__ import annotations

import contextlib
import os
import stat
from collections import Counter
from collections.abc import Sequence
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
MAX_SINGLE_TRIES = 10


class Fixed(NamedTuple):
    plan: Plan
    applied: int
    """How many fixes went in."""
    unsettled: tuple[str, ...]
    """Rules whose fixes never came to an end, and so were left out."""


def fix_plan(plan: Plan, linter: Linter, unsafe: bool = False) -> Fixed:
    """Fix one rule's findings at a time, so that a harmful fix is known and can be left out."""
    unsettled: list[str] = []
    current, count, passes = plan, 0, Counter[str]()
    while step := _step(current, linter, unsafe, unsettled):
        rule, current, applied = step
        count += applied
        passes[rule] += 1
        if passes[rule] > MAX_PASSES or len(current.raw) > MAX_PLAN_BYTES:
            unsettled.append(rule)
            current, count, passes = plan, 0, Counter()
    return Fixed(current, count, tuple(unsettled))


def _step(
    plan: Plan, linter: Linter, unsafe: bool, skipped: Sequence[str]
) -> tuple[str, Plan, int] | None:
    if len(plan.raw) > MAX_PLAN_BYTES:
        return None
    diagnostics = linter.lint(plan, shown=MAX_COUNTED)
    by_rule: dict[str, list[Fix]] = {}
    # New bytes for the whole file come first: they may be what makes it readable.
    for found in sorted(diagnostics, key=lambda found: not found.fix or found.fix.content is None):
        if found.fix and (unsafe or found.fix.safe) and found.rule not in skipped:
            by_rule.setdefault(found.rule, []).append(found.fix)
    for rule, fixes in by_rule.items():
        singles = [[fix] for fix in fixes[:MAX_SINGLE_TRIES]] if len(fixes) > 1 else []
        for attempt in (fixes, *singles):
            raw, applied = apply_fixes(plan, attempt)
            if raw == plan.raw:
                continue
            fixed = parse_plan(raw, plan.path)
            if (
                len(raw) > MAX_PLAN_BYTES  # The caller takes back all that this rule did.
                or _was_unreadable(diagnostics, linter, applied[0])
                or not _is_worse(fixed, plan)
            ):
                return rule, fixed, len(applied)
    return None


def _was_unreadable(diagnostics: Sequence[Diagnostic], linter: Linter, fix: Fix) -> bool:
    """Decoding a file brings to light the slips that it had all along."""
    rules = linter.selection.rules
    errors = (rules[found.rule] for found in diagnostics if found.severity == "error")
    return fix.content is not None and any(rule.blocking for rule in errors)


def _is_worse(after: Plan, before: Plan) -> bool:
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
