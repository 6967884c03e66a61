"""The append-only file of a run's events: one JSON object a line."""

import json
import os
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from paul_lint.errors import PaulError

FORMAT = 1


@dataclass(frozen=True)
class Event:
    """Something that happened in a run. `data` holds plain JSON values."""

    kind: str
    at: float
    """Seconds since the epoch."""
    task: int | None = None
    data: Mapping[str, Any] = field(default_factory=dict)

    def to_json(self) -> str:
        return json.dumps({"event": self.kind, "at": self.at, "task": self.task, **self.data})


class Journal:
    def __init__(self, path: Path) -> None:
        self.path = path
        self._length = 0

    def read(self) -> Iterator[Event]:
        """Every whole line. A torn last line announced an effect that never began."""
        self._length = 0
        with self.path.open("rb") as file:
            for number, line in enumerate(file, 1):
                if not line.endswith(b"\n"):
                    return
                try:
                    data = json.loads(line)
                    event = Event(data.pop("event"), data.pop("at"), data.pop("task"), data)
                except (ValueError, KeyError, TypeError, AttributeError):
                    if not file.read(1):
                        return
                    raise PaulError(
                        f"Line {number} of {self.path} is damaged, so this run cannot be read. "
                        "Start a new one with `paul-lint apply --restart`."
                    ) from None
                if event.data.get("format", FORMAT) > FORMAT:
                    raise PaulError(f"A newer paul-lint wrote {self.path}. Upgrade to open it.")
                self._length += len(line)
                yield event

    def append(self, event: Event, *, durable: bool) -> None:
        """Add an event after the last whole one read or written, dropping a torn line."""
        line = event.to_json().encode() + b"\n"
        with open(self.path, "ab", opener=lambda name, how: os.open(name, how, 0o600)) as file:
            if file.tell() != self._length:
                file.truncate(self._length)
            file.write(line)
            file.flush()
            if durable:
                os.fsync(file.fileno())
        self._length += len(line)
