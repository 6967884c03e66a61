"""Markdown headings that stand in for sections, as in a TDD plan."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence

from paul_lint.plan.code import within
from paul_lint.plan.model import Span
from paul_lint.plan.wording import forbids

_SECTIONS = {
    "objective": "objective",
    "goal": "objective",
    "context": "context",
    "skills": "skills",
    "acceptance criteria": "acceptance_criteria",
    "boundaries": "boundaries",
    "verification": "verification",
    "success criteria": "success_criteria",
    "output": "output",
}
_LABEL = r"(?im)^(?:- )?\**do not change\**:[^\n]*+(?:\n[ \t]*+[-*+•] [^\n]*+|(?!))*+"


def find_sections(text: str, span: Span, fences: Sequence[Span]) -> Iterator[tuple[str, Span]]:
    """The sections in a stretch of text that is outside every plan tag."""
    name, level, start = "", 0, span.start
    for match in re.compile(r"(?m)^ {0,3}(#{1,6})[ \t]([^\n]*+)").finditer(text, *span):
        title = match[2].partition("(")[0].strip(" \t\r*:#.0123456789").lower().replace("_", " ")
        section = _SECTIONS.get(title, "")
        is_part = len(match[1]) > level or (name == "acceptance_criteria" and title[:3] == "ac-")
        is_title_level = level == 1 and section
        if within(fences, match.start()) or (name and is_part and not is_title_level):
            continue
        yield from _section(text, name, Span(start, match.start()), fences)
        name, level, start = section, len(match[1]), match.end()
        if title.startswith("do") and forbids(title):
            name, start = "boundaries", match.start()
    yield from _section(text, name, Span(start, span.end), fences)


def _section(
    text: str, name: str, span: Span, fences: Sequence[Span]
) -> Iterator[tuple[str, Span]]:
    if name:
        yield name, span
    if name != "boundaries" and "do not change" in text[span.start : span.end].lower():
        for match in re.compile(_LABEL).finditer(text, *span):
            if not within(fences, match.start()):
                yield "boundaries", Span(*match.span())
