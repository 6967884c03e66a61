"""`paul-lint claude-hook`: lints the plan named in the hook event on stdin."""

from __future__ import annotations

import argparse
import json
import sys
from pathlib import Path

from paul_lint import Linter, PaulError, Plugins, Project, find_plans, one_line, read_plan

EXIT_TO_CLAUDE = 2
"""The one exit code with which Claude Code shows a hook's stderr to the model."""
MAX_SHOWN = 20


def configure(parser: argparse.ArgumentParser) -> None:
    parser.epilog = "It exits with 2, which hands stderr to Claude, when the plan has errors."


def run(args: argparse.Namespace, plugins: Plugins) -> int:
    path = _written_file()
    if path not in find_plans(path.parent):
        return 0
    try:
        linter = Linter(Project.enclosing(path, plugins))
        found = [] if linter.excludes(path) else linter.lint(read_plan(path))
    except PaulError as error:
        # Broken configuration is for the person to see; its usual code, 2, would go to Claude.
        raise PaulError(str(error)) from error
    errors = [finding for finding in found if finding.severity == "error"]
    if not errors:
        return 0
    lines = [f"paul-lint found errors in {one_line(str(path), 500)}. Mend them before you go on:"]
    lines += [str(error._replace(path=path.name)) for error in errors[:MAX_SHOWN]]
    if len(errors) > MAX_SHOWN:
        lines.append(f"And {len(errors) - MAX_SHOWN} more.")
    print("\n".join(lines), file=sys.stderr)
    return EXIT_TO_CLAUDE


def _written_file() -> Path:
    try:
        event = json.loads(sys.stdin.buffer.read())
        return Path(event.get("cwd", ""), event["tool_input"]["file_path"]).absolute()
    except (ValueError, LookupError, TypeError, AttributeError) as error:
        raise PaulError(
            "claude-hook reads Claude Code's PostToolUse event on stdin, and found no "
            "tool_input.file_path there. To lint a plan yourself, use `paul-lint check`."
        ) from error
