"""A repository's tracked files as a run first saw them, kept as a private copy of its index.

Git compares that index with the disk faster than Python can. It only tells which files have a
new status, and never reads or refreshes them, so a `chmod` shows like an edit.
"""

from __future__ import annotations

import json
import os
import shutil
import stat
import subprocess
import time
from collections import Counter
from contextlib import ExitStack
from dataclasses import asdict, dataclass, field
from pathlib import Path

from paul_lint.process.programs import finish_git, git, start_git
from paul_lint.workspace.change import Entry
from paul_lint.workspace.disk import SECOND, entry_of, last_changed
from paul_lint.workspace.keys import decode_all, encode_all
from paul_lint.workspace.repository import READ_ONLY, Repository
from paul_lint.workspace.store import Store

_SUBMODULE = "160000"
_SETTINGS = ("core.ignorecase", "core.precomposeunicode", "core.symlinks")
_STALE = ("diff-files", "-z", "--relative", "--ignore-submodules")
_UNTRACKED = ("ls-files", "-z", "--others", "--directory")
_TRACKED = ("ls-files", "-z", "--stage", "-v")
_FILTERED = ("ls-files", "-z", "--", ".", ":(exclude,attr:!filter !working-tree-encoding)")
# Each stale entry costs every snapshot a little; rewriting the index costs the first a lot.
_MAX_STALE = 200
_FAR_FUTURE = 2**31 - 1


@dataclass(frozen=True)
class Baseline:
    """Paths are relative to the project, or to the nested repository."""

    name: str
    prefix: str
    settings: list[str]
    usual_mode: int = 0
    modes: dict[str, int] = field(default_factory=dict)
    """The `st_mode` of each file that has not the usual one. Git only knows 644 and 755."""
    converted: dict[str, str] = field(default_factory=dict)
    """For the bytes of each clean file that git converts, the blob that git has instead."""
    submodules: list[str] = field(default_factory=list)

    @classmethod
    def load(cls, store: Store, name: str) -> Baseline:
        return cls(**json.loads((store.git_dir / f"{name}.json").read_bytes()))

    def entry(self, path: str, blob: str) -> Entry:
        return entry_of(self.modes.get(path, self.usual_mode), blob)

    def start(self, store: Store, folder: Path, *args: str) -> subprocess.Popen[bytes]:
        top = folder.parents[self.prefix.count("/") - 1] if self.prefix else folder
        index = store.git_dir / f"{self.name}.index"
        env = store.git_env(GIT_INDEX_FILE=index, GIT_WORK_TREE=top)
        return start_git(folder, *self.settings, *args, env=env)


class Comparison:
    """A baseline against the disk. Git works on it while the caller does something else."""

    def __init__(self, baseline: Baseline, store: Store, folder: Path, stack: ExitStack) -> None:
        self._baseline = baseline
        self._stale = stack.enter_context(baseline.start(store, folder, *_STALE))
        self._untracked = stack.enter_context(baseline.start(store, folder, *_UNTRACKED))

    def stale(self) -> dict[str, Entry]:
        """What each file was, of those whose status is not the recorded one."""
        fields = decode_all(finish_git(self._stale).stdout)
        rows = zip(fields[::2], fields[1::2], strict=True)
        return {path: self._baseline.entry(path, info.split()[2]) for info, path in rows}

    def untracked(self) -> list[str]:
        """Files, and folders with no tracked file in them, whether ignored or not."""
        found = decode_all(finish_git(self._untracked).stdout)
        return [path.rstrip("/") for path in found] + self._baseline.submodules


@dataclass(frozen=True)
class Founding:
    baseline: Baseline
    direct: dict[str, Entry]
    """Files that have to be looked at directly: too young for git to judge, or always needed."""
    folder_modes: dict[str, int]


def found_baseline(store: Store, repository: Repository, name: str) -> Founding | None:
    """Copy the repository's index, and mend the copy wherever it is not the truth on disk."""
    folder, index = repository.folder, store.git_dir / f"{name}.index"
    try:
        with (repository.git_dir / "index").open("rb") as source, index.open("wb") as copy:
            shutil.copyfileobj(source, copy)
            written = os.fstat(source.fileno()).st_mtime_ns
    except FileNotFoundError:
        return None
    _postdate(index)
    Path(f"{index}.lock").unlink(missing_ok=True)
    for shared in repository.git_dir.glob("sharedindex.*"):
        store.write(store.git_dir / shared.name, shared.read_bytes())
    store.borrow(repository.common_dir / "objects")
    settings = [
        word
        for name in _SETTINGS
        if name in repository.config
        for word in ("-c", f"{name}={repository.flag(name)}")
    ]
    bare = Baseline(name, repository.prefix, settings)
    with ExitStack() as stack:
        staleness = stack.enter_context(bare.start(store, folder, *_STALE, "--name-only"))
        listing = finish_git(bare.start(store, folder, *_TRACKED), check=False)
        if listing.returncode or not listing.stdout:
            return None
        census = _Census(store, repository, listing.stdout, written)
        stale = set(decode_all(finish_git(staleness).stdout))
    converted = census.mend(bare, stale)
    _postdate(index)
    baseline = Baseline(
        name, bare.prefix, settings, census.usual_mode, census.modes, converted, census.submodules
    )
    store.write(store.git_dir / f"{name}.json", json.dumps(asdict(baseline)).encode())
    direct = {path: baseline.entry(path, blob) for path, blob in census.direct.items()}
    return Founding(baseline, direct, census.folder_modes())


def _postdate(index: Path) -> None:
    """Git reads every file that is as young as its index. Those are looked at directly instead."""
    os.utime(index, (_FAR_FUTURE, _FAR_FUTURE))


class _Census:
    """The one pass over every tracked file: its permissions, and whether git has its bytes."""

    def __init__(self, store: Store, repository: Repository, listing: bytes, written: int) -> None:
        self._store, self._repository, self._written = store, repository, written
        self._folder = repository.folder
        self._path_at = len("H 100644 ") + len(store.name(b"")) + len(" 0\t")
        rows = decode_all(listing)
        plain = ("H 100644", "H 100755", "H 120000")
        odd = [row for row in rows if not row.startswith(plain)]
        self.submodules = [row[self._path_at :] for row in odd if row[2:8] == _SUBMODULE]
        self._skipped = {row[self._path_at :] for row in odd if not row.startswith("H 16")}
        self._paths, self._blobs = self._columns(
            [r for r in rows if r.startswith(plain)] if odd else rows
        )
        del rows
        self._paths += self._skipped
        self._blobs += [store.name(b"")] * len(self._skipped)
        self.direct: dict[str, str] = {}
        self._unlike: dict[str, str] = {}
        self._absent: set[str] = set()
        self.usual_mode = 0
        self.modes: dict[str, int] = {}
        self._count()

    def _columns(self, rows: list[str]) -> tuple[list[str], list[str]]:
        path, blob = slice(self._path_at, None), slice(9, self._path_at - 3)
        return [row[path] for row in rows], [row[blob] for row in rows]

    def _count(self) -> None:
        with self._store.scratch_file() as names, self._store.scratch_file() as answers:
            names.write("\n".join(self._blobs).encode())
            names.seek(0)
            asking = ("cat-file", "--batch-check=%(objectsize)", "--buffer")
            env = self._store.git_env()
            with start_git(self._folder, *asking, env=env, stdin=names, stdout=answers) as process:
                sizes = self._look()
                finish_git(process)
            answers.seek(0)
            stored = answers.read().decode().splitlines()
        if stored != sizes:
            rows = zip(self._paths, self._blobs, sizes, stored, strict=True)
            self._unlike = {path: blob for path, blob, size, theirs in rows if size != theirs}
        if filtered := self._filtered():
            rows_ = zip(self._paths, self._blobs, strict=True)
            self._unlike |= {path: blob for path, blob in rows_ if path in filtered}

    def _look(self) -> list[str]:
        """Note each file's permissions and age, and return its size."""
        # Git may compare whole seconds only, and trusts no file as young as the index.
        young = min(time.time_ns() - 2 * SECOND, self._written // SECOND * SECOND)
        start, sizes, modes = f"{self._folder}/", [], []
        for path, blob in zip(self._paths, self._blobs, strict=True):
            try:
                status = os.lstat(start + path)
            except OSError:
                self._absent.add(path)
                sizes.append("")
                modes.append(0)
                continue
            sizes.append(str(status.st_size))
            modes.append(status.st_mode)
            if last_changed(status) >= young or ".gitignore" in path or ".env" in path:
                self.direct[path] = blob
        usual = self.usual_mode = Counter(modes).most_common(1)[0][0] if modes else 0
        self.modes = {p: mode for p, mode in zip(self._paths, modes, strict=True) if mode != usual}
        return sizes

    def _filtered(self) -> set[str]:
        """Files whose bytes may differ from git's even at the same size."""
        has_filter = any(name.startswith("filter.") for name in self._repository.config)
        if not (has_filter or ".gitattributes" in self._paths):
            return set()
        return set(decode_all(git(self._folder, *READ_ONLY, *_FILTERED, check=False).stdout))

    def mend(self, baseline: Baseline, stale: set[str]) -> dict[str, str]:
        """Enter anew the files that git skips, converts or lacks. Returns the converted ones."""
        unlike = self._unlike.keys() - stale
        redo = self._skipped | unlike | (stale if len(stale) > _MAX_STALE else set())
        if not redo:
            return {}
        readable = sorted(path for path in redo - self._absent if self._is_readable(path))
        for how, paths in (("--force-remove", sorted(redo)), ("--add", readable)):
            update = ("update-index", "--no-split-index", "--remove", how, "-z", "--stdin")
            finish_git(baseline.start(self._store, self._folder, *update), encode_all(paths))
        listing = finish_git(baseline.start(self._store, self._folder, *_TRACKED)).stdout
        blobs = dict(zip(*self._columns(decode_all(listing)), strict=True))
        self.direct = {path: blobs[path] for path in self.direct if path in blobs}
        clean = (path for path in unlike - self._skipped if path in blobs)
        return {blobs[path]: self._unlike[path] for path in clean if self._is_older(path)}

    def _is_readable(self, path: str) -> bool:
        mode, whole = self.modes.get(path, self.usual_mode), self._folder / path
        if os.path.realpath(whole.parent) != str(whole.parent):
            return False
        return stat.S_ISLNK(mode) or (stat.S_ISREG(mode) and os.access(whole, os.R_OK))

    def _is_older(self, path: str) -> bool:
        return os.lstat(self._folder / path).st_mtime_ns <= self._written

    def folder_modes(self) -> dict[str, int]:
        modes: dict[str, int] = {}
        for folder in {path.rpartition("/")[0] for path in self._paths}:
            while folder and folder not in modes:
                try:
                    modes[folder] = os.lstat(f"{self._folder}/{folder}").st_mode
                except OSError:
                    modes[folder] = 0
                folder = folder.rpartition("/")[0]
        return {folder: stat.S_IMODE(mode) for folder, mode in modes.items() if stat.S_ISDIR(mode)}
