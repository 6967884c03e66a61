"""The configuration file: the core's keys, and those that plugins declare."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from paul_lint.errors import UsageError, did_you_mean
from paul_lint.lint.selection import LEVELS
from paul_lint.project import CONFIG_FILE
from paul_lint.typed_yaml import load_yaml
from paul_lint.yaml_nodes import compose, descend, error_at

if TYPE_CHECKING:
    from paul_lint.plugins import Plugins
    from paul_lint.project import Project


def _texts(description: str) -> dict[str, Any]:
    return {"type": "array", "items": {"type": "string"}, "description": description}


_RULE_CHOICE = {
    "select": _texts("Run only these rules. `*` in a name matches anything."),
    "ignore": _texts("Do not run these rules. `*` in a name matches anything."),
    "severity": {
        "type": "object",
        "description": "The severity of each named rule's findings.",
        "additionalProperties": {"type": "string", "enum": list(LEVELS)},
    },
}

CORE_SETTINGS: Mapping[str, Any] = {
    "plugins": {
        "type": "object",
        "description": "Which installed plugins are used.",
        "additionalProperties": False,
        "properties": {"disable": _texts("Plugins to switch off, by name.")},
    },
    "lint": {
        "type": "object",
        "description": "Which rules run on which plans, and what fails the command.",
        "additionalProperties": False,
        "properties": {
            **_RULE_CHOICE,
            "strict": {"type": "boolean", "default": False, "description": "Fail on warnings."},
            "info": {"type": "boolean", "default": False, "description": "Show advice too."},
            "exclude": _texts("Plans that `check` skips: paths, folders or globs."),
            "overrides": {
                "type": "array",
                "description": "Other choices for some plans. Later entries win.",
                "items": {
                    "type": "object",
                    "additionalProperties": False,
                    "required": ["paths"],
                    "properties": {
                        "paths": {**_texts("The plans: paths, folders or globs."), "minItems": 1},
                        **_RULE_CHOICE,
                    },
                },
            },
        },
    },
}


def config_schema(plugins: Plugins) -> dict[str, Any]:
    return {
        "$schema": "http://json-schema.org/draft-07/schema#",
        "title": CONFIG_FILE,
        "type": "object",
        "additionalProperties": False,
        "properties": dict(sorted({**plugins.settings(), **CORE_SETTINGS}.items())),
    }


def load_config(data: bytes, path: Path | str, plugins: Plugins) -> Mapping[str, Any]:
    """Validate `data`. The result holds only what the file says, without defaults."""
    schema = config_schema(plugins)
    # A plugin that `-p no:NAME` kept from loading cannot declare its keys.
    schema["additionalProperties"] = bool(plugins.off)
    config: dict[str, Any] = load_yaml(data, path, schema)
    for key in config.keys() - schema["properties"].keys():
        if advice := did_you_mean(key, schema["properties"]):
            raise _error(data, path, [key], f"Unknown key '{key}'.{advice}")

    installed = {name.casefold(): name for name in (*plugins.loaded, *plugins.off)}
    disabled = config.get("plugins", {}).get("disable", [])
    for index, name in enumerate(disabled):
        if name.casefold() not in installed:
            message = f"There is no plugin '{name}'.{did_you_mean(name, installed.values())}"
            raise _error(data, path, ["plugins", "disable", index], message)
        disabled[index] = installed[name.casefold()]
    return config


def config_error(project: Project, keys: Sequence[str | int], message: str) -> UsageError:
    """An error that points at a setting, such as `["lint", "ignore", 0]`, by line and column."""
    return _error(project.config_bytes, project.root / CONFIG_FILE, keys, message)


def _error(data: bytes, path: Path | str, keys: Sequence[str | int], message: str) -> UsageError:
    return error_at(path, descend(compose(data, path), keys), message)
