"""Looks for a plan's paths in the project."""

from __future__ import annotations

import os
from functools import lru_cache
from typing import TYPE_CHECKING

from paul_lint_rules.spelling import is_path_typo

if TYPE_CHECKING:
    from paul_lint import Project


def is_outside(path: str) -> bool:
    """Whether `path` is on the author's machine, and so may be absent on this one."""
    return path.startswith(("~", "/", "../", "$")) or ":" in path


def exists(project: Project, path: str) -> bool:
    return os.path.lexists(f"{project.root}/{path}")


def lookalike(project: Project, path: str) -> str | None:
    """An existing path that differs from the absent `path` by one slip in one name."""
    names = path.split("/")
    folder = str(project.root)
    for depth, name in enumerate(names):
        if not os.path.lexists(f"{folder}/{name}"):
            rest = names[depth + 1 :]
            for other in _similar(folder, name):
                tail = [step for step in rest if "*" not in step]
                if os.path.lexists("/".join([folder, other, *tail])):
                    return "/".join([*names[:depth], other, *rest])
            return None
        folder = f"{folder}/{name}"
    return None


def _similar(folder: str, name: str) -> list[str]:
    try:
        present = _names(folder, os.stat(folder).st_mtime_ns)
    except (OSError, ValueError):
        return []
    lower = name.lower()
    return [
        other
        for other in present
        if other.lower() == lower or (len(name) > 2 and is_path_typo(name, other))
    ]


@lru_cache(maxsize=256)
def _names(folder: str, changed: int) -> list[str]:
    """`changed` only keeps the cache fresh."""
    return sorted(os.listdir(folder))
