"""Finds what was left unfilled in a template."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import cache
from typing import TYPE_CHECKING

from paul_lint import Finding, Span, Text, rule
from paul_lint_rules.samples import front, section, task, tasks
from paul_lint_rules.wording import quote, scalar

if TYPE_CHECKING:
    from paul_lint import Plan, Project

_UNFILLED = ("todo", "tbd", "fixme", "xxx", "...", "…", "???", "placeholder", "fill in")
_TEMPLATE_VALUES = ("XX-name", "NN-name", "NN", "XX", "N", "PP")
_OPENINGS = ("TODO:", "TBD:", "FIXME:", "path/to/")
_STARTS = ("[", "{{", *_OPENINGS)
_LEAD = r"(?:[-*+] (?:\[[ x]\] )?|\d+\. )?(?:[#\w][\w #-]{0,20}: |Given |When |Then |And )?"
_SLOT = r"\[[A-Z][a-z/-]*(?: [\w ,/'+-]{2,100})\]|\[(?:TODO|TBD)[^]\n]{0,80}\]"
_STEP = r"(?:Given|When|Then) (\[[a-z][a-z /]{3,60}\])"
_LINE = rf"[ \t]*(?:{_STEP}|{_LEAD}({_SLOT}|(?:TODO|TBD)(?::.*\S)?))\s*"
_LONGEST = 160


def is_placeholder(value: str) -> bool:
    """Whether a whole value is a template's stand-in."""
    return len(value) < _LONGEST and (
        value in _TEMPLATE_VALUES
        or value.strip("[]<>{}:!").lower() in _UNFILLED
        or value.startswith(_OPENINGS)
        or (value.startswith(("[", "{{")) and _is_bracketed_words(value))
    )


def _is_bracketed_words(value: str) -> bool:
    return value.endswith("}}") or (
        value.endswith("]")
        and value[1].isalpha()
        and "." not in value.partition(" ")[0]
        and "[" not in value[1:]
    )


@rule(
    "template-placeholder",
    passes={
        "a-link": section("objective", "Follow [the guide](docs/login.md)."),
        "a-route-folder": tasks(task(files="app/[id]/page.tsx")),
        "outline-to-write": tasks(task(action="Write this:\n    ## Usage\n    [How to log in]")),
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
    """An agent takes a placeholder for an instruction, and invents what it stands for."""
    for key in ("phase", "plan", "wave", "description"):
        if (value := scalar(plan, key)) and is_placeholder(value.value):
            yield _finding(value.span, value.value, f"'{key}'")
    for ref in plan.references:
        if ref.path.startswith("path/to/"):
            yield _finding(ref.span, ref.path, "<context>")
    is_suspect = _may_hold_one(plan.text, plan.frontmatter_span.end)
    for tag, body in plan.sections.items() if is_suspect else ():
        if tag != "tasks" and (slot := _first_slot(plan, body)):
            yield _finding(slot.span, slot.value, f"<{tag}>")
    for each in plan.tasks:
        for tag, body in each.fields.items():
            is_worth_a_look = is_suspect or len(body.value) < 12 or body.value.startswith(_STARTS)
            if is_worth_a_look and (slot := _first_slot(plan, body)):
                yield _finding(slot.span, slot.value, f"<{tag}> of task {each.number}")


def _first_slot(plan: Plan, body: Text) -> Text | None:
    """`body` if it is a placeholder, or else its first line that is nothing but one."""
    value = body.value
    if is_placeholder(value):
        return body
    if not _may_hold_one(value):
        return None
    start = body.span.start
    is_outline = False
    for line in plan.text[start : body.span.end].split("\n"):
        # An indented heading starts a document for the agent to write, and slots are its outline.
        is_outline = is_outline or (line.startswith(" ") and line.lstrip().startswith("## "))
        match = len(line) < _LONGEST and _may_hold_one(line) and re.fullmatch(_LINE, line)
        if match and match.lastindex:
            first, last = match.span(match.lastindex)
            if match[1] or not (is_outline or plan.in_code(start + first)):
                return Text(line[first:last], Span(start + first, start + last))
        start += len(line) + 1
    return None


def _may_hold_one(text: str, start: int = 0) -> bool:
    """A quick look that spares nearly every plan the full patterns."""
    slot, todo = _signs()
    return bool(slot.search(text, start) or todo.search(text, start))


@cache
def _signs() -> tuple[re.Pattern[str], re.Pattern[str]]:
    """Each starts with one fixed character, which the search skips to."""
    end = r"[ \t\r]*+(?:\n|</|\Z)"
    slot = rf"\[[A-Za-z][\w,/':+-]{{0,40}}+ [\w ,/':.+-]{{1,120}}+\]{end}"
    return re.compile(slot), re.compile(rf"T(?:ODO|BD)(?:[]:]|{end})")


def _finding(span: Span, value: str, place: str) -> Finding:
    return Finding(span, f"{place} still holds the placeholder {quote(value)}. Fill it in.")
