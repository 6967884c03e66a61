"""A run as one JSON event a line."""

import json
from typing import TextIO

from paul_lint import Event, RunState
from paul_lint_console.lines import describe
from paul_lint_console.summary import counts, unverified

# The journal holds more events and fields; these are the ones that programs may rely on.
FIELDS = {
    "run_started": ("id", "plan", "options"),
    "resumed": (),
    "replanned": ("options",),
    "notice": ("level",),
    "attempt_started": ("executor",),
    "attempt_finished": ("outcome",),
    "put_back": (),
    "set_aside": (),
    "attempts_voided": ("tasks", "why"),
    "decided": ("decision", "evidence"),
    "answered": ("answer",),
    "sleeping": ("until",),
    "committed": ("commit",),
    "run_paused": ("status", "question"),
    "run_ended": ("status",),
}


class JsonReporter:
    def __init__(self, stream: TextIO) -> None:
        self._stream = stream

    def __call__(self, event: Event, state: RunState) -> None:
        if event.kind in ("dry_run", "status"):
            shown = dict(event.data)
        elif event.kind in FIELDS:
            shown = {"event": event.kind, "at": event.at, "task": event.task}
            shown |= {name: event.data[name] for name in FIELDS[event.kind]}
            shown["message"] = "\n".join(describe(event, state))
        else:
            return
        if event.kind == "run_ended":
            shown |= {"summary": counts(state), "unverified": unverified(state)}
        print(json.dumps(shown), file=self._stream, flush=True)
