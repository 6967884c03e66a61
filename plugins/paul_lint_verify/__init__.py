"""Runs the commands of a task's `<verify>` that check something, and no others."""

from __future__ import annotations

from typing import TYPE_CHECKING

from paul_lint import hookimpl

if TYPE_CHECKING:
    from collections.abc import Iterable

    from paul_lint import Checklist, Evaluation, Project, Rule, Task

PAUL_ORDER = 40

_PATTERNS = {"type": "array", "items": {"type": "string"}}
PAUL_SETTINGS = {
    "verify": {
        "description": "Which verify commands paul-lint runs, and for how long.",
        "type": "object",
        "additionalProperties": False,
        "properties": {
            "allow": {
                **_PATTERNS,
                "description": "More commands to run, by their first words; * is a wildcard.",
            },
            "deny": {
                **_PATTERNS,
                "description": "Commands never to run, in the same form. Deny wins over allow.",
            },
            "timeout": {
                "description": "Seconds for all the commands of one block.",
                "type": "number",
                "minimum": 1,
                "default": 600,
            },
        },
    }
}


@hookimpl
def paul_rules() -> Iterable[Rule]:
    from paul_lint_verify.rules import RULES

    return RULES


@hookimpl(trylast=True)
def paul_checklist(text: str, task: Task | None, project: Project) -> Checklist:
    from paul_lint_verify.checklist import read_checklist

    return read_checklist(text, task, project)


@hookimpl
def paul_evaluate(evaluation: Evaluation) -> None:
    if not evaluation.checks or evaluation.settled:
        return
    from paul_lint_verify.checklist import Checks
    from paul_lint_verify.scripts import Edits

    project = evaluation.job.project
    checklist = project.hook.paul_checklist(
        text=evaluation.checks, task=evaluation.task, project=project
    )
    if isinstance(checklist, Checks):
        checklist = checklist.after(Edits.of(evaluation))
    for evidence in checklist.run(evaluation.run):
        evaluation.add(evidence)
