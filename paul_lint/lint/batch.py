"""Checks files, each under its own project. It reads, and never writes."""

from __future__ import annotations

import os
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from paul_lint.errors import PaulError
from paul_lint.lint.diagnostic import Diagnostic
from paul_lint.lint.engine import Linter
from paul_lint.lint.notices import UNREADABLE_FILE
from paul_lint.lint.selection import Layer
from paul_lint.plan.model import Plan
from paul_lint.plan.reader import read_plan
from paul_lint.plugins import Plugins
from paul_lint.project import Project
from paul_lint.terminal import one_line


class Options(NamedTuple):
    layers: Sequence[Layer] = ()
    info: bool = False
    fix: bool = False
    unsafe_fixes: bool = False


class Mended(NamedTuple):
    """What fixing would make of a file."""

    old: bytes
    new: bytes
    applied: int
    remaining: Sequence[Diagnostic]


class Checked(NamedTuple):
    diagnostics: Sequence[Diagnostic]
    """Of the file as it is."""
    mended: Mended | None = None
    notes: Sequence[str] = ()


class Checker:
    def __init__(self, plugins: Plugins, options: Options) -> None:
        self.plugins = plugins
        self.options = options
        self._by_folder: dict[str, Linter] = {}
        self._by_home: dict[str, Linter] = {}
        self._by_root: dict[Path, Linter] = {}

    def linter(self, path: Path) -> Linter:
        """The linter of the plan's own project."""
        folder = str(path).removesuffix(path.name)
        if folder not in self._by_folder:
            self._by_folder[folder] = self._look_up(os.path.dirname(os.path.abspath(path)))
        return self._by_folder[folder]

    def _look_up(self, folder: str) -> Linter:
        # All the plans under one `.paul/` share a project, so it is looked up once.
        above, marker, _ = f"{folder}{os.sep}".rpartition(f"{os.sep}.paul{os.sep}")
        home = above + marker or folder
        if home not in self._by_home:
            project = Project.enclosing(Path(home), self.plugins)
            if project.root not in self._by_root:
                self._by_root[project.root] = Linter(
                    project, self.options.layers, self.options.info
                )
            self._by_home[home] = self._by_root[project.root]
        return self._by_home[home]

    def check_file(self, path: Path) -> Checked:
        try:
            if not os.path.isfile(path) and path.is_fifo() and path.suffix:
                # Unlike a shell's `<(…)`, a pipe that lies among plans has no writer.
                raise PaulError(f"Cannot read {path}: it is a pipe.")
            plan = read_plan(path)
        except PaulError as error:
            message = one_line(str(error), 600)
            place = (str(path), 1, 1, 1, 1)
            return Checked([Diagnostic(*place, UNREADABLE_FILE.name, "error", message)])
        return self.check(plan)

    def check(self, plan: Plan) -> Checked:
        linter = self.linter(plan.path)
        diagnostics = linter.lint(plan)
        if not (self.options.fix and any(found.fix for found in diagnostics)):
            return Checked(_light(diagnostics))
        from paul_lint.lint.fixing import fix_plan

        fixed = fix_plan(plan, linter, self.options.unsafe_fixes)
        notes = [
            f"{plan.path}: A fix of '{rule}' was left out: it {reason}."
            for rule, reason in fixed.left_out.items()
        ]
        if fixed.plan.raw == plan.raw:
            return Checked(_light(diagnostics), None, notes)
        remaining = _light(linter.lint(fixed.plan))
        mended = Mended(plan.raw, fixed.plan.raw, fixed.applied, remaining)
        return Checked(_light(diagnostics), mended, notes)


def _light(diagnostics: list[Diagnostic]) -> list[Diagnostic]:
    """Without whole new files in their fixes, which a large batch would pile up in memory."""
    return [
        found._replace(fix=found.fix._replace(content=None))
        if found.fix and found.fix.content
        else found
        for found in diagnostics
    ]
