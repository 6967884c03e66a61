"""Asks one of the user's repositories questions. Nothing here writes to it or runs its hooks."""

from __future__ import annotations

import hashlib
import os
import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from paul_lint.process.programs import git
from paul_lint.workspace.disk import SECOND, signature
from paul_lint.workspace.keys import decode_all

READ_ONLY = ("--no-optional-locks", "-c", "core.fsmonitor=")
_PLACES = ("--show-cdup", "--show-object-format", "--git-dir", "--git-common-dir")
_MAX_NAMED_PATHS = 100
_INDEX_ENTRY = re.compile(r"(\d{6} \w+) 0\t([^\0]+)\0  ctime: (\d+):(\d+)")


@dataclass(frozen=True)
class Staging:
    """HEAD, and what the index holds on top of it."""

    head: str
    """Empty before the first commit."""
    staged: Mapping[str, str]
    """The `MODE BLOB` of each path that differs from HEAD's."""
    index: str
    """The index file's signature."""


class Repository:
    def __init__(self, folder: Path, places: Sequence[str]) -> None:
        self.folder = folder
        self.top = Path(os.path.normpath(folder / places[0]))
        self.algorithm = places[1]
        self.git_dir, self.common_dir = folder / places[2], folder / places[3]
        self.prefix = "" if folder == self.top else f"{folder.relative_to(self.top).as_posix()}/"
        """The way from the top of the working tree down to `folder`."""
        self._staging: Staging | None = None
        self._known_refs: tuple[list[str | None], tuple[str, dict[str, str]]] = [], ("", {})

    @classmethod
    def around(cls, folder: Path) -> Repository | None:
        """The repository that `folder` belongs to, which is none if that one ignores it."""
        found = git(folder, "rev-parse", "--is-inside-work-tree", *_PLACES, check=False)
        inside, *places = os.fsdecode(found.stdout).removesuffix("\n").split("\n")
        if found.returncode or inside != "true":
            return None
        if len(places) != len(_PLACES):  # A name holds a new line.
            places = [os.fsdecode(git(folder, "rev-parse", p).stdout[:-1]) for p in _PLACES]
        repository = cls(folder, places)
        if repository.prefix:
            ignored = git(folder, *READ_ONLY, "check-ignore", "-q", ".", check=False)
            if ignored.returncode == 0:
                return None
        return repository

    def _ask(self, *args: str) -> bytes:
        """Git's answer, which is empty if an agent has broken the repository."""
        if not self.top.is_dir():
            return b""
        return git(self.top, *READ_ONLY, *args, check=False).stdout

    @cached_property
    def config(self) -> dict[str, str]:
        pairs = (item.partition("\n") for item in decode_all(self._ask("config", "-z", "--list")))
        return {name: value if has_value else "true" for name, has_value, value in pairs}

    def flag(self, name: str, default: bool = False) -> bool:
        value = self.config.get(name, str(default))
        return value.lower() not in ("false", "no", "off", "0", "")

    def excludes(self) -> bytes:
        """The ignore rules that are kept outside the working tree, weakest first."""
        home = os.environ.get("XDG_CONFIG_HOME") or "~/.config"
        personal = os.path.expanduser(self.config.get("core.excludesfile", f"{home}/git/ignore"))
        files = (self.top / personal, self.common_dir / "info" / "exclude")
        return b"\n".join(read_if_there(file) for file in files)

    def refs(self) -> dict[str, str]:
        """HEAD, the branches, the stash and the staged content, under readable names."""
        head, refs = self._current_refs()
        staged = repr(sorted(self.staging(head).staged.items()))
        return {**refs, "index": hashlib.sha256(staged.encode()).hexdigest()[:10]}

    def _current_refs(self) -> tuple[str, dict[str, str]]:
        """Git is only asked if a file that they are read from has changed."""
        signatures = self._signatures_of_refs()
        if "" in signatures or signatures != self._known_refs[0]:
            self._known_refs = signatures, self._read_refs()
        return self._known_refs[1]

    def _signatures_of_refs(self) -> list[str | None]:
        """Git replaces a branch by renaming a file, which changes its folder."""
        shared = ("packed-refs", "refs/stash", "logs/refs/stash")
        sources = [self.git_dir / "HEAD", *(self.common_dir / name for name in shared)]
        sources += [folder / "reftable/tables.list" for folder in (self.git_dir, self.common_dir)]
        sources += [Path(folder) for folder, _, _ in os.walk(self.common_dir / "refs/heads")]
        branch = os.fsdecode(read_if_there(self.git_dir / "HEAD")).removeprefix("ref:").strip()
        return [_signature(source) for source in (*sources, self.common_dir / branch)]

    def _read_refs(self) -> tuple[str, dict[str, str]]:
        listing = ("--format=%(HEAD) %(objectname) %(refname)", "refs/heads", "refs/stash")
        refs, head = {}, ""
        for line in os.fsdecode(self._ask("for-each-ref", *listing)).split("\n")[:-1]:
            commit, ref = line[2:].split(" ", 1)
            name = ref.removeprefix("refs/heads/")
            if ref == "refs/stash":
                depth = read_if_there(self.common_dir / "logs" / ref).count(b"\n")
                refs["stash"] = f"{commit[:10]}, {depth} deep"
            else:
                refs[ref if name in ("HEAD", "stash", "index") else name] = commit[:10]
            if line.startswith("*"):
                head, refs["HEAD"] = commit, f"{commit[:10]} on {name}"
        if not head:
            head = self._ask("rev-parse", "-q", "--verify", "HEAD").decode().strip()
            unborn = b"" if head else self._ask("symbolic-ref", "-q", "--short", "HEAD")
            refs["HEAD"] = head[:10] or f"unborn {os.fsdecode(unborn).strip()}"
        return head, refs

    def staging(self, head: str | None = None, earlier: Staging | None = None) -> Staging:
        """The index is only read if it or HEAD has changed since the last or `earlier` answer."""
        head = self._current_refs()[0] if head is None else head
        if (index := _signature(self.git_dir / "index")) is None:
            index = "missing"
        for known in (self._staging, earlier):
            if known and index and (known.head, known.index) == (head, index):
                self._staging = known
                return known
        tree = head or hashlib.new(self.algorithm, b"tree 0\0").hexdigest()
        fields = decode_all(self._ask("diff-index", "--cached", "-z", tree, "--"))
        staged = {
            path: " ".join(info.split()[1:4:2])
            for info, path in zip(fields[::2], fields[1::2], strict=True)
        }
        self._staging = Staging(head, staged, index)
        return self._staging


def committed(
    cwd: Path, commit: str, paths: Sequence[str], env: Mapping[str, str] | None = None
) -> dict[str, str] | None:
    """The `MODE BLOB` of those `paths` that `commit` has; None if the commit is not there."""
    named = paths if len(paths) <= _MAX_NAMED_PATHS else ()
    listing = ("--literal-pathspecs", "ls-tree", "-r", "-z", "--full-tree", commit, "--", *named)
    found = git(cwd, *listing, env=env, check=False)
    if found.returncode:
        return None
    wanted = set(paths)
    rows = (row.split("\t", 1) for row in decode_all(found.stdout))
    return {path: " ".join(info.split()[::2]) for info, path in rows if path in wanted}


def checked_out(cwd: Path, paths: Sequence[str], since: int) -> dict[str, str]:
    """The `MODE BLOB` of those `paths` that git has written, or found to be that blob, `since`.

    The index keeps the status that a file had then, even when it has been edited again.
    """
    named = (
        [f":(top,literal){path}" for path in paths] if len(paths) <= _MAX_NAMED_PATHS else [":/"]
    )
    listing = ("ls-files", "-z", "--stage", "--debug", "--full-name", "--", *named)
    found = git(cwd, *READ_ONLY, *listing, check=False).stdout if cwd.is_dir() else b""
    wanted = set(paths)
    return {
        path: version
        for version, path, seconds, nanoseconds in _INDEX_ENTRY.findall(os.fsdecode(found))
        if path in wanted and int(seconds) * SECOND + int(nanoseconds) >= since
    }


def read_blob(cwd: Path, blob: str) -> bytes:
    return git(cwd, *READ_ONLY, "cat-file", "blob", blob, check=False).stdout


def _signature(path: Path) -> str | None:
    with suppress(OSError, ValueError):
        return signature(path.stat())
    return None


def read_if_there(path: Path) -> bytes:
    with suppress(OSError):
        if path.is_file():
            return path.read_bytes()
    return b""
