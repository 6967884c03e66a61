"""Puts independent tasks in one wave, in the mode `parallel`."""

from __future__ import annotations

from typing import TYPE_CHECKING

from paul_lint import hookimpl

if TYPE_CHECKING:
    from collections.abc import Mapping

    from paul_lint import Assignment, Job, Slot


@hookimpl(trylast=True)
def paul_schedule(job: Job, assignments: Mapping[int, Assignment]) -> Mapping[int, Slot] | None:
    if job.mode != "parallel":
        return None
    from paul_lint_parallel.waves import schedule

    return schedule(job, assignments)
