"""Rules on the frontmatter's values."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from paul_lint import Example, Finding, Text, plan_id, rule
from paul_lint_rules.damage import may_hide_text
from paul_lint_rules.placeholders import is_placeholder
from paul_lint_rules.samples import CHECKPOINT, TASK, TASKS, front, tasks
from paul_lint_rules.spelling import meant
from paul_lint_rules.wording import quote, rewording, scalar, source

if TYPE_CHECKING:
    from paul_lint import Field, Plan, Project

_TRUE, _FALSE = ("true", "yes", "on"), ("false", "no", "off")
_PLAN_TYPES = ("execute", "tdd", "research", "fix", "quick-fix")
_NOTHING = ("", "none", "null", "~", "n/a")
_EXPECTED = {
    "phase": "the phase folder's name",
    "plan": "the plan's number, such as 01",
    "wave": "a whole number from 1",
    "autonomous": "true or false",
    "type": "execute, tdd or research",
    "plan_type": "execute, tdd or research",
    "depends_on": 'a list, such as ["01-01"] or []',
    "files_modified": "a list, such as [src/app.py] or []",
}
_CHOICES = {"autonomous": _TRUE + _FALSE, "type": (*_PLAN_TYPES, "plan"), "plan_type": _PLAN_TYPES}


@rule(
    "invalid-value",
    passes={"leading-zero": front("plan: 08", "wave: 2", "autonomous: True", "depends_on: []")},
    fails={
        "word-for-a-number": front("wave: first"),
        "misspelt-boolean": front("autonomous: ture"),
        "unknown-plan-type": front("plan_type: exectue"),
        "text-for-a-list": front("files_modified: src/login.py"),
        "mapping-for-a-list": front("depends_on: {plan: 01-01}"),
    },
)
def invalid_value(plan: Plan, project: Project) -> Iterator[Finding]:
    """A value of the wrong type is ignored, or is read in another way by each tool."""
    for key, expected in _EXPECTED.items():
        entry = plan.field(key)
        if entry is None or _fits(key, entry):
            continue
        written = source(plan, entry.value_span).strip()
        if is_placeholder(written):
            continue
        choice = meant(written.strip("'\""), _CHOICES.get(key, ())) if len(written) > 2 else None
        advice = f"Did you mean '{choice}'?" if choice else f"Write {expected}."
        yield Finding(
            entry.value_span if written else entry.key.span,
            f"'{key}' cannot be {quote(written) if written else 'blank'}. {advice}",
            rewording(plan, entry.value, choice) if choice and type(entry.value) is Text else None,
        )


def _fits(key: str, entry: Field) -> bool:
    is_list = key in ("depends_on", "files_modified")
    if not isinstance(entry.value, Text):
        return is_list and entry.value is not None
    word = entry.value.value.lower()
    if is_list:
        return word in _NOTHING
    if key == "wave":
        return word.isdecimal() and bool(word.strip("0"))
    return word in _CHOICES[key] if key in _CHOICES else bool(word)


def _number(text: str) -> str | None:
    """The leading number in one spelling, so that `02.1-auth` and `2.1` agree."""
    found = re.match(r"(?:phase|plan)?[ _-]?0*(\d+(?:\.\d+)*[a-z]?)(?![a-z\d])", text.lower())
    return found[1] if found else None


def _words(name: str) -> set[str]:
    return set(re.findall(r"[^\W\d_]+", name.lower())) - {"phase"}


@rule(
    "phase-mismatch",
    passes={"folder-name": front("phase: 01-example"), "number-only": front("phase: 1")},
    fails={
        "another-number": front("phase: 02-example"),
        "another-name": front("phase: 01-billing"),
        "file-in-the-wrong-folder": Example(
            front("phase: 01-example"), ".paul/phases/01-example/02-01-PLAN.md"
        ),
    },
)
def phase_mismatch(plan: Plan, project: Project) -> Iterator[Finding]:
    """A `phase` that disagrees with the path was copied from another plan, or the file was moved.

    Summaries and commits then go to the wrong phase.
    """
    phase = scalar(plan, "phase")
    if not phase:
        return
    own = plan_id(plan.path)
    is_folder = plan.path.parts[-2:-1] == (phase.value,)
    if is_folder and phase.value.partition("-")[0] == own.partition("-")[0]:
        return
    folder = plan.path.absolute().parent
    stated = _number(phase.value)
    by_folder = _number(folder.name) if folder.parent.name.endswith("phases") else None
    said, real = _words(phase.value), _words(folder.name)
    # With no number it may be the phase's title, which the folder's name only shortens.
    is_other = not (said <= real or real <= said) if stated else said.isdisjoint(real)
    renamed = is_other and not is_placeholder(phase.value)
    if by_folder and (renamed or stated not in (None, by_folder)):
        message = f"'phase' is {quote(phase.value)}, but the plan lies in {quote(folder.name)}."
        yield Finding(
            phase.span, f"{message} Make them agree.", rewording(plan, phase, folder.name)
        )
    elif stated and _plan_number(own) and _number(own) not in (None, stated):
        message = f"'phase' is {quote(phase.value)}, but the file is {quote(plan.path.name)}."
        yield Finding(phase.span, f"{message} Make them agree.")


def _is_title(value: str, identity: str) -> bool:
    """Such as `FIX` in `02-01-FIX.md`. A placeholder is another rule's to report."""
    return value.lower() in identity.lower().split("-")[2:] or is_placeholder(value)


def _plan_number(identity: str) -> str | None:
    return _number(identity.partition("-")[2])


@rule(
    "plan-mismatch",
    passes={"number": front("plan: 1"), "whole-id": front("plan: 01-01")},
    fails={"copied-from-another-plan": front("plan: 02"), "no-number": front("plan: login")},
)
def plan_mismatch(plan: Plan, project: Project) -> Iterator[Finding]:
    """A `plan` that disagrees with the file's name makes two plans answer to one id."""
    stated = scalar(plan, "plan")
    own = plan_id(plan.path)
    phase, _, number = own.partition("-")
    if not stated or stated.value == number or not (_number(phase) and _plan_number(own)):
        return
    if _plan_number(stated.value):
        agrees = (_number(stated.value), _plan_number(stated.value)) == (
            _number(phase),
            _number(number),
        )
    else:
        agrees = _number(stated.value) == _number(number) or _is_title(stated.value, own)
    if not agrees:
        message = f"'plan' is {quote(stated.value)}, but the file is {quote(plan.path.name)}."
        yield Finding(stated.span, f"{message} Write '{number}'.", rewording(plan, stated, number))


@rule(
    "autonomous-mismatch",
    passes={"stops-for-a-person": front("autonomous: false") + tasks(TASK, CHECKPOINT)},
    fails={
        "has-a-checkpoint": front("autonomous: true") + tasks(TASK, CHECKPOINT),
        "has-no-checkpoint": front("autonomous: false") + TASKS,
    },
)
def autonomous_mismatch(plan: Plan, project: Project) -> Iterator[Finding]:
    """`autonomous` promises whether a run needs a person, but only checkpoints stop a run."""
    stated = scalar(plan, "autonomous")
    if not stated or not plan.tasks:
        return
    checkpoint = next((task for task in plan.tasks if task.is_checkpoint), None)
    if checkpoint and stated.value.lower() in _TRUE:
        yield Finding(
            stated.span,
            f"'autonomous' is {quote(stated.value)}, but task {checkpoint.number} is a checkpoint "
            "and waits for a person. Write 'false'.",
            rewording(plan, stated, "false"),
        )
    elif (
        stated.value.lower() in _FALSE
        and all(task.type in ("auto", "tdd") for task in plan.tasks)
        and not may_hide_text(plan)
    ):
        yield Finding(
            stated.span,
            f"'autonomous' is {quote(stated.value)}, but no task is a checkpoint, so the run "
            "never stops for a person. Add a checkpoint, or write 'true'.",
            rewording(plan, stated, "true"),
        )
