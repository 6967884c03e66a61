"""Shares a large batch between cores. Whatever a worker fails to deliver is done here instead."""

from __future__ import annotations

import os
import sys
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from paul_lint.lint.batch import Checked, Checker, Options
from paul_lint.plugins import Plugins

if TYPE_CHECKING:
    from paul_lint.lint.processes import Forked, Spawned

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
        return _check(checker, paths)
    # The first plan loads the parser and the rules, which forked workers then inherit.
    first, rest = checker.check_file(paths[0]), paths[1:]
    owners = [index // _NEIGHBOURS % count for index in range(len(rest))]
    shares = [
        [p for p, owner in zip(rest, owners, strict=True) if owner == n] for n in range(count)
    ]
    workers: list[Forked | Spawned | None] = [None]
    try:
        workers += (_start(checker, share) for share in shares[1:])
        results = [
            iter((worker and worker.result()) or _check(checker, share))
            for worker, share in zip(workers, shares, strict=True)
        ]
    finally:
        for worker in filter(None, workers):
            worker.stop()
    return [first, *(next(results[owner]) for owner in owners)]


def _check(checker: Checker, paths: Sequence[Path]) -> list[Checked]:
    return [checker.check_file(path) for path in paths]


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1


def _start(checker: Checker, share: Sequence[Path]) -> Forked | Spawned | None:
    from paul_lint.lint.processes import Forked, Spawned

    plugins = checker.plugins
    try:
        if START_METHOD == "fork":
            return Forked(partial(_check, checker, share))
        recipe = _identities(plugins), [f"no:{name}" for name in plugins.off], checker.options
        return Spawned(partial(_check_afresh, *recipe, share))
    except (OSError, ImportError, AssertionError):
        return None


def _check_afresh(
    identities: dict[str, str], off: list[str], options: Options, share: Sequence[Path]
) -> list[Checked] | None:
    plugins = Plugins.load([*identities, *off])
    return _check(Checker(plugins, options), share) if _identities(plugins) == identities else None


def _identities(plugins: Plugins) -> dict[str, str]:
    """Enough to tell that another process has loaded the same plugins."""
    return {
        name: getattr(plugin, "__name__", type(plugin).__name__)
        for name, plugin in plugins.loaded.items()
    }
