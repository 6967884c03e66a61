"""One running program: its pipes, and the processes that belong to it."""

import contextlib
import os
import queue
import signal
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import IO, Literal

import psutil

from paul_lint.process.command import Command
from paul_lint.process.family import MARK_PREFIX, find_family, stop_family
from paul_lint.process.programs import without_git_variables
from paul_lint.process.shims import past_shim

Source = Literal["stdout", "stderr", "exit"]

_CHUNK_BYTES = 1 << 16
_QUEUED_CHUNKS = 32
_NO_REUSE_SECONDS = 2.0
"""Process ids do not come round this fast, so a short program's search skips the older ones."""


class Child:
    """Threads only move bytes, since Windows cannot select on pipes. The caller reads `next`."""

    def __init__(self, command: Command, root: Path, token: str) -> None:
        """Raises OSError or ValueError when the program cannot start."""
        # Each program has its own mark, so that stopping one spares the others of its run.
        self._mark = MARK_PREFIX + os.urandom(8).hex().upper()
        self._older = frozenset(psutil.pids())
        self._noted: set[psutil.Process] = set()
        self._events: queue.Queue[tuple[Source, bytes]] = queue.Queue(_QUEUED_CHUNKS)
        self._abandoned = False
        self.began = time.monotonic()
        self.process = _spawn(command, command.cwd or root, {self._mark: token})
        self.created = time.time()
        with contextlib.suppress(psutil.Error):
            leader = psutil.Process(self.process.pid)
            self._noted.add(leader)
            self.created = leader.create_time()

    def connect(self, stdin: str) -> None:
        """Start the flow of input and output."""
        if self.process.stdin:
            _in_background(_write, self.process.stdin, stdin.encode(errors="replace"))
        _in_background(self._read, "stdout", self.process.stdout)
        _in_background(self._read, "stderr", self.process.stderr)
        _in_background(self._wait)

    def next(self, seconds: float) -> tuple[Source, bytes] | None:
        """The next chunk of output, waiting at most `seconds`. An empty one ends its source."""
        try:
            return self._events.get(timeout=max(seconds, 0))
        except queue.Empty:
            return None

    def note_descendants(self) -> None:
        """Remember them, for one may yet drop the mark, leave the session and lose its parent."""
        self._noted = find_family(self._noted, (), lambda _: False, self._older)

    def stop(self) -> None:
        """End the program, if it still runs, and all that it started."""
        try:
            stop_family(self._family)
        finally:
            # Unlike a search, one signal to the group cannot be outrun by forking.
            if sys.platform != "win32":
                with contextlib.suppress(OSError):
                    os.killpg(self.process.pid, signal.SIGKILL)

    def release(self) -> None:
        """Let the threads end, even if a process that escaped still holds a pipe."""
        self._abandoned = True
        while self.next(0):
            pass
        self.process.poll()

    def _family(self, met: Iterable[psutil.Process]) -> set[psutil.Process]:
        brief = time.monotonic() - self.began < _NO_REUSE_SECONDS
        return find_family(
            [*self._noted, *met],
            {self.process.pid},
            lambda environment: self._mark in environment,
            self._older if brief else (),
        )

    def _read(self, source: Source, pipe: IO[bytes]) -> None:
        with pipe:
            while not self._abandoned and (chunk := pipe.read(_CHUNK_BYTES)):
                self._events.put((source, chunk))
        self._events.put((source, b""))

    def _wait(self) -> None:
        self.process.wait()
        self._events.put(("exit", b""))


def _spawn(command: Command, cwd: Path, mark: dict[str, str]) -> subprocess.Popen[bytes]:
    # Some programs believe an inherited PWD, and would work in the caller's folder.
    wanted = {**without_git_variables(os.environ), "PWD": str(cwd), **command.env, **mark}
    environment = {name: value for name, value in wanted.items() if value is not None}
    argv, flags = list(command.argv), 0
    if not argv:
        raise ValueError("the command is empty")
    if sys.platform == "win32":
        argv, flags = past_shim(argv, environment.get("PATH")), subprocess.CREATE_NEW_PROCESS_GROUP
    return subprocess.Popen(
        argv,
        bufsize=0,
        stdin=subprocess.PIPE if command.stdin else subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        cwd=cwd,
        env=environment,
        start_new_session=True,
        creationflags=flags,
    )


def _write(pipe: IO[bytes], data: bytes) -> None:
    # A program may end without reading its input.
    with contextlib.suppress(OSError), pipe:
        rest = memoryview(data)
        while rest:
            rest = rest[pipe.write(rest) :]


def _in_background(work: Callable[..., None], *arguments: object) -> None:
    threading.Thread(target=work, args=arguments, daemon=True).start()
