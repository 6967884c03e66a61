"""Has a fresh, read-only agent rule on what no command can decide."""

from __future__ import annotations

from typing import TYPE_CHECKING

from paul_lint import hookimpl

if TYPE_CHECKING:
    from paul_lint import Evaluation

PAUL_ORDER = 90


@hookimpl
def paul_evaluate(evaluation: Evaluation) -> None:
    from paul_lint_judge.verdict import judge

    if not evaluation.rejected:
        judge(evaluation)
