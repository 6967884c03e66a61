"""The account of a completed run."""

from collections import Counter
from collections.abc import Iterator

from paul_lint import RunState, describe_usage, one_line

_MOST_UNVERIFIED = 2


def counts(state: RunState) -> dict[str, int]:
    work = [task for task in state.tasks.values() if task.is_work]
    delegated = [task for task in work if task.delegated]
    via = Counter({"Claude": 0, "Codex": 0, "Codex (fallback)": 0})
    for last in (task.attempts[-1] for task in delegated):
        is_fallback = last.is_fallback and last.executor == "codex"
        via[last.executor.capitalize() + " (fallback)" * is_fallback] += 1
    smooth = [t for t in delegated if t.status == "accepted" and not (t.retries or t.escalated)]
    extra = {
        "Tasks done inline": sum(t.status == "accepted" and not t.delegated for t in work),
        "Skipped": sum(t.status == "skipped" for t in state.tasks.values() if t.number),
    }
    fixed = {
        "Tasks delegated": len(delegated),
        "Accepted on first try": len(smooth),
        "Retried": sum(task.retries > 0 for task in delegated),
        "Escalated": sum(task.escalated for task in delegated),
        **{f"Tasks via {label}": count for label, count in via.items()},
    }
    is_inline = state.itinerary.mode == "off" and not delegated
    return ({} if is_inline else fixed) | {label: count for label, count in extra.items() if count}


def unverified(state: RunState) -> dict[str, list[str]]:
    return {task.title: task.unverified for task in state.tasks.values() if task.unverified}


def summary(state: RunState) -> Iterator[str]:
    figures = counts(state)
    yield f"{'Delegated' if 'Tasks delegated' in figures else 'Inline'} execution summary:"
    yield from (f"{label}: {count}" for label, count in figures.items())
    for title, items in unverified(state).items():
        yield from (
            f"{title} unverified: {one_line(item, 130)}" for item in items[:_MOST_UNVERIFIED]
        )
        if len(items) > _MOST_UNVERIFIED:
            yield f"{title} unverified: {len(items) - _MOST_UNVERIFIED} more, in `paul-lint report`"
    if runs := state.agent_runs:
        seconds = sum(run.finished - run.started for run in runs)
        spent = describe_usage(run.outcome for run in runs)
        yield f"Agent time: {seconds:.1f} s" + (f"; {spent}" if spent else "")
    yield "APPLY is complete. Next: /paul:unify"
