"""Runs the verify commands of finished plans again."""

from __future__ import annotations

import contextlib
import os
import secrets
import textwrap
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from paul_lint.errors import PaulError
from paul_lint.layout import summary_of
from paul_lint.terminal import one_line

if TYPE_CHECKING:
    from paul_lint.plan.model import Task
    from paul_lint.process.command import Command, Completed
    from paul_lint.project import Project
    from paul_lint.run.records import Record
    from paul_lint.run.stages import Checklist, Evidence

_VERIFYING = "PAUL_LINT_VERIFYING"
"""The project whose commands are running. One of them may be `pytest --paul-verify` itself."""


class Regression:
    def __init__(self) -> None:
        self._latest_runs: dict[Path, dict[str | None, Record]] = {}

    def is_finished(self, plan: Path, project: Project) -> bool:
        return bool(summary_of(plan) or self._completed_run(plan, project))

    def check(self, plan: Path, task: Task, project: Project) -> str | None:
        """None if the task's commands passed, or why they do not decide. A failure is raised."""
        if task.is_checkpoint:
            return "it is a checkpoint, which a person answers"
        if os.environ.get(_VERIFYING) == str(project.root):
            return "this run is itself one of the project's verify commands"
        run = self._completed_run(plan, project)
        progress = run.state.tasks.get(task.number) if run else None
        if progress and progress.status == "skipped":
            return "the run skipped this task"
        checklist: Checklist | None = project.hook.paul_checklist(
            text=task.text("verify"), task=task, project=project
        )
        if checklist is None:
            return "no plugin reads verify commands"
        return checklist.undecided or _conclude(task, _run(checklist, project), project)

    def _completed_run(self, plan: Path, project: Project) -> Record | None:
        if project.root not in self._latest_runs:
            from paul_lint.run.records import Records

            self._latest_runs[project.root] = {run.plan: run for run in Records(project).all()}
        runs = self._latest_runs[project.root]
        run = runs.get(project.key(plan)) if runs else None
        return run if run and run.state.status == "completed" else None


def _run(checklist: Checklist, project: Project) -> Sequence[Evidence]:
    from paul_lint.process.supervisor import Supervisor

    supervisor = Supervisor(root=project.root, token=secrets.token_hex(8), timeout=0)

    def run_command(
        command: Command, *, timeout: float, on_line: Callable[[str], None] | None = None
    ) -> Completed:
        marked = replace(command, env={**command.env, _VERIFYING: str(project.root)})
        return supervisor.run(marked, timeout=timeout, on_line=on_line)

    return checklist.run(run_command)


def _conclude(task: Task, evidence: Sequence[Evidence], project: Project) -> str | None:
    if failed := [item for item in evidence if item.verdict in ("reject", "escalate")]:
        mask = _masker(project)
        lines = (f"{mask(item.message)}\n{_quoted(mask(item.detail))}".strip() for item in failed)
        raise PaulError("\n".join([*lines, f"Task {task.number}: {one_line(task.name)}"]))
    if unseen := [item.message for item in evidence if item.verdict in ("open", "unverified")]:
        return _masker(project)(unseen[0])
    return None if any(item.verdict == "pass" for item in evidence) else "no command checked it"


def _quoted(output: str) -> str:
    return textwrap.indent(output, "| ", lambda _: True)


def _masker(project: Project) -> Callable[[str], str]:
    from paul_lint.run.secrets import LARGEST_FILE, Masker

    mask = Masker()
    for path in (*project.root.glob(".env*"), *project.root.glob("*/.env*")):
        with contextlib.suppress(OSError):
            if path.is_file() and path.stat().st_size <= LARGEST_FILE:
                mask.learn(path.name, path.read_bytes())
    return mask
