"""Shows a run as text or JSON, and asks the person on a terminal."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, TextIO

from paul_lint import Reporter, hookimpl

if TYPE_CHECKING:
    from paul_lint import Event, Question, RunState


@hookimpl
def paul_reporters() -> list[Reporter]:
    return [Reporter("text", run=_text), Reporter("json", run=_json)]


@hookimpl(trylast=True)
def paul_ask(question: Question) -> str | None:
    from paul_lint_console.ask import ask

    return ask(question)


def _text(stream: TextIO) -> Callable[[Event, RunState], None]:
    if stream.isatty():
        from paul_lint_console.live import LiveReporter

        return LiveReporter(stream)
    from paul_lint_console.plain import PlainReporter

    return PlainReporter(stream)


def _json(stream: TextIO) -> Callable[[Event, RunState], None]:
    from paul_lint_console.json_lines import JsonReporter

    return JsonReporter(stream)
