"""Finds where a task uses a name in the code that an earlier task introduces."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence

from paul_lint import Task
from paul_lint_parallel.kinds import is_code
from paul_lint_parallel.text import alike, wording

_COMPOUND = r"[^\W_]_[^\W_]|[a-z][A-Z][a-z]"
_KEYWORD = r"def|class|fn|func|function|struct|enum|trait|interface|type|const|funkcj\w+|klas\w+"
_INTRODUCING = r"""(?ix)
    \b(?:add\w*|creat\w+|defin\w+|implement\w*|introduc\w+|export\w*|expos\w+|renam\w+|extend\w*
       |new|dodaj\w*|utw[oó]rz\w*|zdefiniuj|zaimplementuj|now[aąey])\b
"""


def used_symbols(tasks: Sequence[Task]) -> Iterator[tuple[int, int, str]]:
    """The task that uses a symbol, the one that introduces it, and the symbol."""
    owners: dict[str, dict[int, int]] = defaultdict(dict)
    for task in tasks:
        text = wording(task)
        claims = _claims(text)
        for symbol in _symbols(text):
            # Two tasks with the same wording, "add `main()` to…", each make their own.
            stronger = (n for n, claim in owners[symbol].items() if claim > claims.get(symbol, 0))
            yield from ((task.number, owner, symbol) for owner in stronger)
        if _writes_code(task):
            for symbol, claim in claims.items():
                owners[symbol][task.number] = claim


def shared_symbols(tasks: Sequence[Task]) -> Iterator[tuple[int, int, str]]:
    """A task, an earlier one, and a symbol of that one which the task calls or documents."""
    users: dict[str, list[Task]] = defaultdict(list)
    for task in tasks:
        action = task.text("action")
        calls = [n for n in re.findall(r"(?<![\w.])(\w+)\(", action) if re.search(_COMPOUND, n)]
        for name in dict.fromkeys(calls if _writes_code(task) else _symbols(action)):
            others = (other for other in users[name] if not alike(task, other))
            yield from ((task.number, other.number, name) for other in others)
        for name in _symbols(action) if _writes_code(task) else ():
            users[name].append(task)


def _writes_code(task: Task) -> bool:
    return any(is_code(ref.path) or ref.path.endswith(("/", "*")) for ref in task.files)


def _symbols(text: str) -> list[str]:
    """Words that only code has: `saveNote`, `save_note`, `save()` or one in backticks."""
    found = re.findall(r"(`?)(?<![\w/-])(\w+)(\(?)", text)
    names = (name for tick, name, call in found if tick or call or re.search(_COMPOUND, name))
    return [name for name in dict.fromkeys(names) if len(name) > 2]


def _claims(text: str) -> dict[str, int]:
    """How surely the text introduces each symbol: 1 perhaps, 2 likely, 3 by a declaration."""
    verbs = (re.search(_INTRODUCING, line) for line in text.splitlines())
    objects = [_symbols(verb.string[verb.end() :]) for verb in verbs if verb]
    return (
        {name: 1 for names in objects for name in names}
        | {names[0]: 2 for names in objects if names}
        | dict.fromkeys(re.findall(rf"\b(?:{_KEYWORD}) `?(\w+)", text), 3)
    )
