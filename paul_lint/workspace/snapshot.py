"""What a snapshot consists of, and its file in the store."""

from __future__ import annotations

import gzip
import hashlib
import json
import zlib
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

from paul_lint.errors import PaulError
from paul_lint.paths import covers
from paul_lint.workspace.change import Entry, is_env_file
from paul_lint.workspace.keys import is_outside, lineage, parents
from paul_lint.workspace.repository import Staging
from paul_lint.workspace.store import Store

VERSION = 1
PAUL_FOLDER = ".paul"


class Sighting(NamedTuple):
    """A file that was looked at directly, because no baseline vouches for it."""

    now: Entry | None
    baseline: Entry | None
    """What is at the path in a snapshot that has no sighting of it."""
    signature: str
    ignored: bool


@dataclass(frozen=True)
class Scope:
    """A folder with ignore rules of its own: the project, a nested repository, an outside one."""

    prefix: str = ""
    """The way down to it from the top of its repository."""
    above: dict[str, str] = field(default_factory=dict)
    """The blobs of the `.gitignore` files on that way."""
    excludes: str = ""
    ignore_case: bool = False
    file_modes: bool = True
    converts_line_ends: bool = False


@dataclass
class Snapshot:
    """It is filled in by one scan, and never changes once it has an id."""

    baselines: dict[str, str] = field(default_factory=dict)
    files: dict[str, Sighting] = field(default_factory=dict)
    scopes: dict[str, Scope] = field(default_factory=dict)
    rules: dict[str, str] = field(default_factory=dict)
    """The blob of each folder's `.gitignore`."""
    stagings: dict[str, Staging] = field(default_factory=dict)
    folders: dict[str, int | None] = field(default_factory=dict)
    """The permissions of the folders that were looked at; None for those that were missing."""
    odd_folders: dict[str, int] = field(default_factory=dict)
    """The last permissions seen, of folders that have other ones than the project's."""
    walked: set[str] = field(default_factory=set)
    """Folders with no file of a baseline in them."""
    skipped: set[str] = field(default_factory=set)
    opened: dict[str, list[str]] = field(default_factory=dict)
    """Ignored or outside places that were covered all the same, and for which patterns."""
    unreadable: set[str] = field(default_factory=set)
    """Files and folders of which nothing is known."""
    top: str = ""
    """The top of the repository, when the project is a subfolder of it."""
    surroundings: str = ""
    """The id of the snapshot of the rest of that repository."""

    def covers(self, path: str) -> bool:
        """Whether a file at `path` would have been seen."""
        if self.unreadable and not self.unreadable.isdisjoint(lineage(path)):
            return False
        for place in lineage(path):
            if place in self.baselines or any(
                covers(pattern, path) for pattern in self.opened.get(place, ())
            ):
                return True
            if place in self.skipped and place != path:
                return False
        return not is_outside(path)

    @property
    def secrets(self) -> list[tuple[str, Entry]]:
        not_loose = {PAUL_FOLDER, *self.skipped}
        return sorted(
            (path, seen.now)
            for path, seen in self.files.items()
            if (is_env_file(path) or (seen.ignored and not_loose.isdisjoint(parents(path))))
            and seen.now
            and seen.now.kind == "file"
        )

    def save(self, store: Store) -> str:
        fields = {"version": VERSION, **vars(self)}
        data = json.dumps(fields, default=_plain, separators=(",", ":")).encode()
        name = hashlib.sha256(data).hexdigest()[:20]
        if not (path := _file(store, name)).exists():
            store.write(path, gzip.compress(data, compresslevel=1))
        return name

    @classmethod
    def load(cls, store: Store, name: str) -> Snapshot:
        path = _file(store, name)
        try:
            fields = json.loads(gzip.decompress(path.read_bytes()))
        except (OSError, EOFError, ValueError, zlib.error) as error:
            raise PaulError(f"The snapshot {path} cannot be read: {error}") from error
        if fields.pop("version") != VERSION:
            raise PaulError(f"The snapshot {path} is from another version of paul-lint.")
        fields["files"] = {
            path: Sighting(now and Entry(**now), baseline and Entry(**baseline), *rest)
            for path, (now, baseline, *rest) in fields["files"].items()
        }
        fields["scopes"] = {key: Scope(**scope) for key, scope in fields["scopes"].items()}
        fields["stagings"] = {key: Staging(**value) for key, value in fields["stagings"].items()}
        for key in ("walked", "skipped", "unreadable"):
            fields[key] = set(fields[key])
        return cls(**fields)


def saved_at(store: Store, name: str) -> int:
    """When the project first looked like that, by the file system's clock."""
    return _file(store, name).stat().st_mtime_ns


def _file(store: Store, name: str) -> Path:
    return store.folder / "snapshots" / f"{name}.json.gz"


def _plain(value: Any) -> object:
    return sorted(value) if isinstance(value, set) else vars(value)
