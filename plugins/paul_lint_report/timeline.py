"""Lays out who worked when. Long waits are shrunk, so that a night's pause hides no work."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from itertools import pairwise

from paul_lint import INLINE, Attempt, Record

_LONGEST_WAIT = 0.05
"""As a share of the time in which something was running."""


@dataclass(frozen=True)
class Bar:
    lane: str
    label: str
    kind: str
    """A decision's action, `void`, `running`, `review`, `checks` or `answer`."""
    anchor: str
    start: float
    end: float
    left: float = 0
    """This and `width` are percentages of the axis."""
    width: float = 0


def outcome_of(attempt: Attempt) -> str:
    if attempt.voided:
        return "void"
    return attempt.decision.action if attempt.decision else "running"


def lanes(record: Record) -> dict[str, list[list[Bar]]]:
    """Each executor's bars, in as many rows as ran at once."""
    bars = sorted([*_work(record), *_checks_and_answers(record)], key=lambda bar: bar.start)
    position = _axis(bars)
    laid_out: dict[str, list[list[Bar]]] = {}
    for bar in bars:
        rows = laid_out.setdefault(bar.lane, [])
        row = next((row for row in rows if row[-1].end <= bar.start), None)
        if row is None:
            rows.append(row := [])
        left = position(bar.start)
        row.append(replace(bar, left=left, width=position(bar.end) - left))
    return dict(sorted(laid_out.items(), key=lambda lane: (lane[0] in ("checks", "you"), lane[0])))


def _work(record: Record) -> Iterator[Bar]:
    for task in record.state.tasks.values():
        for index, attempt in enumerate(task.attempts, 1):
            anchor, name = f"task-{task.number}-{index}", str(task.number or "final")
            if task.is_work:
                end = attempt.finished or record.state.updated
                label = f"{name}.{index}" if len(task.attempts) > 1 else name
                lane = "you" if attempt.executor == INLINE else attempt.executor
                yield Bar(lane, label, outcome_of(attempt), anchor, attempt.started, end)
            for review in attempt.reviews:
                yield Bar(review.executor, name, "review", anchor, review.started, review.finished)


def _checks_and_answers(record: Record) -> Iterator[Bar]:
    opened = None
    for event in record.events():
        if event.kind == "answered" and event.task is not None and event.data["answer"]:
            yield Bar(
                "you",
                str(event.task or "final"),
                "answer",
                f"task-{event.task}",
                event.at,
                event.at,
            )
        elif event.kind == "window_opened" and event.data["window"]["author"] == "checks":
            opened = event
        elif opened and event.kind == "window_closed":
            number = opened.data["window"]["tasks"][0]
            label = str(number or "final")
            yield Bar("checks", label, "checks", f"task-{number}", opened.at, event.at)
            opened = None


def _axis(bars: list[Bar]) -> Callable[[float], float]:
    running = [bar for bar in bars if bar.lane != "you"]
    edges = sorted({time for bar in bars for time in (bar.start, bar.end)})
    starts = sorted(running, key=lambda bar: bar.start, reverse=True)
    longest_wait = max(sum(bar.end - bar.start for bar in running) * _LONGEST_WAIT, 0.01)
    at, length, busy_until = dict.fromkeys(edges[:1], 0.0), 0.0, 0.0
    for earlier, later in pairwise(edges):
        while starts and starts[-1].start <= earlier:
            busy_until = max(busy_until, starts.pop().end)
        length += later - earlier if busy_until >= later else min(later - earlier, longest_wait)
        at[later] = length
    return lambda time: 100 * at[time] / (length or 1)
