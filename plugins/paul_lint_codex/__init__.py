"""Runs tasks and reviews with the Codex CLI."""

from __future__ import annotations

from typing import TYPE_CHECKING

from paul_lint import hookimpl

if TYPE_CHECKING:
    from paul_lint import Executor


@hookimpl(trylast=True)
def paul_executors() -> list[Executor]:
    from paul_lint_codex.executor import Codex

    return [Codex()]
