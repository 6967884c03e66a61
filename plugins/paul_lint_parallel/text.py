"""A task's words."""

from paul_lint import Task


def wording(task: Task) -> str:
    """All that the task says, apart from its list of files."""
    return "\n".join(text.value for tag, text in task.fields.items() if tag != "files")
