"""Runs pytest on plans and cases alone, apart from the project's own tests and set-up."""

from __future__ import annotations

import os
from argparse import Namespace
from collections.abc import Iterator
from pathlib import Path

import pytest
from platformdirs import user_cache_path

from paul_lint import pytest_plugin
from paul_lint.errors import EXIT_FAILED, EXIT_OK, EXIT_USAGE, UsageError
from paul_lint.plugins import Plugins
from paul_lint.project import Project, find_root
from paul_lint.pytest_plugin import PLUGINS, is_case_file
from paul_lint.run.records import Records
from paul_lint.testing.collection import Collection


def run_tests(args: Namespace, plugins: Plugins) -> int:
    paths = [_testable(name) for name in args.paths]
    project = Project.enclosing(paths[0] if paths else Path.cwd(), plugins)
    if not paths and not find_root(Path.cwd()):
        raise UsageError("There is no .paul/ folder here or above. Name the plans or cases.")
    places = [] if args.no_cases else paths or [project.root]
    cases = list(dict.fromkeys(case for place in places for case in _cases_in(place)))
    collection = Collection(
        plugins,
        paths or [project.root / ".paul"],
        lint=True,
        verify=not args.no_verify,
        cases=cases,
    )
    with pytest.MonkeyPatch.context() as patch:
        alone = _Alone(plugins, patch)
        code = pytest.main(_arguments(args, project), [pytest_plugin, collection, alone])
    if code == pytest.ExitCode.NO_TESTS_COLLECTED and args.keyword:
        raise UsageError(f"No test matches -k '{args.keyword}'. --collect-only lists them.")
    if code == pytest.ExitCode.USAGE_ERROR or alone.found_wrong_file:
        return EXIT_USAGE
    return (
        EXIT_OK if code in (pytest.ExitCode.OK, pytest.ExitCode.NO_TESTS_COLLECTED) else EXIT_FAILED
    )


class _Alone:
    """Keeps the environment's pytest settings, and the project's Python, out of the run."""

    def __init__(self, plugins: Plugins, patch: pytest.MonkeyPatch) -> None:
        self.found_wrong_file = False
        self._plugins, self._patch = plugins, patch
        patch.setenv("PYTEST_DISABLE_PLUGIN_AUTOLOAD", "1")
        patch.delenv("PYTEST_ADDOPTS", raising=False)
        patch.delenv("PYTEST_PLUGINS", raising=False)

    def pytest_configure(self, config: pytest.Config) -> None:
        # A verify command may be the project's own pytest, which needs those settings.
        self._patch.undo()
        config.stash[PLUGINS] = self._plugins

    def pytest_ignore_collect(self) -> bool:
        return True

    def pytest_collectreport(self, report: pytest.CollectReport) -> None:
        self.found_wrong_file |= report.failed


def _arguments(args: Namespace, project: Project) -> list[str]:
    cache = user_cache_path("paul-lint") / "tests" / Records(project).folder.name
    flags = {
        f"-k={args.keyword}": args.keyword,
        f"--junitxml={args.junitxml}": args.junitxml,
        "--lf": args.lf,
        "--collect-only": args.collect_only,
        "-x": args.exitfirst,
    }
    return [
        *("-c", os.devnull, f"--rootdir={project.root}", "--confcutdir=.", "--noconftest"),
        *("-o", f"cache_dir={cache}", "--assert=plain", "--no-header", "-rfEs"),
        f"--verbosity={args.verbose - args.quiet}",
        *(flag for flag, given in flags.items() if given),
        os.curdir,
    ]


def _testable(name: str) -> Path:
    path = Path(os.path.abspath(name))
    if not path.exists():
        raise UsageError(f"There is no file or folder '{name}'.")
    if not (path.is_dir() or path.suffix.lower() == ".md" or is_case_file(path.name)):
        raise UsageError(f"'{name}' is neither a plan (*.md) nor a case file (*.paul.yaml).")
    return path


def _cases_in(place: Path) -> Iterator[Path]:
    if place.is_file() and is_case_file(place.name):
        yield place
    for folder, folders, names in os.walk(place):
        folders[:] = sorted(name for name in folders if _is_searched(Path(folder, name)))
        yield from (Path(folder, name) for name in sorted(names) if is_case_file(name))


def _is_searched(folder: Path) -> bool:
    if folder.name.startswith("."):
        return folder.name == ".paul"
    return folder.name != "node_modules" and not os.path.exists(folder / "pyvenv.cfg")
