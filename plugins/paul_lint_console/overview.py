"""A run at a glance: before it starts (`--dry-run`), and where it stands (`status`)."""

from collections.abc import Iterator
from itertools import groupby

from paul_lint import Event, RunState, one_line
from paul_lint_console.question import waiting
from paul_lint_console.summary import summary

_NEXT = {
    "running": "`paul-lint status --wait` waits until it stops.",
    "killed": "It was killed. `paul-lint apply` picks it up, and `paul-lint undo` takes it back.",
    "stopped": "`paul-lint apply` continues it, and `paul-lint undo` takes it back.",
}


def dry_run(event: Event, state: RunState) -> Iterator[str]:
    mode = event.data["mode"]
    yield f"Execution mode: {'inline' if mode == 'off' else 'delegated'} (delegation: {mode})"
    yield from event.data["notes"]
    for wave, group in groupby(state.itinerary.stops, lambda stop: stop.wave):
        stops = list(group)
        if wave is None:
            yield "Verification of the whole plan"
            continue
        yield f"Wave {wave}" + (f" ({len(stops)} at once)" if len(stops) > 1 else "")
        for stop in stops:
            branch, stem = "└ " if stop is stops[-1] else "├│"
            yield f"{branch}─ Task {stop.number}: {one_line(stop.name, 90)} → {stop.executor}"
            yield from (
                f"{stem}    {one_line(why)}" for why in (stop.reason, stop.wave_reason) if why
            )
    yield from (f"A run would be refused: {reason}" for reason in event.data["refusals"])
    yield "Dry run: nothing was started or changed."


def status(event: Event, state: RunState) -> Iterator[str]:
    now = event.data["status"]
    yield f"Run {state.id} of {state.plan}: {now}"
    for task in event.data["tasks"]:
        attempts = f", {task['attempts']} attempts" if task["attempts"] > 1 else ""
        title, name = state.tasks[task["number"]].title, one_line(task["name"], 70)
        yield f"{title}: {task['status']} ({task['executor']}{attempts}): {name}"
    yield from (f"Warning: {one_line(warning, 300)}" for warning in state.warnings[-5:])
    if now == "completed":
        yield from summary(state)
    elif event.data["question"] and now != "running":
        yield from waiting(event.data["question"], event.data["path"])
    elif now in _NEXT:
        yield _NEXT[now]
