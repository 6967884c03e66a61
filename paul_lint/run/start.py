"""Begins a run or picks one up again, and previews one without starting it."""

import os
import time
from collections.abc import Iterator, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from paul_lint.errors import EXIT_OK, UsageError
from paul_lint.plan.reader import read_plan
from paul_lint.project import Project
from paul_lint.run import preflight, revision
from paul_lint.run.codec import encode
from paul_lint.run.itinerary import plan_itinerary
from paul_lint.run.journal import FORMAT, Event
from paul_lint.run.loop import Loop
from paul_lint.run.questions import names
from paul_lint.run.records import Record, Records, identity
from paul_lint.run.recovery import abandoned_work, recover_last
from paul_lint.run.run import Run
from paul_lint.run.scribe import Observer, Scribe
from paul_lint.run.stages import Job, Options
from paul_lint.run.state import Itinerary, RunState, TaskState

KEPT_RUNS = 10


def apply(
    project: Project,
    path: Path,
    given: Mapping[str, Any],
    report: Observer,
    *,
    answer: str | None = None,
    restart: bool = False,
) -> int:
    """Start or continue the plan's run with the options `given`, and return the exit code."""
    records = Records(project)
    with records.locked():
        stopped = recover_last(records)
        record = records.latest(path)
        if record and restart and record.damaged:
            record = None
        if record and record.state.status == "completed" and not restart:
            return _repeat_summary(record, path, report)
        unfinished = record if record and not record.state.finished else None
        if unfinished and not restart:
            run = _resume(unfinished, project, path, given, report)
        else:
            if answer is not None:
                raise UsageError("No run of this plan has asked anything, so drop --answer.")
            job = Job(read_plan(path), project, merged(Options(), given))
            run = _begin(records, job, unfinished, report, restart=restart)
        if stopped:
            run.notice("warning", f"Stopped {stopped} process(es) that a killed run had left.")
        code = Loop(run, answer).drive()
        records.clean(KEPT_RUNS)
        return code


def preview(project: Project, path: Path, given: Mapping[str, Any]) -> tuple[Job, RunState]:
    """The job and state that `apply` would go on from. Nothing is written."""
    record = Records(project).latest(path)
    state = record.state if record and not record.state.finished else RunState()
    was_declined = record and state.seen_sources != state.sources
    job = (
        revision.fixed_job(record, project, path)
        if record and was_declined
        else Job(read_plan(path), project)
    )
    job = replace(job, options=merged(state.options, given))
    state.itinerary = plan_itinerary(job)
    fixes = {n: task for n, task in state.tasks.items() if task.stop.fixes is not None}
    state.tasks = fixes | {
        stop.number: replace(state.tasks.get(stop.number) or TaskState(stop), stop=stop)
        for stop in state.itinerary.stops
    }
    return job, state


def refusals(job: Job, itinerary: Itinerary, *, restart: bool) -> Iterator[str]:
    yield from preflight.unfinished_business(job, restart=restart)
    yield from preflight.missing_executors(job, itinerary.stops)


def merged(options: Options, given: Mapping[str, Any]) -> Options:
    allowed = dict.fromkeys([*options.allow_outside, *given.get("allow_outside", ())])
    return replace(options, **{**given, "allow_outside": tuple(allowed)})


def _begin(
    records: Records, job: Job, unfinished: Record | None, report: Observer, *, restart: bool
) -> Run:
    preflight.require_sound_plan(job)
    itinerary = plan_itinerary(job)
    reasons = list(refusals(job, itinerary, restart=restart))
    job = job if reasons else preflight.with_consent(job)
    preflight.refuse([*reasons, *preflight.missing_consent(job, job.plan.tasks)])
    question = unfinished.state.run_question if unfinished else None
    if unfinished:
        scribe = Scribe(unfinished)
        scribe.emit("run_ended", steps=[abandoned_work(scribe)], status="replaced")
    record = records.create()
    run = _run(record, job, report)
    run.emit(
        "run_started",
        format=FORMAT,
        id=record.id,
        plan=job.project.key(job.plan.path.absolute()),
        **_owner(),
        options=job.options,
        itinerary=itinerary,
        sources=revision.sources_of(job, run.workspace),
    )
    if unfinished and question and question.kind == "leftovers":
        message = (
            f"Run {unfinished.id} was killed, and what changed since stays: "
            f"{names(question.changes)}. `paul-lint aside --run {unfinished.id} --all` has the "
            "earlier versions."
        )
        run.notice("warning", message)
    return run


def _resume(
    record: Record, project: Project, path: Path, given: Mapping[str, Any], report: Observer
) -> Run:
    job = revision.fixed_job(record, project, path)
    run = _run(record, job, report)
    if (options := merged(job.options, given)) != job.options:
        revision.take_up(run, replace(job, options=options))
    run.emit("resumed", **_owner())
    return run


def _owner() -> dict[str, Any]:
    return {"owner": identity(os.getpid()), "token": os.urandom(16).hex()}


def _run(record: Record, job: Job, report: Observer) -> Run:
    def observe(event: Event, state: RunState) -> None:
        run.job.project.hook.paul_event(event=event, state=state)

    run = Run(record, job, [report, observe])
    return run


def _repeat_summary(record: Record, path: Path, report: Observer) -> int:
    state = record.state
    changed = "" if _is_as_run(record, path) else " The plan has been edited since."
    message = f"This plan's run is complete.{changed} --restart runs it again."
    report(Event("notice", time.time(), None, {"level": "info", "message": message}), state)
    report(Event("run_ended", state.updated, None, encode({"status": "completed"})), state)
    return EXIT_OK


def _is_as_run(record: Record, path: Path) -> bool:
    if record.cleaned or not path.exists():
        return True
    return record.workspace.read(record.state.sources[record.state.plan]) == path.read_bytes()
