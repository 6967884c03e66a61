"""A project's files over the course of a run: snapshots, their changes, and the way back."""

from __future__ import annotations

import os
from collections import defaultdict
from collections.abc import Iterator, Sequence, Set
from contextlib import ExitStack, contextmanager, suppress
from functools import cache, lru_cache, partial
from pathlib import Path

from paul_lint.errors import PaulError
from paul_lint.workspace.baseline import Baseline, Listing
from paul_lint.workspace.change import Change, Entry
from paul_lint.workspace.compare import compare
from paul_lint.workspace.disk import Disk
from paul_lint.workspace.ignores import Verdicts
from paul_lint.workspace.keys import join, lineage
from paul_lint.workspace.repository import Repository
from paul_lint.workspace.restore import Restoration
from paul_lint.workspace.scan import Scan
from paul_lint.workspace.snapshot import Snapshot, saved_at
from paul_lint.workspace.store import Store
from paul_lint.workspace.surroundings import SurroundingsScan, enclosing_top, with_losses
from paul_lint.workspace.survey import Survey


class Workspace:
    """Any process may read a store; one at a time may take snapshots or apply changes."""

    def __init__(self, root: Path, store: Path) -> None:
        self.root = root.resolve()
        self._store = Store(store.resolve(), self._algorithm)
        self._read = lru_cache(maxsize=6)(partial(Snapshot.load, self._store))
        self._saved: dict[str, Snapshot] = {}
        self._repositories: dict[tuple[str, Path], Repository] = {}
        self._baseline = cache(partial(Baseline.load, self._store))
        self._listings: defaultdict[str, Listing] = defaultdict(Listing)
        self._verdicts: Verdicts = {}
        self._swept, self._cwd = False, _cwd()

    def snapshot(self, watch: Sequence[str], *, rules_of: str | None = None) -> str:
        """Save the project as it is, and return an id that later processes can use too.

        `watch` holds the keys of files, folders and globs to cover even if ignored or outside.
        With `rules_of`, the ignore rules are those of that snapshot, whatever is on disk now.
        """
        with _explained("take a snapshot"):
            self._require_root()
            self._store.open(sweep=not self._swept)
            self._swept = True
            fixed = self._load(rules_of) if rules_of else None
            if not (latest := self._latest()).scopes:
                # An earlier first snapshot may have failed half-way.
                for leftover in self._store.git_dir.glob("baseline-*"):
                    leftover.unlink(missing_ok=True)
            new = self._look(watch, latest, fixed)
            while fixed and self._reopen(new.unreadable - latest.unreadable, latest):
                new = self._look(watch, latest, fixed)
            if top := Path(latest.top) if latest.top else enclosing_top(self.root):
                new.top, new.surroundings = top.as_posix(), self._look_around(top, latest, fixed)
            self._store.latest = name = new.save(self._store)
            self._saved = {**dict(list(self._saved.items())[-2:]), name: new}
            return name

    def changes(self, before: str, after: str) -> list[Change]:
        """By path. One that either snapshot did not cover is left out, never taken for absent."""
        with _explained("compare snapshots"):
            old, new = self._load(before), self._load(after)
            since = saved_at(self._store, before)
            own = compare(self.root, self._store, old, new, since)
            if not old.top or not new.top or old.surroundings == new.surroundings:
                return own
            sides = self._around(old), self._around(new)
            around = compare(Path(old.top), self._store, *sides, since)
            return with_losses(own, old.top, around)

    def capture(self, path: str) -> Entry | None:
        """What is at a key now, with its bytes saved. Behind a linked folder there is nothing."""
        with _explained(f"save {path}"):
            disk = Disk(self.root, self._store)
            return disk.capture(path, disk.status(path))

    def store(self, data: bytes, like: Entry | None) -> Entry:
        """A file of these bytes, with the permissions of `like` or else those of a new file."""
        with _explained("save a file"):
            mode = like.mode if like and like.kind == "file" else self._store.new_file_mode
            return Entry("file", mode, self._store.add(data))

    def read(self, entry: Entry) -> bytes:
        """A file's bytes, or a link's target."""
        with _explained("read a saved file"):
            return self._store.file(entry.blob).read_bytes()

    def size(self, entry: Entry) -> int:
        with _explained("read a saved file"):
            return self._store.file(entry.blob).stat().st_size

    def apply(self, changes: Sequence[Change]) -> None:
        """Make each path hold its `after`. If this is interrupted, calling it again finishes it.

        Whatever is in the way and is not the change's `before` goes to the store's `displaced/`.
        """
        if not changes:
            return
        with _explained("write the files"):
            self._store.open()
            latest = self._latest()
            around = self._around(latest).odd_folders
            modes = {join(latest.top, folder): mode for folder, mode in around.items()}
            Restoration(self.root, self._store, modes | latest.odd_folders).run(changes)
            self._regain_cwd()

    def git_refs(self) -> dict[str, str]:
        """Values for `HEAD`, each branch, `stash` and `index`, which differ once one has moved."""
        repository = self._repository_at("")
        return repository.refs() if repository else {}

    def secret_files(self, snapshot: str) -> list[tuple[str, Entry]]:
        """The `.env*` files, and the ignored files that are not in an ignored folder."""
        found = self._load(snapshot)
        around = [(join(found.top, path), entry) for path, entry in self._around(found).secrets]
        return [*found.secrets, *around]

    def ignored_folders(self, snapshot: str) -> set[str]:
        """The topmost folders that it left out."""
        return self._load(snapshot).skipped

    def _require_root(self) -> None:
        """`git clean` at the top of a repository takes an untracked project's folder too."""
        if not os.path.lexists(self.root) and (top := self._latest().top) and os.path.isdir(top):
            self.root.mkdir(parents=True)
        if not self.root.is_dir():
            raise PaulError(f"The project's folder {self.root} is gone.")
        self._regain_cwd()

    def _regain_cwd(self) -> None:
        """A process whose folder was removed stays in the void, also once the folder is back."""
        if self._cwd and not _cwd() and os.path.isdir(self._cwd):
            os.chdir(self._cwd)

    def _look(self, watch: Sequence[str], latest: Snapshot, fixed: Snapshot | None) -> Snapshot:
        with ExitStack() as stack:
            survey = Survey(self.root, self._store, latest, fixed, self._verdicts, stack)
            return Scan(survey, self._repository_at, self._baseline, self._listings).run(watch)

    def _reopen(self, hidden: Set[str], earlier: Snapshot) -> bool:
        """Open the folders that a task has closed, which would hide whatever it did in them."""
        disk, usual = Disk(self.root, self._store), earlier.folders.get("") or 0
        above = {folder for path in hidden for folder in lineage(path)} - earlier.unreadable
        opened = [disk.reopen(key, earlier.odd_folders.get(key, usual)) for key in sorted(above)]
        return any(opened)

    def _look_around(self, top: Path, latest: Snapshot, fixed: Snapshot | None) -> str:
        rules = self._around(fixed) if fixed and fixed.top else None
        project = self.root.relative_to(top).as_posix()
        with ExitStack() as stack:
            earlier = self._around(latest)
            survey = Survey(top, self._store, earlier, rules, self._verdicts, stack, project)
            repository = self._repository_at(top.as_posix())
            scan = SurroundingsScan(
                survey, lambda key: None if key else repository, self._baseline, self._listings
            )
            return scan.run(()).save(self._store)

    def _around(self, snapshot: Snapshot) -> Snapshot:
        return self._load(snapshot.surroundings) if snapshot.top else Snapshot()

    def _latest(self) -> Snapshot:
        """An empty one before the first."""
        return self._load(name) if (name := self._store.latest) else Snapshot()

    def _load(self, name: str) -> Snapshot:
        return self._saved.get(name) or self._read(name)

    def _algorithm(self) -> str:
        repository = self._repository_at("")
        return repository.algorithm if repository else "sha1"

    def _repository_at(self, key: str) -> Repository | None:
        """The project's repository, or the nested one whose top is `key`."""
        folder = self.root / key
        candidates = (folder,) if key else (folder, *folder.parents)
        top = next((top for top in candidates if os.path.lexists(top / ".git")), None)
        if top is None:
            return None
        if (key, top) not in self._repositories:
            repository = Repository.around(folder)
            if repository is None or (key and repository.prefix):
                return None
            self._repositories[key, top] = repository
        return self._repositories[key, top]


def _cwd() -> str | None:
    with suppress(FileNotFoundError):
        return os.getcwd()
    return None


@contextmanager
def _explained(action: str) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        where = f" ({os.fsdecode(error.filename)})" if error.filename else ""
        raise PaulError(f"Could not {action}: {error.strerror or error}{where}.") from error
