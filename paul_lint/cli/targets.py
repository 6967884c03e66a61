"""The arguments by which commands name a plan or a run."""

from __future__ import annotations

from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from paul_lint.errors import UsageError
from paul_lint.layout import current_plan, find_plans, plan_id
from paul_lint.plugins import Plugins
from paul_lint.project import Project
from paul_lint.run.records import Record, Records, open_record
from paul_lint.run.recovery import recover_last


def add_plan_argument(parser: ArgumentParser, default: str) -> None:
    parser.add_argument(
        "plan", metavar="PLAN", nargs="?", help=f"a plan's path or id; by default {default}"
    )


def add_run_arguments(parser: ArgumentParser) -> None:
    """Let a command name a run, for `named_run`."""
    add_plan_argument(parser, "the one that last ran")
    parser.add_argument("--run", type=int, metavar="N", help="an earlier run, by its number")


def named_run(args: Namespace, plugins: Plugins) -> tuple[Project, Record]:
    project, path = named_plan(args.plan, plugins) if args.plan else (_here(plugins), None)
    return project, open_record(project, path, args.run)


@contextmanager
def locked_run(args: Namespace, plugins: Plugins) -> Iterator[Record]:
    """The named run, with no other going on and nothing left running by a killed one."""
    project, found = named_run(args, plugins)
    records = Records(project)
    with records.locked():
        recover_last(records)
        yield Record(project.root, found.folder)


def named_plan(name: str | None, plugins: Plugins) -> tuple[Project, Path]:
    if name is None:
        project = _here(plugins)
        return project, _current(project)
    path = Path(name)
    project = Project.enclosing(path, plugins)
    # A run outlives its plan's file, which an agent may have deleted.
    if path.is_file() or Records(project).latest(path):
        return project, path
    plans = find_plans(path if path.is_dir() else project.root / ".paul")
    meant = [plan for plan in plans if path.is_dir() or plan_id(plan) == name]
    if len(meant) != 1:
        found = f"{len(meant)} plans" if meant else "no plan"
        raise UsageError(f"'{name}' names {found}. Give one plan's path or id.")
    return project, meant[0]


def _here(plugins: Plugins) -> Project:
    return Project.enclosing(Path.cwd(), plugins)


def _current(project: Project) -> Path:
    last = Records(project).last_active()
    if last and not last.state.finished:
        path = project.root / last.state.plan
    elif found := current_plan(project.root):
        path = found
    elif last and last.state.status == "completed":
        path = project.root / last.state.plan
    else:
        raise UsageError("The project has no one current plan. Name it: `paul-lint apply PLAN`.")
    return shortest(path)


def shortest(path: Path) -> Path:
    return path.relative_to(Path.cwd()) if path.is_relative_to(Path.cwd()) else path
