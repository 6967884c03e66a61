"""The rest of the repository, when the project is a subfolder: `git reset --hard` reaches it.

It has snapshots of its own, whose keys start at the repository's top. The person may well be at
work there, so a change only counts when uncommitted work is gone.
"""

from __future__ import annotations

import os
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path

from paul_lint.workspace.change import Change
from paul_lint.workspace.keys import join
from paul_lint.workspace.scan import Scan

MAX_NAMES = 20_000
MAX_FILES = 5_000
MAX_BYTES = 256 << 20
"""How many untracked names are listed there, and how much is saved."""


def enclosing_top(root: Path) -> Path | None:
    """The top of the working tree in which git, run from `root`, would act, unless it is `root`."""
    top = next((top for top in (root, *root.parents) if os.path.lexists(top / ".git")), root)
    return None if top == root else top


class SurroundingsScan(Scan):
    """Nobody chose what lies untracked there, so only so much of it is taken in."""

    _names_left = MAX_NAMES

    def _cover(self, patterns: Iterable[str]) -> None:
        self._untracked: list[tuple[bool, int, str]] = []
        # A repository of dotfiles has all that the person owns for its untracked files.
        if Path(os.path.expanduser("~")).resolve().is_relative_to(self._survey.root):
            self._names_left = 0
        super()._cover(())
        room = MAX_BYTES
        for count, (ignored, size, path) in enumerate(sorted(self._untracked)):
            if count < MAX_FILES and size <= room:
                room -= size
                self._survey.see(path, ignored=ignored)
            else:
                self._new.unreadable.add(path)

    def _sort_out(self, folder: str, names: Sequence[str]) -> None:
        if len(names) > self._names_left:
            self._new.unreadable.update(join(folder, name) for name in names)
        else:
            self._names_left -= len(names)
            super()._sort_out(folder, names)

    def _see_untracked(self, path: str, ignored: bool) -> None:
        if status := self._survey.disk.status(path):
            self._untracked.append((ignored, status.st_size, path))

    def _is_covered(self, folder: str, ignored: bool) -> bool:
        """Git's sweeping commands stop at another repository."""
        if os.path.lexists(f"{self._survey.disk.path(folder)}/.git"):
            return False
        return super()._is_covered(folder, ignored)


def with_losses(own: Sequence[Change], top: str, around: Sequence[Change]) -> list[Change]:
    """The project's changes, and those around it that discarded work rather than moved it."""
    merged = {change.path: change for change in own}
    staying = (c for c in around if not c.discarded and join(top, c.path) not in merged)
    moved = {change.after.blob for change in staying if change.after and not change.before}
    for change in around:
        path = join(top, change.path)
        was_moved = change.before and not change.after and change.before.blob in moved
        # What the plan names there is the project's anyway, but only git knows whose work it held.
        if path in merged or (change.discarded and not was_moved):
            merged[path] = replace(
                change,
                path=path,
                missing_before=change.missing_before and join(top, change.missing_before),
                missing_after=change.missing_after and join(top, change.missing_after),
            )
    return sorted(merged.values(), key=lambda change: change.path)
