"""Workflow commands, which GitHub Actions shows as annotations."""

from collections.abc import Sequence
from typing import TextIO

from paul_lint import Diagnostic, printable
from paul_lint_formats.locations import in_checkout

_COMMANDS = {"error": "error", "warning": "warning", "info": "notice"}
_IN_MESSAGE = str.maketrans({"%": "%25", "\r": "%0D", "\n": "%0A"})
_IN_PROPERTY = _IN_MESSAGE | str.maketrans({":": "%3A", ",": "%2C"})


def write(diagnostics: Sequence[Diagnostic], stream: TextIO) -> None:
    files = {path: in_checkout(path).as_posix() for path in {found.path for found in diagnostics}}
    for found in diagnostics:
        properties = {"file": files[found.path], "line": found.line, "endLine": found.end_line}
        # GitHub drops the columns of an annotation that spans lines.
        if found.line == found.end_line:
            properties |= {"col": found.column, "endColumn": found.end_column}
        properties["title"] = f"paul-lint ({found.rule})"
        listed = ",".join(f"{k}={str(v).translate(_IN_PROPERTY)}" for k, v in properties.items())
        command = f"::{_COMMANDS[found.severity]} {listed}::{found.message.translate(_IN_MESSAGE)}"
        stream.write(printable(command) + "\n")
