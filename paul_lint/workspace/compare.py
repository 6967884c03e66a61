"""The changes between two snapshots, and whose work each of them touched."""

from __future__ import annotations

import stat
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from paul_lint.workspace.baseline import Baseline
from paul_lint.workspace.change import Change, Entry
from paul_lint.workspace.keys import below, parents
from paul_lint.workspace.repository import checked_out, committed, read_blob
from paul_lint.workspace.snapshot import Snapshot
from paul_lint.workspace.store import Store

_MAX_TEXT_BYTES = 32 << 20


def compare(
    root: Path, store: Store, before: Snapshot, after: Snapshot, since: int
) -> list[Change]:
    """`since` is when `before` was taken, by the file system's clock."""
    found = list(_differences(before, after))
    store.unpack(entry.blob for c in found for entry in (c.before, c.after) if entry)
    repositories = before.stagings.keys() | before.baselines.keys()
    by_repository: dict[str | None, list[Change]] = defaultdict(list)
    for change in found:
        home = next((folder for folder in parents(change.path) if folder in repositories), None)
        by_repository[home].append(change)
    judged = []
    for home, changes in by_repository.items():
        work = _Work(root, store, before, home, [change.path for change in changes], since)
        heads = {s.stagings[home].head for s in (before, after) if home in s.stagings}
        if len(heads) > 1:
            work.recall(change.after for change in changes)
        judged += work.judge_all(changes)
    return sorted(judged, key=lambda change: change.path)


def _differences(before: Snapshot, after: Snapshot) -> Iterator[Change]:
    for path in before.files.keys() | after.files.keys():
        first, last = before.files.get(path), after.files.get(path)
        either = first or last
        assert either
        old, new = (side.now if side else either.baseline for side in (first, last))
        if old == new or not ((old or before.covers(path)) and (new or after.covers(path))):
            continue
        yield Change(
            path,
            old,
            new,
            ignored=either.ignored,
            missing_before="" if old else _topmost_missing(path, before, after),
            missing_after="" if new else _topmost_missing(path, after, before),
        )


def _topmost_missing(path: str, snapshot: Snapshot, other: Snapshot) -> str:
    missing = ""
    for folder in parents(path):
        if folder in snapshot.folders:
            if snapshot.folders[folder] is not None:
                break
        elif folder not in other.walked or folder in snapshot.skipped:
            break
        missing = folder
    return missing


class _Work:
    """Tells uncommitted work from what one repository had at a snapshot."""

    def __init__(
        self,
        root: Path,
        store: Store,
        snapshot: Snapshot,
        home: str | None,
        keys: Sequence[str],
        since: int,
    ) -> None:
        self._store, self._folder, self._since = store, root / (home or ""), since
        self._names_in_git: dict[str, str] = {}
        self._head: dict[str, str] = {}
        self._staged: dict[str, str] = {}
        self._converted: dict[str, str] = {}
        self._from_history: set[Entry | None] = set()
        self._scope = None
        if home is None or home not in snapshot.stagings or home not in snapshot.scopes:
            return
        self._scope, staging = snapshot.scopes[home], snapshot.stagings[home]
        names = {self._scope.prefix + below(home, key): key for key in keys}
        self._names_in_git = {key: name for name, key in names.items()}
        self._staged = {names[n]: staging.staged[n] for n in names.keys() & staging.staged.keys()}
        if staging.head:
            head = committed(store.folder, staging.head, list(names), store.git_env())
            if head is None and (root / home).is_dir():
                head = committed(root / home, staging.head, list(names))
            self._head = {names[name]: entry for name, entry in (head or {}).items()}
        if home in snapshot.baselines:
            self._converted = Baseline.load(store, snapshot.baselines[home]).converted

    def recall(self, entries: Iterable[Entry | None]) -> None:
        """Note which entries git had all along: `git reset --hard HEAD~` brings such ones back."""
        names = {(entry, name) for entry in entries if entry for name in self._names(entry)}
        known = self._store.in_git(name for _, name in names)
        self._from_history = {entry for entry, name in names if name in known}

    def judge_all(self, changes: Sequence[Change]) -> list[Change]:
        judged = [self._judge(change) for change in changes]
        bases = self._checked_out([c.path for c in judged if c.dirty and not c.discarded])
        return [
            replace(change, discarded=self._is_gone(change, bases[change.path]))
            if change.path in bases
            else change
            for change in judged
        ]

    def _checked_out(self, keys: Sequence[str]) -> dict[str, str]:
        """The files that git has reset since the snapshot, with the blob that the work was on."""
        names = {self._names_in_git[key]: key for key in keys if key in self._head}
        written = checked_out(self._folder, list(names), self._since) if names else {}
        # A blob that the run did not begin with is the agent's own, staged or committed.
        older = self._store.in_git(v.split()[1] for v in written.values()) if written else set()
        bases = {}
        for name, version in written.items():
            head, staged = self._head[names[name]], self._staged.get(names[name])
            if version in (head, staged) or version.split()[1] in older:
                bases[names[name]] = (version if version == staged else head).split()[1]
        return bases

    def _is_gone(self, change: Change, base: str) -> bool:
        """Whether a good part of the uncommitted lines is. After `git stash pop`, they are back."""
        files = [self._store.file(entry.blob) for entry in (change.before, change.after) if entry]
        if len(files) < 2 or any(file.stat().st_size > _MAX_TEXT_BYTES for file in files):
            return False
        texts = (read_blob(self._folder, base), *(file.read_bytes() for file in files))
        old, mine, new = (Counter(map(bytes.strip, text.splitlines())) for text in texts)
        work = (mine - old) + (old - mine)
        undone = ((mine - old) & (mine - new)) + ((old - mine) & (new - mine))
        return undone.total() * 4 > work.total()

    def _judge(self, change: Change) -> Change:
        head, staged = self._head.get(change.path), self._staged.get(change.path)
        if change.ignored and (head or staged):
            change = replace(change, ignored=False)
        if staged is None and self._is(change.before, head):
            return change
        reset = any(
            self._is(change.after, version) and not self._is(change.before, version)
            for version in (head, staged)
            if version
        )
        if change.before and change.after in self._from_history:
            reset = reset or change.before.blob != (change.after and change.after.blob)
        return replace(change, dirty=True, discarded=reset or not change.after)

    def _is(self, entry: Entry | None, version: str | None) -> bool:
        """Whether git would find `entry` unchanged from its `MODE BLOB`."""
        if not (entry and version and self._scope):
            return not entry and not version
        mode, blob = version.split()
        ours = (
            "120000"
            if entry.kind == "link"
            else "100755"
            if entry.mode & stat.S_IXUSR
            else "100644"
        )
        return (mode == ours or not self._scope.file_modes) and blob in self._names(entry)

    def _names(self, entry: Entry) -> Iterator[str]:
        """The blobs that git may have for these bytes, cheapest first."""
        yield self._converted.get(entry.blob, entry.blob)
        yield entry.blob
        if self._scope and self._scope.converts_line_ends:
            file = self._store.file(entry.blob)
            if file.stat().st_size <= _MAX_TEXT_BYTES:
                yield self._store.name(file.read_bytes().replace(b"\r\n", b"\n"))
