"""Runs tasks and reviews with Claude Code."""

from __future__ import annotations

from typing import TYPE_CHECKING

from paul_lint import hookimpl

if TYPE_CHECKING:
    from paul_lint import Executor


@hookimpl(trylast=True)
def paul_executors() -> list[Executor]:
    from paul_lint_claude.executor import Claude

    return [Claude()]
