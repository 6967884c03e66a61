"""A run being driven: its job, its processes, and the windows in which they may change files."""

import tempfile
import threading
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, Literal

from paul_lint.errors import PaulError
from paul_lint.executor import Outcome, Request
from paul_lint.process.supervisor import Supervisor
from paul_lint.project import CONFIG_FILE
from paul_lint.run import outside
from paul_lint.run.decision import Decision, Situation
from paul_lint.run.history import Step, net
from paul_lint.run.itinerary import own_files, spellings
from paul_lint.run.journal import Event
from paul_lint.run.records import Record
from paul_lint.run.scribe import Observer, Scribe
from paul_lint.run.secrets import LARGEST_FILE, Masker
from paul_lint.run.stages import Job
from paul_lint.run.state import TaskState, Window
from paul_lint.workspace.change import Change, Entry
from paul_lint.workspace.diff import render_diff

LONGEST_DIFF = 60_000
LONGEST_SUMMARY = 20_000


class Stopped(BaseException):
    """The run was asked to stop. No plugin's `except Exception` may swallow it."""


class Run(Scribe):
    def __init__(self, record: Record, job: Job, observers: Sequence[Observer]) -> None:
        super().__init__(record)
        self.job = job
        self.mask = Masker()
        self.stop = threading.Event()
        self.error: Exception | None = None
        self._observers = list(observers)
        self._learnt: set[Entry] = set()
        self._secret_paths: set[str] = set()
        self._searched: set[str] = set()
        self._last_look: tuple[Window, int] | None = None
        for snapshot in dict.fromkeys(self.state.snapshots):
            self._learn_secrets(snapshot)

    def tell(self, event: Event) -> None:
        for observe in list(self._observers):
            try:
                observe(event, self.state)
            except Exception as error:
                self._observers.remove(observe)
                self.fail(error)

    def fail(self, error: Exception) -> None:
        """Stop in good order, as Ctrl-C would, and keep the error to be raised afterwards."""
        self.error = self.error or error
        self.stop.set()

    def raise_if_stopped(self) -> None:
        if self.stop.is_set():
            raise Stopped

    def open_window(self, author: Literal["agent", "checks"], tasks: Sequence[TaskState]) -> None:
        """Fix what is on disk, before anyone is let loose on it."""
        numbers = tuple(task.number for task in tasks)
        last, steps_then = self._last_look or (None, 0)
        if author == "checks" and last and steps_then == len(self.state.history):
            window = Window(author, numbers, last.snapshot, last.watch, last.rules)
        else:
            watch, rules = self._watch(), tasks[0].first_snapshot
            snapshot = self._snapshot(watch, rules)
            window = Window(author, numbers, snapshot, watch, rules or snapshot)
        self.emit("window_opened", window=window)

    def close_window(self, latest: Window, steps: Iterable[Step], **data: Any) -> None:
        self.emit("window_closed", steps=steps, snapshot=latest.snapshot, **data)
        self._last_look = latest, len(self.state.history)

    def forget_last_look(self) -> None:
        """The person has had time to edit."""
        self._last_look = None

    def see_checks(self) -> list[Change]:
        """Close the checks' window, if one is open, and return what they wrote."""
        if not self.state.window:
            return []
        changes, latest = self.look()
        self.close_window(latest, [Step("checks", tuple(changes), latest.tasks[0])])
        return changes

    def supervisor(self, progress: TaskState, role: str, executor: str | None = None) -> Supervisor:
        self.raise_if_stopped()
        number, project = progress.number, self.job.project
        transcripts = self.record.folder / "transcripts"
        transcripts.mkdir(0o700, exist_ok=True)
        return Supervisor(
            root=project.root,
            token=self.state.token,
            timeout=self.job.options.timeout
            or (project.executor(executor).timeout if executor else 0),
            stop=self.stop,
            transcript=transcripts / f"{number}-{len(progress.attempts)}-{role}.log",
            on_activity=lambda text: self.announce("activity", number, text=self.mask(text)),
            on_start=lambda pid, at: self.emit("process_started", number, pid=pid, created=at),
        )

    def execute(
        self,
        number: int,
        name: str,
        prompt: str,
        supervisor: Supervisor,
        schema: Mapping[str, Any] | None = None,
    ) -> Outcome:
        project = self.job.project
        executor = project.executor(name)
        with tempfile.TemporaryDirectory(
            dir=self.record.folder, ignore_cleanup_errors=True
        ) as temp:
            request = Request(prompt, project.root, Path(temp), outside.granted(self.job), schema)
            outcome: Outcome = project.hook.paul_execute(
                executor=executor, request=request, supervisor=supervisor, number=number
            ) or supervisor.execute(executor, request)
        return outcome

    def masked(self, outcome: Outcome) -> Outcome:
        failure = outcome.failure
        return replace(
            outcome,
            summary=self.mask(outcome.summary[: LONGEST_SUMMARY * 2])[:LONGEST_SUMMARY],
            failure=failure and replace(failure, detail=self.mask(failure.detail)),
            denied=tuple(map(self.mask, outcome.denied)),
        )

    def decide(self, situation: Situation) -> Decision:
        decision: Decision | None = self.job.project.hook.paul_decide(situation=situation)
        if decision is None:
            raise PaulError("No plugin decides what follows an attempt. See `paul-lint plugins`.")
        return decision

    def shared_changes(self, progress: TaskState) -> list[Change]:
        if len(self.state.wave) < 2 or progress.number not in self.state.wave:
            return []
        return net(self.state.steps_of(None, since=progress.attempts[-1].first_step))

    def diff(self, changes: Sequence[Change]) -> str:
        # A file stays secret when a task takes it out of the ignore rules.
        changes = [replace(c, ignored=True) if c.path in self._secret_paths else c for c in changes]
        return self.mask(render_diff(self.workspace, changes, LONGEST_DIFF))

    def is_secret(self, entry: Entry | None) -> bool:
        blobs = {secret.blob for secret in self._learnt}
        return entry is not None and entry.blob in blobs and self.workspace.size(entry) > 0

    def keep_text(self, text: str) -> Entry:
        return self.workspace.store(self.mask(text).encode(errors="replace"), None)

    def _watch(self) -> tuple[str, ...]:
        job, state = self.job, self.state
        declared = (key for task in state.tasks.values() for key in task.stop.files)
        protected = (key for keys in state.itinerary.protected.values() for key in keys)
        own = (*own_files(job), *spellings(job.project, CONFIG_FILE))
        return tuple(dict.fromkeys([*declared, *protected, *own, *outside.watched(job)]))

    def _snapshot(self, watch: Sequence[str], rules: str | None) -> str:
        snapshot = super()._snapshot(watch, rules)
        self._learn_secrets(snapshot)
        return snapshot

    def _learn_secrets(self, snapshot: str) -> None:
        for path, entry in self.workspace.secret_files(snapshot):
            self._secret_paths.add(path)
            if entry not in self._learnt:
                self._learnt.add(entry)
                if entry.kind == "file" and self.workspace.size(entry) <= LARGEST_FILE:
                    self.mask.learn(path, self.workspace.read(entry))
        for folder in self.workspace.ignored_folders(snapshot) - self._searched:
            self._searched.add(folder)
            self.mask.learn_folder(self.workspace.root / folder)
