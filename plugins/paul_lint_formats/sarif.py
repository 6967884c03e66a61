"""SARIF 2.1.0, for code scanning."""

import json
import os
from collections.abc import Sequence
from importlib.metadata import version
from typing import TextIO
from urllib.parse import quote

from paul_lint import Diagnostic
from paul_lint_formats.locations import in_checkout

_LEVELS = {"error": "error", "warning": "warning", "info": "note"}


def write(diagnostics: Sequence[Diagnostic], stream: TextIO) -> None:
    rules = sorted({found.rule for found in diagnostics})
    uris = {path: _uri(path) for path in {found.path for found in diagnostics}}
    driver = {
        "name": "paul-lint",
        "version": version("paul-lint"),
        "rules": [{"id": r, "help": {"text": f"Run `paul-lint explain {r}`."}} for r in rules],
    }
    run = {
        "tool": {"driver": driver},
        "columnKind": "unicodeCodePoints",
        "results": [_result(d, rules.index(d.rule), uris[d.path]) for d in diagnostics],
    }
    log = {
        "$schema": "https://json.schemastore.org/sarif-2.1.0.json",
        "version": "2.1.0",
        "runs": [run],
    }
    stream.write(json.dumps(log, indent=2) + "\n")


def _result(found: Diagnostic, rule_index: int, uri: str) -> dict[str, object]:
    region = {
        "startLine": found.line,
        "startColumn": found.column,
        "endLine": found.end_line,
        "endColumn": found.end_column,
    }
    return {
        "ruleId": found.rule,
        "ruleIndex": rule_index,
        "level": _LEVELS[found.severity],
        # In a SARIF message, `[text](target)` is a link.
        "message": {"text": found.message.replace("](", "] (")},
        "locations": [{"physicalLocation": {"artifactLocation": {"uri": uri}, "region": region}}],
    }


def _uri(path: str) -> str:
    place = in_checkout(path)
    return place.as_uri() if place.is_absolute() else quote(os.fsencode(place.as_posix()))
