"""The names that a file goes by, and the names that a task's text uses."""

from __future__ import annotations

import re

from paul_lint import Task


def wording(task: Task) -> str:
    return "\n".join(text.value for tag, text in task.fields.items() if tag != "files")


def file_names(path: str) -> set[str]:
    name = path.casefold().rpartition("/")[2]
    stem = name.partition(".")[0]
    return {name, stem} if len(stem) > 2 and not name.endswith(".txt") else {name}


def mentioned_names(task: Task) -> set[str]:
    text = wording(task).casefold()
    return {*re.findall(r"[\w.-]*\w", text), *re.findall(r"\w+", text)}
