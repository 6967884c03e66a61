"""Finds a plan's frontmatter, and reads as much of it as can be read."""

from __future__ import annotations

import re
from typing import Literal, NamedTuple

from paul_lint.plan.model import NOWHERE, Field, Problem, Span, Text
from paul_lint.plan.slips import MAX_PROBLEMS
from paul_lint.plan.yaml_fields import Bomb, Invalid, read_fields

_KEY = r"[\w-]++[ \t]*+:"


class Frontmatter(NamedTuple):
    state: Literal["valid", "broken", "absent"]
    fields: list[Field]
    span: Span
    end: int
    """Where the body of the plan starts."""
    problems: list[Problem]


def read_frontmatter(text: str) -> Frontmatter:
    span, end, problem = _locate(text)
    if not end:
        return Frontmatter("absent", [], NOWHERE, 0, [])
    problems = [problem] if problem else []
    try:
        try:
            fields = read_fields(text, span)
        except Invalid as error:
            fields = _salvage(text, span, error, problems)
    except Bomb as error:
        message = f"The frontmatter {error.reason}, so it was not read. Write plain values."
        fields, problems = [], [Problem("frontmatter-bomb", message, error.span)]
    return Frontmatter("broken" if problems else "valid", fields, span, end, problems)


def _locate(text: str) -> tuple[Span, int, Problem | None]:
    lead = re.match(r"(?:\s++|<!--(?:[^-]++|-(?!->))*+-->|\ufeff)*+(---++[ \t\r]*+\n)?", text)
    start = lead.end() if lead else 0
    is_opened = lead is not None and lead[1] is not None
    if not is_opened and not text[start : start + 6].lower().startswith(("phase:", "plan:")):
        return NOWHERE, 0, None
    stop = re.compile(r"\n(?:(---++|\.\.\.)[ \t\r]*+(?:\n|\Z)|<[A-Za-z])")
    found = stop.search(text, max(start - 1, 0))
    limit = found.start() + 1 if found else len(text)
    body = _start_of_prose(text, start, limit)
    if body is None and found and found[1] and is_opened:
        return Span(start, limit), found.end(), None
    span = Span(start, start + len(text[start : limit if body is None else body].rstrip()))
    if not re.compile(rf"(?m)^{_KEY}").search(text, *span):
        return NOWHERE, 0, None
    newline = "\r\n" if "\r\n" in text[start : span.end + 2] else "\n"
    if lead and is_opened:
        place = Span(lead.start(1), lead.start(1) + 3)
        if span.end >= len(text.rstrip()):
            message = "The plan ends inside its frontmatter, so it seems cut off. Restore the rest."
            return span, span.end, Problem("cut-off", message, Span(span.end, span.end))
        message = "The frontmatter is never closed. Add a line with --- after it."
        repair = Span(span.end, span.end), f"{newline}---"
        return span, span.end, Problem("unclosed-frontmatter", message, place, repair)
    if not (found and found[1]) or body is not None:
        return NOWHERE, 0, None
    message = "The frontmatter has no opening line. Add a line with --- before it."
    repair = Span(start, start), f"---{newline}"
    return span, found.end(), Problem("unclosed-frontmatter", message, Span(start, start), repair)


def _start_of_prose(text: str, start: int, limit: int) -> int | None:
    """Where Markdown begins: a blank line, a heading, and then something that YAML has not."""
    if "\n#" not in text[start:limit] and text[start : start + 1] != "#":
        return None
    heading = None
    for line in re.compile(r"(?m)^[^\s][^\n]*+").finditer(text, start, limit):
        if line[0].startswith("#"):
            is_apart = not text[max(line.start() - 4, start) : line.start()].strip("\r\n")[-1:]
            is_apart |= text[max(line.start() - 4, 0) : line.start()].count("\n") > 1
            heading = line.start() if heading is None and is_apart else heading
        elif re.match(r"[a-z][\w-]*+ *+:|[-\]}]", line[0]):
            heading = None
        elif heading is not None:
            return heading
    return None


def _salvage(text: str, span: Span, error: Invalid, problems: list[Problem]) -> list[Field]:
    """Read the entries one by one, so that a broken one hides no others."""
    starts = [m.start() for m in re.compile(r"(?m)^[^\s#\]}-]").finditer(text, *span)]
    starts[:1] = [span.start]
    fields: list[Field] = []
    found: list[Problem] = []
    for start, end in zip(starts, [*starts[1:], span.end], strict=True):
        if len(found) >= MAX_PROBLEMS:
            break
        if text.startswith(("<<<<<<<", "=======", ">>>>>>>", "|||||||"), start):
            continue
        try:
            fields += read_fields(text, Span(start, end))
        except Invalid as entry_error:
            field = _as_written(text, start, end)
            fields += [field] if field else []
            found.append(_problem(text, entry_error, field))
    if not found and "\n<<<<<<<" not in text[span.start - 1 : span.end]:
        found.append(_problem(text, error, None))
    problems += found
    return fields


def _as_written(text: str, start: int, end: int) -> Field | None:
    """A broken entry keeps its key and its text, so that it is not reported as missing too."""
    match = re.compile(r"\s*+([\w-]++)[ \t]*+[:=][ \t]*+([^\r\n]*+)").match(text, start, end)
    if match is None:
        return None
    words = match[2].rstrip()
    place = Span(match.start(2), match.start(2) + len(words))
    value: Text | tuple[Text, ...] = Text(words, place)
    if words[:1] in ("", "["):
        item = r"""[^\s,\[\]"'][^\r\n,\]"']*+""" if words else r"(?<=- )[^\r\n]++"
        items = re.compile(item).finditer(text, match.start(2), end)
        value = tuple(Text(found[0].strip(), Span(*found.span())) for found in items)
    whole = Span(match.start(1), start + len(text[start:end].rstrip()))
    return Field(Text(match[1], Span(*match.span(1))), value, whole, Span(place.start, whole.end))


def _problem(text: str, error: Invalid, field: Field | None) -> Problem:
    message = f"The frontmatter is not valid YAML: {error.reason}."
    if field is None:
        return Problem("invalid-frontmatter", f"{message} Write `key: value` lines.", error.span)
    key, value = field.key, field.value
    place = error.span if error.span.start < field.span.end else key.span
    if isinstance(value, Text) and value.span.end == field.span.end:
        between = Span(key.span.end, value.span.start)
        if not text[between.start : between.end].lstrip().startswith((": ", ":\t")):
            advice = f"Write a colon and a space after '{key.value}'."
            return Problem("invalid-frontmatter", f"{message} {advice}", key.span, (between, ": "))
        if value.value[:1] not in "\"'{" and value.value.isprintable():
            quoted = '"' + value.value.replace("\\", "\\\\").replace('"', '\\"') + '"'
            advice = f"Put the value of '{key.value}' in quotation marks."
            return Problem(
                "invalid-frontmatter", f"{message} {advice}", place, (value.span, quoted)
            )
    advice = f"Check the quotation marks, brackets and indentation of '{key.value}'."
    return Problem("invalid-frontmatter", f"{message} {advice}", place)
