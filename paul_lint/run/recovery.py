"""Picks up after a run that died."""

from paul_lint.process.leftovers import stop_leftovers
from paul_lint.run import questions
from paul_lint.run.history import Step
from paul_lint.run.records import Records
from paul_lint.run.scribe import Scribe
from paul_lint.run.state import RunState


def awaits_caller(state: RunState) -> bool:
    """Whether the open window is an inline task's, which is meant to outlive the process."""
    return any(task.question and task.question.kind == "inline" for task in state.tasks.values())


def abandoned_work(scribe: Scribe) -> Step:
    """What changed while an inline task waited. It stays, and this keeps the earlier versions."""
    is_open = scribe.state.window and awaits_caller(scribe.state)
    return Step("unknown", tuple(scribe.look()[0]) if is_open else ())


def recover_last(records: Records) -> int:
    """Stop what the last run left running, finish its writes, and note what changed unseen.

    The caller holds the project's lock. Returns how many processes were stopped.
    """
    # Each holder of the lock does this first, so only the last one can have left anything.
    record = records.last_active()
    if record is None or record.damaged:
        return 0
    state = record.state
    stopped = stop_leftovers(state.token, state.processes) if state.status == "running" else 0
    is_unseen = state.window is not None and not awaits_caller(state)
    if not (is_unseen or state.unwritten):
        return stopped
    scribe = Scribe(record)
    if is_unseen:
        changes, latest = scribe.look()
        scribe.emit(
            "window_closed",
            steps=[Step("unknown", tuple(changes))],
            snapshot=latest.snapshot,
            voided="the run was killed",
            question=questions.leftovers(changes) if changes else None,
        )
    scribe.finish_writes()
    return stopped
