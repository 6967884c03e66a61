"""What an executor is: it describes a command and reads its output. The core owns the process."""

from __future__ import annotations

import json
import shutil
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal

from paul_lint.errors import PaulError

if TYPE_CHECKING:
    from paul_lint.process.command import Command, Completed

_PROBE_SECONDS = 20

FailureKind = Literal[
    "quota", "rate_limit", "overloaded", "connection", "timeout", "auth", "missing", "unknown"
]


@dataclass(frozen=True)
class Request:
    """One job for a fresh agent."""

    prompt: str
    root: Path
    scratch: Path
    """A private folder for files that the command needs."""
    outside: tuple[Path, ...] = ()
    """Folders beyond `root` that the person allowed the agent to edit."""
    schema: Mapping[str, Any] | None = None
    """Set for a review, which must change nothing and answer with JSON of this shape."""

    def shorten(self, path: str) -> str:
        """`path` for a person: relative when it is inside the project."""
        full = Path(path)
        return full.relative_to(self.root).as_posix() if full.is_relative_to(self.root) else path


@dataclass(frozen=True)
class Failure:
    """Why the agent could not do its job, read from its events and never from its prose."""

    kind: FailureKind
    detail: str
    resets_at: float | None = None
    """When a limit ends, in seconds since the epoch."""


@dataclass(frozen=True)
class Usage:
    input_tokens: int | None = None
    output_tokens: int | None = None
    cost_usd: float | None = None


@dataclass(frozen=True)
class Outcome:
    summary: str = ""
    """The agent's last message; for a review, the JSON answer."""
    failure: Failure | None = None
    usage: Usage = field(default_factory=Usage)
    denied: tuple[str, ...] = ()
    """What the agent tried and its own permissions refused."""


@dataclass(frozen=True)
class Health:
    """One line of `paul-lint doctor`."""

    ok: bool
    message: str
    remedy: str = ""


class Reader:
    """Turns one process's output into an outcome. This default reads plain text."""

    finished = False
    """Set once the result has arrived, so that a process that lingers can be stopped."""

    def feed(self, line: str) -> str | None:
        """Take a line of stdout, and return what the agent is doing now, if the line says."""
        return line.strip() or None

    def outcome(self, completed: Completed) -> Outcome:
        if completed.exit_code == 0:
            return Outcome(completed.stdout.strip())
        return Outcome(failure=Failure("unknown", completed.describe()))


class JsonReader(Reader):
    """Reads a program that prints one JSON object a line. Other lines are skipped."""

    def feed(self, line: str) -> str | None:
        if not line.startswith("{"):
            return None
        try:
            event = json.loads(line)
        except (ValueError, RecursionError):
            return None
        return self.take(event)

    def take(self, event: Mapping[str, Any]) -> str | None:
        """Take an event, and return what the agent is doing now, if it says."""
        raise NotImplementedError


class Executor:
    """An agent's command line. A subclass sets `name` and defines `command`."""

    name: str
    """What `delegation:` and `--delegation` call it, in lower case."""
    program: str | None = None
    """The program that must be on PATH, if any."""
    install: str = ""
    """The command that installs that program."""
    timeout: float = 1800
    """Seconds that one attempt may take, unless `--timeout` says otherwise."""
    closing: str = ""
    """Text that ends each of its prompts."""
    can_review: bool = True
    """False when it has no read-only mode, so that it is never given a review."""

    @property
    def label(self) -> str:
        return self.name.capitalize()

    def installed(self) -> bool:
        return self.program is None or shutil.which(self.program) is not None

    def command(self, request: Request) -> Command:
        raise PaulError(f"The executor '{self.name}' defines no command().")

    def reader(self, request: Request) -> Reader:
        return Reader()

    def diagnose(self) -> Iterable[Health]:
        """Check an installed program's version and login, without spending quota."""
        return ()

    def version(self) -> Health:
        """What `program --version` says, for `diagnose`."""
        asked = self.probe("--version")
        if asked.exit_code == 0:
            return Health(True, asked.stdout.strip())
        remedy = f"Run: {self.install}" if self.install else "Install it again."
        return Health(False, f"does not start ({asked.describe()})", remedy)

    def probe(self, *arguments: str) -> Completed:
        """Ask `program` something quick, such as `--version`."""
        from paul_lint.process.command import Command
        from paul_lint.process.supervisor import Supervisor

        supervisor = Supervisor(root=Path.cwd(), token="probe", timeout=_PROBE_SECONDS)
        return supervisor.run(Command((self.program or self.name, *arguments)))
