"""A snapshot in the making, and the ways of looking at files that all of its parts share."""

from __future__ import annotations

import os
from collections.abc import Iterable
from contextlib import ExitStack, suppress
from pathlib import Path

from paul_lint.atomic import staging_path
from paul_lint.workspace.change import Entry
from paul_lint.workspace.disk import Disk, is_folder, signature
from paul_lint.workspace.ignores import Ignores, Verdicts
from paul_lint.workspace.keys import join, lineage
from paul_lint.workspace.snapshot import Sighting, Snapshot
from paul_lint.workspace.store import Store

_STAGING_END = staging_path(Path("x")).suffix


class Survey:
    """`latest` is the store's last snapshot, and `fixed` the one whose ignore rules hold.

    `without` is a folder to leave out.
    """

    def __init__(
        self,
        root: Path,
        store: Store,
        latest: Snapshot,
        fixed: Snapshot | None,
        verdicts: Verdicts,
        stack: ExitStack,
        without: str = "",
    ) -> None:
        self.root, self.store, self.latest, self.fixed = root, store, latest, fixed
        self.disk, self.stack, self._verdicts = Disk(root, store), stack, verdicts
        self.new = Snapshot(
            baselines=dict(latest.baselines),
            scopes=dict(fixed.scopes) if fixed else {},
            rules=dict(fixed.rules) if fixed else {},
            folders=self.disk.folders,
            odd_folders=dict(latest.odd_folders),
        )
        self.without = without
        self._ignores: dict[str, Ignores] = {}
        self._listed: dict[str, os.stat_result] = {}
        self._own_output = _own_output()
        # An outside folder may hold the project, which has its own keys, and the run's records.
        own = (root, root / without, store.folder, store.folder.parent)
        self._own = {path.as_posix() for path in own}

    def see(
        self, path: str, *, baseline: Entry | None = None, ignored: bool = False
    ) -> os.stat_result | None:
        """Record what is at `path`, reading it only if its status is new."""
        try:
            status = self._listed.pop(path, None) or self.disk.status(path)
            if status and (status.st_dev, status.st_ino) in self._own_output:
                raise PermissionError
            stamp, earlier = signature(status) if status else "", self.latest.files.get(path)
            if earlier and stamp and earlier.signature == stamp:
                now = earlier.now
            else:
                now = self.disk.capture(path, status, baseline.blob if baseline else None)
        except PermissionError:
            self.new.unreadable.add(path)
            status, now, stamp = None, None, ""
        if now or baseline:
            self.new.files[path] = Sighting(now, baseline, stamp, ignored)
        return status

    def has_folder(self, key: str) -> bool:
        try:
            return self.disk.has_folder(key)
        except PermissionError:
            self.new.unreadable.add(key)
            return False

    def names_in(self, folder: str) -> list[str]:
        """What an untracked folder holds; nothing for one that a baseline stands for."""
        self.new.walked.add(folder)
        if self.has_folder(folder) and folder not in self.new.baselines:
            try:
                return os.listdir(self.disk.path(folder))
            except PermissionError:
                self.new.unreadable.add(folder)
            except (FileNotFoundError, NotADirectoryError):
                pass
        return []

    def split(self, folder: str, names: Iterable[str]) -> tuple[list[str], list[str]]:
        """The files and the subfolders among `names` that a snapshot may hold."""
        files, folders = list[str](), list[str]()
        for name in names:
            key = join(folder, name)
            if name == ".git" or name.endswith(_STAGING_END) or self.disk.path(key) in self._own:
                continue
            try:
                if status := self.disk.status(key):
                    self._listed[key] = status
                    (folders if is_folder(status) else files).append(name)
            except PermissionError:
                self.new.unreadable.add(key)
        return files, folders

    def ignores(self, key: str) -> Ignores:
        """The rules of the scope that `key` is in."""
        folder = next(folder for folder in lineage(key) if folder in self.new.scopes)
        if folder not in self._ignores:
            scope = self.new.scopes[folder]
            self._ignores[folder] = Ignores(
                self.store, folder, scope, self._rules_in, self._verdicts, self.stack
            )
        return self._ignores[folder]

    def _rules_in(self, folder: str) -> str | None:
        if not self.fixed:
            with suppress(PermissionError):
                path = join(folder, ".gitignore")
                entry = self.disk.capture(path, self.disk.status(path))
                if entry and entry.kind == "file":
                    self.new.rules[folder] = entry.blob
        return self.new.rules.get(folder)


def _own_output() -> set[tuple[int, int]]:
    """The files that this process prints to: in `apply > run.log`, the log is no change."""
    found = set()
    for descriptor in (1, 2):
        with suppress(OSError):
            status = os.fstat(descriptor)
            found.add((status.st_dev, status.st_ino))
    return {identity for identity in found if identity[1]}
