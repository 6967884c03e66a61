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


def first_absent(project: Project, path: str) -> str:
    """The absent `path` up to the first name in it that does not exist."""
    end = path.find("/")
    while end >= 0 and exists(project, path[:end]):
        end = path.find("/", end + 1)
    return path if end < 0 else path[:end]


def lookalike(project: Project, path: str) -> str | None:
    """An existing path that differs from the absent `path` by one slip in one name."""
    absent = first_absent(project, path)
    folder, slash, name = absent.rpartition("/")
    for other in _similar(f"{project.root}/{folder}", name):
        mended = f"{folder}{slash}{other}{path[len(absent) :]}"
        before_glob, star, _ = mended.partition("*")
        if exists(project, before_glob.rpartition("/")[0] if star else mended):
            return mended
    return None


def _similar(folder: str, name: str) -> list[str]:
    try:
        present = _names(folder, os.stat(folder).st_mtime_ns)
    except (OSError, ValueError):
        return []
    return [other for other in present if len(name) > 2 and is_path_typo(name, other)]


@lru_cache(maxsize=256)
def _names(folder: str, changed: int) -> list[str]:
    """`changed` only keeps the cache fresh."""
    return sorted(os.listdir(folder))
