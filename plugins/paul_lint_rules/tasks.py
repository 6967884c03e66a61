"""Rules on a task's type and fields."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from paul_lint import Finding, Fix, Span, rule
from paul_lint_rules.damage import is_damaged
from paul_lint_rules.matching import declared_files, unmatched
from paul_lint_rules.samples import CHECKPOINT, TASK, TASKS, task, tasks
from paul_lint_rules.spelling import meant
from paul_lint_rules.wording import quote, replacement, rewording

if TYPE_CHECKING:
    from paul_lint import Plan, Project, Task

_TYPES = ("auto", "checkpoint:human-verify", "checkpoint:decision", "checkpoint:human-action")
_PURPOSES = {
    "name": "Say in a few words what it achieves.",
    "files": "List the files that it changes, or write 'none'.",
    "action": "Say what to do.",
    "verify": "Give a command or a check that proves it.",
    "done": "Say what holds afterwards.",
}
_ESSENTIAL = ("action", "verify")
_LOOKING = r"(?i)\b(?:verif|deploy|typecheck|walk|smoke|baseline|qualify|run\b|check\b|review\b)"


@rule(
    "unknown-task-type",
    "error",
    passes={"known-types": tasks(TASK, CHECKPOINT), "any-case": tasks(task("Auto"))},
    fails={
        "misspelt": tasks(task("atuo")),
        "meant-for-a-person": tasks(task("manual")),
        "no-prefix": tasks(CHECKPOINT.replace("checkpoint:", "")),
        "blank-type": tasks(task("")),
        "no-type": TASKS.replace(' type="auto"', ""),
    },
)
def unknown_task_type(plan: Plan, project: Project) -> Iterator[Finding]:
    """The type decides whether an agent does a task or the run waits for a person.

    It is only a warning when who is meant is plain: `tdd`, a checkpoint of your own kind, or a
    task with no type whose fields show it.
    """
    for each in plan.tasks:
        stated = each.attributes.get("type")
        if not stated:
            if not each.is_feature and not is_damaged(plan, each):
                yield _untyped(plan, each)
        elif not stated.value.strip():
            message = f"Task {each.number} has a blank type. Write '{each.type}'."
            yield Finding(stated.span, message, replacement(stated.span, each.type), "warning")
        elif each.type not in _TYPES:
            known = meant(each.type, _TYPES) or meant(f"checkpoint:{each.type}", _TYPES)
            is_plain = each.type == "tdd" or (each.is_checkpoint and not known)
            known = "auto" if each.type == "tdd" else known
            advice = f"Did you mean '{known}'?" if known else f"Use {', '.join(_TYPES)}."
            yield Finding(
                stated.span,
                f"Task {each.number} has the unknown type {quote(stated.value)}. {advice}",
                rewording(plan, stated, known) if known else None,
                "warning" if is_plain else None,
            )


def _untyped(plan: Plan, task: Task) -> Finding:
    attribute = f'type="{task.type}"'
    after_name = Span(task.tag.start + len("<task"), task.tag.start + len("<task"))
    return Finding(
        task.tag,
        f"Task {task.number} has no type. Add {attribute}.",
        Fix(f"Add {attribute}", ((after_name, f" {attribute}"),), safe=False),
        "warning",
    )


@rule(
    "missing-field",
    "error",
    passes={"all-five": TASKS, "changes-no-file": tasks(task(files="none (verification only)"))},
    fails={"no-verify": tasks(task(verify=None)), "no-done": tasks(task(done=None))},
)
def missing_field(plan: Plan, project: Project) -> Iterator[Finding]:
    """An `auto` task needs `<name>`, `<files>`, `<action>`, `<verify>` and `<done>`.

    Without an action there is nothing to do, and without a check the only evidence is the agent's
    word. A task can run without the other three, so those are warnings.
    """
    for each in plan.tasks:
        if each.type not in ("auto", "tdd"):
            continue
        needed = ("name", "files", "action") if each.is_feature else _PURPOSES
        absent = [tag for tag in needed if tag not in each.fields]
        if absent and not is_damaged(plan, each):
            essential = [tag for tag in absent if tag in _ESSENTIAL]
            yield Finding(
                each.tag,
                f"Task {each.number} ({quote(each.name)}) has no "
                f"{' and no '.join(f'<{tag}>' for tag in absent)}. "
                f"{_PURPOSES[(essential or absent)[0]]}",
                severity=None if essential else "warning",
            )


@rule(
    "empty-field",
    "error",
    passes={"filled-in": TASKS, "changes-nothing": tasks(task(name="Run the tests", files=""))},
    fails={"blank-verify": tasks(task(verify=" ")), "blank-done": tasks(task(done=""))},
)
def empty_field(plan: Plan, project: Project) -> Iterator[Finding]:
    """A blank field says no more than a missing one, and is as severe.

    `<files>` may be blank in a task that only checks or ships what the others wrote.
    """
    blanks = [
        (each, tag, body)
        for each in plan.tasks
        for tag, body in each.fields.items()
        if not body.value or (body.value[0] == "<" and _is_comment(body.value))
    ]
    files_are_owned = blanks and not unmatched(plan.files_modified, declared_files(plan))
    for each, tag, body in blanks:
        if each.is_checkpoint or tag not in _PURPOSES or is_damaged(plan, each):
            continue
        if not (tag == "files" and files_are_owned and re.search(_LOOKING, each.name)):
            yield Finding(
                body.span,
                f"<{tag}> of task {each.number} is empty. {_PURPOSES[tag]}",
                severity=None if tag in _ESSENTIAL else "warning",
            )


def _is_comment(body: str) -> bool:
    return body.startswith("<!--") and body.find("-->") == len(body) - 3


@rule(
    "duplicate-field",
    passes={"once-each": TASKS},
    fails={"two-checks": TASKS.replace("</verify>", "</verify>\n  <verify>ruff check</verify>")},
)
def duplicate_field(plan: Plan, project: Project) -> Iterator[Finding]:
    """A field that occurs twice is an old draft, or the start of a task that lost its tags."""
    for each in plan.tasks:
        if each.repeated and not is_damaged(plan, each):
            names = ", ".join(dict.fromkeys(f"<{again.value}>" for again in each.repeated))
            yield Finding(
                each.repeated[0].span,
                f"Task {each.number} has a second {names}. Merge them, or start a new <task>.",
            )


@rule(
    "duplicate-task",
    passes={"other-files": tasks(TASK, task(name="Add admin login", files="src/admin.py"))},
    fails={
        "pasted-twice": tasks(TASK, TASK),
        "name-not-changed": tasks(TASK, task(files="src/admin.py")),
        "number-not-changed": tasks(task(name="Task 1: Log in"), task(name="Task 1: Log out")),
    },
)
def duplicate_task(plan: Plan, project: Project) -> Iterator[Finding]:
    """A task that was pasted twice is done twice.

    When only its name or number was left unchanged, reports and commits cannot tell the two apart.
    """
    seen: dict[str, int] = {}
    for each in plan.tasks:
        name = each.text("name")
        numbering = name.partition(":")[0] if name.startswith("Task ") else ""
        is_named = name and not each.is_checkpoint
        whole = each.name if is_named else "\n".join(map(each.text, each.fields))
        for identity in filter(None, (whole, numbering)):
            if (first := seen.setdefault(identity, each.number)) != each.number:
                yield Finding(
                    each.fields["name"].span if name else each.tag,
                    f"Task {each.number} repeats {quote(identity)} of task {first}. "
                    "Rename it, or delete the copy.",
                )
                break


@rule(
    "too-many-tasks",
    "info",
    passes={"one-task": TASKS},
    fails={"four-tasks": tasks(*(task(name=f"Add page {number}") for number in range(1, 5)))},
)
def too_many_tasks(plan: Plan, project: Project) -> Iterator[Finding]:
    """PAUL advises two or three tasks a plan, so that each loop is small enough to review."""
    automatic = [each for each in plan.tasks if not each.is_checkpoint]
    if len(automatic) > 3:
        message = f"The plan has {len(automatic)} tasks besides checkpoints. Consider splitting it."
        yield Finding(automatic[3].tag, message)
