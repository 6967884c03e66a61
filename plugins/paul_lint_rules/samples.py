"""Builds the rules' examples from their one interesting part."""

from __future__ import annotations

_FIELDS = {
    "name": "Add login",
    "files": "src/login.py",
    "action": "Check the password.",
    "verify": "pytest -q",
    "done": "Users can log in",
}
CHECKPOINT = """\
<task type="checkpoint:human-verify">
  <what-built>A login page</what-built>
  <how-to-verify>Open /login and sign in.</how-to-verify>
</task>
"""


def task(kind: str = "auto", **changes: str | None) -> str:
    """A sound task, but for `changes`; None leaves a field out."""
    fields = {**_FIELDS, **changes}
    body = "".join(f"  <{tag}>{text}</{tag}>\n" for tag, text in fields.items() if text is not None)
    return f'<task type="{kind}">\n{body}</task>\n'


TASK = task()


def tasks(*members: str) -> str:
    return section("tasks", "".join(members or [TASK]).rstrip("\n"))


def section(tag: str, body: str) -> str:
    return f"<{tag}>\n{body}\n</{tag}>\n"


def front(*lines: str) -> str:
    return "\n".join(["---", *lines, "---\n"])


TASKS = tasks()
