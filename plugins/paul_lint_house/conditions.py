"""What each condition of a house rule looks at, and where it is met."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from paul_lint import FileRef, Plan, Span, Task, Text, covers, one_line
from paul_lint_house import SECTIONS

_START = Span(0, 0)


class Match(NamedTuple):
    span: Span
    found: str


class Outcome(NamedTuple):
    """One condition, tried on one plan or task."""

    matches: Iterator[Match]
    place: Span
    """Where to point when there is no match."""
    lack: str
    """What to say then."""


def outcomes(plan: Plan, task: Task | None, conditions: Mapping[str, Any]) -> Iterator[Outcome]:
    """With no `task`, the conditions are about the whole plan."""
    for key, wanted in conditions.items():
        if key == "frontmatter":
            yield from (_frontmatter(plan, name, pattern) for name, pattern in wanted.items())
        elif key == "protects":
            yield from (_protects(plan, path) for path in patterns(wanted))
        elif key == "task":
            yield _some_task(plan, wanted)
        elif key == "files":
            yield _files(plan, task, patterns(wanted))
        elif key == "more-files-than":
            yield _more(list(_declared(plan, task).values()), wanted, "files", _home(task))
        elif key == "more-tasks-than":
            automatic = [Text(t.name, t.tag) for t in plan.tasks if not t.is_checkpoint]
            yield _more(automatic, wanted, "tasks", _START)
        else:
            yield _prose(plan, task, key, wanted)


def meets(plan: Plan, task: Task | None, conditions: Mapping[str, Any]) -> bool:
    return all(next(outcome.matches, None) for outcome in outcomes(plan, task, conditions))


def patterns(wanted: str | Sequence[str]) -> list[str]:
    listed = [wanted] if isinstance(wanted, str) else wanted
    return [pattern.replace("\\", "/").removeprefix("./") for pattern in listed]


def _home(task: Task | None) -> Span:
    return task.tag if task else _START


def _prose(plan: Plan, task: Task | None, key: str, pattern: str) -> Outcome:
    if key == "text":
        span = task.span if task else Span(0, len(plan.text))
        whole = Text(plan.text[span.start : span.end].replace("\r\n", "\n"), span)
        subject = "the task" if task else "the plan"
        return Outcome(_search(plan, whole, pattern), _home(task), f"no '{pattern}' in {subject}")
    tag = key.replace("-", "_") if key in SECTIONS else key
    if key in SECTIONS or task is None:
        body = plan.sections.get(tag)
    else:
        derived = {"type": Text(task.type, task.tag), "name": Text(task.name, task.tag)}
        body = task.fields.get(tag) or derived.get(tag)
    if body is None:
        return Outcome(iter(()), _home(task), f"no <{tag}>")
    return Outcome(_search(plan, body, pattern), body.span, f"no '{pattern}' in <{tag}>")


def _search(plan: Plan, body: Text, pattern: str) -> Iterator[Match]:
    """The first match of each line. A body is dedented, so the line is looked up in the source."""
    regex, value = re.compile(pattern, re.IGNORECASE | re.MULTILINE), body.value
    offset, cursor = 0, body.span.start
    while offset <= len(value) and (match := regex.search(value, offset)):
        start = value.rfind("\n", 0, match.start()) + 1
        end = value.find("\n", match.start())
        end = len(value) if end < 0 else end
        offset, span = end + 1, body.span
        line = plan.text.find(value[start:end], cursor, body.span.end)
        if line >= 0:
            cursor = line + end - start
            span = Span(line + match.start() - start, min(line + match.end() - start, cursor))
        yield Match(span, f"'{one_line(match[0], 80)}'")


def _frontmatter(plan: Plan, key: str, pattern: str) -> Outcome:
    field = plan.field(key.lower())
    if field is None:
        return Outcome(iter(()), _START, f"no '{key}' in the frontmatter")
    values = [field.value] if isinstance(field.value, Text) else field.value or ()
    matches = (match for value in values for match in _search(plan, value, pattern))
    return Outcome(matches, field.span, f"no '{pattern}' in '{key}'")


def _declared(plan: Plan, task: Task | None) -> dict[str, FileRef]:
    in_tasks = [ref for one in ([task] if task else plan.tasks) for ref in one.files]
    refs: dict[str, FileRef] = {}
    for ref in in_tasks if task else [*in_tasks, *plan.files_modified]:
        refs.setdefault(ref.path, ref)
    return refs


def _files(plan: Plan, task: Task | None, wanted: Sequence[str]) -> Outcome:
    matches = (
        Match(ref.span, f"'{path}'")
        for path, ref in _declared(plan, task).items()
        if any(covers(pattern, path) for pattern in wanted)
    )
    listed = task.fields.get("files") if task else plan.field("files_modified")
    place = listed.span if listed else _home(task)
    return Outcome(matches, place, f"no file under '{', '.join(wanted)}'")


def _protects(plan: Plan, path: str) -> Outcome:
    enforced = set(plan.protected)
    matches = (
        Match(ref.span, f"'{ref.path}'")
        for boundary in plan.boundaries
        for ref in boundary.paths
        if ref.path in enforced and covers(ref.path, path)
    )
    section = plan.sections.get("boundaries")
    return Outcome(matches, section.span if section else _START, f"'{path}' unprotected")


def _more(items: Sequence[FileRef | Text], limit: int, noun: str, home: Span) -> Outcome:
    count = f"{len(items)} {noun}"
    return Outcome((Match(item.span, count) for item in items[limit : limit + 1]), home, count)


def _some_task(plan: Plan, conditions: Mapping[str, Any]) -> Outcome:
    matches = (Match(t.tag, f"task {t.number}") for t in plan.tasks if meets(plan, t, conditions))
    wanted = ", ".join(f"{key} '{value}'" for key, value in conditions.items())
    return Outcome(matches, plan.tasks[-1].tag if plan.tasks else _START, f"no task with {wanted}")
