"""Puts back what an attempt, or its checks, had no right to change."""

from __future__ import annotations

from collections.abc import Generator
from typing import TYPE_CHECKING

from paul_lint import hookimpl

if TYPE_CHECKING:
    from paul_lint import Evaluation

# It wraps the other checks, and goes before `changes`, which reports only what stays.
PAUL_ORDER = 5


@hookimpl(wrapper=True)
def paul_evaluate(evaluation: Evaluation) -> Generator[None, None, None]:
    from paul_lint_boundaries.guard import Guard

    guard = Guard(evaluation)
    guard.check_attempt()
    try:
        yield
    finally:
        guard.check_side_effects()
