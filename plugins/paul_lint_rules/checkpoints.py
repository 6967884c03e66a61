"""Rules on what a checkpoint asks of the person."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from paul_lint import Finding, rule
from paul_lint_rules.damage import is_damaged
from paul_lint_rules.samples import CHECKPOINT, tasks
from paul_lint_rules.wording import quote

if TYPE_CHECKING:
    from paul_lint import Plan, Project

_NEEDS = {
    "checkpoint:human-verify": {
        "what-built": "what to look at",
        "how-to-verify": "how to check it",
    },
    "checkpoint:decision": {"decision": "what to decide"},
    "checkpoint:human-action": {"action": "what to do"},
}
_OWN_TAGS = {
    "checkpoint:human-verify": ("name", "resume-signal", "what-built", "how-to-verify"),
    "checkpoint:decision": ("name", "resume-signal", "decision", "context", "options"),
    "checkpoint:human-action": ("name", "resume-signal", "action", "instructions", "verification"),
}
_STAND_INS = {"action": ("instructions",), "what-built": ("name",), "decision": ("name",)}
_DECISION = """\
<task type="checkpoint:decision">
  <decision>Where do sessions live?</decision>
  <options>
    <option id="cookie"><name>In a cookie</name></option>
    <option id="redis"><name>In Redis</name></option>
  </options>
</task>
"""


@rule(
    "incomplete-checkpoint",
    passes={"needs-no-resume-signal": tasks(CHECKPOINT)},
    fails={
        "no-steps": tasks(CHECKPOINT.replace("Open /login and sign in.", "")),
        "nothing-to-do": tasks('<task type="checkpoint:human-action">\n</task>'),
    },
)
def incomplete_checkpoint(plan: Plan, project: Project) -> Iterator[Finding]:
    """Each type of checkpoint has its own fields, which tell the person what the run waits for."""
    for task in plan.tasks:
        absent = {
            tag: purpose
            for tag, purpose in _NEEDS.get(task.type, {}).items()
            if not any(map(task.text, (tag, *_STAND_INS.get(tag, ()))))
        }
        if absent and not is_damaged(plan, task):
            own = (*_OWN_TAGS[task.type], "note")
            others = [f"<{tag}>" for tag in task.fields if tag not in own]
            yield Finding(
                task.tag,
                f"Task {task.number} ({quote(task.type)}) has no "
                f"{' and no '.join(f'<{tag}>' for tag in absent)} to say "
                f"{' and '.join(absent.values())}. "
                + (f"Add it, or rename {' or '.join(others[:3])}." if others else "Add it."),
            )


@rule(
    "invalid-options",
    "error",
    passes={"two-options": tasks(_DECISION)},
    fails={
        "one-id-twice": tasks(_DECISION.replace('"redis"', '"cookie"')),
        "no-id": tasks(_DECISION.replace(' id="redis"', "")),
        "no-options": tasks(_DECISION.partition("  <options>")[0] + "</task>"),
    },
)
def invalid_options(plan: Plan, project: Project) -> Iterator[Finding]:
    """A decision is answered with an option's id, so it needs options, each with its own id.

    Too few options are only a warning, since the person can then answer in their own words.
    """
    for task in plan.tasks:
        if task.type != "checkpoint:decision" or is_damaged(plan, task):
            continue
        if len(task.options) < 2:
            yield Finding(
                task.tag,
                f"Decision {task.number} ({quote(task.name)}) has "
                f"{'only one' if task.options else 'no'} <option>. "
                'Give each choice an <option id="…"> inside <options>.',
                severity="warning",
            )
        seen = set()
        for option in task.options:
            if not option.id:
                yield Finding(option.span, f'Option {quote(option.name)} has no id. Add id="…".')
            elif option.id.lower() in seen:
                yield Finding(
                    option.span, f"Two options have the id {quote(option.id)}. Rename one."
                )
            seen.add(option.id.lower())
