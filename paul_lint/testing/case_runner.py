"""Runs a YAML case through the real command line, in a scratch project."""

from __future__ import annotations

import json
import os
import tempfile
import time
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

import pytest

from paul_lint.errors import EXIT_WAITING, PaulError
from paul_lint.lint.batch import Checker, Options
from paul_lint.plugins import Plugins
from paul_lint.testing.case_expectations import (
    finding_differences,
    quoted,
    run_differences,
    text_differences,
)
from paul_lint.testing.case_format import Case, Fields, as_list
from paul_lint.testing.scratch import PLAN, Result, ScratchProject, isolate
from paul_lint.testing.scripted import Turn, verdict


def run_case(case: Case, plugins: Plugins) -> None:
    """Raise PaulError, with each difference, unless all is as the case expects."""
    with (
        tempfile.TemporaryDirectory(prefix="paul-case-", ignore_cleanup_errors=True) as folder,
        pytest.MonkeyPatch.context() as patch,
    ):
        isolate(Path(folder), patch)
        runner = _Runner(case, Path(folder).resolve(), plugins)
        if case.is_lint:
            runner.lint()
        else:
            runner.apply()


class _Runner:
    def __init__(self, case: Case, folder: Path, plugins: Plugins) -> None:
        self.case, self.folder, self.fields, self.plugins = case, folder, case.fields, plugins
        self.use_git = self.fields.get("git", not case.is_lint)
        self.project = ScratchProject(folder / "project", use_git=self.use_git, loaded=plugins)
        self.plan = os.path.expanduser(self.fields.get("path", PLAN))
        self.transcript: list[str] = []
        self.faults: list[str] = []
        self.edit({"writes": {**self.fields.get("files", {}), self.plan: case.plan}})
        self.require([])
        if "config" in self.fields:
            self.project.configure(json.dumps(self.fields["config"], ensure_ascii=False))

    def lint(self) -> None:
        expect = self.fields["expect"]
        check = ["check", *(f"--select={rule}" for rule in self.fields.get("select", ()))]
        differences: list[str] = []
        if "findings" in expect:
            differences += finding_differences(expect["findings"], self.findings(check))
        if "fixed" in expect:
            unsafe = ["--unsafe-fixes"] * self.fields.get("unsafe-fixes", False)
            self.findings([*check, "--fix", *unsafe])
            fixed = (self.project.root / self.plan).read_bytes()
            differences += text_differences("fixed", expect["fixed"], fixed)
        self.transcript.clear()
        self.require(differences)

    def findings(self, command: Sequence[str]) -> list[Fields]:
        result = self.run([*command, "--format=json"])
        self.require([] if result.stdout else ["The plan was not linted."])
        plan = self.project.root / self.plan
        if Checker(self.plugins, Options()).linter(plan).excludes(plan):
            self.require(["The configuration excludes the plan, so it was not linted."])
        return list(json.loads(result.stdout))

    def apply(self) -> None:
        fields, project = self.fields, self.project
        if self.use_git:
            project.commit()
        self.edit({"writes": fields.get("uncommitted", {})})
        project.agents.missing = set(fields.get("missing", ()))
        for role, script in (("agent", project.agents.task), ("judge", project.agents.review)):
            for number, turns in fields.get(role, {}).items():
                script(int(number), *map(self.turn, as_list(turns)))
        start = project.tree()
        for step in (fields, *fields.get("then", ())):
            result = self.take(step)
            if step.get("expect"):
                self.require(run_differences(step["expect"], result, project, start))
            elif result.exit_code not in (0, EXIT_WAITING):
                self.require([f"exit-code: got {result.exit_code}, and the step expects nothing"])

    def take(self, step: Fields) -> Result:
        """The last exit code of a step's commands, and all that they printed."""
        self.edit(step)
        command = [step.get("command", "apply")]
        answer = [f"--answer={step['answer']}"] if "answer" in step else []
        results = [self.run([*command, *step.get("options", ()), *answer])]
        for text in step.get("answers", ()):
            if results[-1].exit_code != EXIT_WAITING:
                self.require([f"answers: the run is not waiting, so {text!r} answers nothing"])
            results.append(self.run([*command, f"--answer={text}"]))
        codes, stdouts, stderrs = zip(
            *((r.exit_code, r.stdout, r.stderr) for r in results), strict=True
        )
        return Result(codes[-1], "".join(stdouts), "".join(stderrs))

    def run(self, command: Sequence[str]) -> Result:
        result = self.project.run(*command, "--", self.plan)
        self.transcript += [f"$ paul-lint {' '.join(command)}", quoted(result.output)]
        self.require([])
        return result

    def turn(self, given: Fields) -> Turn:
        usual = (
            verdict(given["verdict"], given.get("reason", "As scripted."))
            if "verdict" in given
            else Turn()
        )
        return Turn(
            call=lambda _: self.edit(given),
            fails=given.get("fails"),
            resets_at=time.time() + given["resets-in"] if "resets-in" in given else None,
            says=given.get("says", usual.says),
        )

    def edit(self, given: Fields) -> None:
        """An agent's edit happens inside the run, so what goes wrong is kept for afterwards."""
        try:
            for path in self.confined(given.get("writes", {})):
                self.project.write({path: given["writes"][path]})
            for path in self.confined(given.get("deletes", ())):
                (self.project.root / os.path.expanduser(path)).unlink(missing_ok=True)
        except OSError as error:
            self.faults.append(f"The case cannot make its edit: {error}")

    def confined(self, paths: Iterable[str]) -> Iterator[str]:
        """The paths were checked as text, but a verify command may have made a link since."""
        for path in paths:
            real = os.path.realpath(self.project.root / os.path.expanduser(path))
            if Path(real).is_relative_to(self.folder):
                yield path
            else:
                self.faults.append(f"'{path}' leads out of the scratch folder, to {real}.")

    def require(self, differences: Iterable[str]) -> None:
        if found := [*self.faults, *differences]:
            place = f"{self.case.place}:{self.case.line}: {self.case.name}"
            raise PaulError("\n\n".join([*found, "\n".join([*self.transcript, place])]))
