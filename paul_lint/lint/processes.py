"""Runs a job in another process, and fetches its result. A job that fails gives None."""

from __future__ import annotations

import mmap
import os
import pickle
import signal
import sys
from collections.abc import Callable
from contextlib import suppress
from typing import TYPE_CHECKING, Any, Protocol, cast

if TYPE_CHECKING:
    from multiprocessing.connection import Connection

Job = Callable[[], object]


class Flags(Protocol):
    """Bytes that a process shares with those that it starts."""

    def __getitem__(self, index: int, /) -> int: ...
    def __setitem__(self, index: int, value: int, /) -> None: ...


class Forked:
    """A copy of this process. Importing multiprocessing takes as long as twenty plans do."""

    def __init__(self, job: Job) -> None:
        _flush()
        reading, writing = os.pipe()
        with open(writing, "wb") as sending:
            self._pipe = open(reading, "rb")  # noqa: SIM115
            try:
                self._pid = os.fork()
            except OSError:
                self._pipe.close()
                raise
            if self._pid:
                return
            try:
                # Left open, it would make the copy wait for ever once its parent is gone.
                self._pipe.close()
                result = job()
                _flush()
                sending.write(pickle.dumps(result))
                sending.flush()
            finally:
                os._exit(0)

    @staticmethod
    def shared_flags(count: int) -> Flags:
        return mmap.mmap(-1, count)

    def result(self) -> Any:
        with suppress(Exception):
            return pickle.load(self._pipe)

    def stop(self) -> None:
        self._pipe.close()
        # Where children are reaped unasked, it may be gone already.
        with suppress(ProcessLookupError, ChildProcessError):
            os.kill(self._pid, signal.SIGKILL)
            os.waitpid(self._pid, 0)


class Spawned:
    """A fresh interpreter, which gets the job pickled."""

    def __init__(self, job: Job) -> None:
        import multiprocessing

        context = multiprocessing.get_context("spawn")
        self._pipe, sending = context.Pipe(duplex=False)
        with sending:
            self._process = context.Process(target=_send, args=(job, sending), daemon=True)
            self._process.start()

    @staticmethod
    def shared_flags(count: int) -> Flags:
        from multiprocessing.sharedctypes import RawArray

        return cast(Flags, RawArray("b", count))

    def result(self) -> Any:
        with suppress(Exception):
            return self._pipe.recv()

    def stop(self) -> None:
        self._process.kill()
        self._process.join()
        self._pipe.close()


def _send(job: Job, sending: Connection) -> None:
    with suppress(Exception, KeyboardInterrupt):
        sending.send(job())


def _flush() -> None:
    """So that what has been printed is neither lost nor printed by both processes."""
    for stream in filter(None, (sys.stdout, sys.stderr)):
        stream.flush()
