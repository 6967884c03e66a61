"""Rules on `depends_on`."""

from __future__ import annotations

import os
from collections import deque
from collections.abc import Iterator
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING

from paul_lint import (
    Example,
    Finding,
    PaulError,
    plan_id,
    read_plan,
    resolve_dependency,
    rule,
    summary_of,
)
from paul_lint_rules.samples import front
from paul_lint_rules.wording import quote

if TYPE_CHECKING:
    from paul_lint import Plan, Project

_MAX_ENTRIES = 200
_LOOK_BACK = 3
"""Every cycle has a plan that depends on a later one, and is followed to its end from there.

From its other plans only this many are read, so that a long chain is not walked by every link.
"""
_SECOND = ".paul/phases/01-example/01-02-PLAN.md"
_FIRST = ".paul/phases/01-example/01-01-PLAN.md"


def _needing(reference: str) -> str:
    return front(f'depends_on: ["{reference}"]')


@rule(
    "unresolved-dependency",
    passes={
        "earlier-plan": Example(_needing("01-01"), _SECOND, {_FIRST: "A plan."}),
        "only-its-summary-is-left": Example(
            _needing("01-01"), _SECOND, {_FIRST.replace("PLAN", "SUMMARY"): ""}
        ),
    },
    fails={"no-such-plan": _needing("07-03")},
)
def unresolved_dependency(plan: Plan, project: Project) -> Iterator[Finding]:
    """A plan starts only when those that it depends on are finished. An unknown one never is."""
    for entry in plan.depends_on[:_MAX_ENTRIES]:
        if not resolve_dependency(project, plan.path, entry.value) and not _is_own(
            plan, entry.value
        ):
            yield Finding(
                entry.span,
                f"'depends_on' has {quote(entry.value)}, but there is no such plan or SUMMARY. "
                "Give the id of a plan, such as '02-01', or delete the entry.",
            )


def _is_own(plan: Plan, reference: str) -> bool:
    """It also holds for a plan that is not saved yet."""
    return reference == plan_id(plan.path)


@rule(
    "dependency-cycle",
    "error",
    passes={"one-way": Example(_needing("01-01"), _SECOND, {_FIRST: front("depends_on: []")})},
    fails={
        "itself": _needing("01-01"),
        "each-other": Example(_needing("01-02"), _FIRST, {_SECOND: _needing("01-01")}),
    },
)
def dependency_cycle(plan: Plan, project: Project) -> Iterator[Finding]:
    """Plans that wait for each other can never start."""
    if not plan.depends_on:
        return
    own_id = plan_id(plan.path)
    looks_back = all(len(e.value) == len(own_id) and e.value < own_id for e in plan.depends_on)
    if looks_back and summary_of(plan.path):
        return
    own = Path(os.path.abspath(plan.path))
    cleared: set[Path] = set()
    for entry in plan.depends_on[:_MAX_ENTRIES]:
        needed = resolve_dependency(project, own, entry.value)
        if own in needed or _is_own(plan, entry.value):
            message = (
                f"'depends_on' has {quote(entry.value)}, which is this plan. Delete the entry."
            )
            yield Finding(entry.span, message)
        elif cycle := _way_back(project, own, needed, cleared):
            yield Finding(
                entry.span,
                f"{quote(entry.value)} in turn depends on this plan "
                f"({' → '.join(map(plan_id, [own, *cycle]))}). Delete one of these dependencies.",
            )
            return


def _way_back(project: Project, own: Path, needed: list[Path], seen: set[Path]) -> list[Path]:
    """The shortest chain of dependencies from one of `needed` to `own`."""
    is_forward = any(str(path) > str(own) for path in needed)
    sources = {path: own for path in needed if is_forward or not summary_of(path)}
    pending = deque(sources)
    while pending and (is_forward or len(sources) - len(pending) < _LOOK_BACK):
        path = pending.popleft()
        if path == own:
            chain = [own]
            while sources[chain[-1]] != own:
                chain.append(sources[chain[-1]])
            return chain[::-1]
        if path in seen:
            continue
        seen.add(path)
        for reference in _dependencies_of(path):
            for further in resolve_dependency(project, path, reference):
                if further not in sources:
                    sources[further] = path
                    pending.append(further)
    return []


def _dependencies_of(path: Path) -> tuple[str, ...]:
    try:
        status = path.stat()
        return _read_dependencies(path, (status.st_mtime_ns, status.st_size))
    except (OSError, PaulError):
        return ()


@lru_cache(maxsize=4096)
def _read_dependencies(path: Path, version: tuple[int, int]) -> tuple[str, ...]:
    """`version` only keeps the cache fresh."""
    return tuple(entry.value for entry in read_plan(path).depends_on[:_MAX_ENTRIES])
