"""Finds the entries of a frontmatter that are not YAML, and keeps the others."""

from __future__ import annotations

import re

from paul_lint.plan.model import Field, Problem, Span, Text
from paul_lint.plan.slips import MAX_PROBLEMS
from paul_lint.plan.yaml_fields import Bomb, Invalid, read_fields


def read_what_can_be_read(text: str, span: Span, problems: list[Problem]) -> list[Field]:
    try:
        try:
            return read_fields(text, span)
        except Invalid as error:
            return _salvage(text, span, error, problems)
    except Bomb as error:
        message = f"The frontmatter {error.reason}, so it was not read. Write plain values."
        problems.append(Problem("frontmatter-bomb", message, error.span))
        return []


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
