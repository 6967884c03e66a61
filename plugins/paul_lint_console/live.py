"""A run on a terminal: the log in colour, above a row of progress for each task."""

import re
import time
from typing import NamedTuple, TextIO

from rich.console import Console, Group, RenderableType
from rich.live import Live
from rich.spinner import Spinner
from rich.table import Table
from rich.text import Text

from paul_lint import PERSON, Event, RunState, TaskState, one_line, printable
from paul_lint_console.lines import describe

_HIGHLIGHTS = {
    r"^(?:Task \d+|Verification)\b|^Wave \d+|^\w+ execution summary:|^Answers:": "bold",
    r"(?<=: )(?:accepted|completed)\b|^APPLY is complete\.": "green",
    r"(?<=: )(?:retry \d+|warning|to be redone)|→ fallback \w+": "yellow",
    r"^Warning|(?<= )unverified(?=:)": "yellow",
    r"(?<=: )escalated|needs you|^A run would be refused|^Stopped\.": "bold red",
    r"`paul-lint [^`]+`|(?<=: )paul-lint apply .*|/paul:unify": "cyan",
    r"(?<=^[│ ]    )\S.*": "dim",
}
_MARKS = {"accepted": ("✓", "green"), "skipped": ("–", "dim"), "asking": ("?", "yellow")}
_DOING = {"attempt_started": "starting", "agent_returned": "finished", "evaluating": "checking"}


def styled(text: str) -> Text:
    """`text` as inert characters, with paul-lint's own words picked out."""
    result = Text(printable(text))
    for pattern, style in _HIGHLIGHTS.items():
        result.highlight_regex(re.compile(pattern, re.MULTILINE), style)
    return result


class _Row(NamedTuple):
    status: str
    name: str
    executor: str
    attempt: str
    started: float | None
    ended: float | None
    doing: str


class LiveReporter:
    def __init__(self, stream: TextIO) -> None:
        self._console = Console(file=stream, highlight=False)
        self._spinner = Spinner("dots", style="cyan")
        self._doing: dict[int | None, str] = {}
        # The drawing thread reads these rows, and never the state that the run is changing.
        self._rows: list[_Row] = []
        self._live = Live(console=self._console, transient=True, get_renderable=self._table)

    def __call__(self, event: Event, state: RunState) -> None:
        self._follow(event)
        tasks = list(state.tasks.values())
        self._rows = [self._row(task) for task in tasks]
        is_busy = any(task.status in ("running", "evaluating") for task in tasks)
        if state.status != "running" or event.kind == "status" or (state.question and not is_busy):
            self._live.stop()
        elif is_busy:
            self._live.start(refresh=True)
        if text := "\n".join(describe(event, state)):
            self._console.print(styled(text), soft_wrap=True)

    def _follow(self, event: Event) -> None:
        if event.kind == "activity":
            self._doing[event.task] = event.data["text"]
        elif event.kind == "review_started":
            self._doing[event.task] = f"judged by {event.data['executor']}"
        elif event.kind in _DOING:
            self._doing[event.task] = _DOING[event.kind]

    def _row(self, task: TaskState) -> _Row:
        last = task.attempts[-1] if task.attempts else None
        is_busy = task.status in ("running", "evaluating")
        executor = last.executor if last and task.status != "pending" else task.executor
        return _Row(
            task.status,
            f"{task.number} {one_line(task.stop.name, 80)}"
            if task.number
            else "Final verification",
            "you" if executor == PERSON else executor if task.number else "",
            str(len(task.attempts)) if task.is_work and last else "",
            last.started if last else None,
            (last.decided or last.started) if last and not is_busy else None,
            one_line(self._doing.get(task.number, "")) if is_busy else "",
        )

    def _table(self) -> RenderableType:
        table = Table(box=None, expand=True, header_style="dim", padding=(0, 1, 0, 0))
        table.add_column(width=1)
        table.add_column("Task", ratio=1, no_wrap=True, max_width=48)
        table.add_column("Executor", no_wrap=True)
        table.add_column("Try", justify="right")
        table.add_column("Time", justify="right", min_width=5)
        table.add_column(" Now", ratio=1, no_wrap=True)
        for row in self._visible():
            is_busy = row.status in ("running", "evaluating")
            seconds = int((row.ended or time.time()) - row.started) if row.started else None
            elapsed = "" if seconds is None else f"{seconds // 60}:{seconds % 60:02}"
            cells = (row.name, row.executor, row.attempt, elapsed, f" {row.doing}")
            mark = self._spinner if is_busy else Text(*_MARKS.get(row.status, ("·", "dim")))
            table.add_row(mark, *map(Text, cells), style="dim" if row.status == "pending" else None)
        return Group("", table)

    def _visible(self) -> list[_Row]:
        """As many rows as fit, from just before the first unfinished one."""
        rows, room = self._rows, max(self._console.height - 5, 3)
        first = next((i for i, r in enumerate(rows) if r.status not in ("accepted", "skipped")), 0)
        start = max(min(first - 1, len(rows) - room), 0)
        return rows[start : start + room]
