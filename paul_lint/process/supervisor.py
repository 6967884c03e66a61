"""Runs programs under a deadline, and leaves nothing of them running."""

import contextlib
import math
import threading
import time
from collections import deque
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from paul_lint.executor import Executor, Failure, Outcome, Request
from paul_lint.process.child import Child, Source
from paul_lint.process.command import Command, Completed
from paul_lint.process.output import Lines, Tail, Transcript
from paul_lint.terminal import one_line

LINGER_SECONDS = 3.0
"""How long a program may stay after it has given its result."""
_DRAIN_SECONDS = 1.0
_DRAIN_CHUNKS = 1000
_STOP_CHECK_SECONDS = 0.05
_CENSUS_SECONDS = 1.0
_REPORTS_A_SECOND = 50


class Supervisor:
    """Starts one program at a time, and calls back on the caller's thread.

    Threads each need their own, and may share `token` and `stop`. `on_start` gets the process id
    and creation time, which with `token` let `stop_leftovers` clean up after a crash.
    """

    def __init__(
        self,
        *,
        root: Path,
        token: str,
        timeout: float,
        stop: threading.Event | None = None,
        transcript: Path | None = None,
        on_activity: Callable[[str], None] | None = None,
        on_start: Callable[[int, float], None] | None = None,
    ) -> None:
        self.root = root
        self.timeout = timeout
        self.stop = stop or threading.Event()
        self._token = token
        self._transcript = transcript
        self._on_activity = on_activity
        self._on_start = on_start
        self._reported = ""
        self._report_times = deque([-math.inf] * _REPORTS_A_SECOND, _REPORTS_A_SECOND)

    def report(self, activity: str) -> None:
        """Say what the agent is doing now. Repeats are dropped, and so is most of a flood."""
        if not self._on_activity or activity == self._reported:
            return
        if (now := time.monotonic()) - self._report_times[0] >= 1:
            self._reported = activity
            self._report_times.append(now)
            if line := one_line(activity):
                self._on_activity(line)

    def execute(self, executor: Executor, request: Request) -> Outcome:
        """Run the executor's command, and have its reader say what came of it."""
        reader = executor.reader(request)

        def on_line(line: str) -> None:
            if activity := reader.feed(line):
                self.report(activity)

        command = executor.command(request)
        completed = self.run(command, on_line=on_line, finished=lambda: reader.finished)
        if completed.timed_out:
            failure = Failure("timeout", f"no result within {self.timeout:g} s")
        elif completed.exit_code is None and self.stop.is_set() and not reader.finished:
            failure = Failure("unknown", "stopped before its result")
        elif not completed.started:
            return Outcome(failure=Failure("missing", completed.stderr))
        else:
            return reader.outcome(completed)
        return replace(reader.outcome(completed), summary="", failure=failure)

    def run(
        self,
        command: Command,
        *,
        timeout: float | None = None,
        on_line: Callable[[str], None] | None = None,
        finished: Callable[[], bool] | None = None,
    ) -> Completed:
        """Run `command` until it ends, its time is up or `stop` is set.

        `on_line` gets each line of stdout, without its end. Once `finished` says that the result
        has arrived, the program is given a moment to leave, and has not timed out.
        """
        if self.stop.is_set():
            return Completed(None, stderr="stopped before it started", started=False)
        try:
            child = Child(command, self.root, self._token)
        except (OSError, ValueError) as error:
            return Completed(None, stderr=_cannot_start(command, error), started=False)
        with contextlib.ExitStack() as cleanup:
            cleanup.callback(child.release)
            try:
                child.connect(command.stdin)
                if self._on_start:
                    self._on_start(child.process.pid, child.created)
                transcript = cleanup.enter_context(contextlib.closing(Transcript(self._transcript)))
                output = _Output(transcript, on_line)
                deadline = child.began + (self.timeout if timeout is None else timeout)
                timed_out = self._watch(child, output, deadline, finished or (lambda: False))
                exit_code = None if "exit" in output.open else child.process.returncode
            finally:
                child.stop()
            _drain(child, output)
        seconds = time.monotonic() - child.began
        return Completed(exit_code, output.stdout.text(), output.stderr.text(), seconds, timed_out)

    def _watch(
        self, child: Child, output: "_Output", deadline: float, finished: Callable[[], bool]
    ) -> bool:
        """Take output until the program exits or must be stopped. Return whether it timed out."""
        census = child.began + _CENSUS_SECONDS
        leave_by = None
        while "exit" in output.open and not self.stop.is_set():
            now = time.monotonic()
            leave_by = (leave_by or now + LINGER_SECONDS) if finished() else None
            # A program that has ended is not late, even if we were suspended or slow to read.
            if now >= min(deadline, leave_by or deadline) and child.process.returncode is None:
                return leave_by is None
            if now >= census:
                child.note_descendants()
                census = now + _CENSUS_SECONDS
            if event := child.next(_STOP_CHECK_SECONDS):
                output.take(*event)
        return False


class _Output:
    def __init__(self, transcript: Transcript, on_line: Callable[[str], None] | None) -> None:
        self.stdout, self.stderr = Tail(), Tail()
        self.open: set[Source] = {"stdout", "stderr", "exit"}
        self._lines = Lines()
        self._transcript = transcript
        self._on_line = on_line

    def take(self, source: Source, chunk: bytes) -> None:
        if chunk:
            (self.stdout if source == "stdout" else self.stderr).add(chunk)
            self._transcript.add(chunk)
        else:
            self.open.discard(source)
        if source == "stdout" and self._on_line:
            for line in self._lines.add(chunk):
                self._on_line(line)


def _drain(child: Child, output: _Output) -> None:
    """Take what is left in the pipes, but do not wait on a process that escaped with one."""
    patience = _DRAIN_SECONDS
    for _ in range(_DRAIN_CHUNKS):
        asked = time.monotonic()
        if not output.open or not (event := child.next(patience)):
            break
        patience -= time.monotonic() - asked
        output.take(*event)
    output.take("stdout", b"")


def _cannot_start(command: Command, error: OSError | ValueError) -> str:
    program = next(iter(command.argv), "")
    if not isinstance(error, OSError):
        return f"cannot start '{program}': {error}"
    about = "" if error.filename in (None, program) else f": {error.filename}"
    return f"cannot start '{program}': {error.strerror}{about}"
