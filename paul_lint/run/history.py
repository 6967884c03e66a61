"""Every change to a file during a run, and what a series of them comes to."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Literal

from paul_lint.workspace.change import Change

Author = Literal["agent", "caller", "checks", "unknown", "paul-lint", "person"]


@dataclass(frozen=True)
class Step:
    """Changes by one author. paul-lint writes its own and the person's; the rest it has seen.

    A `caller` step is what an inline task changed without declaring it: perhaps not its work.
    After a kill or an abandoned inline task, a change is `unknown`, and no part of the run.
    """

    author: Author
    changes: tuple[Change, ...]
    task: int | None = None
    why: str = ""
    """For a written step that sets something aside, what the person is told."""

    @property
    def is_written(self) -> bool:
        return self.author in ("paul-lint", "person")


def stretches(steps: Iterable[Step]) -> dict[str, list[Change]]:
    """For each path, the run's unbroken stretches of change. The person edited it between two."""
    by_path: dict[str, list[Change]] = {}
    of_the_run = (step for step in steps if step.author not in ("person", "unknown"))
    for change in (change for step in of_the_run for change in step.changes):
        stack = by_path.setdefault(change.path, [])
        if stack and stack[-1].after == change.before:
            first = stack.pop()
            discarded = first.dirty and (change.discarded or change.after is None)
            change = replace(first, after=change.after, discarded=discarded)
        # One that has come to nothing still knows whose work it began with, should it go on.
        stack.append(change)
    changed = {path: [c for c in stack if c.before != c.after] for path, stack in by_path.items()}
    return {path: stack for path, stack in sorted(changed.items()) if stack}


def net(steps: Iterable[Step]) -> list[Change]:
    """What the steps come to, each path since the person last edited it."""
    return [stack[-1] for stack in stretches(steps).values()]
