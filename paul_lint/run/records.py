"""Where runs are kept: a folder each in the user's state folder, out of `git clean`'s reach."""

from __future__ import annotations

import contextlib
import hashlib
import os
import shutil
import stat
from collections.abc import Iterator
from functools import cached_property
from pathlib import Path

from paul_lint.errors import PaulError
from paul_lint.project import Project
from paul_lint.run.journal import Event, Journal
from paul_lint.run.replay import advance
from paul_lint.run.state import RunState
from paul_lint.workspace.change import Entry
from paul_lint.workspace.workspace import Workspace

JOURNAL_FILE = "journal.jsonl"


class Record:
    """One run as stored: its journal, its snapshots and its transcripts."""

    def __init__(self, root: Path, folder: Path) -> None:
        self.root, self.folder = root, folder
        self.journal = Journal(folder / JOURNAL_FILE)

    @property
    def id(self) -> int:
        return int(self.folder.name)

    @cached_property
    def plan(self) -> str | None:
        """The plan's key, or None if the run died before its first event."""
        with contextlib.suppress(FileNotFoundError):
            first = next(Journal(self.journal.path).read(), None)
            return str(first.data["plan"]) if first else None
        return None

    @cached_property
    def state(self) -> RunState:
        state = RunState()
        for event in self.events():
            advance(state, event)
        return state

    def events(self) -> Iterator[Event]:
        return self.journal.read() if self.journal.path.exists() else iter(())

    @cached_property
    def workspace(self) -> Workspace:
        if self.cleaned:
            raise PaulError(f"The snapshots of run {self.id} were cleaned away.")
        return Workspace(self.root, self.folder / "store")

    @property
    def cleaned(self) -> bool:
        """Whether only the journal is left."""
        return (self.folder / "cleaned").exists()

    @property
    def alive(self) -> bool:
        """Whether a process is driving the run right now."""
        return self.state.status == "running" and identity(self.state.owner[0]) == self.state.owner

    @property
    def status(self) -> str:
        """The state's status, or `killed` for a run that ended without a word."""
        return "killed" if self.state.status == "running" and not self.alive else self.state.status

    @property
    def damaged(self) -> bool:
        try:
            return not self.state
        except PaulError:
            return True

    def text(self, entry: Entry | None) -> str:
        """An attempt's prompt or diff, with secrets masked; nothing once the run is cleaned."""
        if entry is None or self.cleaned:
            return ""
        return self.workspace.read(entry).decode(errors="replace")

    def clean(self) -> None:
        """Delete all but the journal, which later plans need to know that this one finished."""
        (self.folder / "cleaned").touch()
        for path in self.folder.iterdir():
            if path.is_dir():
                shutil.rmtree(path, onerror=_remove_read_only)


class Records:
    """A project's runs."""

    def __init__(self, project: Project) -> None:
        self.project = project
        digest = hashlib.sha256(os.fsencode(project.root)).hexdigest()[:16]
        self.folder = state_folder() / f"{project.root.name[:40]}-{digest}"

    def all(self) -> list[Record]:
        """Oldest first, without those that never began."""
        records = (Record(self.project.root, folder) for folder in self._folders())
        return [record for record in records if record.plan]

    def latest(self, plan: Path) -> Record | None:
        key = self.project.key(plan.absolute())
        return next((record for record in reversed(self.all()) if record.plan == key), None)

    def last_active(self) -> Record | None:
        return max(
            self.all(), key=lambda r: (r.journal.path.stat().st_mtime_ns, r.id), default=None
        )

    def create(self) -> Record:
        folders = self._folders()
        for folder in folders:
            if not Record(self.project.root, folder).plan:
                shutil.rmtree(folder, onerror=_remove_read_only)
        folder = self.folder / str(int(folders[-1].name) + 1 if folders else 1)
        folder.mkdir(0o700)
        return Record(self.project.root, folder)

    def clean(self, keep: int) -> list[Record]:
        """Clean the finished runs but the newest `keep`, and return them."""
        stored = [record for record in self.all() if not record.cleaned]
        if len(stored) <= keep:
            return []
        old = [r for r in stored if not r.damaged and r.state.finished and not r.state.unwritten]
        old = old[::-1][keep:]
        for record in old:
            record.clean()
        return old

    @contextlib.contextmanager
    def locked(self) -> Iterator[None]:
        """Hold the project's lock, which the system frees when its holder dies."""
        from filelock import FileLock, Timeout

        if self.folder.is_relative_to(self.project.root):
            raise PaulError(
                f"Runs would be stored inside the project, in {self.folder}, where an agent could "
                "delete them. Set PAUL_LINT_STATE_DIR to a folder outside it."
            )
        self.folder.parent.mkdir(0o700, parents=True, exist_ok=True)
        self.folder.mkdir(0o700, exist_ok=True)
        lock = FileLock(self.folder / "lock", mode=0o600)
        try:
            lock.acquire(timeout=0)
        except Timeout:
            other = self.last_active()
            name = f"{other.plan} (process {other.state.owner[0]})" if other and other.alive else ""
            raise PaulError(
                f"Another paul-lint is already running {name or 'a plan'} in this project. "
                "Wait for it with `paul-lint status --wait`, or stop it."
            ) from None
        try:
            yield
        finally:
            lock.release()

    def _folders(self) -> list[Path]:
        return sorted(self.folder.glob("[0-9]*"), key=lambda folder: int(folder.name))


def open_record(project: Project, plan: Path | None = None, run: int | None = None) -> Record:
    """The run with this number, or the plan's latest, or the project's last active one."""
    records = Records(project)
    if run is not None:
        found = next((record for record in records.all() if record.id == run), None)
    else:
        found = records.latest(plan) if plan else records.last_active()
    if found is None:
        what = f"run {run}" if run is not None else f"run of {plan}" if plan else "run"
        raise PaulError(f"This project has no {what}. `paul-lint apply` starts one.")
    return found


def state_folder() -> Path:
    from platformdirs import user_state_path

    return Path(os.environ.get("PAUL_LINT_STATE_DIR") or user_state_path("paul-lint")).resolve()


def identity(pid: int) -> tuple[int, float] | None:
    """What tells a living process from a later one with the same id."""
    import psutil

    with contextlib.suppress(psutil.Error):
        process = psutil.Process(pid)
        if process.status() != psutil.STATUS_ZOMBIE:
            return pid, process.create_time()
    return None


def _remove_read_only(_function: object, path: str, _error: object) -> None:
    """Windows will not delete git's read-only objects."""
    os.chmod(path, stat.S_IWRITE | stat.S_IREAD)
    os.unlink(path)
