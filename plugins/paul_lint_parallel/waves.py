"""Gives each task the first wave with room that comes after all that it waits for."""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping

from paul_lint import INLINE, Assignment, Job, Slot, Task
from paul_lint_parallel.dependencies import dependencies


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
    return None if task.files else "a task with no declared files"
