"""The parts of a verify block, and which prose belongs to which command."""

from __future__ import annotations

import re
from dataclasses import dataclass, replace

from paul_lint_verify.shell import ShellError, parse
from paul_lint_verify.syntax import Chain
from paul_lint_verify.wording import MAX_SENTENCE, expects_of_a_list, states_result

MAX_GROUP = 50
"""How many commands one line of prose can speak of."""

_FOLDER = re.compile(
    r"\s*+\(?(?:from|in|inside) (?:the )?(?:`([\w./-]+/|[\w/-]+)`|([\w./-]+/)(?!\w))"
    r"(?: directory| folder)?\)?"
)


@dataclass(frozen=True)
class Step:
    text: str
    chain: Chain | None
    """None when it is meant as shell but cannot be read."""
    lead: str = ""
    """What the plan says before it."""
    remark: str = ""
    """What the plan says after it."""
    listed: bool = False
    """Whether it opens a bullet or a pair of backticks."""
    quoted: bool = False
    """Whether backticks say where it ends."""
    folder: str = ""
    """Where the prose says to run it."""

    @classmethod
    def of(cls, text: str) -> Step:
        try:
            script = parse(text)
        except ShellError:
            return cls(text, None)
        return cls(text, script[0] if len(script) == 1 else None)

    def followed_by(self, prose: str) -> Step:
        """This step, with what the rest of its line says."""
        step, prose = self, re.sub(r"<!--.{0,200}?-->", "", prose[: 2 * MAX_SENTENCE])
        if folder := _FOLDER.match(prose):
            step, prose = replace(step, folder=folder[1] or folder[2]), prose[folder.end() :]
        prose = prose.strip(" \t\n\\;,.*")
        if prose.startswith("#") and not states_result(prose):
            return replace(step, lead=f"{step.lead} {prose}".strip())
        return replace(step, remark=prose.lstrip("#—–:- "))


@dataclass(frozen=True)
class Prose:
    text: str
    listed: bool = False
    comment: bool = False


Item = Step | Prose


def attach_prose(items: list[Item]) -> list[Item]:
    """Give each line of prose to the commands that it introduces or explains."""
    result: list[Item] = []
    group: list[Step] = []
    lead = heading = ""
    for at, item in enumerate(items):
        if isinstance(item, Step):
            if group and (item.remark or item.listed or group[-1].remark or len(group) > MAX_GROUP):
                result, group = _closed(result, group), []
            group.append(replace(item, lead=f"{lead or heading} {item.lead}".strip()))
            lead = ""
            continue
        label = item.text.rstrip("*").endswith(":") and at + 1 < len(items)
        heading = item.text[-MAX_SENTENCE:] if label and expects_of_a_list(item.text) else ""
        explains = bool(group) and _explains(item, group[-1], label)
        result, group = _closed(result, group, item.text if explains else ""), []
        if explains:
            continue
        if item.comment or label:
            lead = f"{lead} {item.text}"[-MAX_SENTENCE:]
        else:
            result.append(item)
            lead = "" if item.listed else item.text[-MAX_SENTENCE:]
    return _closed(result, group)


def _closed(result: list[Item], group: list[Step], prose: str = "") -> list[Item]:
    result += [
        replace(step, remark=", ".join(filter(None, [step.remark, prose[: 2 * MAX_SENTENCE]])))
        for step in group
    ]
    return result


def _explains(prose: Prose, step: Step, label: bool) -> bool:
    if prose.listed and step.listed:
        return prose.text.lower().startswith("expect")
    return states_result(prose.text) or not (step.remark or label or prose.comment)
