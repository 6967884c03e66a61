"""Guards the encoding of plans, and of every file that a task changes."""

from __future__ import annotations

from typing import TYPE_CHECKING

from paul_lint import hookimpl

if TYPE_CHECKING:
    from collections.abc import Iterable

    from paul_lint import Evaluation, Rule

PAUL_ORDER = 30
PAUL_SETTINGS = {
    "encoding": {
        "type": "object",
        "description": "How damaged text is read.",
        "additionalProperties": False,
        "properties": {
            "language": {
                "type": "string",
                "description": "The language that decides between equally good readings.",
                "enum": "be ca cs da de el es et fr hr hu is it lt lv nl pl pt ro ru sk sq sr sv tr uk vi".split(),  # noqa: E501, SIM905
                "default": "pl",
            },
        },
    },
}


@hookimpl
def paul_rules() -> Iterable[Rule]:
    from paul_lint_encoding.rules import RULES

    return RULES


@hookimpl
def paul_evaluate(evaluation: Evaluation) -> None:
    from paul_lint_encoding.guard import Guard

    Guard(evaluation).run()
