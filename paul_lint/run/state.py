"""Where a run stands. Nothing but replaying the journal's events builds or changes it."""

from __future__ import annotations

import re
import time
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal

from paul_lint.executor import Outcome
from paul_lint.paths import covers
from paul_lint.run.decision import Decision, Question
from paul_lint.run.history import Step, stretches
from paul_lint.run.stages import INLINE, PERSON, Evidence, Options
from paul_lint.workspace.change import Change, Entry

VERIFICATION = 0
"""The number under which the plan's final verification stands among the tasks."""

_STATUS_LINE = re.compile(
    r"(?:^[#>*_` -]{0,9}status[*_` ]{0,4}[:\n]\W{0,9}_{0,2}|\A\W{0,9}(?=(?-i:BLOCKED|NEEDS)))"
    r"(done[_ ]with[_ ]concerns|done|needs[_ ]context|blocked)(?![a-z])",
    re.IGNORECASE | re.MULTILINE,
)


@dataclass(frozen=True)
class Stop:
    """A task's place in the run: who does it, when and why."""

    number: int
    type: str
    """As in the plan, or `verification`."""
    name: str
    executor: str
    """An executor's name, `inline` or `person`."""
    reason: str = ""
    wave: int | None = None
    wave_reason: str = ""
    files: tuple[str, ...] = ()
    """The declared keys, as they resolved before any agent could plant a link."""
    fixes: int | None = None
    """For a fix task, the checkpoint or verification that it answers."""
    fields: Mapping[str, str] = field(default_factory=dict)
    """For a fix task, its action and checks, which the plan does not hold."""


@dataclass(frozen=True)
class Itinerary:
    mode: str
    stops: tuple[Stop, ...]
    """In the order of the run."""
    protected: Mapping[str, list[str]] = field(default_factory=dict)
    """The keys of each enforced path and glob."""
    notes: tuple[str, ...] = ()


@dataclass(frozen=True)
class AgentRun:
    executor: str
    outcome: Outcome
    started: float
    finished: float


@dataclass
class Attempt:
    executor: str
    started: float
    first_step: int
    """Where its changes begin in `RunState.history`."""
    prompt: Entry | None = None
    """Read it, and `diff`, with `Record.text`."""
    diff: Entry | None = None
    is_fallback: bool = False
    finished: float | None = None
    outcome: Outcome | None = None
    voided: str | None = None
    rechecked: bool = False
    """Whether the person has mended something since the agent spoke."""
    put_back: list[Change] = field(default_factory=list)
    """The agent's changes that were taken back."""
    held: list[Change] = field(default_factory=list)
    """Changes that may be the person's, so they go only if the person agrees."""
    reviews: list[AgentRun] = field(default_factory=list)
    evidence: tuple[Evidence, ...] = ()
    decision: Decision | None = None
    decided: float | None = None

    @property
    def status(self) -> str | None:
        """The PAUL status that the agent reported, such as `DONE` or `BLOCKED`."""
        match = _STATUS_LINE.search(self.outcome.summary) if self.outcome else None
        return match[1].upper().replace(" ", "_") if match else None


@dataclass
class TaskState:
    stop: Stop
    status: Literal["pending", "running", "evaluating", "asking", "accepted", "skipped"] = "pending"
    attempts: list[Attempt] = field(default_factory=list)
    retries: int = 0
    escalated: bool = False
    overruled: bool = False
    """Whether the person accepted it against the evidence."""
    question: Question | None = None
    answers: list[str] = field(default_factory=list)
    """All that the person answered, in order."""
    guidance: list[str] = field(default_factory=list)
    feedback: tuple[str, ...] = ()
    stand_in: str | None = None
    """The executor that replaces the assigned one."""
    on_fallback: bool = False
    redos: int = 0
    """Free redos in a row."""
    failed: list[str] = field(default_factory=list)
    """The executors that failed in a row since the last wait."""
    alone: bool = False
    """Whether it has left its parallel wave."""
    first_snapshot: str | None = None
    concluded: bool = False
    commit: str | None = None

    @property
    def number(self) -> int:
        return self.stop.number

    @property
    def title(self) -> str:
        return "Verification" if self.number == VERIFICATION else f"Task {self.number}"

    @property
    def executor(self) -> str:
        """Who does the next attempt."""
        return self.stand_in or self.stop.executor

    @property
    def finished(self) -> bool:
        return self.status in ("accepted", "skipped")

    @property
    def is_work(self) -> bool:
        """Whether it is for an executor to do, unlike a checkpoint or the verification."""
        return self.number != VERIFICATION and self.stop.executor != PERSON

    def declares(self, path: str) -> bool:
        return any(covers(key, path) for key in self.stop.files)

    @property
    def delegated(self) -> bool:
        return self.is_work and any(a.executor not in (INLINE, PERSON) for a in self.attempts)

    @property
    def unverified(self) -> list[str]:
        """What nobody saw hold, although the run went on."""
        is_waived = self.status == "skipped" and self.number == VERIFICATION
        if not (self.attempts and (is_waived or self.status == "accepted")):
            return []
        unseen = ("open", "unverified", "reject", "escalate")
        found = [item.message for item in self.attempts[-1].evidence if item.verdict in unseen]
        if is_waived:
            return ["Skipped by the person.", *found]
        return ["Accepted by the person, not by the checks.", *found] if self.overruled else found


@dataclass
class Window:
    """A stretch of time in which someone else may change files. It is open until they are seen."""

    author: Literal["agent", "checks"]
    tasks: tuple[int, ...]
    snapshot: str
    watch: tuple[str, ...]
    rules: str
    """The snapshot whose ignore rules hold."""


@dataclass
class RunState:
    id: int = 0
    plan: str = ""
    """The plan's key."""
    started: float = 0
    updated: float = 0
    status: Literal["running", "waiting", "stopped", "completed", "undone", "replaced"] = "running"
    owner: tuple[int, float] = (0, 0)
    """The id and creation time of the process that last drove the run."""
    token: str = ""
    """Marks the environment of each process that the owner started."""
    processes: list[tuple[int, float]] = field(default_factory=list)
    """The id and creation time of each of those."""
    options: Options = field(default_factory=Options)
    itinerary: Itinerary = field(default_factory=lambda: Itinerary("off", ()))
    sources: dict[str, Entry] = field(default_factory=dict)
    """The plan and configuration that the run is fixed to, by key."""
    seen_sources: dict[str, Entry] = field(default_factory=dict)
    """Their latest versions that were taken up or declined."""
    tasks: dict[int, TaskState] = field(default_factory=dict)
    """By number, in the order of the run; the final verification is number 0."""
    history: list[Step] = field(default_factory=list)
    unwritten: list[Step] = field(default_factory=list)
    window: Window | None = None
    snapshots: list[str] = field(default_factory=list)
    """Those before and after each closed window."""
    wave: tuple[int, ...] = ()
    """The tasks that last started together."""
    run_question: Question | None = None
    """A question that belongs to no task, and comes before theirs."""
    limits: dict[str, float | None] = field(default_factory=dict)
    """Exhausted executors, with the time that each resets if it is known."""
    warnings: list[str] = field(default_factory=list)
    completing: float | None = None
    """When the last task was over, and PAUL's state began to be updated."""
    completing_step: int = 0

    @property
    def finished(self) -> bool:
        return self.status in ("completed", "undone", "replaced")

    @property
    def question(self) -> Question | None:
        """What the person must answer first."""
        asked = (task.question for task in self.tasks.values() if task.question)
        return self.run_question or next(asked, None)

    @property
    def agent_runs(self) -> list[AgentRun]:
        """Every attempt and review that an agent finished."""
        attempts = [attempt for task in self.tasks.values() for attempt in task.attempts]
        return [review for attempt in attempts for review in attempt.reviews] + [
            AgentRun(attempt.executor, attempt.outcome, attempt.started, attempt.finished)
            for attempt in attempts
            if attempt.outcome and attempt.finished
        ]

    def exhausted(self, executor: str) -> bool:
        resets_at = self.limits.get(executor, 0)
        return resets_at is None or resets_at > time.time()

    def steps_of(self, number: int | None, since: int = 0) -> list[Step]:
        return [step for step in self.history[since:] if step.task == number]

    def changed_by_caller(self, number: int) -> set[str]:
        """The paths that an inline task changed without declaring them, perhaps the person's."""
        steps = (step for step in self.steps_of(number) if step.author == "caller")
        return {change.path for step in steps for change in step.changes}

    def changes_of(self, number: int) -> list[Change]:
        """What the task's attempts changed and kept, without files that only its checks wrote."""
        return [stack[-1] for stack in self.stretches_of(number).values()]

    def stretches_of(self, number: int) -> dict[str, list[Change]]:
        """The same, with every stretch between the person's edits."""
        steps = self.steps_of(number)
        own = (step for step in steps if step.author in ("agent", "caller"))
        touched = {change.path for step in own for change in step.changes}
        touched &= stretches(step for step in steps if step.author != "checks").keys()
        return {path: stack for path, stack in stretches(steps).items() if path in touched}
