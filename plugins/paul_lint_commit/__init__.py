"""With `--commit`, makes one commit of each accepted task's changes and of nothing else."""

from __future__ import annotations

from typing import TYPE_CHECKING

from paul_lint import hookimpl

if TYPE_CHECKING:
    from paul_lint import Conclusion


@hookimpl
def paul_conclude(conclusion: Conclusion) -> None:
    if conclusion.job.options.commit and conclusion.task and not conclusion.task.commit:
        from paul_lint_commit.task import commit_task

        commit_task(conclusion, conclusion.task)
