"""Says which earlier tasks each task must wait for. A doubt counts as a wait."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence

from paul_lint import Job, Task
from paul_lint.paths import overlapping
from paul_lint_parallel.mentions import file_names, mentioned_names
from paul_lint_parallel.numbers import mentioned_tasks

_Link = tuple[int, int, str]
"""The later task, the earlier one, and why."""


def dependencies(job: Job) -> dict[int, dict[int, str]]:
    """For each task, the earlier tasks that it waits for, each with the plainest reason."""
    tasks = [task for task in job.plan.tasks if not task.is_checkpoint]
    files = {task.number: job.files(task) for task in tasks}
    waits: dict[int, dict[int, str]] = {task.number: {} for task in job.plan.tasks}
    for links in (_shared_files(files), _numbers(tasks), _names(tasks, files)):
        for later, earlier, reason in links:
            if earlier < later:
                waits[later].setdefault(earlier, reason)
    return waits


def _shared_files(files: Mapping[int, Sequence[str]]) -> Iterator[_Link]:
    owners = defaultdict(list)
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
    for later, earlier in mentioned_tasks(tasks):
        yield later, earlier, f"refers to task {earlier}"


def _names(tasks: Sequence[Task], files: Mapping[int, Sequence[str]]) -> Iterator[_Link]:
    owners: dict[str, dict[int, str]] = defaultdict(dict)
    for number, paths in files.items():
        for path in paths:
            for name in file_names(path):
                owners[name][number] = path
    for task in tasks:
        for name in sorted(mentioned_names(task) & owners.keys()):
            if task.number in owners[name]:
                continue
            for other, path in owners[name].items():
                yield task.number, other, f"mentions {path} of task {other}"
                yield other, task.number, f"changes {path}, which task {task.number} mentions"
