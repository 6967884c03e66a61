"""What follows an attempt, and what the person is asked."""

from __future__ import annotations

import re
from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal

from paul_lint.workspace.change import Change

if TYPE_CHECKING:
    from paul_lint.executor import Failure
    from paul_lint.plan.model import Task
    from paul_lint.run.stages import Evidence, Job
    from paul_lint.run.state import RunState, TaskState


@dataclass(frozen=True)
class Situation:
    """What `paul_decide` rules on: evidence, an executor's failure, or a voided attempt."""

    job: Job
    state: RunState
    progress: TaskState
    task: Task | None
    """None for the plan's final verification."""
    executor: str
    evidence: tuple[Evidence, ...] = ()
    failure: Failure | None = None
    voided: str | None = None
    """Why the attempt does not count, through no fault of its own."""
    started: bool = True
    """False when the failure is only remembered, so nothing ran."""
    reviewing: bool = False
    """Whether it was the judge that failed."""
    failed: tuple[str, ...] = ()
    """The executors that have just failed at this, in order, this one included."""


@dataclass(frozen=True)
class Decision:
    """- `accept`: go on.
    - `retry`: keep the allowed work, and try again with the evidence as feedback.
    - `redo`: send the same prompt to `executor`, at no cost in retries.
    - `wait`: no executor can go on, `until` a time if it is known.
    - `escalate`: ask the person.
    """

    action: Literal["accept", "retry", "redo", "wait", "escalate"]
    reason: str = ""
    executor: str | None = None
    until: float | None = None
    log: str = ""
    """A line to print as it is."""

    def __post_init__(self) -> None:
        if self.action not in ("accept", "retry", "redo", "wait", "escalate"):
            raise ValueError(f"'{self.action}' is no decision")


# "No, I cannot" must not count as having done it.
_REFUSAL = r"(?:i |it )?(?:no|not|nope|nie|can[’']?t|cannot|could ?n[o’']t|failed|later|wait)\b"

Action = Literal["accept", "retry", "redo", "recheck", "fix", "skip", "stop", "keep", "take-back"]


@dataclass(frozen=True)
class Choice:
    answer: str
    action: Action
    effect: str
    """What it does, in the person's terms."""
    executor: str | None = None


@dataclass(frozen=True)
class Question:
    kind: str
    """A checkpoint's type, `escalation`, `inline`, `quota`, `leftovers`, `revision`, `consent`."""
    title: str
    details: tuple[str, ...] = ()
    choices: tuple[Choice, ...] = ()
    free_text: Choice | None = None
    """What any other answer does; None when there must be no other."""
    unanswered: Action | None = None
    """What the next `apply` does without an answer; None when it asks again."""
    task: int | None = None
    until: float | None = None
    changes: tuple[Change, ...] = ()
    """Changes that may be the person's own, so only an answer takes them back."""

    def choice(self, answer: str) -> Choice | None:
        """What `answer` picks, whatever its letter case, quotes and closing mark."""
        word = answer.strip().strip("\"'`.!").casefold()
        if self.kind == "checkpoint:human-action" and re.match(_REFUSAL, word):
            return None
        named = (choice for choice in self.choices if choice.answer.casefold() == word)
        return next(named, self.free_text if word else None)
