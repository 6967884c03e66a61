"""A repository's tracked files as a run first saw them, kept as a private copy of its index.

Git compares that index with the disk faster than Python can. It only tells which files have a
new status, and never reads or refreshes them, so a `chmod` shows like an edit.
"""

from __future__ import annotations

import json
import os
import subprocess
import sys
from collections.abc import Iterator
from contextlib import ExitStack, suppress
from dataclasses import dataclass, field
from pathlib import Path

from paul_lint.process.programs import finish_git, start_git
from paul_lint.workspace.change import Entry
from paul_lint.workspace.disk import SECOND, entry_of, signature
from paul_lint.workspace.keys import decode_all, parents
from paul_lint.workspace.store import Store

STALE = ("diff-files", "-z", "--relative", "--ignore-submodules")
_UNTRACKED = ("--literal-pathspecs", "ls-files", "-z", "--others", "--directory", "--")
_MAX_NAMED_FOLDERS = 50


@dataclass(frozen=True)
class Baseline:
    """Paths are relative to the project, or to the nested repository."""

    name: str
    prefix: str
    settings: list[str]
    without: str = ""
    """A folder that is left out."""
    usual_mode: int = 0
    modes: dict[str, int] = field(default_factory=dict)
    """The `st_mode` of each file that has not the usual one. Git only knows 644 and 755."""
    converted: dict[str, str] = field(default_factory=dict)
    """For the bytes of each clean file that git converts, the blob that git has instead."""
    submodules: list[str] = field(default_factory=list)
    folders: list[str] = field(default_factory=list)

    @classmethod
    def load(cls, store: Store, name: str) -> Baseline:
        return cls(**json.loads((store.git_dir / f"{name}.json").read_bytes()))

    def save(self, store: Store) -> None:
        store.write(store.git_dir / f"{self.name}.json", json.dumps(vars(self)).encode())

    def index(self, store: Store) -> Path:
        return store.git_dir / f"{self.name}.index"

    def entry(self, path: str, blob: str) -> Entry:
        return entry_of(self.modes.get(path, self.usual_mode), blob)

    @property
    def pathspec(self) -> tuple[str, ...]:
        return ("--", f":(exclude,literal){self.without}") if self.without else ()

    def start(
        self, store: Store, folder: Path, *args: str, objects: Path | None = None
    ) -> subprocess.Popen[bytes]:
        """Start git in `folder`, with this index, and with `objects` besides the store's."""
        top = folder.parents[self.prefix.count("/") - 1] if self.prefix else folder
        env = store.git_env(GIT_INDEX_FILE=self.index(store), GIT_WORK_TREE=top)
        if objects:
            env["GIT_ALTERNATE_OBJECT_DIRECTORIES"] = json.dumps(str(objects), ensure_ascii=False)
        return start_git(folder, *self.settings, *args, env=env)


@dataclass
class Listing:
    """What git last found untracked, and the signature that each tracked folder had then."""

    untracked: set[str] = field(default_factory=set)
    signatures: dict[str, str | None] = field(default_factory=dict)
    closed: list[str] = field(default_factory=list)
    """The tracked folders that could not be listed."""


class Comparison:
    """A baseline against the disk. Git works on it while the caller does something else."""

    def __init__(
        self,
        baseline: Baseline,
        last: Listing,
        store: Store,
        folder: Path,
        stack: ExitStack,
        stale: subprocess.CompletedProcess[bytes] | None = None,
    ) -> None:
        self._baseline, self._last, self._store, self._folder = baseline, last, store, folder
        self._stale = stale or stack.enter_context(
            baseline.start(store, folder, *STALE, *baseline.pathspec)
        )
        self._signatures = {
            name: _signature(f"{folder}/{name}") for name in ("", *baseline.folders)
        }
        self._searched = self._changed_folders()
        self._search = None
        if self._searched:
            named = sorted(self._searched - {""})
            self._search = stack.enter_context(baseline.start(store, folder, *_UNTRACKED, *named))

    def _changed_folders(self) -> set[str]:
        """Where names may have come or gone since the last listing. The top stands for all."""
        earlier = self._last.signatures
        changed = {
            name
            for name, now in self._signatures.items()
            if now == "" or now != earlier.get(name, "")
        }
        return {""} if "" in changed or len(changed) > _MAX_NAMED_FOLDERS else changed

    def stale(self) -> dict[str, Entry]:
        """What each file was, of those whose status is not the recorded one."""
        found = (
            finish_git(self._stale) if isinstance(self._stale, subprocess.Popen) else self._stale
        )
        fields = decode_all(found.stdout)
        blobs = {
            path: info.split()[2] for info, path in zip(fields[::2], fields[1::2], strict=True)
        }
        if found.stderr:
            blobs.update(self._out_of_reach())
        return {path: self._baseline.entry(path, blob) for path, blob in blobs.items()}

    def _out_of_reach(self) -> Iterator[tuple[str, str]]:
        """Git only grumbles at a file behind a loop of links or a closed folder."""
        asking = ("ls-files", "-z", "--stage", *self._baseline.pathspec)
        listing = self._baseline.start(self._store, self._folder, *asking)
        for info, path in (row.split("\t", 1) for row in decode_all(finish_git(listing).stdout)):
            if path not in self._baseline.submodules and not os.path.lexists(self._folder / path):
                yield path, info.split()[1]

    def untracked(self) -> list[str]:
        """Files, and folders with no tracked file in them, whether ignored or not."""
        last = self._last
        if self._search:
            answer = finish_git(self._search)
            if answer.stderr or last.closed:
                last.closed = [name for name in self._signatures if _is_closed(self._folder / name)]
            found = {path.rstrip("/") for path in decode_all(answer.stdout)}
            if without := self._baseline.without:
                found = {path for path in found if without not in parents(path)}
            kept = {path for path in last.untracked if self._searched.isdisjoint(parents(path))}
            last.untracked, last.signatures = kept | found, self._signatures
        return sorted(last.untracked.union(self._baseline.submodules))


def _is_closed(folder: Path) -> bool:
    return os.path.isdir(folder) and not os.access(folder, os.R_OK | os.X_OK)


def _signature(folder: str) -> str | None:
    """None for a missing folder, and empty if its times cannot vouch for the names in it."""
    with suppress(OSError):
        status = os.lstat(folder)
        # FAT and some network disks, known by their whole seconds, do not keep folders' times.
        return signature(status) if status.st_ctime_ns % SECOND and sys.platform != "win32" else ""
    return None
