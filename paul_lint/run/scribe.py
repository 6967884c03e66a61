"""The one way in which a run's state and the person's files change: journal first, then effect."""

import threading
import time
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any, Literal

from paul_lint.run.codec import encode
from paul_lint.run.history import Step
from paul_lint.run.journal import Event
from paul_lint.run.records import Record
from paul_lint.run.replay import advance
from paul_lint.run.state import RunState, Window
from paul_lint.workspace.change import Change, Entry

Observer = Callable[[Event, RunState], None]

# Losing any other event to a power cut only repeats work.
_DURABLE = {"run_started", "window_opened", "answered", "run_paused", "run_ended"}


class Scribe:
    def __init__(self, record: Record) -> None:
        self.record, self.state, self.workspace = record, record.state, record.workspace
        self._lock = threading.RLock()

    def emit(
        self, kind: str, task: int | None = None, steps: Iterable[Step] = (), **data: Any
    ) -> None:
        """Journal an event, carry out its written steps, and tell the observers."""
        if steps := [step for step in steps if step.changes]:
            data["steps"] = steps
        with self._lock:
            event = Event(kind, round(time.time(), 3), task, encode(data))
            self.record.journal.append(event, durable=bool(steps) or kind in _DURABLE)
            advance(self.state, event)
            if steps:
                self.finish_writes()
            self.tell(event)

    def announce(self, kind: str, task: int | None = None, **data: Any) -> None:
        """Tell the observers something that is not worth keeping."""
        with self._lock:
            self.tell(Event(kind, round(time.time(), 3), task, encode(data)))

    def tell(self, event: Event) -> None:
        """Pass an event to the observers. A run that is only being tidied has none."""

    def notice(
        self, level: Literal["info", "warning"], message: str, task: int | None = None
    ) -> None:
        self.emit("notice", task, level=level, message=message)

    def finish_writes(self) -> None:
        """Carry out journalled writes. A file that someone has changed since then stays."""
        if not self.state.unwritten:
            return
        for step in self.state.unwritten:
            self.workspace.apply([c for c in step.changes if self._awaits(c)])
        self.emit("written")

    def look(self) -> tuple[list[Change], Window]:
        """What has changed in the open window, and the window as one would open now."""
        window = self.state.window
        assert window
        now = self._snapshot(window.watch, window.rules)
        return self.workspace.changes(window.snapshot, now), replace(window, snapshot=now)

    def standing(self, changes: Iterable[Change]) -> list[Change]:
        """The changes that are still what is on disk."""
        return [c for c in changes if self.workspace.capture(c.path) == c.after]

    def up_to_now(self, stretches: Mapping[str, list[Change]]) -> list[Change]:
        """Each path from its first state to what is on disk, the person's edits included."""
        spans = (_span(stack, self.workspace.capture(path)) for path, stack in stretches.items())
        return [change for change in spans if change.before != change.after]

    def taking_back(self, changes: Iterable[Change], task: int | None, why: str) -> Step:
        """The step that sets changes aside, leaving any file that was edited since."""
        return Step("paul-lint", tuple(c.reversed() for c in self.standing(changes)), task, why)

    def _snapshot(self, watch: Sequence[str], rules: str | None) -> str:
        return self.workspace.snapshot(watch, rules_of=rules)

    def _awaits(self, change: Change) -> bool:
        return self.workspace.capture(change.path) == change.before


def _span(stack: list[Change], now: Entry | None) -> Change:
    """What discarded the person's edit stands alone, so that taking it back gives that edit."""
    last = stack[-1]
    if now == last.after and (len(stack) == 1 or (last.discarded and last.before)):
        return last
    return replace(stack[0], after=now, discarded=False)
