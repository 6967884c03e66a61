"""Adds `--format tally`: counts for `check`, and a line for each decision of `apply`."""

from collections import Counter
from collections.abc import Callable, Sequence
from typing import TextIO

from paul_lint import Diagnostic, Event, Reporter, RunState, hookimpl, one_line


@hookimpl
def paul_reporters() -> list[Reporter]:
    return [Reporter("tally", lint=count_findings, run=follow_run)]


def count_findings(findings: Sequence[Diagnostic], out: TextIO) -> None:
    for rule, count in Counter(finding.rule for finding in findings).most_common():
        print(count, rule, file=out)


def follow_run(out: TextIO) -> Callable[[Event, RunState], None]:
    def observe(event: Event, state: RunState) -> None:
        if event.kind == "decided":
            print(f"task {event.task}: {event.data['decision']['action']}", file=out)
        elif event.kind == "run_paused" and state.question:
            print(f"waiting: {one_line(state.question.title)}", file=out)

    return observe
