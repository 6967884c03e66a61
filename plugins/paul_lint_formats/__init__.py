"""The output formats of `check`: text, JSON, SARIF and GitHub annotations."""

from __future__ import annotations

from importlib import import_module
from typing import TYPE_CHECKING

from paul_lint import Reporter, hookimpl

if TYPE_CHECKING:
    from collections.abc import Sequence
    from typing import TextIO

    from paul_lint import Diagnostic

_MODULES = {"text": "text", "json": "json_array", "sarif": "sarif", "github": "github"}


@hookimpl(trylast=True)
def paul_reporters() -> list[Reporter]:
    return [_reporter(name, module) for name, module in _MODULES.items()]


def _reporter(name: str, module: str) -> Reporter:
    def write(diagnostics: Sequence[Diagnostic], stream: TextIO) -> None:
        import_module(f"{__name__}.{module}").write(diagnostics, stream)

    return Reporter(name, lint=write)
