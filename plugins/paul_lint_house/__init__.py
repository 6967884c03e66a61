"""House rules: a team's own lint rules, written in the configuration."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from paul_lint import hookimpl

if TYPE_CHECKING:
    from paul_lint import Project, Rule

KEY = "house-rules"
SECTIONS = (
    "objective",
    "context",
    "skills",
    "acceptance-criteria",
    "boundaries",
    "verification",
    "success-criteria",
    "output",
)
TASK_FIELDS = ("name", "action", "verify", "done", "what-built", "how-to-verify", "decision")


def _regex(what: str) -> dict[str, Any]:
    return {"type": "string", "format": "regex", "description": f"A pattern found in {what}."}


def _paths(description: str) -> dict[str, Any]:
    one_or_more = {"type": ["array", "string"], "items": {"type": "string"}, "minItems": 1}
    return {**one_or_more, "description": description}


def _count(description: str) -> dict[str, Any]:
    return {"type": "integer", "minimum": 0, "description": description}


def _mapping(description: str, properties: dict[str, Any]) -> dict[str, Any]:
    closed = {"type": "object", "additionalProperties": False}
    return {**closed, "description": description, "properties": properties}


TASK_CONDITIONS = {
    "text": _regex("the whole plan or task"),
    "files": _paths("A declared file is under one of these paths, folders or globs."),
    "more-files-than": _count("More files than this are declared."),
    "type": _regex("the task's type"),
    **{name: _regex(f"the task's <{name}>") for name in TASK_FIELDS},
}
_CONDITIONS = {
    **TASK_CONDITIONS,
    **{name: _regex(f"the plan's <{name.replace('-', '_')}>") for name in SECTIONS},
    "frontmatter": {
        "type": "object",
        "description": "For each key, a pattern found in its value.",
        "additionalProperties": _regex("the value"),
    },
    "protects": _paths("The DO NOT CHANGE list covers each of these paths."),
    "more-tasks-than": _count("The plan has more `auto` tasks than this."),
    "task": _mapping("Some task of the plan meets all of these conditions.", TASK_CONDITIONS),
}
_RULE = {
    "message": {"type": "string", "description": "What the finding tells the author to do."},
    "why": {"type": "string", "description": "The reason, for `paul-lint explain`."},
    "severity": {
        "type": "string",
        "enum": ["error", "warning", "info"],
        "default": "error",
        "description": "The severity of the rule's findings.",
    },
    "plans": _paths("Check only the plans under these paths, folders or globs."),
    "each": {
        "type": "string",
        "enum": ["plan", "task"],
        "default": "plan",
        "description": "What the rule looks at: the plan, or each of its tasks.",
    },
    "when": _mapping("Check only what meets all of these conditions.", _CONDITIONS),
    "require": _mapping("Each of these conditions must be met.", _CONDITIONS),
    "forbid": _mapping("None of these conditions may be met.", _CONDITIONS),
}
PAUL_SETTINGS = {
    KEY: {
        "type": "object",
        "description": "The project's own lint rules, by name.",
        "additionalProperties": {**_mapping("One rule.", _RULE), "required": ["message"]},
    }
}


@hookimpl
def paul_rules(project: Project) -> list[Rule]:
    if not project.config.get(KEY):
        return []
    from paul_lint_house.rules import house_rules

    return house_rules(project)
