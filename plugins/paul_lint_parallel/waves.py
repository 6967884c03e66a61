"""Gives each task the first wave with room that comes after all that it waits for."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Mapping

from paul_lint import INLINE, Assignment, Job, Slot, Task
from paul_lint_parallel.dependencies import dependencies

_GIT_WRITE = r"\bgit (?:init|add|commit|stash|checkout|switch|merge|rebase|reset|pull)\b"
_FORBIDDING = r"(?i)\b(?:not|never|avoid|nie)\b|n't"


def schedule(job: Job, assignments: Mapping[int, Assignment]) -> dict[int, Slot]:
    waits = dependencies(job)
    limit = max(job.options.jobs, 1)
    slots: dict[int, Slot] = {}
    sizes: Counter[int] = Counter()
    opening = Slot(1, "depends on no earlier task")
    for task in job.plan.tasks:
        if barrier := _barrier(task, assignments):
            slot = Slot(len(sizes) + 1, f"{barrier} runs alone")
            opening = Slot(slot.wave + 1, f"follows task {task.number}, {barrier}")
        else:
            after = (Slot(slots[n].wave + 1, why) for n, why in waits[task.number].items())
            slot = max((opening, *after), key=lambda slot: slot.wave)
            while sizes[slot.wave] >= limit:
                slot = Slot(slot.wave + 1, f"wave {slot.wave} is full (--jobs {limit})")
        slots[task.number] = slot
        sizes[slot.wave] += 1
    return slots


def _barrier(task: Task, assignments: Mapping[int, Assignment]) -> str | None:
    if task.is_checkpoint:
        return "a checkpoint"
    if task.number in assignments and assignments[task.number].executor == INLINE:
        return "an inline task"
    if _writes_to_git(task):
        return "a task that writes to git"
    return None if task.files else "a task with no declared files"


def _writes_to_git(task: Task) -> bool:
    """Such a command would take in, or sweep away, the half-done work of its neighbours."""
    commands = (re.search(_GIT_WRITE, line) for line in task.text("action").splitlines())
    return any(not re.search(_FORBIDDING, c.string[: c.start()]) for c in commands if c)
