"""The hooks. Built-in plugins use these and nothing else."""

# A hook specification is a signature and a docstring.
# mypy: disable-error-code="empty-body"

from __future__ import annotations

from typing import TYPE_CHECKING

import pluggy

if TYPE_CHECKING:
    from collections.abc import Iterable, Mapping, Sequence

    from paul_lint.executor import Executor, Outcome, Request
    from paul_lint.extensions import Reporter, Subcommand
    from paul_lint.lint.rule import Rule
    from paul_lint.plan.model import Task
    from paul_lint.process.supervisor import Supervisor
    from paul_lint.project import Project
    from paul_lint.run.conclusion import Conclusion
    from paul_lint.run.decision import Decision, Question, Situation
    from paul_lint.run.evaluation import Evaluation
    from paul_lint.run.journal import Event
    from paul_lint.run.stages import Assignment, Brief, Checklist, Job, Routing, Slot
    from paul_lint.run.state import RunState

hookspec = pluggy.HookspecMarker("paul_lint")
hookimpl = pluggy.HookimplMarker("paul_lint")


@hookspec
def paul_rules(project: Project) -> Iterable[Rule]:
    """Register lint rules."""


@hookspec
def paul_executors(project: Project) -> Iterable[Executor]:
    """Register agents that can do tasks and judge them."""


@hookspec
def paul_reporters() -> Iterable[Reporter]:
    """Register output formats for `check` and `apply`."""


@hookspec
def paul_commands() -> Iterable[Subcommand]:
    """Register subcommands of `paul-lint`."""


@hookspec(firstresult=True)
def paul_checklist(text: str, task: Task | None, project: Project) -> Checklist | None:
    """Find the commands that are safe to run in a task's checks, or the plan's when no task."""


@hookspec(firstresult=True)
def paul_assign(job: Job, tasks: Sequence[Task]) -> Routing | None:
    """Choose an executor for each of `tasks`, which are those that can be delegated."""


@hookspec(firstresult=True)
def paul_schedule(job: Job, assignments: Mapping[int, Assignment]) -> Mapping[int, Slot] | None:
    """Put every task in a wave. With no answer, tasks run one at a time, in order."""


@hookspec(firstresult=True)
def paul_prompt(brief: Brief) -> str | None:
    """Write a task's prompt. The executor's `closing` is added after it."""


@hookspec(firstresult=True)
def paul_execute(
    executor: Executor, request: Request, supervisor: Supervisor, number: int
) -> Outcome | None:
    """Do or review the task with this number. With no answer, the executor's command is started.

    In a parallel wave it is called from several threads.
    """


@hookspec
def paul_evaluate(evaluation: Evaluation) -> None:
    """Check what an attempt changed, and add evidence. Plugins run by their `PAUL_ORDER`."""


@hookspec(firstresult=True)
def paul_decide(situation: Situation) -> Decision | None:
    """Say what follows an attempt, or an executor's failure."""


@hookspec(firstresult=True)
def paul_ask(question: Question) -> str | None:
    """Get the person's answer. With none, the run waits and exits with code 3."""


@hookspec
def paul_conclude(conclusion: Conclusion) -> None:
    """Act on an accepted task or a completed run. After a crash it is called again."""


@hookspec
def paul_event(event: Event, state: RunState) -> None:
    """Observe an event, after it was journalled and `state` took it in."""
