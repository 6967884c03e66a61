"""Writes the prompt from which an agent can do one task without reading the plan."""

from __future__ import annotations

from typing import TYPE_CHECKING

from paul_lint import hookimpl

if TYPE_CHECKING:
    from paul_lint import Brief


@hookimpl(trylast=True)
def paul_prompt(brief: Brief) -> str:
    from paul_lint_prompt.compose import compose

    return compose(brief)
