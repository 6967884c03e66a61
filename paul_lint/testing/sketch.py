"""Writes out a plan of which a test gives only what matters to it."""

from __future__ import annotations

import json
from collections.abc import Mapping, Sequence


def sketch_plan(
    tasks: Sequence[Mapping[str, str]],
    *,
    delegation: str = "auto",
    protect: Sequence[str] = (),
    verification: Sequence[str] = (),
) -> str:
    """A task is its tags by name, and perhaps a `type`. What an `auto` task lacks is filled in."""
    is_autonomous = all(task.get("type", "auto") == "auto" for task in tasks)
    sections = {
        "objective": ["## Goal", "Have the content."],
        "tasks": [_task(task) for task in tasks],
        "boundaries": protect and ["## DO NOT CHANGE", *(f"- {bullet}" for bullet in protect)],
        "verification": [f"- [ ] {item}" for item in verification],
    }
    lines = ["---", "phase: 01-example", "plan: 01", "type: execute", "wave: 1", "depends_on: []"]
    files = (name.strip() for task in tasks for name in task.get("files", "").split(","))
    lines += [f"files_modified: {json.dumps([*dict.fromkeys(filter(None, files))])}"]
    lines += [f"autonomous: {str(is_autonomous).lower()}", f"delegation: {delegation}", "---"]
    for tag, body in sections.items():
        lines += ["", f"<{tag}>", *body, f"</{tag}>"] if body else []
    return "\n".join(lines) + "\n"


def _task(given: Mapping[str, str]) -> str:
    tags = dict(given)
    kind = tags.pop("type", "auto")
    if kind == "auto" and "files" in tags:
        first = tags["files"].split(",")[0]
        usual = {"name": f"Make {first}", "files": "", "action": "Write the content."}
        tags = usual | {"verify": f"test -f {first}", "done": "The content is there."} | tags
    body = "".join(f"  <{tag}>{text}</{tag}>\n" for tag, text in tags.items())
    return f'<task type="{kind}">\n{body}</task>'
