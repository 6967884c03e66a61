"""Covers the project: git checks the baselines, and everything else is looked at directly."""

from __future__ import annotations

import os
from collections import defaultdict, deque
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from subprocess import CompletedProcess

from paul_lint.workspace.baseline import Baseline, Comparison, Listing
from paul_lint.workspace.census import found_baseline
from paul_lint.workspace.change import Entry, is_env_file
from paul_lint.workspace.disk import is_folder, is_settled, last_changed, settled_before
from paul_lint.workspace.keys import is_outside, join, lineage, name_of, parent
from paul_lint.workspace.repository import Repository, read_if_there
from paul_lint.workspace.snapshot import PAUL_FOLDER, Scope, Sighting, Snapshot
from paul_lint.workspace.store import Store
from paul_lint.workspace.survey import Survey
from paul_lint.workspace.watched import watch


class Scan:
    def __init__(
        self,
        survey: Survey,
        repository_at: Callable[[str], Repository | None],
        baseline_named: Callable[[str], Baseline],
        listings: defaultdict[str, Listing],
    ) -> None:
        self._survey, self._new, self._fixed = survey, survey.new, survey.fixed
        self._repository_at, self._baseline_named = repository_at, baseline_named
        self._listings = listings
        self._pending: deque[str] = deque()
        self._settled = settled_before()

    def run(self, patterns: Iterable[str]) -> Snapshot:
        self._cover(dict.fromkeys((PAUL_FOLDER, *patterns)))
        self._note_folders(self._new.folders.items())
        if not self._fixed:
            self._fix_rules()
        return self._new

    def _cover(self, patterns: Iterable[str]) -> None:
        self._compare_baselines()
        if "" not in self._new.baselines:
            self._pending.append("")
        while self._pending:
            self._walk(self._pending.popleft())
        for pattern in patterns:
            watch(self._survey, pattern)

    def _compare_baselines(self) -> None:
        started = {folder: self._start(folder) for folder in self._new.baselines}
        for folder in dict.fromkeys(("", *started)):
            self._enter_scope(folder)
        for folder, comparison in started.items():
            self._take_in(folder, comparison)
        for path, sighting in self._survey.latest.files.items():
            if sighting.baseline and path not in self._new.files:
                self._recheck(path, sighting.baseline)

    def _start(self, folder: str, stale: CompletedProcess[bytes] | None = None) -> Comparison:
        survey, name = self._survey, self._new.baselines[folder]
        there = survey.root / folder
        if not self._can_enter(folder):
            # Against an empty folder, git lists every file as gone.
            there = Path(survey.stack.enter_context(survey.store.scratch_folder()))
        baseline = self._baseline_named(name)
        return Comparison(baseline, self._listings[name], survey.store, there, survey.stack, stale)

    def _can_enter(self, folder: str) -> bool:
        if not self._survey.has_folder(folder):
            return False
        if not (is_open := os.access(self._survey.disk.path(folder), os.X_OK)):
            self._new.unreadable.add(folder)
        return is_open

    def _take_in(self, folder: str, comparison: Comparison) -> None:
        for path, was in comparison.stale().items():
            status = self._survey.see(key := join(folder, path), baseline=was)
            if status and is_folder(status):
                self._pending.append(key)
        by_parent = defaultdict(list)
        for path in comparison.untracked():
            by_parent[parent(join(folder, path))].append(name_of(path))
        closed = self._listings[self._new.baselines[folder]].closed
        self._new.unreadable.update(join(folder, name).rstrip("/") for name in closed)
        for holder, names in by_parent.items():
            self._sort_out(holder, names)

    def _recheck(self, path: str, was: Entry) -> None:
        """Look at a file that git finds unchanged, and leave it to git once it is old enough."""
        status = self._survey.see(path, baseline=was)
        needed = is_env_file(path) or name_of(path) == ".gitignore"
        settled = status and is_settled(last_changed(status), self._settled)
        if settled and not needed and self._new.files[path].now == was:
            del self._new.files[path]

    def _enter_scope(self, folder: str) -> None:
        """Note the state of the repository at `folder`, and fix its rules unless they are."""
        store, latest = self._survey.store, self._survey.latest
        repository = self._repository_at(folder) if self._can_enter(folder) else None
        if repository:
            self._new.stagings[folder] = repository.staging(None, latest.stagings.get(folder))
        if not self._fixed and (repository or not folder or folder in self._new.baselines):
            self._new.scopes[folder] = _scope_of(repository, store) if repository else Scope()
        is_first = not latest.scopes
        if is_first and repository and repository.algorithm == store.algorithm:
            self._found(folder, repository)

    def _found(self, folder: str, repository: Repository) -> None:
        if founding := found_baseline(self._survey.store, repository, self._survey.without):
            self._new.baselines[folder] = founding.baseline.name
            comparison = self._start(folder, founding.stale)
            self._note_folders((join(folder, k), v) for k, v in founding.folder_modes.items())
            for path, was in founding.direct.items():
                if stamp := founding.signatures.get(path):
                    self._new.files[join(folder, path)] = Sighting(was, was, stamp, False)
                else:
                    self._recheck(join(folder, path), was)
            self._take_in(folder, comparison)

    def _walk(self, folder: str) -> None:
        names = self._survey.names_in(folder)
        if folder and ".git" in names:
            self._enter_scope(folder)
        if names and folder not in self._new.baselines:
            self._sort_out(folder, names)

    def _sort_out(self, folder: str, names: Sequence[str]) -> None:
        """Record the untracked files among `names`, and queue the folders that are covered."""
        files, folders = self._survey.split(folder, names)
        ignored = self._survey.ignores(folder).among(folder, files, folders)
        for name in files:
            self._see_untracked(join(folder, name), name in ignored)
        for name in folders:
            if self._is_covered(key := join(folder, name), name in ignored):
                self._pending.append(key)
            else:
                self._new.skipped.add(key)

    def _see_untracked(self, path: str, ignored: bool) -> None:
        self._survey.see(path, ignored=ignored)

    def _is_covered(self, folder: str, ignored: bool) -> bool:
        if folder in self._new.baselines:
            return True
        if self._fixed and (folder in self._fixed.skipped or folder in self._fixed.walked):
            return folder not in self._fixed.skipped
        path = self._survey.disk.path(folder)
        if ignored:
            return not self._fixed and os.path.isdir(f"{path}/.git")
        # A tool's cache that ignores itself is no change, even when the task has created it.
        return not all(os.path.isfile(f"{path}/{name}") for name in ("CACHEDIR.TAG", ".gitignore"))

    def _fix_rules(self) -> None:
        """Also keep the rules of folders that have nothing untracked in them yet."""
        for path, sighting in self._new.files.items():
            entry = sighting.now
            if entry and entry.kind == "file" and name_of(path) == ".gitignore":
                self._new.rules.setdefault(parent(path), entry.blob)

    def _note_folders(self, modes: Iterable[tuple[str, int | None]]) -> None:
        usual = self._new.folders[""]
        for folder, mode in modes:
            if mode is not None and (mode != usual or is_outside(folder)):
                self._new.odd_folders[folder] = mode
            elif mode is not None:
                self._new.odd_folders.pop(folder, None)


def _scope_of(repository: Repository, store: Store) -> Scope:
    top, way = repository.top, list(lineage(repository.prefix.rstrip("/")))
    above = {folder: read_if_there(top / folder / ".gitignore") for folder in way[1:]}
    files = [top / folder / ".gitattributes" for folder in way]
    attributes = b"".join(map(read_if_there, [*files, repository.common_dir / "info/attributes"]))
    return Scope(
        repository.prefix,
        {folder: store.add(rules) for folder, rules in above.items() if rules},
        store.add(repository.excludes()),
        ignore_case=repository.flag("core.ignorecase"),
        file_modes=repository.flag("core.filemode", default=True),
        converts_line_ends=repository.flag("core.autocrlf")
        or b"text" in attributes
        or b"eol" in attributes,
    )
