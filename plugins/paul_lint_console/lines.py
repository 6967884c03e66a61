"""What each event says to a person. The caller may be an agent, so every byte costs context."""

from collections.abc import Callable, Iterator
from datetime import datetime

from paul_lint import INLINE, Event, RunState, TaskState, list_paths, one_line
from paul_lint_console.overview import dry_run, status
from paul_lint_console.question import waiting
from paul_lint_console.summary import summary

_MOST_WARNINGS = 3


def describe(event: Event, state: RunState) -> Iterator[str]:
    if describer := _DESCRIBERS.get(event.kind):
        yield from describer(event, state)
    yield from _set_aside(event, state)


def _opening(event: Event, state: RunState) -> Iterator[str]:
    is_new, mode = event.kind == "run_started", state.itinerary.mode
    yield f"{'Starting' if is_new else 'Continuing'} run {state.id} of {state.plan}"
    yield f"Execution mode: {'inline' if mode == 'off' else 'delegated'}"
    if is_new:
        yield from state.itinerary.notes
    if is_new and mode == "off":
        yield "Hint: `--delegation auto` hands each task to a fresh agent."


def _replanned(event: Event, state: RunState) -> Iterator[str]:
    yield from state.itinerary.notes


def _notice(event: Event, state: RunState) -> Iterator[str]:
    yield ("Warning: " if event.data["level"] == "warning" else "") + event.data["message"]


def _attempt_started(event: Event, state: RunState) -> Iterator[str]:
    task = _task(event, state)
    last = task.attempts[-2].decision if len(task.attempts) > 1 else None
    was_announced = last and last.action in ("retry", "redo")
    if task.is_work and task.executor != INLINE and not was_announced:
        yield f"{task.title}: {one_line(task.stop.name, 70)} → {task.executor.capitalize()}"


def _decided(event: Event, state: RunState) -> Iterator[str]:
    task, decision = _task(event, state), event.data["decision"]
    action = decision["action"]
    if action in ("accept", "escalate"):
        warnings = [e["message"] for e in event.data["evidence"] if e["verdict"] == "warning"]
        yield from (f"{task.title}: warning: {one_line(w, 150)}" for w in warnings[:_MOST_WARNINGS])
        if len(warnings) > _MOST_WARNINGS:
            yield f"{task.title}: {len(warnings) - _MOST_WARNINGS} more in `paul-lint report`"
    if decision["log"]:
        yield decision["log"]
    elif action == "accept":
        yield f"{task.title}: accepted{_tally(task, state)}"
    elif action == "retry":
        yield f"{task.title}: retry {task.retries}: {one_line(decision['reason'], 130)}"
    elif action == "redo":
        yield f"{task.title}: to be redone: {one_line(decision['reason'], 130)}"
    elif action == "escalate":
        yield f"{task.title}: escalated"


def _tally(task: TaskState, state: RunState) -> str:
    passed = sum(item.verdict == "pass" for item in task.attempts[-1].evidence)
    figures = (
        (len(state.changes_of(task.number)), "changed"),
        (passed, "passed"),
        (len(task.unverified), "unverified"),
    )
    always = "changed" if task.is_work else ""
    tally = ", ".join(f"{count} {what}" for count, what in figures if count or what == always)
    return f" ({tally})" if tally else ""


def _answered(event: Event, state: RunState) -> Iterator[str]:
    if event.task is not None and event.data["answer"]:
        task, fix = _task(event, state), event.data.get("fix")
        outcome = f" → fix task {fix['number']}" if fix else ""
        yield f"{task.title}: answered: {one_line(event.data['answer'], 80)}{outcome}"


def _set_aside(event: Event, state: RunState) -> Iterator[str]:
    steps = event.data.get("steps", ())
    for number, step in enumerate(steps, len(state.history) - len(steps) + 1):
        if step["why"] and event.kind != "repaired":
            paths = one_line(list_paths((change["path"] for change in step["changes"]), 3), 120)
            yield f"Set aside the changes to {paths}; saved: `paul-lint aside --restore {number}`"


def _sleeping(event: Event, state: RunState) -> Iterator[str]:
    until = datetime.fromtimestamp(event.data["until"])
    yield f"No executor is left. Sleeping until {until:%Y-%m-%d %H:%M}."


def _committed(event: Event, state: RunState) -> Iterator[str]:
    yield f"{_task(event, state).title}: committed as {event.data['commit'][:10]}"


def _paused(event: Event, state: RunState) -> Iterator[str]:
    if event.data["question"]:
        yield from waiting(event.data["question"], event.data["path"])
    elif event.data["status"] == "stopped":
        yield "Stopped. `paul-lint apply` continues the run, and `paul-lint undo` takes it back."


def _task(event: Event, state: RunState) -> TaskState:
    assert event.task is not None
    return state.tasks[event.task]


_DESCRIBERS: dict[str, Callable[[Event, RunState], Iterator[str]]] = {
    "run_started": _opening,
    "resumed": _opening,
    "replanned": _replanned,
    "notice": _notice,
    "attempt_started": _attempt_started,
    "decided": _decided,
    "answered": _answered,
    "sleeping": _sleeping,
    "committed": _committed,
    "run_paused": _paused,
    "run_ended": lambda _event, state: summary(state),
    "dry_run": dry_run,
    "status": status,
}
