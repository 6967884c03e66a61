"""For scripts: one array, with a finding on each line."""

import json
from collections.abc import Sequence
from typing import TextIO

from paul_lint import Diagnostic

_FIELDS = ("path", "line", "column", "end_line", "end_column", "rule", "severity", "message")


def write(diagnostics: Sequence[Diagnostic], stream: TextIO) -> None:
    entries = ",\n".join(f"  {json.dumps(_entry(found))}" for found in diagnostics)
    stream.write(f"[\n{entries}\n]\n" if entries else "[]\n")


def _entry(found: Diagnostic) -> dict[str, object]:
    fix = found.fix and {"title": found.fix.title, "safe": found.fix.safe}
    return {**{name: getattr(found, name) for name in _FIELDS}, "fix": fix}
