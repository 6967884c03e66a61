"""Keeps a run fixed to its plan and configuration, and weighs edits made while it waited."""

import difflib
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from paul_lint.errors import PaulError
from paul_lint.plan.reader import parse_plan, read_plan
from paul_lint.project import CONFIG_FILE, Project
from paul_lint.run import preflight
from paul_lint.run.decision import Choice, Question
from paul_lint.run.itinerary import plan_itinerary
from paul_lint.run.questions import STOP
from paul_lint.run.records import Record
from paul_lint.run.run import Run
from paul_lint.run.stages import Job
from paul_lint.workspace.change import Change, Entry
from paul_lint.workspace.workspace import Workspace

_CHECKS = ("files", "verify", "done", "verification", "how-to-verify")
_LONGEST_DIFF = 60


def sources_of(job: Job, workspace: Workspace) -> dict[str, Entry]:
    return {
        job.project.key(job.plan.path.absolute()): workspace.store(job.plan.raw, None),
        CONFIG_FILE: workspace.store(job.project.config_bytes, None),
    }


def fixed_job(record: Record, project: Project, path: Path) -> Job:
    """The job as the run has it, whatever is on disk now."""
    state, read = record.state, record.workspace.read
    plan = parse_plan(read(state.sources[state.plan]), path)
    config = read(state.sources[CONFIG_FILE])
    return Job(plan, Project(project.root, project.plugins, config), state.options)


def edited_job(run: Run) -> Job | None:
    """The job as it is on disk, if the run has not seen that version. It must be fit to go on."""
    job, path = run.job, run.job.plan.path
    plan = read_plan(path) if path.exists() else job.plan
    edited = replace(job, plan=plan, project=Project(job.project.root, job.project.plugins))
    sources = sources_of(edited, run.workspace)
    if sources in (run.state.sources, run.state.seen_sources):
        if run.state.run_question:
            run.emit("revision_dropped", sources=sources)
        return None
    preflight.require_sound_plan(edited)
    _require_same_past(run, edited)
    return edited


def confirmation(run: Run, edited: Job) -> Question | None:
    """The question to ask when an edit touches boundaries or checks."""
    before, after = list(_safeguards(run.job)), list(_safeguards(edited))
    if before == after:
        return None
    diff = [line for line in difflib.unified_diff(before, after, n=0) if line[:2] != "@@"][2:]
    more = [f"and {len(diff) - _LONGEST_DIFF} more lines"] if len(diff) > _LONGEST_DIFF else []
    sources = sources_of(edited, run.workspace)
    return Question(
        "revision",
        "The boundaries or checks were edited while the run waited",
        (run.mask("\n".join(diff[:_LONGEST_DIFF] + more)),),
        (
            Choice("yes", "accept", "go on with the edit"),
            Choice("no", "skip", "go on with the plan and configuration as they were"),
            STOP,
        ),
        changes=tuple(Change(key, run.state.sources[key], new) for key, new in sources.items()),
    )


def take_up(run: Run, job: Job) -> None:
    """Go on with another plan, configuration or options."""
    itinerary = plan_itinerary(job)
    done = {number for number, task in run.state.tasks.items() if task.finished}
    ahead = [stop for stop in itinerary.stops if stop.number not in done]
    preflight.refuse(preflight.missing_executors(job, ahead))
    job = preflight.with_consent(job)
    preflight.refuse(preflight.missing_consent(job, job.plan.tasks))
    run.job = job
    sources = sources_of(job, run.workspace)
    run.emit("replanned", options=job.options, itinerary=itinerary, sources=sources)


def _require_same_past(run: Run, edited: Job) -> None:
    """Tasks are known by number, so those that have begun must keep theirs."""
    old, new = run.job.plan.tasks, edited.plan.tasks
    begun = [t for t in run.state.tasks.values() if t.number and (t.attempts or t.answers)]
    for progress in begun:
        index = progress.number - 1
        if progress.stop.fixes is not None:
            moved = len(old) != len(new)
        elif index >= len(new) or new[index].type != old[index].type:
            moved = True
        else:
            renamed = new[index].name != old[index].name
            moved = renamed and (
                len(old) != len(new) or any(t.name == old[index].name for t in new)
            )
        if moved:
            raise PaulError(
                f"The edit to {edited.plan.path} moves task {progress.number}, which has begun. "
                "Take the edit back, or start anew with `paul-lint apply --restart`."
            )


def _safeguards(job: Job) -> Iterator[str]:
    """Each line that decides what may change or what counts as done, with where it stands."""
    plan = job.plan
    parts = [(tag, plan.section(tag)) for tag in ("boundaries", "verification")]
    parts += [("protected", path) for path in plan.protected]
    parts += [(criterion.id, criterion.text) for criterion in plan.criteria]
    for task in plan.tasks:
        parts += [(f"task {task.number} type", task.type)]
        parts += [(f"task {task.number} {tag}", task.text(tag)) for tag in _CHECKS]
        # An action can say that the tests are to fail, and so change what their status is worth.
        checks = job.project.hook.paul_checklist(
            text=task.text("verify"), task=task, project=job.project
        )
        parts += [(f"task {task.number} is judged", checks.undecided or "")] if checks else []
    parts += [("configuration", job.project.config_bytes.decode("utf-8-sig", "replace"))]
    for place, text in parts:
        yield from (f"{place}: {line.strip()}" for line in text.splitlines() if line.strip())
