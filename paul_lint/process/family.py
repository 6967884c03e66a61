"""Finds and stops everything that a program started, wherever it has moved since."""

import contextlib
import os
import sys
import time
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping

import psutil

MARK_PREFIX = "PAUL_LINT_RUN_"
"""Starts the name of the variable that a program's descendants inherit. Its value is the token.

The name avoids the word TOKEN, since Codex can hide such variables from its commands.
"""
GRACE_SECONDS = 2.0
"""How long a process has between TERM and KILL."""
_ROUNDS = 50


def find_family(
    known: Iterable[psutil.Process],
    sessions: Collection[int],
    marked: Callable[[Mapping[str, str]], bool],
    skip: Collection[int] = (),
) -> set[psutil.Process]:
    """Living processes that are known, in one of `sessions` or marked, and their descendants.

    This process and its ancestors are never among them.
    """
    found = {process for process in known if _alive(process)}
    children = defaultdict(list)
    for pid in _process_ids({*skip, os.getpid()}):
        with contextlib.suppress(psutil.Error, OSError):
            # Judged now, not at the end: one that forks and exits meanwhile calls for a new search.
            if (process := psutil.Process(pid)).status() == psutil.STATUS_ZOMBIE:
                continue
            children[process.ppid()].append(process)
            if _session(pid) in sessions or marked(_environment(process)):
                found.add(process)
    if not found:
        return found
    spared = {psutil.Process(), *psutil.Process().parents()}
    family = list(found - spared)
    for process in family:
        family += children.pop(process.pid, ())
    return set(family) - spared


def stop_family(find: Callable[[Iterable[psutil.Process]], set[psutil.Process]]) -> int:
    """TERM, then KILL, until `find` finds nobody. It is given those met so far. Count them."""
    met = find(())
    if not met:
        return 0
    try:
        _signal(met, psutil.Process.terminate)
        _await_end(met, GRACE_SECONDS)
    finally:
        # Also reached by a second Ctrl-C. The rounds catch what was forked meanwhile.
        for _ in range(_ROUNDS):
            if not (killed := _signal(find(met), psutil.Process.kill)):
                break
            met |= killed
            _await_end(killed, 0.1)
    return len(met)


def _process_ids(seen: set[int]) -> Iterator[int]:
    """Also those born meanwhile: a process may fork and exit before its turn comes."""
    for _ in range(_ROUNDS):
        if not (fresh := [pid for pid in psutil.pids() if pid not in seen]):
            return
        seen.update(fresh)
        yield from fresh


def _environment(process: psutil.Process) -> Mapping[str, str]:
    """It reads as empty for the moment in which a process is replacing its program."""
    for _ in range(_ROUNDS):
        if environment := process.environ():
            return environment
        if process.status() not in (psutil.STATUS_RUNNING, psutil.STATUS_DISK_SLEEP):
            break
        time.sleep(0.002)
    return process.environ()


def _signal(
    processes: Iterable[psutil.Process], send: Callable[[psutil.Process], None]
) -> set[psutil.Process]:
    """Return all but those of another user. psutil never signals a reused process id."""
    reached = set()
    for process in processes:
        with contextlib.suppress(psutil.AccessDenied):
            with contextlib.suppress(psutil.NoSuchProcess):
                send(process)
            reached.add(process)
    return reached


def _await_end(processes: Collection[psutil.Process], seconds: float) -> None:
    # psutil.wait_procs would take our own child's exit status, and wait for unreaped orphans.
    deadline, pause = time.monotonic() + seconds, 0.001
    while any(map(_alive, processes)) and time.monotonic() < deadline:
        time.sleep(pause)
        pause = min(pause * 2, 0.05)


def _alive(process: psutil.Process) -> bool:
    try:
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    except psutil.Error:
        return False


def _session(pid: int) -> int | None:
    if sys.platform == "win32":
        return None
    return os.getsid(pid)
