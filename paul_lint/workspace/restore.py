"""Makes paths hold given entries, without following a link or destroying unsaved bytes."""

from __future__ import annotations

import os
import shutil
import stat
import tempfile
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from functools import cached_property
from pathlib import Path

from paul_lint.atomic import staging_path
from paul_lint.workspace.change import Change, Entry
from paul_lint.workspace.disk import Disk, is_folder
from paul_lint.workspace.keys import is_outside, lineage, parent, parents
from paul_lint.workspace.store import Store


class Restoration:
    def __init__(self, root: Path, store: Store, folder_modes: Mapping[str, int]) -> None:
        self._root, self._store, self._folder_modes = root, store, folder_modes

    def run(self, changes: Sequence[Change]) -> None:
        """Removals go first, so that a file can take a folder's place and the other way round."""
        wanted = {change.path: change for change in changes}.values()
        self._store.verify({change.after.blob for change in wanted if change.after})
        removals = [change for change in wanted if not change.after]
        with self._unlocked({folder for change in wanted for folder in parents(change.path)}):
            for change in removals:
                self._remove(change)
            for change in removals:
                self._prune(change)
            for change in wanted:
                if change.after:
                    self._write(change, change.after)

    @contextmanager
    def _unlocked(self, folders: set[str]) -> Iterator[None]:
        """Make the person's own read-only folders writable for the time being."""
        disk, locked = self._disk(), {}
        for folder in filter(disk.has_folder, folders):
            if not (mode := disk.folders[folder] or 0) & stat.S_IWUSR and not is_outside(folder):
                with suppress(PermissionError):
                    os.chmod(disk.path(folder), mode | stat.S_IWUSR)
                    locked[folder] = mode
        try:
            yield
        finally:
            for folder in filter(self._disk().has_folder, locked):
                os.chmod(disk.path(folder), locked[folder])

    def _disk(self) -> Disk:
        """A fresh look, since each step changes what is a folder."""
        return Disk(self._root, self._store)

    def _remove(self, change: Change) -> None:
        disk = self._disk()
        if current := disk.capture(change.path, disk.status(change.path)):
            if current != change.before:
                self._displace(change.path, keep=True)
            os.unlink(disk.path(change.path))

    def _prune(self, change: Change) -> None:
        above = list(parents(change.path))
        if not change.missing_after or change.missing_after not in above:
            return
        disk = self._disk()
        for folder in above[: above.index(change.missing_after) + 1]:
            if disk.has_folder(folder):
                with suppress(OSError):
                    os.rmdir(disk.path(folder))

    def _write(self, change: Change, entry: Entry) -> None:
        disk = self._disk()
        if not disk.has_folder(parent(change.path)):
            self._make_folder(parent(change.path))
            disk = self._disk()
        path, status = Path(disk.path(change.path)), disk.status(change.path)
        current = disk.capture(change.path, status)
        staging = staging_path(path)
        staging.unlink(missing_ok=True)
        if current == entry:
            return
        try:
            self._stage(entry, staging)
            if status and is_folder(status):
                self._displace(change.path)
            elif current and current != change.before:
                self._displace(change.path, keep=True)
            staging.replace(path)
        finally:
            staging.unlink(missing_ok=True)

    def _stage(self, entry: Entry, staging: Path) -> None:
        source = self._store.file(entry.blob)
        if entry.kind == "link":
            staging.symlink_to(os.fsdecode(source.read_bytes()))
            return
        with (
            source.open("rb") as saved,
            open(staging, "xb", opener=lambda name, how: os.open(name, how, 0o600)) as file,
        ):
            shutil.copyfileobj(saved, file)
            file.flush()
            os.fsync(file.fileno())
        staging.chmod(entry.mode)

    def _make_folder(self, key: str) -> None:
        for folder in reversed(list(lineage(key))):
            disk = self._disk()
            if disk.has_folder(folder):
                continue
            if status := disk.status(folder):
                if disk.capture(folder, status):
                    self._displace(folder, keep=True)
                os.unlink(disk.path(folder))
            os.mkdir(disk.path(folder), 0o700)
            usual = disk.folders.get("") or 0o755
            os.chmod(disk.path(folder), self._folder_modes.get(folder, usual) | 0o700)

    @cached_property
    def _displaced(self) -> Path:
        (folder := self._store.folder / "displaced").mkdir(exist_ok=True)
        return Path(tempfile.mkdtemp(prefix="", dir=folder))

    def _displace(self, key: str, *, keep: bool = False) -> None:
        """Save under its own name what is in the way and no change records."""
        source = self._disk().path(key)
        if not keep and not any(
            files or _links(top, folders) for top, folders, files in os.walk(source)
        ):
            for top, _, _ in os.walk(source, topdown=False):
                os.rmdir(top)
            return
        target = self._displaced / os.path.splitdrive(key)[1].lstrip("/")
        target.parent.mkdir(parents=True, exist_ok=True)
        if keep:
            shutil.copy2(source, target, follow_symlinks=False)
        else:
            shutil.move(source, target)


def _links(top: str, names: list[str]) -> bool:
    return any(os.path.islink(os.path.join(top, name)) for name in names)
