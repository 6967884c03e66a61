"""Keeps the work going when one subscription runs dry."""

from __future__ import annotations

from typing import TYPE_CHECKING

from paul_lint import hookimpl

if TYPE_CHECKING:
    from paul_lint import Decision, Situation

PAUL_ORDER = 60


@hookimpl
def paul_decide(situation: Situation) -> Decision | None:
    from paul_lint_fallback.policy import after_failure

    return after_failure(situation, situation.failure) if situation.failure else None
