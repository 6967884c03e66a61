"""A file's state, and the step from one state to another.

A path is a *key*: relative to the project with forward slashes, or absolute when outside it.
"""

from dataclasses import dataclass, field, replace
from typing import Literal


@dataclass(frozen=True)
class Entry:
    """What is at a path. Two entries are equal exactly when bytes, kind and mode are."""

    kind: Literal["file", "link"]
    mode: int
    blob: str
    """Names the bytes, or the link's target, in the private store."""


@dataclass(frozen=True)
class Change:
    path: str
    before: Entry | None
    """None only when the path is known to have been absent."""
    after: Entry | None
    ignored: bool = False
    """Whether git's ignore rules, as they stood before, cover the path."""
    dirty: bool = False
    """Whether `before` held staged, unstaged or untracked work."""
    discarded: bool = False
    """Whether that work is gone: the file was deleted, or reset to what git had before."""
    missing_before: str = field(default="", compare=False)
    """The topmost folder above the path that did not exist before, if any."""
    missing_after: str = field(default="", compare=False)

    def reversed(self) -> "Change":
        """The step back. The flags still describe the original step."""
        return replace(
            self,
            before=self.after,
            after=self.before,
            missing_before=self.missing_after,
            missing_after=self.missing_before,
        )

    @property
    def kind(self) -> Literal["created", "deleted", "changed"]:
        return "created" if not self.before else "deleted" if not self.after else "changed"

    @property
    def secret(self) -> bool:
        """Whether diffs show the file by name only."""
        return self.ignored or is_env_file(self.path)


def is_env_file(path: str) -> bool:
    return path.rpartition("/")[2].startswith(".env")
