"""A run as lines of text, for a pipe or a log."""

import re
from typing import TextIO

from paul_lint import Event, RunState, printable
from paul_lint_console.lines import describe

# CI runners obey such lines, whoever wrote them.
_CI_COMMAND = re.compile(r"^[ \t]*:(?=:[\w-]+[ :])|#(?=#(?:vso)?\[)", re.MULTILINE)


class PlainReporter:
    def __init__(self, stream: TextIO) -> None:
        self._stream = stream

    def __call__(self, event: Event, state: RunState) -> None:
        if text := "\n".join(describe(event, state)):
            print(_CI_COMMAND.sub(r"\g<0> ", printable(text)), file=self._stream, flush=True)
