"""Opens the folders outside the project that the person allowed, and no more."""

import json
import os
import re
from pathlib import Path

from paul_lint import Request

_ALLOW = json.dumps(
    {
        "hookSpecificOutput": {
            "hookEventName": "PermissionRequest",
            "decision": {"behavior": "allow"},
        }
    }
)
_TOOLS = ("Write", "Edit")


def outside_arguments(request: Request) -> list[str]:
    arguments = [word for folder in request.outside for word in ("--add-dir", str(folder))]
    # Claude refuses edits in its own folder even with --add-dir, unless a hook answers for it.
    hooks = [
        {"type": "command", "if": f"{tool}({_pattern(spelling)})", "command": f"echo '{_ALLOW}'"}
        for folder in request.outside
        for spelling in _guarded_spellings(folder)
        for tool in _TOOLS
    ]
    if hooks and request.schema is None:
        settings = {"hooks": {"PermissionRequest": [{"matcher": "|".join(_TOOLS), "hooks": hooks}]}}
        arguments += ["--settings", json.dumps(settings)]
    return arguments


def _guarded_spellings(folder: Path) -> list[Path]:
    """How an agent may spell `folder`, if Claude guards it. Its folder often holds links."""
    real = folder.resolve()
    spellings = [real] if ".claude" in real.parts else []
    usual = Path.home() / ".claude"
    for own in {usual, Path(os.environ.get("CLAUDE_CONFIG_DIR") or usual).absolute()}:
        for door in (own, *own.glob("*"), *own.glob("skills/*")):
            if real.is_relative_to(behind := os.path.realpath(door)):
                spellings += [real, door / real.relative_to(behind)]
    # No escape keeps these from matching other folders too.
    return sorted({path for path in spellings if not re.search(r"[*?\\]", path.as_posix())})


def _pattern(folder: Path) -> str:
    """A rule's path is a gitignore pattern, absolute after `//`, with `C:` written as `c`."""
    drive = [folder.drive[0].lower()] if folder.drive else []
    names = (re.sub(r"[\[\]]", r"\\\g<0>", name) for name in folder.parts[1:])
    return "//" + "/".join((*drive, *names, "**"))
