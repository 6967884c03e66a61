"""The frontmatter entries that paul-lint acts on."""

from __future__ import annotations

import re

from paul_lint.plan.files import read_files
from paul_lint.plan.model import Field, FileRef, Problem, Span, Text
from paul_lint.plan.parser import grammar

_EMPTY = ("", "~", "null", "none", "n/a", "[]")


def read_delegation(text: str, field: Field | None, problems: list[Problem]) -> str:
    """A value that cannot be understood is reported, and starts no agent."""
    if field is None:
        return "off"
    word = field.value.value if isinstance(field.value, Text) else ""
    tokens = grammar("delegation").parse(word, 0, len(word))
    kind = tokens[0][0] if tokens else None
    if kind in ("MODE", "EXECUTOR"):
        return word.lower()
    written = " ".join(text[field.value_span.start : field.value_span.end][:60].split())
    fault = f"'{written}' is not a delegation mode." if written else "delegation has no value."
    message = f"{fault} Write off, auto, parallel or the name of an executor."
    repair = (field.value_span, "off") if kind == "NO" else None
    place = field.value_span if written else field.key.span
    problems.append(Problem("malformed-delegation", message, place, repair))
    return "off"


def read_depends_on(field: Field | None) -> tuple[Text, ...]:
    """A list, or a line of ids with commas between them."""
    if field and isinstance(field.value, Text) and "," in field.value.value:
        words, (start, end) = field.value
        parts = re.finditer(r"[^,\s][^,]*+", words)
        return tuple(
            Text(
                part[0].rstrip(), Span(min(start + part.start(), end), min(start + part.end(), end))
            )
            for part in parts
        )
    return tuple(item for item in _items(field) if item.value.lower() not in _EMPTY)


def read_files_modified(text: str, field: Field | None, problems: list[Problem]) -> list[FileRef]:
    refs = []
    for words, span in _items(field):
        if words.lower() in _EMPTY:
            continue
        if text[span.start : span.end] == words:
            refs += read_files(text, *span, problems)
        else:
            # Escapes or folding have moved the letters, so all is placed at the item.
            found: list[Problem] = []
            refs += [ref._replace(span=span) for ref in read_files(words, 0, len(words), found)]
            problems += [problem._replace(span=span) for problem in found]
    return refs


def _items(field: Field | None) -> tuple[Text, ...]:
    if field is None or field.value is None:
        return ()
    return (field.value,) if isinstance(field.value, Text) else field.value
