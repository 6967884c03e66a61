"""What `paul_conclude` may see and do."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING, Literal

from paul_lint.run.history import Step
from paul_lint.workspace.change import Change, Entry

if TYPE_CHECKING:
    from paul_lint.run.run import Run
    from paul_lint.run.state import TaskState


class Conclusion:
    """An accepted task, or with `task` None the completed run.

    Raising PaulError stops the run with exit code 1; the next `apply` concludes again.
    """

    def __init__(self, run: Run, task: TaskState | None) -> None:
        self._run = run
        self.job, self.state, self.task = run.job, run.state, task

    @property
    def at(self) -> datetime:
        """When the run completed, in the local zone. It stays the same after a crash."""
        return datetime.fromtimestamp(int(self.state.completing or self.state.updated)).astimezone()

    @property
    def changes(self) -> list[Change]:
        """What the task changed. Files that only its checks wrote are not among them."""
        return self.state.changes_of(self.task.number) if self.task else []

    def read(self, entry: Entry) -> bytes:
        return self._run.workspace.read(entry)

    def on_disk(self, change: Change) -> bool:
        """Whether the file is still as the change left it."""
        return bool(self._run.standing([change]))

    def copies_a_secret(self, change: Change) -> bool:
        """Whether it is a new file with the bytes of an ignored or `.env*` file."""
        return not change.before and self._run.is_secret(change.after)

    @contextmanager
    def watching(self) -> Iterator[list[Change]]:
        """For a task: fills the list with what programs write meanwhile, which `undo` covers."""
        assert self.task, "There is no task."
        changes: list[Change] = []
        self._run.forget_last_look()
        self._run.open_window("checks", [self.task])
        try:
            yield changes
        finally:
            changes += self._run.see_checks()

    def put_back(self, changes: Sequence[Change], why: str) -> None:
        """Take back changes that `watching` saw, saving them."""
        if changes:
            step = self._run.taking_back(changes, self._number, why)
            self._run.emit("set_aside", self._number, [step])

    def write(self, path: str | Path, data: bytes) -> None:
        """Replace or create a file atomically, so that `undo` takes it back."""
        workspace, key = self._run.workspace, self.job.project.key(path)
        before = workspace.capture(key)
        if (after := workspace.store(data, before)) != before:
            step = Step("paul-lint", (Change(key, before, after),), self._number)
            self._run.emit("file_updated", self._number, [step])

    def notice(self, level: Literal["info", "warning"], message: str) -> None:
        self._run.notice(level, self._run.mask(message), self._number)

    def committed(self, commit: str) -> None:
        """Record the hash of the task's commit."""
        self._run.emit("committed", self._number, commit=commit)

    @property
    def _number(self) -> int | None:
        return self.task.number if self.task else None
