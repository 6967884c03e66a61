"""Stops what a killed run left behind."""

import contextlib
from collections.abc import Iterable, Mapping

import psutil

from paul_lint.process.family import MARK_PREFIX, find_family, stop_family

# Linux derives creation times from the boot time, which moves when the clock is adjusted.
_CLOCK_SLACK_SECONDS = 1.5


def stop_leftovers(token: str, known: Iterable[tuple[int, float]]) -> int:
    """Stop the processes that carry `token` or are `known`, and their descendants. Count them.

    `known` holds the process ids and creation times that `Supervisor` gave to `on_start`.
    """
    leaders = []
    for pid, created in known:
        with contextlib.suppress(psutil.Error):
            process = psutil.Process(pid)
            if abs(process.create_time() - created) < _CLOCK_SLACK_SECONDS:
                leaders.append(process)
    own = {process.pid for process in (psutil.Process(), *psutil.Process().parents())}
    sessions = {leader.pid for leader in leaders} - own

    def marked(environment: Mapping[str, str]) -> bool:
        return any(k.startswith(MARK_PREFIX) and v == token for k, v in environment.items())

    return stop_family(lambda met: find_family([*leaders, *met], sessions, marked))
