"""What plugins register besides rules and executors."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, NamedTuple, TextIO

if TYPE_CHECKING:
    from paul_lint.lint.engine import Diagnostic
    from paul_lint.run.journal import Event
    from paul_lint.run.state import RunState


class Subcommand(NamedTuple):
    """`paul-lint NAME`. The module is imported only when the command is used.

    It defines `configure(parser)`, and `run(args, plugins)`, which returns the exit code.
    """

    name: str
    help: str
    module: str


class Reporter(NamedTuple):
    """An output format, chosen with `--format NAME`."""

    name: str
    lint: Callable[[Sequence[Diagnostic], TextIO], None] | None = None
    """Writes the findings of `check`."""
    run: Callable[[TextIO], Callable[[Event, RunState], None]] | None = None
    """Makes the observer that writes the events of `apply`."""
