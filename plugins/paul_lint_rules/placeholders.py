"""Finds what was left unfilled in a template."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from paul_lint import Finding, Span, rule
from paul_lint_rules.samples import front, section, task, tasks
from paul_lint_rules.wording import quote, scalar

if TYPE_CHECKING:
    from paul_lint import Plan, Project, Text

_UNFILLED = ("todo", "tbd", "fixme", "xxx", "...", "…", "???", "placeholder", "fill in")
_TEMPLATE_VALUES = ("XX-name", "NN-name", "NN", "XX", "N", "PP")
_LEAD = r"(?:[-*+] (?:\[[ x]\] )?|#+ AC-\d+: |\d+\. (?:\w+: )?|Task \w+: |Given |When |Then |And )?"
_SLOT = r"\[[A-Za-z][A-Za-z ,/'-]{3,100}\]|\{\{[\w -]{1,60}\}\}"
_CRUCIAL = ("action", "verify", "files")


def is_placeholder(value: str) -> bool:
    """Whether a whole value is a template's stand-in."""
    if len(value) > 120:
        return False
    return (
        value in _TEMPLATE_VALUES
        or value.lower().strip("[]<>:!") in _UNFILLED
        or value.startswith(("TODO:", "TBD:", "TODO ", "TBD ", "FIXME:", "path/to/"))
        or (value[-1:] in ("]", "}") and " " in value and bool(re.fullmatch(_SLOT, value)))
    )


@rule(
    "template-placeholder",
    passes={
        "a-link": section("objective", "Follow [the guide](docs/login.md)."),
        "a-route-folder": tasks(task(files="app/[id]/page.tsx")),
        "about-a-todo": tasks(task(action="Remove the TODO from login().")),
    },
    fails={
        "unfilled-action": tasks(task(action="[Say what to do]")),
        "todo-for-a-check": tasks(task(verify="TODO")),
        "sample-path": tasks(task(files="path/to/file.ext")),
        "unfilled-goal": section("objective", "## Goal\n[What this plan is for]"),
        "unfilled-phase": front("phase: XX-name"),
    },
)
def template_placeholder(plan: Plan, project: Project) -> Iterator[Finding]:
    """An agent takes a placeholder for an instruction, and invents what it stands for.

    It is an error when it is all that a task's `<action>` or `<verify>` says.
    """
    for key in ("phase", "plan", "wave", "description"):
        if (value := scalar(plan, key)) and is_placeholder(value.value):
            yield _finding(value.span, value.value, f"'{key}'")
    for tag, body in plan.sections.items():
        if tag != "tasks":
            yield from _slots(plan, body, tag)
    for each in plan.tasks:
        for tag, body in each.fields.items():
            if is_placeholder(body.value) and (
                tag != "name" or len(body.value) < 8 or "]" in body.value
            ):
                finding = _finding(body.span, body.value, f"<{tag}> of task {each.number}")
                yield finding._replace(severity="error" if tag in ("action", "verify") else None)
            else:
                yield from _slots(plan, body, tag)


def _slots(plan: Plan, body: Text, tag: str) -> Iterator[Finding]:
    """The first line of `body` that is nothing but a placeholder."""
    value = body.value
    if not (
        "]\n" in value
        or value.endswith("]")
        or "T" in value
        and ("TODO" in value or "TBD" in value)
        or "@path/" in value
    ):
        return
    line = rf"(?m)(?:^|(?<=>))[ \t]*{_LEAD}({_SLOT}|TODO|TBD|@path/to/\S+)[ \t]*(?=\r?$|</)"
    for match in re.compile(line).finditer(plan.text, max(body.span.start - 1, 0), body.span.end):
        in_gherkin = match[0].lstrip().startswith(("Given", "When", "Then"))
        if in_gherkin or (
            (" " in match[1] or match[1][0] != "[") and not plan.in_code(match.start(1))
        ):
            yield _finding(Span(*match.span(1)), match[1], f"<{tag}>")
            return


def _finding(span: Span, value: str, place: str) -> Finding:
    return Finding(span, f"{place} still holds the placeholder {quote(value)}. Fill it in.")
