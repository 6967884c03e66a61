"""`paul-lint show`: print plans as they are understood."""

from __future__ import annotations

import argparse
import json
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from paul_lint.errors import EXIT_FAILED, EXIT_OK, PaulError, UsageError
from paul_lint.layout import find_plans
from paul_lint.plan.model import Plan, Task
from paul_lint.plan.reader import read_plan
from paul_lint.plugins import Plugins
from paul_lint.project import Project
from paul_lint.terminal import printable


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("paths", nargs="+", metavar="PLAN", help="a plan, or a folder of plans")
    parser.add_argument(
        "--format", choices=("text", "json"), default="text", help="json is one object a line"
    )


def run(args: argparse.Namespace, plugins: Plugins) -> int:
    projects: dict[Path, Project] = {}
    code = EXIT_OK
    for path in _plans(args.paths):
        try:
            plan = _read(path)
        except PaulError as error:
            print(f"paul-lint: {printable(str(error))}", file=sys.stderr)
            code = EXIT_FAILED
            continue
        if path.parent not in projects:
            project = Project.enclosing(path.parent, plugins)
            projects[path.parent] = projects.setdefault(project.root, project)
        shown = _describe(plan, projects[path.parent])
        print(json.dumps(shown) if args.format == "json" else printable("\n".join(_lines(shown))))
    return code


def _plans(names: list[str]) -> list[Path]:
    plans = []
    for path in map(Path, names):
        if not path.exists():
            raise UsageError(f"There is no file or folder '{path}'.")
        found = find_plans(path) if path.is_dir() else [path]
        if not found:
            raise UsageError(f"There is no plan under '{path}'.")
        plans += found
    return plans


def _read(path: Path) -> Plan:
    plan = read_plan(path)
    for problem in plan.problems:
        if problem.kind == "too-large":
            raise PaulError(f"{path}: {problem.message}")
    if "\0" in plan.text:
        raise PaulError(f"{path} holds NUL bytes, as UTF-16 does. Run `paul-lint check` on it.")
    return plan


def _describe(plan: Plan, project: Project) -> dict[str, Any]:
    return {
        "path": str(plan.path),
        "delegation": plan.delegation,
        "protected": plan.protected,
        "tasks": [
            {
                "number": task.number,
                "type": task.type,
                "name": task.name,
                "files": list(dict.fromkeys(ref.path for ref in task.files)),
                "commands": _commands(task, project),
            }
            for task in plan.tasks
        ],
        "problems": [
            {"line": plan.position(problem.span.start)[0], "message": problem.message}
            for problem in plan.problems
        ],
    }


def _commands(task: Task, project: Project) -> list[str]:
    if task.is_checkpoint:
        return []
    checklist = project.hook.paul_checklist(text=task.text("verify"), task=task, project=project)
    return list(checklist.commands) if checklist else []


def _lines(shown: dict[str, Any]) -> Iterator[str]:
    yield shown["path"]
    yield f"  Delegation: {shown['delegation']}"
    yield f"  Protected: {', '.join(shown['protected']) or 'nothing'}"
    for task in shown["tasks"]:
        yield f"  Task {task['number']} ({task['type']}): {task['name']}"
        if task["files"]:
            yield f"    Files: {', '.join(task['files'])}"
        for command in task["commands"]:
            yield "    Runs: " + command.replace("\n", "\n          ")
    if not shown["tasks"]:
        yield "  No tasks"
    for problem in shown["problems"]:
        yield f"  Line {problem['line']}: {problem['message']}"
