"""Adds a lint rule."""

from collections.abc import Iterator

from paul_lint import Finding, Plan, Project, Rule, hookimpl, rule


@rule(
    "long-task-name",
    "warning",
    passes={"short": '<task type="auto"><name>Add login</name></task>'},
    fails={"rambling": f'<task type="auto"><name>{"Add login and " * 5}more</name></task>'},
)
def long_task_name(plan: Plan, project: Project) -> Iterator[Finding]:
    """A task's name becomes the subject of its commit."""
    for task in plan.tasks:
        if not task.is_checkpoint and len(task.name) > 50:
            yield Finding(task.tag, f"'{task.name}' is over 50 characters. Shorten it.")


@hookimpl
def paul_rules() -> list[Rule]:
    return [long_task_name]
