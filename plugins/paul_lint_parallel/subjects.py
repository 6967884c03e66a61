"""Finds tasks that work on one thing from two places, such as an endpoint and its page."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence

from paul_lint import Task
from paul_lint_parallel.kinds import is_code
from paul_lint_parallel.text import alike

_ANY_FILE = r"""(?x)main|index|init|util|helper|common|test|spec|page|file|module|script|source
    |component|service|code|task|readme|create|update|write|with|from|function|package|feature"""


def shared_subjects(
    tasks: Sequence[Task], files: Mapping[int, Sequence[str]]
) -> Iterator[tuple[int, int, str]]:
    """A task, an earlier one that writes code in other folders, and a word that both are about.

    The word is in the name or the file names of each, and in the file names of at least one.
    """
    folders = {n: {path.rpartition("/")[0] for path in paths} for n, paths in files.items()}
    in_files = {
        n: {word for path in paths for word in _words(path.rpartition("/")[2].partition(".")[0])}
        for n, paths in files.items()
    }
    about: dict[str, list[Task]] = defaultdict(list)
    for task in tasks:
        for word in sorted(in_files[task.number] | _words(task.name)):
            for other in about[word]:
                named = word in in_files[task.number] or word in in_files[other.number]
                apart = folders[task.number].isdisjoint(folders[other.number])
                if named and apart and not alike(task, other):
                    yield task.number, other.number, word
            if any(map(is_code, files[task.number])):
                about[word].append(task)


def _words(text: str) -> set[str]:
    words = re.findall(r"[^\W\d_]{4,}", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", text).lower())
    singular = (re.sub(r"(?<![siu])s$", "", word) for word in words)
    return {word for word in singular if not re.fullmatch(_ANY_FILE, word)}
