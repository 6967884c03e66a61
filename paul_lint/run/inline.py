"""Tasks that the caller does. Their window stays open for hours, while other work goes on."""

from paul_lint.run import questions
from paul_lint.run.briefing import prompt_for
from paul_lint.run.history import Step
from paul_lint.run.records import Records
from paul_lint.run.run import Run
from paul_lint.run.state import TaskState, Window
from paul_lint.workspace.change import Change


def hand_to_caller(run: Run, progress: TaskState) -> None:
    prompt = prompt_for(run.job, run.state, progress, [progress])
    run.open_window("agent", [progress])
    run.emit(
        "attempt_started",
        progress.number,
        executor=progress.executor,
        prompt=run.keep_text(prompt),
        question=questions.inline(progress, prompt),
    )


def take_from_caller(run: Run, progress: TaskState) -> None:
    (declared, other), latest = callers_work(run, progress)
    diff = run.keep_text(run.diff([*declared.changes, *other.changes]))
    run.close_window(latest, [declared, other], diffs={progress.number: diff})


def callers_work(run: Run, progress: TaskState) -> tuple[tuple[Step, Step], Window]:
    """The declared changes and the others, without those that are known not to be the task's."""
    changes, latest = run.look()
    explained = _explained(run, since=progress.attempts[-1].started)
    declared = tuple(change for change in changes if progress.declares(change.path))
    other = tuple(
        c for c in changes if not progress.declares(c.path) and _result(c) not in explained
    )
    return (
        Step("agent", declared, progress.number),
        Step("caller", other, progress.number),
    ), latest


def _explained(run: Run, since: float) -> set[tuple[str, str | None]]:
    """The edits to the plan that this run took up, and what other runs have done meanwhile."""
    others = (
        record.state
        for record in Records(run.job.project).all()
        if record.id != run.state.id and record.journal.path.stat().st_mtime >= since
        if not record.damaged
    )
    theirs = {_result(c) for state in others for step in state.history for c in step.changes}
    return theirs | {(key, entry.blob) for key, entry in run.state.sources.items()}


def _result(change: Change) -> tuple[str, str | None]:
    return change.path, change.after.blob if change.after else None
