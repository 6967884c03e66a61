"""Finds a plan's frontmatter, and reads as much of it as can be read."""

from __future__ import annotations

import re
from typing import Literal, NamedTuple

from paul_lint.plan.model import NOWHERE, Field, Problem, Span
from paul_lint.plan.plain_yaml import read_plain_fields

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
    fields = read_plain_fields(text, span)
    if fields is None:
        from paul_lint.plan.yaml_slips import read_what_can_be_read

        fields = read_what_can_be_read(text, span, problems)
    return Frontmatter("broken" if problems else "valid", fields, span, end, problems)


def _locate(text: str) -> tuple[Span, int, Problem | None]:
    lead = re.match(
        r"(?:\s++|<!--(?:[^-]++|-(?!->)|(?!))*+-->|\ufeff|(?!))*+(---++[ \t\r]*+\n)?", text
    )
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
