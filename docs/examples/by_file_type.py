"""Gives Codex the tasks that edit only Python, and Claude the rest."""

from collections.abc import Sequence

from paul_lint import Assignment, Job, Routing, Task, hookimpl


@hookimpl
def paul_assign(job: Job, tasks: Sequence[Task]) -> Routing | None:
    if job.mode not in ("auto", "parallel"):
        return None  # the plan names its executor
    return Routing({task.number: assignment(job.files(task)) for task in tasks})


def assignment(files: Sequence[str]) -> Assignment:
    if files and all(path.endswith(".py") for path in files):
        return Assignment("codex", "only Python")
    return Assignment("claude", "not only Python")
