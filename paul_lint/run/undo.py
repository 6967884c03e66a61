"""Takes back a run or a task, and brings back what was set aside."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from paul_lint.atomic import write_atomically
from paul_lint.errors import PaulError, UsageError
from paul_lint.run.history import Step, net, stretches
from paul_lint.run.questions import names
from paul_lint.run.records import Record
from paul_lint.run.recovery import abandoned_work
from paul_lint.run.scribe import Scribe
from paul_lint.run.state import RunState
from paul_lint.workspace.change import Change


def undo_run(record: Record, *, force: bool = False) -> list[Change]:
    state, scribe = record.state, Scribe(record)
    if state.status == "undone" and not force:
        return []
    unseen = Step("agent", _leftovers(state, force=force))
    step = _reversal(scribe, [*state.history, unseen], None, force=force)
    scribe.emit("run_ended", steps=[abandoned_work(scribe), unseen, step], status="undone")
    return list(step.changes)


def undo_task(record: Record, number: int, *, force: bool = False) -> list[Change]:
    state, scribe = record.state, Scribe(record)
    if number not in state.tasks:
        raise UsageError(f"Run {record.id} has no task {number}.")
    if state.status in ("undone", "replaced"):
        raise PaulError(
            f"Run {record.id} was {state.status}, so its tasks cannot be undone singly."
        )
    _leftovers(state, force=False)
    step = _reversal(scribe, state.steps_of(number), number, force=force)
    # PAUL's state must not go on saying that APPLY is complete.
    concluding = state.steps_of(None, since=state.completing_step) if state.completing else []
    reopening = _reversal(scribe, concluding, None, force=force)
    scribe.emit("task_undone", number, [abandoned_work(scribe), step, reopening])
    return [*step.changes, *reopening.changes]


def left_to_caller(record: Record, task: int | None) -> list[str]:
    """What inline tasks changed without declaring it, and undo has therefore left."""
    steps = [step for step in record.state.history if task in (None, step.task)]
    standing = {change.path for change in Scribe(record).standing(net(steps))}
    return sorted(standing & {path for _, path in _callers(steps)})


def _callers(steps: Sequence[Step]) -> set[tuple[int | None, str]]:
    return {(s.task, change.path) for s in steps if s.author == "caller" for change in s.changes}


def bring_back(record: Record, changes: Sequence[Change]) -> None:
    """Give each path what it held before `changes`, saving what it holds now."""
    scribe = Scribe(record)
    wanted = (Change(c.path, scribe.workspace.capture(c.path), c.before) for c in changes)
    step = Step("person", tuple(c for c in wanted if c.before != c.after), why="brought back over")
    scribe.emit("brought_back", steps=[step])


def copy_out(record: Record, changes: Sequence[Change], folder: Path) -> list[Path]:
    """Write what each path held before `changes` under `folder`; a link as its target's text."""
    copies = {
        folder.joinpath(
            *(["outside"] if path.anchor else []), *path.parts[bool(path.anchor) :]
        ): entry
        for path, entry in ((Path(change.path), change.before) for change in changes)
        if entry
    }
    if taken := next((copy for copy in copies if copy.exists() or copy.is_symlink()), None):
        raise PaulError(f"{taken} exists. Give --to an empty folder.")
    for copy, entry in copies.items():
        copy.parent.mkdir(parents=True, exist_ok=True)
        mode = entry.mode if entry.kind == "file" else None
        write_atomically(copy, record.workspace.read(entry), mode)
    return list(copies)


def _leftovers(state: RunState, *, force: bool) -> tuple[Change, ...]:
    question = state.run_question
    if not question or question.kind != "leftovers":
        return ()
    if not force:
        raise PaulError(
            f"Nothing was undone. The run was killed, and since then {names(question.changes)} "
            "changed, by its agent or by you. `paul-lint undo --force` takes these back with the "
            "whole run, and saves them."
        )
    return question.changes


def _reversal(scribe: Scribe, steps: list[Step], task: int | None, *, force: bool) -> Step:
    changes, edited = [], []
    if not force:
        doubtful = _callers(steps)
        steps = [
            replace(s, changes=tuple(c for c in s.changes if (s.task, c.path) not in doubtful))
            for s in steps
        ]
    for path, stack in stretches(steps).items():
        now = scribe.workspace.capture(path)
        if now == stack[0].before:
            continue
        if len(stack) > 1 or now != stack[-1].after:
            edited.append(stack[0])
        changes.append(replace(stack[0], after=now).reversed())
    if edited and not force:
        who = "you or a later task" if task else "you or a later run"
        raise PaulError(
            f"Nothing was undone, because {who} changed {names(edited)} after the run did. "
            "With --force, undo saves those versions and goes ahead."
        )
    return Step("paul-lint", tuple(changes), task, "undone")
