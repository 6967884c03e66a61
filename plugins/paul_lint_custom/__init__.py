"""Executors that the configuration describes, so that another CLI needs no Python."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from paul_lint import hookimpl

if TYPE_CHECKING:
    from paul_lint import Executor, Project


def _argv(description: str) -> dict[str, Any]:
    return {"type": "array", "items": {"type": "string"}, "minItems": 1, "description": description}


def _variables(description: str) -> dict[str, Any]:
    values = {"type": ["string", "null"]}
    return {"type": "object", "additionalProperties": values, "description": description}


def _signs(meaning: str) -> dict[str, Any]:
    return {
        "type": "object",
        "description": f"How a run that exits with an error shows that {meaning}.",
        "additionalProperties": False,
        "properties": {
            "exit-codes": {
                "type": "array",
                "items": {"type": "integer", "minimum": 1},
                "description": "It exits with one of these codes.",
            },
            "output": {
                "type": "string",
                "format": "regex",
                "description": "Or this matches the last lines of stderr or stdout, in any case.",
            },
        },
    }


PAUL_SETTINGS = {
    "executors": {
        "type": "object",
        "description": "More agent CLIs, by the name that `delegation` calls them.",
        "additionalProperties": {
            "type": "object",
            "additionalProperties": False,
            "required": ["argv"],
            "properties": {
                "argv": _argv(
                    "The program and its arguments for a task. The prompt goes to stdin, "
                    "unless an argument is {prompt} or {prompt-file}."
                ),
                "review-argv": _argv(
                    "The same for a review, which must be unable to write. {schema} and "
                    "{schema-file} give the JSON Schema of the answer. Without it, no reviews."
                ),
                "outside-argv": _argv("Added for each allowed outside folder, which is {folder}."),
                "env": _variables("Variables to set. null drops one."),
                "review-env": _variables("More variables, for a review."),
                "timeout": {
                    "type": "number",
                    "minimum": 1,
                    "default": 1800,
                    "description": "Seconds that one attempt may take.",
                },
                "failures": {
                    "type": "object",
                    "description": "What its failures mean. The first that fits counts.",
                    "additionalProperties": False,
                    "properties": {
                        "quota": _signs("a subscription or credit is used up"),
                        "auth": _signs("the login failed"),
                        "rate-limit": _signs("it was told to slow down"),
                        "overloaded": _signs("the service is overloaded"),
                        "connection": _signs("the service cannot be reached"),
                    },
                },
            },
        },
    }
}


@hookimpl
def paul_executors(project: Project) -> list[Executor]:
    if not project.config.get("executors"):
        return []
    from paul_lint_custom.settings import configured_executors

    return configured_executors(project)
