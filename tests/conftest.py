"""Keeps every test away from the machine's own settings, state and agents."""

import os
import sysconfig
import tempfile
from pathlib import Path

import hypothesis
import pytest

from paul_lint.testing.mock_model import MockModel
from support.agents import INSTALLED, Agents, path_without_agents, require

hypothesis.settings.register_profile(
    "paul-lint",
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=[hypothesis.HealthCheck.too_slow],
)
hypothesis.settings.load_profile("paul-lint")

_INHERITED = (
    *("ANTHROPIC_", "CLAUDE", "CODEX_", "OPENAI_", "OPENCODE"),
    *("GIT_", "PAUL_LINT_", "XDG_", "PRE_COMMIT", "GITHUB_ACTIONS", "NO_COLOR", "FORCE_COLOR"),
)
_GIT = {
    "GIT_CONFIG_NOSYSTEM": "1",
    "GIT_AUTHOR_NAME": "paul-lint tests",
    "GIT_AUTHOR_EMAIL": "tests@example.invalid",
    "GIT_COMMITTER_NAME": "paul-lint tests",
    "GIT_COMMITTER_EMAIL": "tests@example.invalid",
}


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """A test that uses the `agents` fixture needs no marker of its own."""
    for item in items:
        if "agents" in getattr(item, "fixturenames", ()):
            item.add_marker("agents")


@pytest.fixture(scope="session", autouse=True)
def _hermetic_session(tmp_path_factory):
    """Also covers the fixtures that outlive one test. Yields the folder for scratch homes."""
    with pytest.MonkeyPatch.context() as patch:
        # Tests that install a package still need to know the user's package index.
        pip_config = Path(os.environ.get("XDG_CONFIG_HOME") or Path.home() / ".config", "pip")
        if "PIP_CONFIG_FILE" not in os.environ and (pip_config / "pip.conf").is_file():
            patch.setenv("PIP_CONFIG_FILE", str(pip_config / "pip.conf"))
        for name in [name for name in os.environ if name.startswith(_INHERITED)]:
            patch.delenv(name)
        for name, value in _GIT.items():
            patch.setenv(name, value)
        path = os.pathsep.join((sysconfig.get_path("scripts"), os.environ["PATH"]))
        patch.setenv("PATH", path_without_agents(path, tmp_path_factory.mktemp("path")))
        homes = tmp_path_factory.mktemp("homes")
        _move_home(patch, homes)
        yield homes


@pytest.fixture(autouse=True)
def scratch_home(request, _hermetic_session):
    """The test's own empty HOME. PAUL_LINT_STATE_DIR is a new folder beside it.

    No agent CLI is on PATH, unless the test is marked `agents`: then the tests' own copies are.
    `@pytest.mark.agents("opencode")` names those that it needs, if not `claude` and `codex`.
    """
    with pytest.MonkeyPatch.context() as patch:
        if markers := list(request.node.iter_markers("agents")):
            require([name for marker in markers for name in marker.args] or ("claude", "codex"))
            patch.setenv("PATH", str(INSTALLED), prepend=os.pathsep)
        yield _move_home(patch, _hermetic_session)


@pytest.fixture
def agents(scratch_home, monkeypatch):
    """The real `claude` and `codex`, with the mock model behind them and a scratch HOME.

        def test_a_task_is_done(agents, project):
            agents.model.on("# Review:", {"json": {"verdict": "pass", "reason": "It is there."}})
            agents.model.on("Add login", {"write": "login.py", "text": "READY = True"})
            done = agents.paul_lint("apply", cwd=project)
            assert done.returncode == 0, done.stdout + done.stderr
            assert "Add login" in agents.model.prompts[0]

    The first matching rule wins, so a review's goes first; `paul_lint.testing.mock_model` lists
    the steps. `agents.paul_lint` and `agents.run` start a process with `agents.env` alone. This
    process gets the same environment, for tests that start an executor directly.
    """
    with MockModel(scratch_home) as model:
        model.take_over(monkeypatch)
        yield Agents(model, dict(os.environ))


def _move_home(patch, parent):
    scratch = Path(tempfile.mkdtemp(dir=parent))
    home = scratch / "home"
    home.mkdir()
    patch.setenv("HOME", str(home))
    patch.setenv("USERPROFILE", str(home))
    patch.setenv("PAUL_LINT_STATE_DIR", str(scratch / "state"))
    return home
