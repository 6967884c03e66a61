"""Finds where a task refers to others by number or position, in English or Polish."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence

from paul_lint import Task
from paul_lint_parallel.text import wording

_TASK = r"(?:task(?:s|a|u|i|iem|ów|ach|ami)?|zada(?:ni(?:e|a|u|em|ach|ami)|ń)|zad\.)"
_NUMBER = r"\#?\d{1,4}"
_TO = r"(?:-|–|—|\.\.|to|through|do)"
_BY_NUMBER = rf"""(?ix)
    (?:\b{_TASK}[ -]?(?:nr\.?[ ]|no\.[ ])? | \b(?-i:T)(?=\d{{1,2}}\b))
    ({_NUMBER} (?:[ ]?(?:{_TO}|,[ ]and|[,+/&]|and|or|i|oraz)[ ]?{_NUMBER})*)
"""
_EARLIER = r"previous|prior|preceding|earlier|above|other|poprzedn\w+|wcześniejsz\w+|powyższ\w+"
_BY_POSITION = rf"(?i)\b(?:{_EARLIER})\s(?:\w+\s)?{_TASK}\b|\b{_TASK}\s(?:above|powyżej|wyżej)\b"
_ORDINALS = ("first|pierwsz", "second|drugi", "third|trzeci", "fourth|czwart", "fifth|piąt")


def mentioned_tasks(tasks: Sequence[Task]) -> Iterator[tuple[int, int]]:
    """Pairs of a task's number and that of a task that it refers to."""
    # Writers number their tasks in the names, and often skip checkpoints when they count.
    labels = {task.number: _label(task) or place for place, task in enumerate(tasks, 1)}
    for index, task in enumerate(tasks):
        text = wording(task)
        ranges = list(_ranges(text))
        if label := _label(task):
            ranges = [numbers for numbers in ranges if numbers != range(label, label + 1)]
        if re.search(_BY_POSITION, text):
            yield from ((task.number, other.number) for other in tasks[:index])
        for numbers in set(ranges):
            for other in tasks:
                if other.number in numbers or labels[other.number] in numbers:
                    yield task.number, other.number


def _label(task: Task) -> int | None:
    match = re.match(rf"(?i)\W*(?:{_TASK}|t)[ -]?#?(\d{{1,4}})\b", task.text("name"))
    return int(match[1]) if match else None


def _ranges(text: str) -> Iterator[range]:
    for numbers in re.findall(_BY_NUMBER, text):
        for first, last in re.findall(rf"(\d+)(?: ?{_TO} ?#?(\d+))?", numbers):
            yield range(int(first), max(int(first), int(last or 0)) + 1)
    for number, ordinal in enumerate(_ORDINALS, 1):
        if re.search(rf"(?i)\b(?:{ordinal})\w{{0,3}} {_TASK}\b|\bzadani\w+ (?:{ordinal})", text):
            yield range(number, number + 1)
