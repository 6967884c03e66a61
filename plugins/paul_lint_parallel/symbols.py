"""Finds where a task uses a name in the code that an earlier task introduces."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence

from paul_lint import Task
from paul_lint_parallel.text import wording

_COMPOUND = r"[^\W_]_[^\W_]|[a-z][A-Z][a-z]"
_KEYWORD = r"def|class|fn|func|function|struct|enum|trait|interface|type|const|funkcj\w+|klas\w+"
_INTRODUCING = r"""(?ix)
    \b(?:add\w*|creat\w+|defin\w+|implement\w*|introduc\w+|export\w*|expos\w+|renam\w+|extend\w*
       |new|dodaj\w*|utw[oó]rz\w*|zdefiniuj|zaimplementuj|now[aąey])\b
"""


def used_symbols(tasks: Sequence[Task]) -> Iterator[tuple[int, int, str]]:
    """The task that uses a symbol, the one that introduces it, and the symbol."""
    owners: dict[str, list[int]] = defaultdict(list)
    for task in tasks:
        text = wording(task)
        introduced = _introduced(text)
        for symbol in _symbols(text):
            yield from ((task.number, owner, symbol) for owner in owners.get(symbol, ()))
        for symbol in introduced:
            owners[symbol].append(task.number)


def _symbols(text: str) -> list[str]:
    """Words that only code has: `saveNote`, `save_note`, `save()` or one in backticks."""
    found = re.findall(r"(`?)(?<![\w/-])(\w+)(\(?)", text)
    names = (name for tick, name, call in found if tick or call or re.search(_COMPOUND, name))
    return [name for name in dict.fromkeys(names) if len(name) > 2]


def _introduced(text: str) -> set[str]:
    names = set(re.findall(rf"\b(?:{_KEYWORD}) `?(\w+)", text))
    for line in text.splitlines():
        if verb := re.search(_INTRODUCING, line):
            names.update(_symbols(line[verb.end() :]))
    return names
