"""Reads the files at keys without ever following a link."""

import errno
import os
import stat
import sys
import time
from contextlib import suppress
from pathlib import Path
from typing import IO

from paul_lint.workspace.change import Entry
from paul_lint.workspace.keys import is_outside, join, parent
from paul_lint.workspace.store import Store

SECOND = 1_000_000_000
_LINK_MODE = 0o777
_LISTABLE = stat.S_IRUSR | stat.S_IXUSR
_NO_SUCH_PATH = (errno.ENOENT, errno.ENOTDIR, errno.ENAMETOOLONG, errno.EINVAL)


def entry_of(st_mode: int, blob: str) -> Entry:
    if stat.S_ISLNK(st_mode):
        return Entry("link", _LINK_MODE, blob)
    return Entry("file", stat.S_IMODE(st_mode), blob)


def signature(status: os.stat_result) -> str:
    """Differs once the file has changed. Empty while a change could still share its timestamp."""
    changed = last_changed(status)
    tick = SECOND // 50 if changed % SECOND else 2 * SECOND
    if time.time_ns() - changed < tick:
        return ""
    return f"{status.st_ino} {status.st_mode} {status.st_size} {status.st_mtime_ns} {changed}"


def settled_before() -> int:
    """Git may compare whole seconds only, so it can miss a change to a file younger than this."""
    return (time.time_ns() - SECOND // 10) // SECOND * SECOND


def is_settled(changed: int, limit: int) -> bool:
    """FAT, known by its whole seconds, counts them in twos."""
    return changed < (limit if changed % SECOND else limit - 2 * SECOND)


def last_changed(status: os.stat_result) -> int:
    """When bytes or permissions last changed. No program can set this back, except on Windows."""
    return status.st_mtime_ns if sys.platform == "win32" else status.st_ctime_ns


def is_folder(status: os.stat_result) -> bool:
    """A Windows junction is not one."""
    junction = getattr(status, "st_reparse_tag", 0) == 0xA0000003
    return stat.S_ISDIR(status.st_mode) and not junction


class Disk:
    """One look at the disk: what it learns about folders, it remembers."""

    def __init__(self, root: Path, store: Store) -> None:
        self._root, self._store = root.as_posix(), store
        self.folders: dict[str, int | None] = {}
        """The permissions of each folder asked about; None when it is no real folder."""

    def path(self, key: str) -> str:
        return key if is_outside(key) else join(self._root, key)

    def has_folder(self, key: str) -> bool:
        if key not in self.folders:
            status = self.status(key)
            found = status and is_folder(status)
            self.folders[key] = stat.S_IMODE(status.st_mode) if status and found else None
        return self.folders[key] is not None

    def status(self, key: str) -> os.stat_result | None:
        """None when nothing is there, or when a parent is a link or a file."""
        if (folder := parent(key)) != key and not self.has_folder(folder):
            return None
        try:
            return os.lstat(self.path(key))
        except ValueError:
            return None
        except OSError as error:
            if error.errno in _NO_SUCH_PATH:
                return None
            raise

    def reopen(self, key: str, mode: int) -> bool:
        """Give `mode` to a folder that its owner cannot list. Returns whether that worked."""
        with suppress(PermissionError):
            status = self.status(key)
            if status and is_folder(status) and status.st_mode & _LISTABLE != _LISTABLE:
                os.chmod(self.path(key), mode | _LISTABLE)
                return os.access(self.path(key), os.R_OK | os.X_OK)
        return False

    def capture(
        self, key: str, status: os.stat_result | None, known: str | None = None
    ) -> Entry | None:
        """Store the file or link that `status` describes. Anything else counts as absent."""
        if not status or not (stat.S_ISREG(status.st_mode) or stat.S_ISLNK(status.st_mode)):
            return None
        path = self.path(key)
        try:
            if stat.S_ISLNK(status.st_mode):
                blob = self._store.add(os.fsencode(os.readlink(path)), known)
            else:
                with _open(path, status) as file:
                    blob = self._store.add_file(file, known)
        except FileNotFoundError as error:
            if error.filename != path:
                raise
            return None
        return entry_of(status.st_mode, blob)


def _open(path: str, status: os.stat_result) -> IO[bytes]:
    # If a link or a FIFO has just taken the file's place, neither follow it nor hang.
    flags = getattr(os, "O_NOFOLLOW", 0) | getattr(os, "O_NONBLOCK", 0)

    def opener(name: str, how: int) -> int:
        return os.open(name, how | flags)

    try:
        return open(path, "rb", opener=opener)
    except PermissionError:
        if status.st_mode & stat.S_IRUSR:
            raise
    # Otherwise `chmod 0` would hide a change.
    os.chmod(path, stat.S_IMODE(status.st_mode) | stat.S_IRUSR)
    try:
        return open(path, "rb", opener=opener)
    finally:
        os.chmod(path, stat.S_IMODE(status.st_mode))
