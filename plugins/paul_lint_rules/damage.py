"""What a syntax slip already explains, so that one slip gives one finding."""

from __future__ import annotations

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from paul_lint import Plan, Task

_MAY_HIDE_TEXT = ("cut-off", "unclosed-tag", "stray-tag", "misplaced-tag", "malformed-tag")


def is_cut_off(plan: Plan) -> bool:
    """Whether the end of the plan is missing, or may be."""
    return any(
        problem.kind == "cut-off" or (problem.repair and ends_plan(plan, problem.repair[0].start))
        for problem in plan.problems
        if problem.kind in ("cut-off", "unclosed-tag")
    )


def ends_plan(plan: Plan, offset: int) -> bool:
    return len(plan.text) - offset < 1000 and not plan.text[offset:].strip()


def may_hide_text(plan: Plan) -> bool:
    """Whether something that seems absent may only have been misread."""
    return any(problem.kind in _MAY_HIDE_TEXT for problem in plan.problems)


def has_conflicted_frontmatter(plan: Plan) -> bool:
    return any(
        problem.kind == "conflict-marker" and problem.span.start < plan.frontmatter_span.end
        for problem in plan.problems
    )


def is_damaged(plan: Plan, task: Task) -> bool:
    """Whether a slip in the task's own tags explains what it lacks."""
    if not plan.problems:
        return False
    # With so many slips nothing about a task is certain, and the search would be quadratic.
    if len(plan.problems) > 200 or (task is plan.tasks[-1] and is_cut_off(plan)):
        return True
    return any(
        problem.kind in _MAY_HIDE_TEXT and task.span.start <= problem.span.start < task.span.end
        for problem in plan.problems
    )
