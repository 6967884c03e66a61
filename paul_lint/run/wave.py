"""Starts the attempts of one wave, and records what changed once all is quiet."""

import time
from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from paul_lint.executor import Failure, Outcome
from paul_lint.run import preflight
from paul_lint.run.briefing import prompt_for, task_at
from paul_lint.run.decision import Situation
from paul_lint.run.history import Step
from paul_lint.run.run import Run
from paul_lint.run.settling import INTERRUPTED, record_decision
from paul_lint.run.state import TaskState, Window
from paul_lint.run.together import together
from paul_lint.terminal import list_paths
from paul_lint.workspace.change import Change


def start_wave(run: Run, wave: Sequence[TaskState]) -> None:
    if exhausted := [task for task in wave if run.state.exhausted(task.executor)]:
        return _pass_over(run, exhausted[0])
    # An earlier task may have turned a declared path into a link that leads outside.
    tasks = filter(None, (task_at(run.job, progress.stop) for progress in wave))
    preflight.refuse(preflight.missing_consent(run.job, tasks))
    prompts = [prompt_for(run.job, run.state, progress, wave) for progress in wave]
    refs = run.workspace.git_refs()
    run.open_window("agent", wave)
    results = _attempt_all(run, wave, prompts)
    # The look comes first: an agent may have written a new secret, and then named it.
    changes, latest = run.look()
    for number, outcome, at in results:
        run.emit("attempt_finished", number, outcome=run.masked(outcome), finished=at)
    _record_changes(run, changes, latest, INTERRUPTED if run.stop.is_set() else None)
    _name_moved_refs(run, refs, wave)
    return None


def _pass_over(run: Run, progress: TaskState) -> None:
    name, task = progress.executor, task_at(run.job, progress.stop)
    situation = replace(
        Situation(run.job, run.state, progress, task, name, started=False),
        failure=Failure("quota", "its limit has not reset", run.state.limits[name]),
        failed=(*progress.failed, name),
    )
    record_decision(run, situation, run.decide(situation))


def _attempt_all(
    run: Run, wave: Sequence[TaskState], prompts: list[str]
) -> list[tuple[int, Outcome, float]]:
    """Each task's number, outcome and time of finishing, unless the run was stopped first."""
    results = []

    def attempt(progress: TaskState, prompt: str) -> None:
        number, name = progress.number, progress.executor
        outcome = run.execute(number, name, prompt, run.supervisor(progress, "agent", name))
        run.raise_if_stopped()
        results.append((number, outcome, time.time()))
        run.announce("agent_returned", number)

    jobs = []
    for progress, prompt in zip(wave, prompts, strict=True):
        kept = run.keep_text(prompt)
        run.emit("attempt_started", progress.number, executor=progress.executor, prompt=kept)
        jobs.append(partial(attempt, progress, prompt))
    together(run, jobs)
    return results


def _record_changes(run: Run, changes: list[Change], latest: Window, voided: str | None) -> None:
    """Each change goes to the task that declares it; alone, a task owns them all.

    Any agent's `git reset` reaches a declared file too, so a reset is pinned on none.
    """
    wave = [run.state.tasks[number] for number in latest.tasks]
    by_owner: dict[int | None, list[Change]] = {task.number: [] for task in wave}
    for change in changes:
        is_reset = change.discarded and change.before and change.after
        owners = [t for t in wave if len(wave) == 1 or (t.declares(change.path) and not is_reset)]
        by_owner.setdefault(owners[0].number if len(owners) == 1 else None, []).append(change)
    shared = by_owner.get(None, [])
    run.close_window(
        latest,
        [Step("agent", tuple(own), owner) for owner, own in by_owner.items()],
        diffs={
            task.number: run.keep_text(run.diff(by_owner[task.number] + shared))
            for task in wave
            if task.status != "pending"
        },
        voided=voided,
    )


def _name_moved_refs(run: Run, before: dict[str, str], wave: Sequence[TaskState]) -> None:
    after = run.workspace.git_refs()
    moved = [
        f"{name} ({before.get(name, 'none')[:24]} → {after.get(name, 'none')[:24]})"
        for name in dict.fromkeys([*before, *after])
        if before.get(name) != after.get(name)
    ]
    if moved:
        who = " or ".join(task.title for task in wave)
        run.notice(
            "warning", run.mask(f"{who} moved git's {list_paths(moved, 3)}. That is left as it is.")
        )
