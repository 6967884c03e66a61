"""The real agent CLIs, pointed at the mock model. Tests get them from the `agents` fixture."""

import os
import shutil
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

import pytest

from paul_lint.testing.mock_model import MockModel

PROGRAMS = ("claude", "codex", "opencode")
INSTALLED = Path(
    os.environ.get("PAUL_LINT_TEST_AGENTS")
    or Path(__file__).parents[2] / ".agents" / "node_modules" / ".bin"
)
"""Where `.ci/test` puts the versions that `.ci/package.json` pins."""


@dataclass(frozen=True)
class Agents:
    """`model` scripts what the CLIs do, and `env` is the whole environment for a subprocess."""

    model: MockModel
    env: dict[str, str]

    @property
    def home(self):
        return self.model.home

    def run(self, *argv, cwd, stdin="", env=None, timeout=120):
        """Run a program to its end in the clean environment, plus `env`. Its output is text."""
        return subprocess.run(
            [str(word) for word in argv],
            cwd=cwd,
            input=stdin,
            env={**self.env, **(env or {})},
            capture_output=True,
            encoding="utf-8",
            timeout=timeout,
        )

    def paul_lint(self, *arguments, **options):
        """`run` for `paul-lint ARGUMENTS`."""
        return self.run(sys.executable, "-P", "-m", "paul_lint", *arguments, **options)


def require(programs):
    """Skip the test when the tests' own copy of a CLI is missing; in CI, fail it."""
    for program in programs:
        if shutil.which(program, path=INSTALLED) is None:
            give_up = pytest.fail if os.environ.get("CI") else pytest.skip
            give_up(f"{program} is not in {INSTALLED}. .ci/test installs it, given npm.")


def path_without_agents(path, scratch):
    """`path`, with each folder that holds an agent CLI replaced by links to its other files."""
    folders = []
    for folder in dict.fromkeys(filter(os.path.isabs, path.split(os.pathsep))):
        if any(shutil.which(program, path=folder) for program in PROGRAMS):
            stand_in = scratch / str(len(folders))
            stand_in.mkdir()
            for entry in Path(folder).iterdir():
                if entry.name.partition(".")[0].lower() not in PROGRAMS:
                    (stand_in / entry.name).symlink_to(entry)
            folder = str(stand_in)
        folders.append(folder)
    return os.pathsep.join(folders)
