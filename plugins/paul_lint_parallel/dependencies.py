"""Says which earlier tasks each task must wait for. A doubt counts as a wait."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence

from paul_lint import Job, Task, overlapping
from paul_lint_parallel.kinds import by_kind
from paul_lint_parallel.mentions import mentioned_files, mentioned_modules
from paul_lint_parallel.numbers import mentioned_tasks
from paul_lint_parallel.subjects import shared_subjects
from paul_lint_parallel.symbols import shared_symbols, used_symbols

_Link = tuple[int, int, str]
"""The later task, the earlier one, and why."""


def dependencies(job: Job) -> dict[int, dict[int, str]]:
    """For each task, the earlier tasks that it waits for, each with the plainest reason."""
    tasks = [task for task in job.plan.tasks if not task.is_checkpoint]
    files = {task.number: job.files(task) for task in tasks}
    waits: dict[int, dict[int, str]] = {task.number: {} for task in job.plan.tasks}
    signs = (_shared_files(files), _numbers(tasks), _names(tasks, files), by_kind(tasks, files))
    for links in signs:
        for later, earlier, reason in links:
            if earlier < later:
                waits[later].setdefault(earlier, reason)
    return waits


def _shared_files(files: Mapping[int, Sequence[str]]) -> Iterator[_Link]:
    owners: dict[str, list[int]] = defaultdict(list)
    for number, paths in files.items():
        for path in paths:
            # The task before this one already waits for the others.
            for earlier in owners[path][-1:]:
                yield number, earlier, f"shares {path} with task {earlier}"
            owners[path].append(number)
    for wider, path in overlapping(owners):
        for one in owners[wider]:
            for other in owners[path]:
                yield max(one, other), min(one, other), f"shares {path} with task {min(one, other)}"


def _numbers(tasks: Sequence[Task]) -> Iterator[_Link]:
    for number, other in mentioned_tasks(tasks):
        yield number, other, f"refers to task {other}"
        yield other, number, f"task {number} refers to it"


def _names(tasks: Sequence[Task], files: Mapping[int, Sequence[str]]) -> Iterator[_Link]:
    for reader, owner, path in mentioned_files(tasks, files):
        yield reader, owner, f"mentions {path} of task {owner}"
        yield owner, reader, f"changes {path}, which task {reader} mentions"
    for reader, owner, path in mentioned_modules(tasks, files):
        yield reader, owner, f"mentions the module {path} of task {owner}"
    for user, owner, symbol in used_symbols(tasks):
        yield user, owner, f"uses {symbol} from task {owner}"
    for later, earlier, name in shared_symbols(tasks):
        yield later, earlier, f"works with {name}, as task {earlier} does"
    for later, earlier, word in shared_subjects(tasks, files):
        yield later, earlier, f"is about '{word}', as task {earlier} is"
