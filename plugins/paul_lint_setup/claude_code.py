"""The hook and the slash command that `init --claude` adds."""

from __future__ import annotations

import json
import re
from pathlib import Path
from typing import Any

from paul_lint_setup.files import Edit, read, refusal, template, with_line_ends_of

# An `if` holds one tool and one pattern with no braces. Claude Code ignores its letter case.
_FILTERS = [
    f"{tool}(**/.paul/**/{name})"
    for name in ("*PLAN*.md", "*-FIX*.md")
    for tool in ("Write", "Edit")
]


def hook(root: Path, program: str) -> Edit:
    path = root / ".claude" / "settings.json"
    original = read(path)
    settings = _parse(original.removeprefix("\ufeff"), path)
    hooks = settings.setdefault("hooks", {}) if isinstance(settings, dict) else None
    groups = hooks.setdefault("PostToolUse", []) if isinstance(hooks, dict) else None
    if not isinstance(groups, list):
        raise refusal(path, "is not an object in which hooks.PostToolUse can be a list")
    if re.search(r"paul[-_]lint\S* claude-hook", json.dumps(groups)):
        return Edit(path, "it has the hook already")
    command = f"{program} claude-hook"
    group = {
        "matcher": "Write|Edit",
        "hooks": [{"type": "command", "if": rule, "command": command} for rule in _FILTERS],
    }
    groups.append(group)
    indent = re.search(r"\n([ \t]+)", original)
    try:
        text = json.dumps(
            settings, indent=indent[1] if indent else 2, ensure_ascii=False, allow_nan=False
        )
        text.encode()
    except ValueError as error:
        raise refusal(path, f"holds a value that cannot be written back ({error})") from error
    return Edit(
        path,
        "a PostToolUse hook lints each plan that Claude writes",
        "\ufeff" * original.startswith("\ufeff") + with_line_ends_of(original, text + "\n"),
        "\n".join(json.dumps(entry) for entry in group["hooks"]),
    )


def slash_command(root: Path, program: str) -> Edit:
    path = root / ".claude" / "commands" / "paul-lint-apply.md"
    tools = json.dumps([f"Bash({program} {command}:*)" for command in ("apply", "status")])
    text = template("paul-lint-apply.md", program=program, tools=tools)
    if not path.exists():
        return Edit(path, "/paul-lint-apply runs a plan from the conversation", text)
    if read(path).splitlines() == text.splitlines():
        return Edit(path, "it is up to date")
    return Edit(path, "it differs from the template; delete it and run init again for a new one")


def _parse(text: str, path: Path) -> Any:
    def unique(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
        members: dict[str, Any] = {}
        for key, value in pairs:
            if key in members:
                raise refusal(path, f"has the key '{key}' twice, and one would be lost")
            members[key] = value
        return members

    try:
        return json.loads(text, object_pairs_hook=unique) if text.strip() else {}
    except (ValueError, RecursionError) as error:
        raise refusal(path, f"is not valid JSON ({error})") from error
