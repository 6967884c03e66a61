"""The keys of a YAML case."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any, get_args

from paul_lint.executor import FailureKind

Schema = dict[str, Any]

SHARED = "shared"
"""The one top-level key that is no case: it holds anchors."""
LINT_EXPECTATIONS = ("findings", "fixed")
LINT_KEYS = ("select", "unsafe-fixes")
RUN_KEYS = ("uncommitted", "git", "missing", "agent", "judge", "options", "answers", "then")


def _keys(properties: Mapping[str, Schema], *required: str) -> Schema:
    return {"type": "object", "properties": properties, "required": required}


def _list(item: Schema) -> Schema:
    return {"type": "array", "items": item}


def _by_name(value: Schema) -> Schema:
    return {"type": "object", "additionalProperties": value}


def _or(kind: str, schema: Schema) -> Schema:
    return {**schema, "type": [kind, schema["type"]]}


def _one_or_list(item: Schema) -> Schema:
    return {**_or("array", item), "items": item}


_TEXT: Schema = {"type": "string"}
_NUMBER: Schema = {"type": "integer"}
_FLAG: Schema = {"type": "boolean"}
_TEXTS = _one_or_list(_TEXT)
_FILES = _by_name(_TEXT)
_TASK_TAGS = (
    *("type", "name", "files", "action", "verify", "done", "what-built", "how-to-verify"),
    *("decision", "context", "options", "instructions", "verification", "resume-signal"),
)
_SKETCH = _keys(
    {
        "tasks": _list(_keys(dict.fromkeys(_TASK_TAGS, _TEXT))),
        "delegation": _TEXT,
        "protect": _list(_TEXT),
        "verification": _list(_TEXT),
    },
    "tasks",
)
_ENDING = {"says": _TEXT, "fails": {"enum": list(get_args(FailureKind))}, "resets-in": _NUMBER}
_EDITS = {"writes": _FILES, "deletes": _list(_TEXT)}
_VERDICT = {"verdict": {"enum": ["pass", "gap", "drift", "unverified"]}, "reason": _TEXT}
_MATCH = _keys(dict.fromkeys(("has", "lacks", "lines", "starts-with"), _TEXTS))
_FINDING = _keys(
    {
        "rule": _TEXT,
        "line": _NUMBER,
        "column": _NUMBER,
        "severity": {"enum": ["error", "warning", "info"]},
        "message": _TEXT,
    },
    "rule",
)
_OF_A_RUN = {
    "exit-code": _NUMBER,
    "output": _MATCH,
    "errors": _MATCH,
    "decisions": _by_name(_list({"enum": ["accept", "retry", "redo", "wait", "escalate"]})),
    "evidence": _by_name(_MATCH),
    "prompts": _by_name(_list(_MATCH)),
    "reviews": _by_name(_list(_MATCH)),
    "executors": _by_name(_list(_TEXT)),
    "judges": _by_name(_list(_TEXT)),
    "tree": _by_name(_or("null", _TEXT)),
    "changed": _list(_TEXT),
}
_STEP = _keys(
    {
        **_EDITS,
        "command": {"enum": ["apply", "undo", "status"]},
        "options": _list(_TEXT),
        "answer": _TEXT,
        "expect": _keys(_OF_A_RUN),
    }
)


def case_file_schema(config: Schema) -> Schema:
    """`config` is the schema of the configuration, which depends on the plugins."""
    case = {
        "plan": _or("string", _SKETCH),
        "path": _TEXT,
        "files": _FILES,
        "config": config,
        "select": _list(_TEXT),
        "unsafe-fixes": _FLAG,
        "uncommitted": _FILES,
        "git": _FLAG,
        "missing": _list(_TEXT),
        "agent": _by_name(_one_or_list(_keys(_EDITS | _ENDING))),
        "judge": _by_name(_one_or_list(_keys(_VERDICT | _ENDING))),
        "options": _list(_TEXT),
        "answers": _list(_TEXT),
        "expect": _keys({"findings": _list(_or("string", _FINDING)), "fixed": _TEXT, **_OF_A_RUN}),
        "then": _list(_STEP),
    }
    return {**_keys({SHARED: {}}), "additionalProperties": _keys(case, "plan")}
