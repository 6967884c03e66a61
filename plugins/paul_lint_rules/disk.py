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


class Disk:
    """The project as it is now. Make one for each plan, since it remembers what it saw."""

    def __init__(self, project: Project) -> None:
        self._root = f"{project.root}/"
        self._seen: dict[str, bool] = {}
        self._similar: dict[str, list[str]] = {}

    def has(self, path: str) -> bool:
        if path not in self._seen:
            self._seen[path] = "\0" not in path and os.access(self._root + path, os.F_OK)
        return self._seen[path]

    def first_absent(self, path: str) -> str | None:
        """`path` up to the first name in it that does not exist; None when all of it does."""
        end = path.find("/")
        if self.has(path if end < 0 else path[:end]) and self.has(path):
            return None
        while end >= 0 and self.has(path[:end]):
            end = path.find("/", end + 1)
        return path if end < 0 else path[:end]

    def lookalike(self, path: str, absent: str) -> str | None:
        """An existing path that differs from `path` by one slip in the last name of `absent`."""
        folder, slash, name = absent.rpartition("/")
        if absent not in self._similar:
            self._similar[absent] = _similar(self._root + folder, name)
        for other in self._similar[absent]:
            mended = f"{folder}{slash}{other}{path[len(absent) :]}"
            before_glob, star, _ = mended.partition("*")
            if self.has(before_glob.rpartition("/")[0] if star else mended):
                return mended
            if other.lower() == name.lower() and (deeper := self.first_absent(mended)):
                return (
                    self.lookalike(mended, deeper)
                    if deeper.count("/") > absent.count("/")
                    else None
                )
        return None


def _similar(folder: str, name: str) -> list[str]:
    try:
        return _typos(folder, os.stat(folder).st_mtime_ns, name)
    except (OSError, ValueError):
        return []


@lru_cache(maxsize=1024)
def _typos(folder: str, changed: int, name: str) -> list[str]:
    """`changed` only keeps the cache fresh."""
    # Of a very short name, everything is a near miss.
    names = (n for n in os.listdir(folder) if len(name) > 2 or n.lower() == name.lower())
    return sorted(other for other in names if is_path_typo(name, other))
