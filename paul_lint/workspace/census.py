"""Makes a baseline: copies a repository's index, and mends it wherever it is not the truth."""

from __future__ import annotations

import os
import shutil
import stat
import subprocess
from collections import Counter
from contextlib import ExitStack
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from paul_lint.process.programs import finish_git, git, start_git
from paul_lint.workspace.baseline import STALE, Baseline
from paul_lint.workspace.change import Entry
from paul_lint.workspace.disk import (
    SECOND,
    Disk,
    is_settled,
    last_changed,
    settled_before,
    signature,
)
from paul_lint.workspace.keys import decode_all, encode_all, parent
from paul_lint.workspace.repository import READ_ONLY, Repository
from paul_lint.workspace.store import Store

_SETTINGS = ("core.ignorecase", "core.precomposeunicode", "core.symlinks")
_TRACKED = ("ls-files", "-z", "--stage", "-v")
_FILTERED = ("ls-files", "-z", "--", ".", ":(exclude,attr:!filter !working-tree-encoding)")
# How a row of `_TRACKED` starts, unless git skips the file or it has a conflict.
_FILE_ROWS, _SUBMODULE_ROW = ("H 100644", "H 100755", "H 120000"), "H 160000"
# Each stale entry costs every snapshot a little; rewriting the index costs the first a lot.
_MAX_STALE = 200
_FAR_FUTURE = 2**31 - 1
_SMALL = 16 << 10
_READING = sum(getattr(os, f"O_{n}", 0) for n in ("BINARY", "NOATIME", "NOFOLLOW", "NONBLOCK"))


@dataclass(frozen=True)
class Founding:
    baseline: Baseline
    direct: dict[str, Entry]
    """Files to look at directly: those too young for git to judge, rules and secrets."""
    signatures: dict[str, str]
    """Those at which some of these files were found unchanged."""
    folder_modes: dict[str, int]
    stale: subprocess.CompletedProcess[bytes] | None
    """Git's list of the stale files, if it still holds."""


def found_baseline(store: Store, repository: Repository, without: str) -> Founding | None:
    """None when the repository has no usable index, or tracks nothing here."""
    # Under a new name, neither the lock nor the git of a killed attempt is in the way.
    name = f"baseline-{os.urandom(4).hex()}"
    keys = (key for key in _SETTINGS if key in repository.config)
    settings = [word for key in keys for word in ("-c", f"{key}={repository.flag(key)}")]
    bare, folder = Baseline(name, repository.prefix, settings, without), repository.folder
    if not (repository.git_dir / "index").is_file():
        return None
    written = _copy_index(store, repository, bare.index(store))
    with ExitStack() as stack:
        with store.borrowing(repository.common_dir / "objects") as are_loose:
            # A sparse index names trees, which may not have been linked yet.
            start = partial(bare.start, store, folder, objects=repository.common_dir / "objects")
            staleness = stack.enter_context(start(*STALE, *bare.pathspec))
            listing = finish_git(start(*_TRACKED, *bare.pathspec), check=False)
            if listing.returncode or not listing.stdout:
                return None
            census = _Census(store, repository, decode_all(listing.stdout), written)
            if are_loose:
                census.hash_files()
        census.compare_sizes()
        stale = finish_git(staleness)
    converted = census.mend(bare, set(decode_all(stale.stdout)[1::2]))
    _postdate(bare.index(store))
    folders = census.folders()
    baseline = replace(
        bare,
        usual_mode=census.usual_mode,
        modes=census.modes,
        converted=converted or {},
        submodules=census.submodules,
        folders=list(folders),
    )
    baseline.save(store)
    return Founding(
        baseline,
        {path: baseline.entry(path, blob) for path, blob in census.direct.items()},
        census.signatures if converted is None else {},
        {folder: stat.S_IMODE(mode) for folder, mode in folders.items() if stat.S_ISDIR(mode)},
        stale if converted is None else None,
    )


def _copy_index(store: Store, repository: Repository, index: Path) -> int:
    """Returns when the original was written."""
    with (repository.git_dir / "index").open("rb") as source, index.open("wb") as copy:
        shutil.copyfileobj(source, copy)
        written = os.fstat(source.fileno()).st_mtime_ns
    _postdate(index)
    for shared in repository.git_dir.glob("sharedindex.*"):
        store.write(store.git_dir / shared.name, shared.read_bytes())
    return written


def _postdate(index: Path) -> None:
    """Git reads every file that is as young as its index. Those are looked at directly instead."""
    os.utime(index, (_FAR_FUTURE, _FAR_FUTURE))


class _Census:
    """The one pass over every tracked file: its permissions, and whether git has its bytes."""

    def __init__(self, store: Store, repository: Repository, rows: list[str], written: int) -> None:
        self._store, self._repository, self._written = store, repository, written
        self._folder, empty = repository.folder, store.name(b"")
        self._blob = slice(len(_SUBMODULE_ROW) + 1, len(_SUBMODULE_ROW) + 1 + len(empty))
        self._path = slice(self._blob.stop + len(" 0\t"), None)
        odd = [row for row in rows if not row.startswith(_FILE_ROWS)]
        self.submodules = [row[self._path] for row in odd if row[1:].startswith(_SUBMODULE_ROW[1:])]
        self._skipped = {row[self._path] for row in odd if not row.startswith(_SUBMODULE_ROW)}
        self._paths, self._blobs = self._columns(rows)
        self._paths += self._skipped
        self._blobs += [empty] * len(self._skipped)
        self.direct: dict[str, str] = {}
        self.signatures: dict[str, str] = {}
        self.usual_mode, self.modes = 0, dict[str, int]()
        self._sizes, self._hashed = list[str](), list[bool]()
        self._unlike: dict[str, str] = {}

    def _columns(self, rows: list[str]) -> tuple[list[str], list[str]]:
        rows = [row for row in rows if row.startswith(_FILE_ROWS)]
        path, blob = self._path, self._blob
        return [row[path] for row in rows], [row[blob] for row in rows]

    def hash_files(self) -> None:
        """Hashing a small file is quicker than asking git for the size of a loose object."""
        self._look(read=True)

    def compare_sizes(self) -> None:
        """Find the files that may hold other bytes than their blob, or whose blob git lacks.

        Sizes tell, where settings would not: line ends may have been converted under older ones.
        """
        paths, blobs, sizes = self._paths, self._blobs, self._sizes
        if sizes:
            loose, hashed = self._store.loose_objects(), self._hashed
            doubted = [n for n, blob in enumerate(blobs) if not (hashed[n] and blob in loose)]
            paths, blobs, sizes = ([each[n] for n in doubted] for each in (paths, blobs, sizes))
        with self._store.scratch_file() as names, self._store.scratch_file() as answers:
            names.write("\n".join(blobs).encode())
            names.seek(0)
            asking = ("cat-file", "--batch-check=%(objectsize)", "--buffer")
            env = self._store.git_env()
            with start_git(self._folder, *asking, env=env, stdin=names, stdout=answers) as process:
                if not self._sizes:
                    self._look(read=False)
                finish_git(process)
            answers.seek(0)
            stored = answers.read().decode().splitlines()
        if (filtered := self._filtered()) or stored != sizes:
            rows = zip(paths, blobs, sizes, stored, strict=True)
            self._unlike = {
                p: blob for p, blob, ours, gits in rows if ours != gits or p in filtered
            }

    def _look(self, *, read: bool) -> None:
        """Note each file's size, permissions and age, and whether it is known to be its blob."""
        # Git trusts no file as young as the index.
        limit, indexed = settled_before(), self._written // SECOND * SECOND
        start, sizes, hashed, modes = f"{self._folder}/", self._sizes, self._hashed, []
        for path, blob in zip(self._paths, self._blobs, strict=True):
            try:
                status = os.lstat(start + path)
            except OSError:
                sizes.append("")
                modes.append(0)
                hashed.append(False)
                continue
            changed = last_changed(status)
            is_young = not is_settled(changed, limit)
            stamp, in_doubt = signature(status) if is_young else "", is_young or changed >= indexed
            same = (read or in_doubt) and self._hash(start + path, status) == blob
            sizes.append(str(status.st_size))
            modes.append(status.st_mode)
            hashed.append(same)
            if is_young or (in_doubt and not same) or ".gitignore" in path or ".env" in path:
                self.direct[path] = blob
                self.signatures[path] = stamp if same else ""
        counts = Counter(filter(None, modes))
        usual = self.usual_mode = max(counts, key=counts.__getitem__, default=0)
        rows = zip(self._paths, modes, strict=True)
        self.modes = {path: mode for path, mode in rows if mode != usual and mode}

    def _hash(self, path: str, status: os.stat_result) -> str | None:
        """The name of a small file's bytes."""
        if status.st_size > _SMALL or not stat.S_ISREG(status.st_mode):
            return None
        try:
            descriptor = os.open(path, _READING)
            try:
                return self._store.name(os.read(descriptor, status.st_size + 1))
            finally:
                os.close(descriptor)
        except OSError:
            return None

    def _filtered(self) -> set[str]:
        """Files whose bytes may differ from git's even at the same size."""
        has_filter = any(name.startswith("filter.") for name in self._repository.config)
        if not (has_filter or ".gitattributes" in self._paths):
            return set()
        return set(decode_all(git(self._folder, *READ_ONLY, *_FILTERED, check=False).stdout))

    def mend(self, baseline: Baseline, stale: set[str]) -> dict[str, str] | None:
        """Enter anew the files that git skips, converts or lacks, if any. Returns the converted."""
        unlike = self._unlike.keys() - stale
        redo = self._skipped | unlike | (stale if len(stale) > _MAX_STALE else set())
        if not redo:
            return None
        disk = Disk(self._folder, self._store)
        readable = sorted(path for path in redo if self._is_readable(disk, path))
        for how, paths in (("--force-remove", sorted(redo)), ("--add", readable)):
            update = ("update-index", "--no-split-index", "--remove", how, "-z", "--stdin")
            finish_git(baseline.start(self._store, self._folder, *update), encode_all(paths))
        listing = finish_git(baseline.start(self._store, self._folder, *_TRACKED)).stdout
        blobs = dict(zip(*self._columns(decode_all(listing)), strict=True))
        self.direct = {path: blobs[path] for path in self.direct if path in blobs}
        clean = (path for path in unlike - self._skipped if path in blobs)
        return {blobs[path]: self._unlike[path] for path in clean if self._is_older(path)}

    def _is_readable(self, disk: Disk, path: str) -> bool:
        mode, whole = self.modes.get(path, self.usual_mode), disk.path(path)
        if not (stat.S_ISLNK(mode) or (stat.S_ISREG(mode) and os.access(whole, os.R_OK))):
            return False
        return disk.has_folder(parent(path))

    def _is_older(self, path: str) -> bool:
        return os.lstat(self._folder / path).st_mtime_ns <= self._written

    def folders(self) -> dict[str, int]:
        """The `st_mode` of each folder with something tracked in it, or 0."""
        modes: dict[str, int] = {}
        for folder in {path.rpartition("/")[0] for path in self._paths + self.submodules}:
            while folder and folder not in modes:
                try:
                    modes[folder] = os.lstat(f"{self._folder}/{folder}").st_mode
                except OSError:
                    modes[folder] = 0
                folder = folder.rpartition("/")[0]
        return modes
