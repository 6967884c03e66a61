"""The pytest plugin. Every pytest run loads it, so it imports the rest only when asked to."""

from __future__ import annotations

from typing import TYPE_CHECKING

import pytest

if TYPE_CHECKING:
    from collections.abc import Iterator
    from pathlib import Path

    from paul_lint.plugins import Plugins
    from paul_lint.testing.mock_model import MockModel
    from paul_lint.testing.scratch import ScratchProject

CASE_SUFFIXES = (".paul.yaml", ".paul.yml")
PLUGINS: pytest.StashKey[Plugins] = pytest.StashKey()


def pytest_addoption(parser: pytest.Parser) -> None:
    add = parser.getgroup("paul-lint").addoption
    add("--paul", action="store_true", help="lint each PAUL plan as a test")
    add("--paul-verify", action="store_true", help="run finished plans' verify commands as tests")
    add(
        "--paul-plugin",
        action="append",
        default=[],
        metavar="PLUGIN",
        help="as paul-lint's -p: a module, a .py file or no:NAME",
    )


def pytest_sessionstart(session: pytest.Session) -> None:
    config = session.config
    if config.getoption("paul") or config.getoption("paul_verify"):
        from paul_lint.testing.collection import from_command_line

        config.pluginmanager.register(from_command_line(config, plugins_of(config)))


def pytest_collect_file(file_path: Path, parent: pytest.Collector) -> pytest.Collector | None:
    if not is_case_file(file_path.name):
        return None
    from paul_lint.testing.nodes import CaseFile

    return CaseFile.at(file_path, parent)


@pytest.fixture
def paul_home(tmp_path_factory: pytest.TempPathFactory, monkeypatch: pytest.MonkeyPatch) -> Path:
    """An empty HOME for this test, with paul-lint's state folder beside it."""
    from paul_lint.testing.scratch import isolate

    return isolate(tmp_path_factory.mktemp("paul"), monkeypatch)


@pytest.fixture
def paul_project(paul_home: Path, pytestconfig: pytest.Config) -> ScratchProject:
    """A scratch git repository in which paul-lint runs with scripted agents."""
    from paul_lint.testing.scratch import ScratchProject

    return ScratchProject(paul_home.with_name("project"), loaded=plugins_of(pytestconfig))


@pytest.fixture
def paul_model(paul_home: Path, monkeypatch: pytest.MonkeyPatch) -> Iterator[MockModel]:
    """A scripted model on 127.0.0.1. Agent CLIs get its address, and none of your credentials."""
    from paul_lint.testing.mock_model import MockModel

    with MockModel(paul_home) as model:
        model.take_over(monkeypatch)
        yield model


def is_case_file(name: str) -> bool:
    return name.lower().endswith(CASE_SUFFIXES) and not name.startswith(".")


def plugins_of(config: pytest.Config) -> Plugins:
    """paul-lint's plugins for this pytest run."""
    if PLUGINS not in config.stash:
        from paul_lint.errors import PaulError
        from paul_lint.plugins import Plugins

        try:
            config.stash[PLUGINS] = Plugins.load(config.getoption("paul_plugin"))
        except PaulError as error:
            raise pytest.UsageError(str(error)) from error
    return config.stash[PLUGINS]
