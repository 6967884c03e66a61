"""What `paul_conclude` may see and do."""

from __future__ import annotations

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
