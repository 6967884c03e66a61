"""What must hold before anything starts."""

import shlex
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path

from paul_lint.errors import PaulError
from paul_lint.layout import resolve_dependency, summary_of
from paul_lint.lint.engine import lint_plan
from paul_lint.plan.model import Task
from paul_lint.run import outside
from paul_lint.run.decision import Choice, Question
from paul_lint.run.records import Records
from paul_lint.run.stages import INLINE, PERSON, Job
from paul_lint.run.state import VERIFICATION, Stop

_MOST_ERRORS_SHOWN = 10


def require_sound_plan(job: Job) -> None:
    errors = [found for found in lint_plan(job.plan, job.project) if found.severity == "error"]
    name = job.plan.path
    if errors:
        lines = (f"{name}:{e.line}:{e.column}: {e.rule}: {e.message}" for e in errors)
        shown = "\n".join(list(lines)[:_MOST_ERRORS_SHOWN])
        raise PaulError(f"The plan has lint errors. Mend them, then apply it again.\n{shown}")
    if not job.plan.tasks:
        raise PaulError(f"{name} has no <task>, so there is nothing to apply.")


def refuse(reasons: Iterable[str]) -> None:
    if listed := list(reasons):
        raise PaulError("\n".join(["The run is refused.", *(f"- {reason}" for reason in listed)]))


def unfinished_business(job: Job, *, restart: bool) -> Iterator[str]:
    """Why the plan's turn has not come, or is over."""
    if not restart and (summary := summary_of(job.plan.path)):
        yield f"{summary.name} exists, so the plan has run. Use --restart to run it again."
    for reference in job.plan.depends_on:
        plans = resolve_dependency(job.project, job.plan.path, reference.value)
        if not plans:
            yield f"The plan depends on '{reference.value}', which is no plan of this project."
        for plan in (plan for plan in plans if not _is_finished(job, plan)):
            yield (
                f"The plan depends on {plan.name}, which has neither a SUMMARY nor a run that "
                "completed with no task skipped, nor its verification."
            )


def missing_executors(job: Job, stops: Iterable[Stop]) -> Iterator[str]:
    names = {stop.executor for stop in stops if stop.number != VERIFICATION} - {INLINE, PERSON}
    if (judge := job.options.judge) not in (None, "off"):
        names.add(judge)
        if not job.project.executor(judge).can_review:
            yield f"The executor '{judge}' has no read-only mode, so it cannot judge."
    for executor in map(job.project.executor, sorted(names)):
        if not executor.installed():
            yield (
                f"The executor '{executor.name}' is not installed: `{executor.program}` was not "
                "found. `paul-lint doctor` says how to get it."
            )


def missing_consent(job: Job, tasks: Iterable[Task]) -> Iterator[str]:
    if paths := outside.unconsented(job, tasks):
        flags = (f"--allow-outside {shlex.quote(str(f))}" for f in outside.folders_of(paths))
        more = f" and {len(paths) - 1} more" if len(paths) > 1 else ""
        yield f"The plan edits {paths[0]}{more} outside the project. Consent with {' '.join(flags)}"


def with_consent(job: Job) -> Job:
    """Ask about declared files outside the project, if there are any and someone is there."""
    paths = outside.unconsented(job, job.plan.tasks)
    if not paths:
        return job
    folders = tuple(map(str, outside.folders_of(paths)))
    question = Question(
        "consent",
        "The plan edits files outside the project.",
        tuple(map(str, paths)),
        (
            Choice("yes", "accept", f"let this run edit {', '.join(folders)}"),
            Choice("no", "stop", "start nothing"),
        ),
    )
    choice = question.choice(job.project.hook.paul_ask(question=question) or "")
    if not choice or choice.action != "accept":
        return job
    allowed = (*job.options.allow_outside, *folders)
    return replace(job, options=replace(job.options, allow_outside=allowed))


def _is_finished(job: Job, plan: Path) -> bool:
    if summary_of(plan):
        return True
    record = Records(job.project).latest(plan)
    if record is None or record.state.status != "completed":
        return False
    return all(task.status == "accepted" for task in record.state.tasks.values())
