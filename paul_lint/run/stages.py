"""What the stages of apply hand to each other."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Literal, Protocol, get_args

if TYPE_CHECKING:
    from paul_lint.plan.model import Plan, Task
    from paul_lint.process.command import Command, Completed
    from paul_lint.project import Project

INLINE = "inline"
"""Stands in for an executor's name when the caller does the task."""
PERSON = "person"
"""Stands in for an executor's name at a checkpoint."""


@dataclass(frozen=True)
class Options:
    """The command-line options that a run remembers."""

    delegation: str | None = None
    allow_outside: tuple[str, ...] = ()
    timeout: float | None = None
    judge: str | None = None
    jobs: int = 4
    commit: bool = False
    wait: bool = False


@dataclass(frozen=True)
class Job:
    """A plan, where it runs, and how."""

    plan: Plan
    project: Project
    options: Options = field(default_factory=Options)

    @property
    def mode(self) -> str:
        """`off`, `auto`, `parallel` or an executor's name."""
        return self.options.delegation or self.plan.delegation

    def files(self, task: Task) -> tuple[str, ...]:
        """The task's declared files, folders and globs, as keys."""
        return tuple(dict.fromkeys(self.project.key(ref.path) for ref in task.files))


@dataclass(frozen=True)
class Assignment:
    executor: str
    reason: str


@dataclass(frozen=True)
class Routing:
    assignments: Mapping[int, Assignment]
    """By task number."""
    notes: tuple[str, ...] = ()
    """Lines to log once."""


@dataclass(frozen=True)
class Slot:
    """When a task runs. Tasks of one wave run at the same time; waves count from 1."""

    wave: int
    reason: str = ""


@dataclass(frozen=True)
class Brief:
    """What a task's prompt is built from."""

    job: Job
    task: Task
    executor: str
    decisions: tuple[str, ...] = ()
    """What the person has decided in this run."""
    earlier: tuple[tuple[str, str], ...] = ()
    """The name and the full summary of each accepted task."""
    feedback: tuple[str, ...] = ()
    """Why the last attempt was rejected, and the person's guidance."""
    alongside: tuple[Task, ...] = ()
    """Tasks that other agents are doing in the same folder at the same time."""


Verdict = Literal["pass", "note", "warning", "open", "unverified", "reject", "escalate"]


@dataclass(frozen=True)
class Evidence:
    """One thing that a check saw.

    - `pass`: it was seen to hold.
    - `note`: for the judge and the log. `warning`: also shown to the person.
    - `open`: for the judge to rule on; unverified if no judge passes the attempt.
    - `unverified`: nobody could check it; accepted, and listed for the person.
    - `reject`: the attempt is retried with this as feedback.
    - `escalate`: a retry cannot help, so the person is asked.
    """

    check: str
    verdict: Verdict
    message: str
    """One line."""
    detail: str = ""
    """Such as a command's output. It never reaches files that get committed."""
    path: str | None = None
    """The changed file that it is about."""

    def __post_init__(self) -> None:
        if self.verdict not in get_args(Verdict):
            raise ValueError(f"'{self.verdict}' is none of {', '.join(get_args(Verdict))}")


class RunCommand(Protocol):
    def __call__(
        self, command: Command, *, timeout: float, on_line: Callable[[str], None] | None = None
    ) -> Completed: ...


class Checklist(Protocol):
    """A `<verify>` or `<verification>` block as understood."""

    @property
    def commands(self) -> Sequence[str]:
        """What paul-lint itself would run."""

    @property
    def undecided(self) -> str | None:
        """Why the commands' statuses alone do not decide; None when they do."""

    def run(self, run_command: RunCommand) -> Sequence[Evidence]: ...
