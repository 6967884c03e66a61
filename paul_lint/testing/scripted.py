"""Agents that follow a script inside the test's own process."""

from __future__ import annotations

import json
import subprocess
from collections.abc import Callable, Generator, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from paul_lint.executor import Executor, Failure, FailureKind, Outcome, Request
from paul_lint.hookspecs import hookimpl
from paul_lint.process.programs import find_bash
from paul_lint.project import Project


@dataclass(frozen=True)
class Turn:
    """What an agent does in one attempt, in this order."""

    writes: Mapping[str, str | bytes] = field(default_factory=dict)
    deletes: Sequence[str] = ()
    shell: str = ""
    call: Callable[[Request], object] | None = None
    fails: FailureKind | None = None
    resets_at: float | None = None
    says: str = "Status: DONE"

    def play(self, request: Request) -> Outcome:
        write_files(request.root, self.writes)
        for path in self.deletes:
            (request.root / path).unlink()
        if self.shell:
            subprocess.run([find_bash() or "bash", "-c", self.shell], cwd=request.root, check=True)
        if self.call:
            self.call(request)
        if self.fails:
            return Outcome(failure=Failure(self.fails, f"scripted {self.fails}", self.resets_at))
        return Outcome(self.says)


def verdict(name: str, reason: str = "As scripted.") -> Turn:
    """A judge's answer: `pass`, `gap`, `drift` or `unverified`."""
    return Turn(says=json.dumps({"verdict": name, "reason": reason}))


class Call(NamedTuple):
    executor: str
    task: int
    """0 for the final verification."""
    prompt: str
    is_review: bool


class ScriptedAgents:
    """A plugin that stands in for the named executors, and keeps every prompt in `calls`.

    A task's last turn repeats. Without a script a task changes nothing, and a judge says `pass`.
    """

    PAUL_ORDER = 0

    def __init__(self, names: Sequence[str] = ()) -> None:
        self.names = list(names)
        """The executors to replace; by default, every one that is registered."""
        self.missing: set[str] = set()
        """Those that are to seem not installed."""
        self.calls: list[Call] = []
        self._turns: dict[tuple[int, bool], list[Turn]] = {}

    def task(self, number: int, *turns: Turn) -> None:
        self._turns[number, False] = list(turns)

    def review(self, number: int, *turns: Turn) -> None:
        self._turns[number, True] = list(turns)

    def prompts(self, number: int, *, review: bool = False) -> list[str]:
        return [c.prompt for c in self.calls if (c.task, c.is_review) == (number, review)]

    def executors(self, number: int, *, review: bool = False) -> list[str]:
        return [c.executor for c in self.calls if (c.task, c.is_review) == (number, review)]

    @hookimpl(wrapper=True)
    def paul_executors(
        self, project: Project
    ) -> Generator[None, list[Iterable[Executor]], list[Iterable[Executor]]]:
        registered = yield
        real = {executor.name: executor for executors in registered for executor in executors}
        names = self.names or real
        return [[_StandIn(n, real.get(n), n not in self.missing) for n in names], real.values()]

    @hookimpl
    def paul_execute(self, executor: Executor, request: Request, number: int) -> Outcome | None:
        if not isinstance(executor, _StandIn):
            return None
        is_review = request.schema is not None
        self.calls.append(Call(executor.name, number, request.prompt, is_review))
        turns = self._turns.get((number, is_review)) or [verdict("pass") if is_review else Turn()]
        return (turns.pop(0) if len(turns) > 1 else turns[0]).play(request)


class _StandIn(Executor):
    def __init__(self, name: str, real: Executor | None, is_installed: bool) -> None:
        self.name = self.program = name
        self.closing = real.closing if real else ""
        self._is_installed = is_installed

    def installed(self) -> bool:
        return self._is_installed


def write_files(root: Path, files: Mapping[str, str | bytes]) -> None:
    """Write text as UTF-8 with its line ends as given."""
    for name, content in files.items():
        path = root / Path(name).expanduser()
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
