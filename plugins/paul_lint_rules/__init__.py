"""The built-in lint rules: whatever makes a plan fail or mislead."""

from __future__ import annotations

from functools import cache
from typing import TYPE_CHECKING

from paul_lint import hookimpl

if TYPE_CHECKING:
    from paul_lint import Rule

PAUL_ORDER = 10

_TOPICS = (
    "document syntax keys values delegation tasks checkpoints placeholders criteria files "
    "boundaries dependencies"
)


@hookimpl
def paul_rules() -> list[Rule]:
    return list(_collect())


@cache
def _collect() -> list[Rule]:
    from importlib import import_module

    from paul_lint import Rule

    modules = [import_module(f"{__name__}.{topic}") for topic in _TOPICS.split()]
    return [item for module in modules for item in vars(module).values() if isinstance(item, Rule)]
