"""Takes one snapshot: git checks the baselines, and everything else is looked at directly."""

from __future__ import annotations

import os
import time
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from contextlib import ExitStack, suppress
from pathlib import Path

from paul_lint.atomic import staging_path
from paul_lint.errors import PaulError
from paul_lint.paths import covers, is_glob
from paul_lint.workspace.baseline import Baseline, Comparison, found_baseline
from paul_lint.workspace.change import Entry, is_env_file
from paul_lint.workspace.disk import SECOND, Disk, is_folder, last_changed, signature
from paul_lint.workspace.ignores import Ignores
from paul_lint.workspace.keys import below, is_outside, join, lineage, parent
from paul_lint.workspace.repository import Repository, read_if_there
from paul_lint.workspace.snapshot import Scope, Sighting, Snapshot
from paul_lint.workspace.store import Store

MAX_OUTSIDE_FILES = 100_000
"""How many names may be listed for one outside folder or glob of a plan."""

_PAUL = ".paul"
_STAGING_END = staging_path(Path("x")).suffix


class Scan:
    def __init__(
        self,
        root: Path,
        store: Store,
        repository_at: Callable[[str], Repository | None],
        latest: Snapshot | None,
        fixed: Snapshot | None,
    ) -> None:
        """`latest` is the store's last snapshot, and `fixed` the one whose ignore rules hold."""
        self._root, self._store, self._repository_at = root, store, repository_at
        self._first, self._latest, self._fixed = latest is None, latest or Snapshot(), fixed
        self._disk, self._stack = Disk(root, store), ExitStack()
        self._ignores: dict[str, Ignores] = {}
        self._pending: list[str] = []
        self._own_output = _own_output()
        self._own_folder = _key_of(store.folder, root)
        # Git may compare whole seconds only, so it can miss a change to a younger file.
        self._settled = time.time_ns() - 2 * SECOND
        self._new = Snapshot(
            baselines=dict(self._latest.baselines),
            folders=self._disk.folders,
            odd_folders=dict(self._latest.odd_folders),
        )
        if fixed:
            self._new.scopes, self._new.rules = dict(fixed.scopes), dict(fixed.rules)

    def run(self, watch: Sequence[str]) -> Snapshot:
        if not self._disk.has_folder(""):
            raise PaulError(f"The project's folder {self._root} is gone.")
        with self._stack:
            self._compare_baselines()
            if "" not in self._new.baselines:
                self._pending.append("")
            self._walk_pending()
            for key in dict.fromkeys((_PAUL, *watch)):
                self._watch(key)
        self._finish()
        return self._new

    def _compare_baselines(self) -> None:
        started = {folder: self._start(folder) for folder in self._new.baselines}
        for folder in ("", *started):
            self._enter_scope(folder)
        if "" in started:
            self._ignores_for("")
        for folder, comparison in started.items():
            self._take_in(folder, comparison)
        for path, sighting in self._latest.files.items():
            if sighting.baseline and path not in self._new.files:
                self._recheck(path, sighting.baseline)

    def _start(self, folder: str) -> Comparison:
        baseline = Baseline.load(self._store, self._new.baselines[folder])
        there = self._root / folder
        if not self._disk.has_folder(folder):
            there = Path(self._stack.enter_context(self._store.scratch_folder()))
        return Comparison(baseline, self._store, there, self._stack)

    def _take_in(self, folder: str, comparison: Comparison) -> None:
        for path, was in comparison.stale().items():
            self._see(key := join(folder, path), baseline=was)
            with suppress(PermissionError):
                if self._disk.has_folder(key):
                    self._pending.append(key)
        by_parent = defaultdict(list)
        for path in comparison.untracked():
            by_parent[parent(key := join(folder, path))].append(below(parent(key), key))
        for holder, names in by_parent.items():
            self._sort_out(holder, names)

    def _recheck(self, path: str, was: Entry) -> None:
        """Look at a file that git finds unchanged, and leave it to git once it is old enough."""
        status = self._see(path, baseline=was)
        needed = is_env_file(path) or path.rpartition("/")[2] == ".gitignore"
        settled = status and last_changed(status) < self._settled
        if settled and not needed and self._new.files[path].now == was:
            del self._new.files[path]

    def _see(
        self, path: str, *, baseline: Entry | None = None, ignored: bool = False
    ) -> os.stat_result | None:
        """Record what is at `path`, reading it only if its status is new."""
        try:
            status = self._disk.status(path)
            if status and (status.st_dev, status.st_ino) in self._own_output:
                raise PermissionError
            stamp, earlier = signature(status) if status else "", self._latest.files.get(path)
            if earlier and stamp and earlier.signature == stamp:
                now = earlier.now
            else:
                now = self._disk.capture(path, status, baseline.blob if baseline else None)
        except PermissionError:
            self._new.unreadable.add(path)
            status, now, stamp = None, None, ""
        if now or baseline:
            self._new.files[path] = Sighting(now, baseline, stamp, ignored)
        return status

    def _enter_scope(self, folder: str) -> None:
        """Note the state of the repository at `folder`, and fix its rules unless they are."""
        repository = self._repository_at(folder) if self._disk.has_folder(folder) else None
        if repository:
            self._new.stagings[folder] = repository.staging(None, self._latest.stagings.get(folder))
        if not self._fixed and (repository or not folder or folder in self._new.baselines):
            self._new.scopes[folder] = self._scope_of(repository) if repository else Scope()
        if self._first and repository and repository.algorithm == self._store.algorithm:
            self._found(folder, repository)

    def _scope_of(self, repository: Repository) -> Scope:
        way = list(lineage(repository.prefix.rstrip("/")))
        above = {
            folder: read_if_there(repository.top / folder / ".gitignore") for folder in way[1:]
        }
        attributes = [repository.top / folder / ".gitattributes" for folder in way]
        attributes.append(repository.common_dir / "info" / "attributes")
        return Scope(
            repository.prefix,
            {folder: self._store.add(rules) for folder, rules in above.items() if rules},
            self._store.add(repository.excludes()),
            ignore_case=repository.flag("core.ignorecase"),
            file_modes=repository.flag("core.filemode", default=True),
            converts_line_ends=repository.flag("core.autocrlf")
            or any(
                word in read_if_there(file) for file in attributes for word in (b"text", b"eol")
            ),
        )

    def _found(self, folder: str, repository: Repository) -> None:
        name = f"baseline-{len(self._new.baselines)}"
        if founding := found_baseline(self._store, repository, name):
            self._new.baselines[folder] = name
            self._note_folders((join(folder, k), v) for k, v in founding.folder_modes.items())
            comparison = self._start(folder)
            for path, was in founding.direct.items():
                self._recheck(join(folder, path), was)
            self._take_in(folder, comparison)

    def _ignores_for(self, key: str) -> Ignores:
        folder = next(folder for folder in lineage(key) if folder in self._new.scopes)
        if folder not in self._ignores:
            scope = self._new.scopes[folder]
            self._ignores[folder] = Ignores(self._store, folder, scope, self._rules_in, self._stack)
        return self._ignores[folder]

    def _rules_in(self, folder: str) -> str | None:
        if not self._fixed:
            with suppress(PermissionError):
                path = join(folder, ".gitignore")
                entry = self._disk.capture(path, self._disk.status(path))
                if entry and entry.kind == "file":
                    self._new.rules[folder] = entry.blob
        return self._new.rules.get(folder)

    def _list(self, folder: str) -> list[str]:
        try:
            return os.listdir(self._disk.path(folder))
        except PermissionError:
            self._new.unreadable.add(folder)
        except (FileNotFoundError, NotADirectoryError):
            pass
        return []

    def _split(self, folder: str, names: Iterable[str]) -> tuple[list[str], list[str]]:
        """The files and the subfolders among `names` that a snapshot may hold."""
        files, folders = list[str](), list[str]()
        for name in names:
            key = join(folder, name)
            if name == ".git" or name.endswith(_STAGING_END) or key == self._own_folder:
                continue
            try:
                if status := self._disk.status(key):
                    (folders if is_folder(status) else files).append(name)
            except PermissionError:
                self._new.unreadable.add(key)
        return files, folders

    def _sort_out(self, folder: str, names: Iterable[str]) -> None:
        """Record the untracked files among `names`, and queue the folders that are covered."""
        files, folders = self._split(folder, names)
        ignored = self._ignores_for(folder).among(folder, files, folders)
        for name in files:
            self._see(join(folder, name), ignored=name in ignored)
        for name in folders:
            if self._is_covered(key := join(folder, name), name in ignored):
                self._pending.append(key)
            else:
                self._new.skipped.add(key)

    def _is_covered(self, folder: str, ignored: bool) -> bool:
        if folder in self._new.baselines or (self._fixed and folder in self._fixed.walked):
            return True
        if self._fixed and folder in self._fixed.skipped:
            return False
        path = self._disk.path(folder)
        if ignored:
            return not self._fixed and os.path.isdir(f"{path}/.git")
        # A tool's cache that ignores itself is no change, even when the task has created it.
        return not all(os.path.isfile(f"{path}/{name}") for name in ("CACHEDIR.TAG", ".gitignore"))

    def _walk_pending(self) -> None:
        while self._pending:
            folder = self._pending.pop()
            self._new.walked.add(folder)
            if folder in self._new.baselines or not self._disk.has_folder(folder):
                continue
            names = self._list(folder)
            if folder and ".git" in names:
                self._enter_scope(folder)
            if folder not in self._new.baselines:
                self._sort_out(folder, names)

    def _watch(self, key: str) -> None:
        """Cover what a plan names, as far as it is ignored or outside."""
        anchor = next(place for place in lineage(key) if not is_glob(place) and "{" not in place)
        if not anchor or ".git" in (anchor.rpartition("/")[2], *key[len(anchor) :].split("/")):
            return
        if ".git" in anchor.split("/") or not self._new.covers(join(anchor, "\0")):
            self._open(anchor, key)
        elif inner := [folder for folder in self._new.skipped if covers(anchor, folder)]:
            # An ignored folder is only walked at all because some of its files are tracked.
            holder, name = parent(anchor), below(parent(anchor), anchor)
            if key == _PAUL or self._ignores_for(holder).among(holder, (), [name]):
                for folder in inner:
                    if self._open_below(parent(folder), [below(parent(folder), folder)], key):
                        self._open(folder, key)

    def _open(self, anchor: str, pattern: str) -> None:
        self._new.opened.setdefault(anchor, []).append(pattern)
        inside = not is_outside(anchor)
        try:
            if not self._disk.has_folder(anchor):
                self._see(anchor, ignored=inside)
                return
        except PermissionError:
            self._new.unreadable.add(anchor)
            return
        if not inside:
            self._new.scopes.setdefault(anchor, Scope())
        for path in self._matches(anchor, pattern):
            if path not in self._new.files:
                self._see(path, ignored=inside)

    def _matches(self, anchor: str, pattern: str) -> list[str]:
        found, pending, listed = [], [anchor], 0
        while pending:
            folder = pending.pop()
            self._new.walked.add(folder)
            if folder in self._new.baselines or not self._disk.has_folder(folder):
                continue
            names = self._list(folder)
            if (listed := listed + len(names)) > MAX_OUTSIDE_FILES and is_outside(anchor):
                raise PaulError(
                    f"The plan names {pattern}, which is outside the project and has more than "
                    f"{MAX_OUTSIDE_FILES:,} files to search. Name the files or a smaller folder."
                )
            files, folders = self._split(folder, names)
            found += [key for name in files if covers(pattern, key := join(folder, name))]
            folders = [name for name in folders if _may_hold(pattern, join(folder, name))]
            pending += self._open_below(folder, folders, pattern)
        return found

    def _open_below(self, folder: str, names: list[str], pattern: str) -> list[str]:
        """Those of a watched folder's subfolders that are not ignored in their own right."""
        if not names:
            return []
        ignores = self._ignores_for(folder)
        ignored = ignores.among(folder, (), names) if is_outside(folder) else ignores.by_name(names)
        if pattern == _PAUL:
            ignored &= {"__pycache__"}
        self._new.skipped.update(join(folder, name) for name in ignored)
        return [join(folder, name) for name in names if name not in ignored]

    def _finish(self) -> None:
        self._note_folders(self._disk.folders.items())
        for path, sighting in () if self._fixed else self._new.files.items():
            entry = sighting.now
            if entry and entry.kind == "file" and path.rpartition("/")[2] == ".gitignore":
                self._new.rules.setdefault(parent(path), entry.blob)

    def _note_folders(self, modes: Iterable[tuple[str, int | None]]) -> None:
        usual = self._disk.folders[""]
        for folder, mode in modes:
            if mode is not None and (mode != usual or is_outside(folder)):
                self._new.odd_folders[folder] = mode
            elif mode is not None:
                self._new.odd_folders.pop(folder, None)


def _may_hold(pattern: str, folder: str) -> bool:
    """Whether a file below `folder` can match, so that `~/*.conf` does not search all of `~`."""
    if "**" in pattern or "{" in pattern:
        return True
    return covers("/".join(pattern.split("/")[: folder.count("/") + 1]), folder)


def _key_of(path: Path, root: Path) -> str:
    return (path.relative_to(root) if path.is_relative_to(root) else path).as_posix()


def _own_output() -> set[tuple[int, int]]:
    """The files that this process prints to: in `apply > run.log`, the log is no change."""
    found = set()
    for descriptor in (1, 2):
        with suppress(OSError):
            status = os.fstat(descriptor)
            found.add((status.st_dev, status.st_ino))
    return {identity for identity in found if identity[1]}
