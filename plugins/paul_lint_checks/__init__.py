"""Runs the project's own checks on what each attempt changed."""

from __future__ import annotations

from typing import TYPE_CHECKING

from paul_lint import hookimpl

if TYPE_CHECKING:
    from paul_lint import Evaluation

PAUL_ORDER = 45

_WORDS = {"type": "array", "items": {"type": "string"}}
PAUL_SETTINGS = {
    "checks": {
        "description": "Commands that every attempt must pass, after the task's own <verify>.",
        "type": "array",
        "items": {
            "type": "object",
            "additionalProperties": False,
            "required": ["command"],
            "properties": {
                "name": {"type": "string", "description": "What reports call the check."},
                "command": {
                    **_WORDS,
                    "minItems": 1,
                    "description": "The program and its arguments. No shell reads them.",
                },
                "files": {
                    **_WORDS,
                    "description": "Globs. Changed files that match are added as arguments.",
                },
                "exclude": {**_WORDS, "description": "Globs of changed files to leave out."},
                "timeout": {
                    "type": "number",
                    "minimum": 1,
                    "default": 600,
                    "description": "Seconds for each start of the command.",
                },
            },
        },
    }
}


@hookimpl
def paul_evaluate(evaluation: Evaluation) -> None:
    if evaluation.job.project.config.get("checks") and not evaluation.settled:
        from paul_lint_checks.running import run_configured_checks

        run_configured_checks(evaluation)
