"""Plans, their tasks and YAML cases as nodes of pytest's collection tree."""

from __future__ import annotations

import os
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

import pytest

from paul_lint.errors import PaulError
from paul_lint.plan.reader import read_plan
from paul_lint.pytest_plugin import plugins_of
from paul_lint.terminal import one_line, printable

if TYPE_CHECKING:
    from paul_lint.lint.batch import Checker
    from paul_lint.plan.model import Task
    from paul_lint.testing.case_format import Case
    from paul_lint.testing.collection import Collection
    from paul_lint.testing.regression import Regression


class _File(pytest.Collector):
    """No `pytest.File`: outside the rootdir those lose their names, and `--lf` loses them."""

    @classmethod
    def at(cls, path: Path, parent: pytest.Collector, **fields: Any) -> Self:
        name = printable(_relative(path, parent.config.rootpath).replace(os.sep, "/"))
        return cls.from_parent(parent, name=name, nodeid=name, path=path, **fields)


class _Test(pytest.Item):
    line = 1

    def reportinfo(self) -> tuple[Path, int, str]:
        return self.path, self.line - 1, f"{printable(self.path.name)}: {self.name}"

    def repr_failure(self, excinfo: pytest.ExceptionInfo[BaseException], style: Any = None) -> Any:
        """Only paul-lint's own faults need a traceback."""
        if isinstance(excinfo.value, PaulError):
            return _as_text(str(excinfo.value))
        name = plugins_of(self.config).culprit(excinfo.value)
        if name and not os.environ.get("PAUL_LINT_DEBUG"):
            return _as_text(f"Plugin '{name}' raised {excinfo.exconly()}\n{excinfo.traceback[-1]}")
        return super().repr_failure(excinfo, "short")


class PlanFile(_File):
    def __init__(self, *, collection: Collection, **node: Any) -> None:
        super().__init__(**node)
        self.collection = collection

    def collect(self) -> Iterator[pytest.Item]:
        checker, regression = self.collection.checker, self.collection.regression
        linter = checker.linter(self.path)
        if linter.excludes(self.path):
            return
        if self.collection.lint:
            yield LintTest.from_parent(self, name="lint", checker=checker)
        try:
            if not (regression and regression.is_finished(self.path, linter.project)):
                return
            plan = read_plan(self.path)
        except PaulError as error:
            yield Unreadable.from_parent(self, name="verify", error=error)
            return
        for task in plan.tasks:
            test = VerifyTest.from_parent(
                self,
                name=f"verify-task-{task.number}",
                task=task,
                checker=checker,
                regression=regression,
            )
            test.line = plan.position(task.span.start)[0]
            yield test


class LintTest(_Test):
    def __init__(self, *, checker: Checker, **node: Any) -> None:
        super().__init__(**node)
        self.checker = checker

    def runtest(self) -> None:
        is_strict = self.checker.linter(self.path).settings.get("strict", False)
        failing = ("error", "warning") if is_strict else ("error",)
        shown = _relative(self.path, self.config.invocation_params.dir)
        diagnostics = self.checker.check_file(self.path).diagnostics
        findings = "\n".join(str(found._replace(path=shown)) for found in diagnostics)
        if any(found.severity in failing for found in diagnostics):
            raise PaulError(findings)
        self.add_report_section("call", "findings", _as_text(findings))


class VerifyTest(_Test):
    def __init__(
        self, *, task: Task, checker: Checker, regression: Regression, **node: Any
    ) -> None:
        super().__init__(**node)
        self.task, self.checker, self.regression = task, checker, regression

    def runtest(self) -> None:
        project = self.checker.linter(self.path).project
        if reason := self.regression.check(self.path, self.task, project):
            pytest.skip(_as_text(one_line(reason, 400)))


class Unreadable(_Test):
    """Fails in place of a plan's tasks. A collection error would stop all the other plans."""

    def __init__(self, *, error: PaulError, **node: Any) -> None:
        super().__init__(**node)
        self.error = error

    def runtest(self) -> None:
        raise self.error


class CaseFile(_File):
    def collect(self) -> Iterator[pytest.Item]:
        from paul_lint.testing.case_format import load_cases

        shown = _relative(self.path, self.config.invocation_params.dir)
        try:
            cases = load_cases(self.path, shown, plugins_of(self.config))
        except (PaulError, pytest.UsageError) as error:
            raise self.CollectError(_as_text(str(error))) from error
        for case in cases:
            yield CaseTest.from_parent(self, name=one_line(case.name), case=case)


class CaseTest(_Test):
    def __init__(self, *, case: Case, **node: Any) -> None:
        super().__init__(**node)
        self.case, self.line = case, case.line

    def runtest(self) -> None:
        from paul_lint.testing.case_runner import run_case

        run_case(self.case, plugins_of(self.config))


def _relative(path: Path, start: Path) -> str:
    return os.path.relpath(path, start) if path.drive == start.drive else str(path)


def _as_text(text: str) -> str:
    """`text` without what a terminal or a CI log would take for a command."""
    return printable(text).replace("##[", "## [").replace("##vso[", "## vso[")
