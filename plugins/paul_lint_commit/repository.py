"""Commits chosen paths through an index of its own, so that a refusal leaves the user's as is."""

from __future__ import annotations

import os
import shutil
import tempfile
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path

from paul_lint import PaulError, git

# A commit would finish these operations, or throw away the message that they have prepared.
_OPERATIONS = {
    "rebase-merge": "rebase",
    "rebase-apply": "rebase",
    "MERGE_HEAD": "merge",
    "SQUASH_MSG": "squash merge",
    "CHERRY_PICK_HEAD": "cherry-pick",
    "REVERT_HEAD": "revert",
    "sequencer": "cherry-pick or revert",
    "BISECT_LOG": "bisection",
}
_RECENT_COMMITS = 200


class Repository:
    """Paths are relative to its top. With `index`, that file stands in for the user's index."""

    def __init__(self, top: Path, git_dir: Path, index: Path | None = None) -> None:
        self.top, self.git_dir = top, git_dir
        self._env: Mapping[str, str] = {"GIT_INDEX_FILE": str(index)} if index else {}

    @classmethod
    def around(cls, folder: Path) -> Repository | None:
        places = []
        for place in ("--show-toplevel", "--absolute-git-dir"):
            found = git(folder, "rev-parse", place, check=False)
            if found.returncode:
                return None
            places.append(Path(os.fsdecode(found.stdout.removesuffix(b"\n"))).resolve())
        return cls(*places)

    def _git(self, *args: str, paths: Iterable[str] = (), check: bool = True) -> str:
        done = git(self.top, *args, stdin=_listed(paths), env=self._env, check=check)
        return os.fsdecode(done.stdout)

    def operation(self) -> str | None:
        """What the repository is in the middle of."""
        return next((v for name, v in _OPERATIONS.items() if (self.git_dir / name).exists()), None)

    def resolve(self, revision: str) -> str:
        """The commit's hash, or nothing."""
        return self._git("rev-parse", "-q", "--verify", revision, check=False).strip()

    def tree(self, revision: str) -> str:
        """Something to compare with, even before the first commit."""
        return self.resolve(revision) or self._git("hash-object", "-t", "tree", "--stdin").strip()

    def commit_saying(self, text: str) -> str:
        """The recent commit whose message holds `text`, or nothing."""
        depth = f"--max-count={_RECENT_COMMITS}"
        recent = self._git("rev-list", depth, "--format=%B%x00", "HEAD", "--", check=False)
        return next((entry.split()[1] for entry in recent.split("\0") if text in entry), "")

    def paths_of(self, commit: str) -> set[str]:
        listing = ("diff-tree", "-r", "-z", "--root", "--no-commit-id", "--name-only", commit, "--")
        return _names(self._git(*listing))

    def staged(self, tree: str) -> set[str]:
        """The paths at which the index differs from `tree`."""
        return _names(self._git("diff-index", "--cached", "-z", "--name-only", tree, "--"))

    def ignored(self, paths: Iterable[str]) -> set[str]:
        # The dot keeps a name such as `:x` from being read as pathspec magic.
        asked = _listed(f"./{path}" for path in paths)
        found = git(
            self.top, "check-ignore", "-z", "--stdin", stdin=asked, env=self._env, check=False
        )
        if found.returncode > 1:
            raise PaulError(f"git failed: {found.stderr.decode(errors='replace').strip()}")
        return {path.removeprefix("./") for path in _names(os.fsdecode(found.stdout))}

    def index_written(self) -> float:
        index = self.git_dir / "index"
        return index.stat().st_mtime if index.exists() else 0

    @contextmanager
    def draft(self) -> Iterator[Repository]:
        """This repository with a scratch index that matches HEAD."""
        with tempfile.TemporaryDirectory(prefix="paul-lint-") as scratch:
            index = Path(scratch, "index")
            # Starting from a copy spares git from reading every file again.
            with suppress(FileNotFoundError):
                shutil.copy2(self.git_dir / "index", index)
            draft = Repository(self.top, self.git_dir, index)
            draft._git("read-tree", "--reset", self.tree("HEAD"))
            yield draft

    def stage(self, present: Iterable[str], absent: Iterable[str]) -> None:
        self._git("update-index", "--force-remove", "-z", "--stdin", paths=absent)
        self._git("update-index", "--add", "-z", "--stdin", paths=present)

    def write_tree(self) -> str:
        return self._git("write-tree").strip()

    def reset(self, tree: str, paths: set[str]) -> None:
        """Make the index match `tree` at exactly these paths."""
        if not paths:
            return
        fields = self._git("diff-index", "--cached", "-z", tree, "--").split("\0")
        entries = [
            f"{info.split()[0][1:]} {info.split()[2]}\t{path}"
            for info, path in zip(fields[::2], fields[1::2], strict=False)
            if path in paths
        ]
        # Removals, whose mode is zero, sort first and so make room for the rest.
        self._git("update-index", "-z", "--index-info", paths=sorted(entries))
        self._git("update-index", "-q", "--unmerged", "--refresh", check=False)

    def commit(self, message: str) -> str | None:
        """Commit the index, hooks and all. Returns what git said if it refused."""
        done = git(
            self.top,
            *("commit", "--quiet", "--cleanup=whitespace", "--file=-"),
            stdin=message.encode(errors="replace"),
            env=self._env,
            check=False,
            foreground=True,
        )
        return (done.stdout + done.stderr).decode(errors="replace") if done.returncode else None

    def amend(self) -> None:
        """Replace HEAD's files with the index's. The hooks have had their turn."""
        amending = ("commit", "--quiet", "--amend", "--no-edit", "--allow-empty")
        no_hooks = ("-c", f"core.hooksPath={os.devnull}")
        git(self.top, *no_hooks, *amending, env=self._env, foreground=True)


def _listed(paths: Iterable[str]) -> bytes:
    return os.fsencode("".join(f"{path}\0" for path in paths))


def _names(output: str) -> set[str]:
    return set(output.split("\0")[:-1])
