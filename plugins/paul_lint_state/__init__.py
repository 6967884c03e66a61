"""Updates PAUL's own files when a run completes, so that /paul:unify can close the loop."""

from __future__ import annotations

from typing import TYPE_CHECKING

from paul_lint import hookimpl

if TYPE_CHECKING:
    from paul_lint import Conclusion


@hookimpl
def paul_conclude(conclusion: Conclusion) -> None:
    if conclusion.task is None:
        from paul_lint_state.update import record_completion

        record_completion(conclusion)
