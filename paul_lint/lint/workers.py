"""Shares a large batch between cores. Whatever a worker fails to deliver is done here instead."""

from __future__ import annotations

import os
import sys
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from paul_lint.lint.batch import Checked, Checker, Options
from paul_lint.plugins import Plugins

if TYPE_CHECKING:
    from paul_lint.lint.processes import Flags

# Forking is unsafe on macOS and absent on Windows. A fresh process needs more work to pay off.
START_METHOD = "fork" if sys.platform == "linux" else "spawn"
PLANS_PER_PROCESS = 80 if START_METHOD == "fork" else 400
MAX_PROCESSES = 8
_NEIGHBOURS = 16
"""Plans of one folder stay together, since they look at the same files."""


class _Work:
    """Parts of a batch, which go to whichever process is free: cores differ, and so do plans."""

    def __init__(self, parts: Sequence[Sequence[Path]], taken: Flags) -> None:
        self.parts = parts
        self.taken = taken
        """Shared without a lock, since a part that two processes take is only checked twice."""

    def do(self, checker: Checker, first: int, count: int) -> dict[int, list[Checked]]:
        """Each of `count` processes starts with a part of its own."""
        done = {}
        for index in (first, *range(count, len(self.parts))):
            if not self.taken[index]:
                self.taken[index] = 1
                done[index] = _check(checker, self.parts[index])
        return done


def check_files(checker: Checker, paths: Sequence[Path], jobs: int | None = None) -> list[Checked]:
    """The result for each of `paths`, in order."""
    count = min(jobs or min(_cores(), MAX_PROCESSES), len(paths) // PLANS_PER_PROCESS)
    if count < 2:
        return _check(checker, paths)
    # The first plan loads the parser and the rules, which forked workers then inherit.
    results = _check(checker, paths[:1])
    parts = [paths[start : start + _NEIGHBOURS] for start in range(1, len(paths), _NEIGHBOURS)]
    done = _share(checker, parts, min(count, len(parts)))
    for index, part in enumerate(parts):
        results += done.get(index) or _check(checker, part)
    return results


def _check(checker: Checker, paths: Sequence[Path]) -> list[Checked]:
    return [checker.check_file(path) for path in paths]


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1


def _share(
    checker: Checker, parts: Sequence[Sequence[Path]], count: int
) -> dict[int, list[Checked]]:
    """The results of the parts that were delivered, by index."""
    from paul_lint.lint.processes import Forked, Spawned

    kind = Forked if START_METHOD == "fork" else Spawned
    try:
        work = _Work(parts, kind.shared_flags(len(parts)))
    except (OSError, ImportError):
        return {}
    if kind is Forked:
        job: Callable[..., object] = partial(work.do, checker)
    else:
        plugins = checker.plugins
        off = [f"no:{name}" for name in plugins.off]
        job = partial(_do_afresh, work, _identities(plugins), off, checker.options)
    workers = []
    try:
        for number in range(1, count):
            with suppress(OSError, ImportError, AssertionError):
                workers.append(kind(partial(job, number, count)))
        done = work.do(checker, 0, count)
        for worker in workers:
            done |= worker.result() or {}
    finally:
        for worker in workers:
            worker.stop()
    return done


def _do_afresh(
    work: _Work,
    identities: dict[str, str],
    off: list[str],
    options: Options,
    first: int,
    count: int,
) -> dict[int, list[Checked]]:
    plugins = Plugins.load([*identities, *off])
    if _identities(plugins) != identities:
        return {}
    return work.do(Checker(plugins, options), first, count)


def _identities(plugins: Plugins) -> dict[str, str]:
    """Enough to tell that another process has loaded the same plugins."""
    return {
        name: getattr(plugin, "__name__", type(plugin).__name__)
        for name, plugin in plugins.loaded.items()
    }
