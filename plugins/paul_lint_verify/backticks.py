"""Finds the commands that a sentence quotes and asks to have run."""

from __future__ import annotations

import re
from dataclasses import replace
from itertools import pairwise
from typing import NamedTuple

from paul_lint_verify.items import Step
from paul_lint_verify.policy import Policy
from paul_lint_verify.sentences import is_command
from paul_lint_verify.shell import ShellError, parse
from paul_lint_verify.wording import MAX_SENTENCE, asks_to_run

_CODE_SPAN = re.compile(r"(?<!`)(`{1,3})(?!`)((?:[^`]|(?!\1)`|(?!))++)\1")
_LIST_GLUE = re.compile(r"[\s,+&/]*+(?:and then|and|then|oraz|e)?\s*+")


class _Quote(NamedTuple):
    start: int
    end: int
    steps: list[Step]


def quoted_steps(text: str, policy: Policy) -> tuple[str, list[Step]]:
    """The prose before the first command, and the commands. The first has no lead yet."""
    quotes = _quotes(text, policy)
    if not quotes:
        return text, []
    leads, remarks = [""], []
    for quote, following in pairwise(quotes):
        remark, stop, lead = text[quote.end : following.start].rpartition(". ")
        remarks.append(remark if stop else lead)
        leads.append(lead if stop else "")
    remarks.append(text[quotes[-1].end :])
    # In "`a` and `b` pass", the remark is about both.
    for at in reversed(range(len(remarks) - 1)):
        if _LIST_GLUE.fullmatch(remarks[at]):
            remarks[at] = remarks[at + 1]
    return text[: quotes[0].start], [
        replace(step, lead=lead, listed=step is quote.steps[0], quoted=True).followed_by(remark)
        for quote, lead, remark in zip(quotes, leads, remarks, strict=True)
        for step in quote.steps
    ]


def _quotes(text: str, policy: Policy) -> list[_Quote]:
    quotes: list[_Quote] = []
    for span in _CODE_SPAN.finditer(text):
        since = max(quotes[-1].end if quotes else 0, span.start() - MAX_SENTENCE)
        lead, remark = text[since : span.start()], text[span.end() : span.end() + 80]
        code = span[2].strip().removeprefix("$ ")
        steps = _steps_in(code, policy)
        if steps and asks_to_run(lead, remark) and not _is_only_named(code, lead, remark):
            quotes.append(_Quote(span.start(), span.end(), steps))
    return quotes


def _steps_in(code: str, policy: Policy) -> list[Step]:
    try:
        script = parse(code)
    except ShellError:
        first, _, rest = code.partition(" ")
        return [Step(code, None)] if rest and policy.knows(first) else []
    if not script or not is_command(script[0], policy, followed=False, quoted=True):
        return []
    if len(script) == 1:
        return [Step(code, script[0])]
    return [
        Step.of(code[chain.pipelines[0].start : chain.pipelines[-1].end].strip() + detached)
        for chain in script
        for detached in [" &" if chain.background else ""]
    ]


def _is_only_named(code: str, lead: str, remark: str) -> bool:
    """One word in backticks is often a value or a file, as in "`./check.sh` is executable"."""
    if code in ("true", "false", "exit"):
        return bool(re.search(r"\w", remark)) or lead.strip(" :").lower() not in ("", "run")
    return " " not in code and bool(re.match(r"\s*(?:is|exists|has|contains)\b", remark))
