"""Compares what an attempt changed with what its task declares."""

from __future__ import annotations

from collections.abc import Generator
from typing import TYPE_CHECKING

from paul_lint import hookimpl

if TYPE_CHECKING:
    from paul_lint import Evaluation

PAUL_ORDER = 10


@hookimpl(wrapper=True)
def paul_evaluate(evaluation: Evaluation) -> Generator[None, None, None]:
    from paul_lint_changes.declared import compare, require_judge_if_idle

    compare(evaluation)
    yield
    evaluation.deferred.append(lambda: require_judge_if_idle(evaluation))
