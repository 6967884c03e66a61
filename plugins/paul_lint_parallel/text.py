"""A task's words."""

import re
from functools import lru_cache

from paul_lint import Task


def wording(task: Task) -> str:
    """All that the task says, apart from its list of files."""
    return "\n".join(text.value for tag, text in task.fields.items() if tag != "files")


def alike(a: Task, b: Task) -> bool:
    """Whether two tasks are one job done on different files, so that shared words mean nothing."""
    ours, theirs = _vocabulary(a.text("action")), _vocabulary(b.text("action"))
    return 4 * len(ours & theirs) >= 3 * max(len(ours), len(theirs))


@lru_cache(maxsize=4096)
def _vocabulary(text: str) -> frozenset[str]:
    words = (word.rstrip(".") for word in re.findall(r"[\w./-]+", text.lower()))
    return frozenset(word for word in words if len(word) > 1 and not re.search(r"[\d./]", word))
