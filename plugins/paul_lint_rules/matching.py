"""Compares the lists of paths in a plan."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING

from paul_lint import covers, overlap
from paul_lint_rules.placeholders import is_placeholder
from paul_lint_rules.spelling import is_path_typo

if TYPE_CHECKING:
    from paul_lint import FileRef, Plan

MAX_COMPARED = 150
"""Lists are compared pair by pair only up to this length, which bounds the time."""

_KEPT_BY_PAUL = ("SUMMARY.md", "STATE.md", "ROADMAP.md", "PROJECT.md", "paul.json", "paul.toml")


def declared_files(plan: Plan) -> list[FileRef]:
    return [ref for task in plan.tasks for ref in task.files]


def unmatched(refs: Iterable[FileRef], others: Sequence[FileRef]) -> list[FileRef]:
    """Those of `refs` that no path, folder or glob among `others` stands for."""
    paths = {other.path for other in others}
    left = [
        ref
        for ref in refs
        if ref.path not in paths
        and not (ref.path.startswith(".paul/") and ref.path.endswith(_KEPT_BY_PAUL))
        and not is_placeholder(ref.path)
    ]
    if not left:
        return left
    compared = left[: MAX_COMPARED**2 // (len(paths) or 1)]
    return [ref for ref in compared if not any(_may_be_one(ref.path, path) for path in paths)]


def _may_be_one(a: str, b: str) -> bool:
    """People also write a path from another folder, or only the file's name."""
    both = a + b
    if "*" in both or "{" in both or "?" in both or "[" in both:
        top_a, top_b = a.partition("/")[0], b.partition("/")[0]
        are_apart = top_a != top_b and "/" in a and "/" in b and (top_a + top_b).isalnum()
        return _ends_with(a, b) or _ends_with(b, a) or (not are_apart and overlap(a, b))
    if a.lstrip("./~") not in b and b.lstrip("./~") not in a:
        return False
    return _ends_with(a, b) or _ends_with(b, a) or covers(a, b) or covers(b, a)


def _ends_with(path: str, tail: str) -> bool:
    return path.endswith("/" + tail.lstrip("./~"))


def typo_of(ref: FileRef, others: Sequence[FileRef]) -> str | None:
    length = len(ref.path)
    for other in others[:MAX_COMPARED]:
        if -2 < len(other.path) - length < 2 and is_path_typo(ref.path, other.path):
            return other.path
    return None
