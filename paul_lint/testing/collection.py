"""Adds plans and case files to a pytest session, wherever pytest itself would not look."""

from __future__ import annotations

import os
from collections.abc import Generator, Iterable, Sequence
from fnmatch import fnmatch
from pathlib import Path

import pytest

from paul_lint.errors import PaulError
from paul_lint.layout import find_plans
from paul_lint.lint.batch import Checker, Options
from paul_lint.plugins import Plugins
from paul_lint.project import find_root
from paul_lint.terminal import printable
from paul_lint.testing.nodes import CaseFile, PlanFile, VerifyTest
from paul_lint.testing.regression import Regression


class Collection:
    """A pytest plugin. A wrong configuration is raised here, once, before any test runs."""

    def __init__(
        self,
        plugins: Plugins,
        places: Iterable[Path],
        *,
        lint: bool,
        verify: bool,
        cases: Sequence[Path] = (),
    ) -> None:
        self.checker = Checker(plugins, Options())
        self.lint, self.regression = lint, Regression() if verify else None
        self.cases = cases
        self.plans = [plan for plan in _plans_in(places) if not self._is_excluded(plan)]

    def _is_excluded(self, plan: Path) -> bool:
        return self.checker.linter(plan).excludes(plan)

    def pytest_collect_file(self, file_path: Path, parent: pytest.Collector) -> PlanFile | None:
        """A plan that the command line names, so that `PLAN::TEST` picks one of its tests."""
        is_named = _is_markdown(file_path) and parent.session.isinitpath(file_path)
        return PlanFile.at(file_path, parent, collection=self) if is_named else None

    @pytest.hookimpl(wrapper=True)
    def pytest_make_collect_report(
        self, collector: pytest.Collector
    ) -> Generator[None, pytest.CollectReport, pytest.CollectReport]:
        report = yield
        if isinstance(collector, pytest.Session) and report.passed:
            named = {node.path for node in report.result}
            plans = (p for p in self.plans if p not in named and not _is_ignored(p, collector))
            report.result += [PlanFile.at(plan, collector, collection=self) for plan in plans]
            report.result += [CaseFile.at(path, collector) for path in self.cases]
        return report

    @pytest.hookimpl(wrapper=True)
    def pytest_runtest_makereport(
        self, item: pytest.Item
    ) -> Generator[None, pytest.TestReport, pytest.TestReport]:
        """Place a skip at its task, not at the line of Python that raised it."""
        report = yield
        if isinstance(item, VerifyTest) and isinstance(report.longrepr, tuple):
            report.longrepr = (str(item.path), item.line, report.longrepr[2])
        return report

    def pytest_report_header(self) -> str:
        return f"paul-lint: {len(self.plans)} plan{'' if len(self.plans) == 1 else 's'}"


def from_command_line(config: pytest.Config, plugins: Plugins) -> Collection:
    """The plans under pytest's arguments; without any, those of the enclosing project."""
    here = config.invocation_params.dir
    if config.args_source == pytest.Config.ArgsSource.ARGS:
        places = [here / argument.partition("::")[0] for argument in config.args]
    elif root := find_root(here):
        places = [root / ".paul"]
    else:
        raise pytest.UsageError(
            "There is no .paul/ folder here or above. Name the plans or folders to test."
        )
    lint, verify = config.getoption("paul"), config.getoption("paul_verify")
    try:
        return Collection(plugins, places, lint=lint, verify=verify)
    except PaulError as error:
        raise pytest.UsageError(printable(str(error))) from error


def _plans_in(places: Iterable[Path]) -> list[Path]:
    plans: list[Path] = []
    for place in (Path(os.path.abspath(place)) for place in places):
        if place.is_dir():
            plans += find_plans(place)
        elif _is_markdown(place):
            plans.append(place)
    return list(dict.fromkeys(plans))


def _is_markdown(path: Path) -> bool:
    return path.suffix.lower() == ".md"


def _is_ignored(plan: Path, session: pytest.Session) -> bool:
    """pytest applies `--ignore` as it walks folders, which it does not do for these."""
    option = session.config.option
    return any(plan.is_relative_to(os.path.abspath(path)) for path in option.ignore or ()) or any(
        fnmatch(str(path), os.path.abspath(glob))
        for glob in option.ignore_glob or ()
        for path in (plan, *plan.parents)
    )
