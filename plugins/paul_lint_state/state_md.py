"""Updates STATE.md: its status, last activity, loop row and decisions, and no other line."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from paul_lint_state.decisions import with_decisions
from paul_lint_state.document import Document, UnknownShape
from paul_lint_state.facts import Applied
from paul_lint_state.outline import Outline

STATUS = "APPLY complete, ready for UNIFY"
_POSITION = r"current (?:position|state|status)|(?:aktualna|bieżąca) pozycja"
_LABELS = {"Status": "status", "Last activity": "last activity|ostatnia aktywność"}
_STAGES = re.compile(r"(?i)\W*plan(?:\W+[a-z]+)?\W+apply(?:\W+[a-z]+)?\W+unify\W*")
_MARK = r"(?:\[[ x✓]\]|[^\w\s\[`][\ufe0f]?|[xov](?!\S))"


class Updated(NamedTuple):
    data: bytes
    missing: tuple[str, ...]
    """The parts that the file does not have."""


def update_state(data: bytes, applied: Applied) -> Updated:
    document = Document.read(data)
    if "\r" in document.text and "\n" not in document.text:
        raise UnknownShape("its lines end in CR alone")
    outline = Outline(document.text)
    lines, end = outline.lines, document.line_end
    status, activity = (_field(outline, label) for label in _LABELS.values())
    loop = next(_loop_rows(outline), None)
    if [status, activity, loop].count(None) > 1:
        raise UnknownShape("it lacks PAUL's 'Status:' line, 'Last activity:' line or loop row")
    missing = []
    if status and applied.is_current:
        lines[status.at] = status.saying(STATUS + _caveat(applied))
    if loop and applied.is_current:
        lines[loop.at] = loop.ticked()
    if activity:
        lines[activity.at] = activity.saying(_activity(applied, activity.value))
    elif status:
        label = re.sub("(?i)status", "Last activity", status.label)
        lines[status.at] = (
            f"{lines[status.at].rstrip()}{end}{label}{_activity(applied)}{status.end}"
        )
    if applied.is_current:
        missing += ["'Status:' line"] * (not status) + ["loop row"] * (not loop)
    if applied.choices and not with_decisions(outline, applied, end):
        missing.append("Decisions section")
    return Updated(document.saving("".join(lines)), tuple(missing))


def names_plan(data: bytes, plan: str) -> bool:
    """Whether the `Plan:` line mentions this id."""
    field = _field(Outline(data.decode("utf-8-sig", "replace")), "(?:current )?plan")
    return bool(field and re.search(rf"(?<![\w.]){re.escape(plan)}(?!\w|-FIX)", field.value))


def _activity(applied: Applied, earlier: str = "") -> str:
    with_time = not earlier or re.match(r"\W*[\d-]{10}[ T]\d\d:\d\d", earlier)
    when = f"{applied.day} {applied.at:%H:%M}" if with_time else applied.day
    tasks = f"{applied.done} of {applied.total} task{'s' * (applied.total != 1)}"
    return f"{when} — Applied {applied.plan}, {tasks}{_caveat(applied)}; log: {applied.log}"


def _caveat(applied: Applied) -> str:
    return f" (final verification {applied.verification})" if applied.verification else ""


class _Field(NamedTuple):
    at: int
    label: str
    value: str
    end: str

    def saying(self, value: str) -> str:
        return f"{self.label}{' ' * (not self.label[-1].isspace())}{value}{self.end}"


def _field(outline: Outline, label: str) -> _Field | None:
    """The labelled line under Current Position or, lacking that heading, the only such line."""
    pattern = re.compile(
        rf"(?i)[ \t]{{0,3}}(?:[-*+][ \t]+)?(\*\*|__|)(?:{label})(?:[ \t]?:\1|\1[ \t]?:)[ \t]*"
    )
    sections = list(outline.sections(_POSITION))
    found = []
    for at in (at for section in sections or [range(len(outline.lines))] for at in section):
        line = outline.lines[at]
        if outline.is_prose(at) and (match := pattern.match(line)):
            value = line[match.end() :].rstrip()
            found.append(_Field(at, match[0], value, line[match.end() + len(value) :]))
    return found[0] if found and (sections or len(found) == 1) else None


class _LoopRow(NamedTuple):
    at: int
    stages: list[str]
    row: re.Match[str]

    def ticked(self) -> str:
        """PLAN and APPLY are done and UNIFY is not. Any other stage keeps its mark."""
        marks = {"PLAN": "✓", "APPLY": "✓", "UNIFY": "○"}
        stages = iter(self.stages)
        ticked = re.sub(_MARK, lambda mark: marks.get(next(stages), mark[0]), self.row[1])
        rest = self.row.string[self.row.end() :]
        return ticked + re.sub(r"^([ \t]*)\[.*\]", rf"\1[{STATUS}]", rest, count=1)


def _loop_rows(outline: Outline) -> Iterator[_LoopRow]:
    """Rows of marks under a row of stages; first those under Loop Position."""
    lines = outline.lines
    for section in (*outline.sections("loop|pętl"), range(len(lines))):
        for at in section:
            if at + 1 < len(lines) and at not in outline.commented and _STAGES.fullmatch(lines[at]):
                stages = re.findall("[A-Z]+", lines[at].upper())
                marks = rf"([ \t]*{_MARK}(?:[ \t]+{_MARK}){{{len(stages) - 1}}})(?!\S)"
                if row := re.match(marks, lines[at + 1]):
                    yield _LoopRow(at + 1, stages, row)
