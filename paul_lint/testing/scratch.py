"""A throwaway project in which a test runs the real command line."""

from __future__ import annotations

import contextlib
import io
import json
import os
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

from paul_lint.cli.main import main
from paul_lint.plugins import Plugins
from paul_lint.process.programs import git
from paul_lint.project import CONFIG_FILE, Project
from paul_lint.run.records import Record, open_record
from paul_lint.run.state import RunState
from paul_lint.testing.scripted import ScriptedAgents, write_files

if TYPE_CHECKING:
    import pytest

PLAN = ".paul/phases/01-example/01-01-PLAN.md"
"""Where a scratch project keeps its plan."""


def isolate(folder: Path, patch: pytest.MonkeyPatch) -> Path:
    """Move HOME and the state folder into `folder`, away from git's settings. Return HOME."""
    home = folder / "home"
    home.mkdir()
    for name in [name for name in os.environ if name.startswith(("GIT_", "XDG_"))]:
        patch.delenv(name)
    patch.setenv("HOME", str(home))
    patch.setenv("USERPROFILE", str(home))
    patch.setenv("GIT_CONFIG_NOSYSTEM", "1")
    patch.setenv("PAUL_LINT_STATE_DIR", str(folder / "state"))
    # Under `pytest -s` a question would otherwise go to the real terminal.
    patch.setattr("sys.stdin", _stream())
    return home


@dataclass(frozen=True)
class Result:
    """How a command ended, and what it printed."""

    exit_code: int
    stdout: str
    stderr: str

    @property
    def output(self) -> str:
        return self.stdout + self.stderr

    @property
    def json_lines(self) -> list[Any]:
        return [json.loads(line) for line in self.stdout.splitlines()]


class ScratchProject:
    """A git repository with a `.paul/`. Its agents are scripted, through `agents`.

    `plugins` maps names to plugin objects or modules; without `scripted`, real executors run.
    """

    def __init__(self, root: Path, *, use_git: bool = True, loaded: Plugins | None = None) -> None:
        """`loaded` carries the plugins that `-p` added or switched off into every command."""
        self.root = root.resolve()
        self.agents = ScriptedAgents()
        self.plugins: dict[str, object] = {"scripted": self.agents}
        self._loaded = loaded or Plugins({})
        (self.root / ".paul").mkdir(parents=True, exist_ok=True)
        if use_git:
            self.git("init", "-q", "-b", "main")
            self.git("config", "user.name", "paul-lint tests")
            self.git("config", "user.email", "tests@example.invalid")
            self.git("config", "commit.gpgsign", "false")

    def use_real_agents(self) -> None:
        """Start the executors' own programs from now on."""
        self.plugins.pop("scripted", None)

    def write(self, files: Mapping[str, str | bytes]) -> None:
        write_files(self.root, files)

    def write_plan(self, text: str, path: str = PLAN) -> None:
        self.write({path: text})

    def configure(self, yaml_text: str) -> None:
        self.write({CONFIG_FILE: yaml_text})

    def read(self, path: str) -> str | None:
        """The file as UTF-8 with its line ends as they are, or None when it is absent."""
        file = self.root / Path(path).expanduser()
        return file.read_bytes().decode() if file.exists() else None

    def tree(self) -> dict[str, bytes]:
        """Every file outside `.git`."""
        paths = (path.relative_to(self.root) for path in sorted(self.root.rglob("*")))
        files = (p for p in paths if ".git" not in p.parts and (self.root / p).is_file())
        return {path.as_posix(): (self.root / path).read_bytes() for path in files}

    def git(self, *args: str) -> str:
        return git(self.root, *args).stdout.decode()

    def commit(self) -> None:
        """Commit everything."""
        self.git("add", "-A")
        self.git("commit", "-q", "--allow-empty", "-m", "Set up the project")

    def run(self, *args: str) -> Result:
        """Run `paul-lint ARGS` in this process, from the project's root, with no terminal."""
        stdout, stderr = _stream(), _stream()
        off = [word for name in sorted(self._loaded.off) for word in ("-p", f"no:{name}")]
        kept = {n: p for n, p in self._loaded.loaded.items() if f"no:{n}" not in args}
        with (
            contextlib.chdir(self.root),
            contextlib.redirect_stdout(stdout),
            contextlib.redirect_stderr(stderr),
        ):
            code = main([*off, *args], {**kept, **self.plugins})
        return Result(code, _written(stdout), _written(stderr))

    def apply(self, *args: str) -> Result:
        return self.run("apply", PLAN, *args)

    def answer(self, text: str) -> Result:
        return self.apply("--answer", text)

    @property
    def record(self) -> Record:
        """The last run, read afresh from its journal."""
        return open_record(Project(self.root, Plugins({})))

    @property
    def state(self) -> RunState:
        return self.record.state


def _stream() -> io.TextIOWrapper[io.BytesIO]:
    """Like a standard stream, it has a `buffer`, to which `check --diff` writes."""
    return io.TextIOWrapper(io.BytesIO(), encoding="utf-8", newline="", write_through=True)


def _written(stream: io.TextIOWrapper[io.BytesIO]) -> str:
    stream.flush()
    return stream.buffer.getvalue().decode(errors="replace")
