"""Shares a large batch between cores. Whatever a worker fails to deliver is done here instead."""

from __future__ import annotations

import os
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from paul_lint.lint.batch import Checked, Checker, Options
from paul_lint.plugins import Plugins

if TYPE_CHECKING:
    from multiprocessing.connection import Connection
    from multiprocessing.process import BaseProcess

# Forking is unsafe on macOS and absent on Windows. A fresh process needs more work to pay off.
START_METHOD = "fork" if sys.platform == "linux" else "spawn"
PLANS_PER_PROCESS = 80 if START_METHOD == "fork" else 400
MAX_PROCESSES = 8
_NEIGHBOURS = 16
"""Plans of one folder stay together, since they look at the same files."""


def check_files(checker: Checker, paths: Sequence[Path], jobs: int | None = None) -> list[Checked]:
    """The result for each of `paths`, in order."""
    count = min(jobs or min(_cores(), MAX_PROCESSES), len(paths) // PLANS_PER_PROCESS)
    if count < 2:
        return [checker.check_file(path) for path in paths]
    # The first plan loads the parser and the rules, which forked workers then inherit.
    first, rest = checker.check_file(paths[0]), paths[1:]
    owners = [index // _NEIGHBOURS % count for index in range(len(rest))]
    shares = [
        [p for p, owner in zip(rest, owners, strict=True) if owner == n] for n in range(count)
    ]
    workers = [None, *(_start(checker, share) for share in shares[1:])]
    try:
        results = [
            iter(_collect(worker) or [checker.check_file(path) for path in share])
            for worker, share in zip(workers, shares, strict=True)
        ]
    finally:
        for process, pipe in filter(None, workers):
            process.kill()
            process.join()
            pipe.close()
    return [first, *(next(results[owner]) for owner in owners)]


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1


def _start(checker: Checker, share: Sequence[Path]) -> tuple[BaseProcess, Connection] | None:
    import multiprocessing

    plugins = checker.plugins
    recipe = (_identities(plugins), [f"no:{name}" for name in plugins.off], checker.options)
    try:
        context = multiprocessing.get_context(START_METHOD)
        receiving, sending = context.Pipe(duplex=False)
        with sending:
            source = checker if START_METHOD == "fork" else recipe
            process = context.Process(  # type: ignore[attr-defined]
                target=_work, args=(source, share, sending, receiving), daemon=True
            )
            process.start()
    except (OSError, ImportError, AssertionError):
        return None
    return process, receiving


def _collect(worker: tuple[BaseProcess, Connection] | None) -> list[Checked] | None:
    try:
        return worker[1].recv() if worker else None
    except Exception:
        return None


def _work(
    source: Checker | tuple[dict[str, str], list[str], Options],
    share: Sequence[Path],
    sending: Connection,
    receiving: Connection,
) -> None:
    # Left open, it would make this process wait for ever once its parent is gone.
    receiving.close()
    try:
        if not isinstance(source, Checker):
            identities, off, options = source
            plugins = Plugins.load([*identities, *off])
            if _identities(plugins) != identities:
                return
            source = Checker(plugins, options)
        sending.send([source.check_file(path) for path in share])
    except (Exception, KeyboardInterrupt):
        return  # The parent does this share itself, and reports whatever goes wrong.


def _identities(plugins: Plugins) -> dict[str, str]:
    """Enough to tell that another process has loaded the same plugins."""
    return {
        name: getattr(plugin, "__name__", type(plugin).__name__)
        for name, plugin in plugins.loaded.items()
    }
