"""Accepts, retries or escalates."""

from __future__ import annotations

from collections.abc import Generator
from typing import TYPE_CHECKING

from paul_lint import hookimpl

if TYPE_CHECKING:
    from paul_lint import Decision, Evaluation, Situation

# Early in evaluation, to spare a blocked task's checks.
PAUL_ORDER = 15


@hookimpl
def paul_evaluate(evaluation: Evaluation) -> None:
    from paul_lint_decide.policy import heed_agent

    heed_agent(evaluation)


@hookimpl(trylast=True)
def paul_decide(situation: Situation) -> Decision:
    from paul_lint_decide.policy import decide

    return decide(situation)


@hookimpl(wrapper=True, specname="paul_decide")
def paul_never_repeat_side_effects(situation: Situation) -> Generator[None, Decision, Decision]:
    from paul_lint import Decision, PaulError
    from paul_lint_decide.irreversible import unless_irreversible

    decision: object = yield
    if not isinstance(decision, Decision):
        raise PaulError(f"A plugin's paul_decide returned {decision!r}, not a Decision.")
    return unless_irreversible(situation, decision)
