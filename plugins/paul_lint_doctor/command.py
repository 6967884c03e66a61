"""The checks of `paul-lint doctor`. None of them asks a model anything."""

import argparse
import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Literal, NamedTuple

from paul_lint import (
    CONFIG_FILE,
    Command,
    Executor,
    PaulError,
    Plugins,
    Project,
    Supervisor,
    find_bash,
    find_root,
    lint_plan,
    one_line,
    parse_plan,
)

_OLDEST_GIT = (2, 32)
"""From here on, GIT_CONFIG_GLOBAL keeps the user's settings away from the snapshots."""
_SECONDS = 20


class Row(NamedTuple):
    status: Literal["ok", "note", "problem"]
    subject: str
    message: str
    remedy: str = ""


def configure(parser: argparse.ArgumentParser) -> None:
    parser.epilog = "It spends no quota. The exit code is 1 when there is a problem."


def run(args: argparse.Namespace, plugins: Plugins) -> int:
    problems = 0
    for row in _examine(plugins):
        problems += row.status == "problem"
        print(f"{row.status:<8} {one_line(row.subject):<14} {one_line(row.message, 600)}")
        if row.remedy:
            print(f"{'':<23} {one_line(row.remedy, 600)}")
    print(f"\n{problems or 'No'} problem{'' if problems == 1 else 's'}.")
    return 1 if problems else 0


def _examine(plugins: Plugins) -> Iterator[Row]:
    yield _recent(_program("git", "git", "Install git, and put it on PATH."))
    yield _program("bash", find_bash() or "bash", "Install bash; on Windows, Git for Windows.")
    found = find_root(Path.cwd())
    if found is None:
        yield Row("note", "project", "no .paul/ here or above", "Run: paul-lint init")
    else:
        yield Row("ok", "project", str(found))
    root = found or Path.cwd()
    plugins, faults = _working(root, plugins)
    yield from faults or [Row("ok", "plugins", f"{len(plugins.loaded)} loaded")]
    try:
        project = _exercised(Project(root, plugins))
    except Exception as error:
        remedy = f"Mend {CONFIG_FILE}. What follows was checked without it."
        yield Row("problem", "configuration", _describe(error), remedy)
        project = Project(root, plugins, b"")
    else:
        yield Row("ok", "configuration", CONFIG_FILE if project.config_bytes else "the defaults")
    yield from _executors(project.executors.values())


def _recent(git: Row) -> Row:
    version = re.search(r"version (\d+)\.(\d+)", git.message)
    if version and tuple(map(int, version.groups())) < _OLDEST_GIT:
        remedy = "Install git {}.{} or later.".format(*_OLDEST_GIT)
        return Row("problem", "git", git.message, remedy)
    return git


def _program(name: str, program: str, remedy: str) -> Row:
    supervisor = Supervisor(root=Path.cwd(), token="doctor", timeout=_SECONDS)
    completed = supervisor.run(Command((program, "--version")))
    if completed.exit_code != 0:
        return Row("problem", name, completed.describe(), remedy)
    return Row("ok", name, completed.stdout.partition("\n")[0])


def _working(root: Path, plugins: Plugins) -> tuple[Plugins, list[Row]]:
    """The plugins that can register what they have, and a row for each of the others."""
    faults = {}
    for name, plugin in plugins.loaded.items():
        try:
            alone = Project(root, Plugins({name: plugin}), b"")
            list(alone.executors)
            for registered in (*alone.hook.paul_rules(project=alone), *alone.hook.paul_reporters()):
                list(registered)
        except Exception as error:
            remedy = f"Mend or uninstall it, or switch it off with -p no:{name}"
            faults[name] = Row("problem", "plugins", f"'{name}': {_describe(error)}", remedy)
    rest = {name: plugin for name, plugin in plugins.loaded.items() if name not in faults}
    return Plugins(rest, {*plugins.off, *faults}), list(faults.values())


def _exercised(project: Project) -> Project:
    """Some settings, such as the names of rules, are checked only when they are used."""
    list(project.executors)
    lint_plan(parse_plan("", project.root / "PLAN.md"), project)
    return project


def _executors(executors: Iterable[Executor]) -> Iterator[Row]:
    usable = False
    for executor in sorted(executors, key=lambda executor: executor.name):
        try:
            rows = _executor(executor)
        except Exception as error:
            rows = [Row("problem", executor.name, _describe(error), "Mend the executor's plugin.")]
        usable |= any(row.status != "note" for row in rows)
        yield from rows
    if not usable:
        remedy = "Install one to delegate tasks. Linting and inline runs need none."
        yield Row("problem", "executors", "no agent is installed", remedy)


def _executor(executor: Executor) -> list[Row]:
    if not executor.installed():
        remedy = f"Run: {executor.install}" if executor.install else "Put its program on PATH."
        return [Row("note", executor.name, f"{executor.program or 'it'} is not installed", remedy)]
    return [
        Row("ok" if health.ok else "problem", executor.name, health.message, health.remedy)
        for health in executor.diagnose()
    ] or [Row("ok", executor.name, "installed; version and login are not checked")]


def _describe(error: Exception) -> str:
    return str(error) if isinstance(error, PaulError) else f"{type(error).__name__}: {error}"
