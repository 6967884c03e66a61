"""Shares a plan's tasks between Claude and Codex by the one-third rule."""

from __future__ import annotations

from typing import TYPE_CHECKING

from paul_lint import hookimpl

if TYPE_CHECKING:
    from collections.abc import Sequence

    from paul_lint import Job, Routing, Task

PAUL_SETTINGS = {
    "routing": {
        "type": "object",
        "description": "How the modes auto and parallel share tasks between Claude and Codex.",
        "additionalProperties": False,
        "properties": {
            "ratio": {
                "type": "number",
                "minimum": 0,
                "maximum": 1,
                "description": "The least share of the tasks that Codex gets; a third if unset.",
            },
            "threshold": {
                "type": "integer",
                "minimum": 0,
                "default": 3,
                "description": "Claude does all of a plan with at most this many tasks.",
            },
        },
    }
}


@hookimpl(trylast=True)
def paul_assign(job: Job, tasks: Sequence[Task]) -> Routing:
    from paul_lint_routing.assign import assign

    return assign(job, tasks)
