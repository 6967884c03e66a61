"""A program to start, and how it ended."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from paul_lint.terminal import printable


@dataclass(frozen=True)
class Command:
    """Arguments reach the program as they are: no shell reads them."""

    argv: Sequence[str]
    stdin: str = ""
    env: Mapping[str, str | None] = field(default_factory=dict)
    """Changes to the environment; None drops a variable."""
    cwd: Path | None = None
    """The project's root by default."""


@dataclass(frozen=True)
class Completed:
    exit_code: int | None
    """None when the program could not be started (`stderr` says why) or had to be stopped."""
    stdout: str = ""
    """The end of the output, which is all of it unless it is long."""
    stderr: str = ""
    seconds: float = 0
    timed_out: bool = False
    started: bool = True

    def describe(self) -> str:
        """How it ended and the last that it said, for a message about a failure."""
        said = printable((self.stderr.strip() or self.stdout.strip())[-500:]).strip()
        if not self.started:
            return said
        ending = "stopped" if self.exit_code is None else f"exit code {self.exit_code}"
        return ": ".join(filter(None, ("timed out" if self.timed_out else ending, said)))
