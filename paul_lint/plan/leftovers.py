"""What a merge or a tool call left behind in a plan."""

from __future__ import annotations

import re
from collections.abc import Sequence

from paul_lint.plan.code import within
from paul_lint.plan.model import Problem, Span
from paul_lint.plan.slips import MAX_PROBLEMS, whole_lines
from paul_lint.plan.tags import Tag

_CALLS = frozenset({"invoke", "function_calls", "function_results", "tool_call", "tool_use"})
_TOOL_TAGS = _CALLS | {"content", "parameter", "file_text", "write_to_file"}


def find_conflicts(text: str, fences: Sequence[Span]) -> list[Problem]:
    if "<<<<<<<" not in text and ">>>>>>>" not in text:
        return []
    problems, is_open = [], False
    for match in re.finditer(r"(?m)^([<>])\1{6}(?: [^\r\n]*+|(?=\r?$))", text):
        if within(fences, match.start()):
            continue
        if match[1] == "<" or not is_open:
            message = f"'{match[0][:40]}' marks a merge conflict. Resolve it."
            problems.append(Problem("conflict-marker", message, Span(*match.span())))
        is_open = match[1] == "<"
    return problems[:MAX_PROBLEMS]


def find_tool_tags(text: str, tags: Sequence[Tag]) -> list[Problem]:
    """One problem for each run of them."""
    runs: list[list[Tag]] = []
    for tag in [tag for tag in tags if tag.name in _TOOL_TAGS or ":" in tag.name]:
        name = tag.name.rpartition(":")[2]
        if name not in _TOOL_TAGS or not tag.stands_out or text[tag.end - 1] != ">":
            continue
        is_unindented = text[tag.start - 1 : tag.start] in "\n"
        if (name in _CALLS and is_unindented) or (tag.closes and tag.partner is None):
            if runs and not text[runs[-1][-1].end : tag.start].strip():
                runs[-1].append(tag)
            else:
                runs.append([tag])
    return [
        Problem(
            "tool-tag",
            f"{run[0]} is left over from the tool call that wrote the plan. Remove it.",
            run[0].span,
            (whole_lines(text, Span(run[0].start, run[-1].end)), ""),
        )
        for run in runs[:MAX_PROBLEMS]
    ]


def find_open_comments(text: str, openings: Sequence[Span]) -> list[Problem]:
    """Inside a line, `<!--` is more likely to be talked about than meant."""
    message = "This comment is never closed. Add --> where it ends."
    return [
        Problem("unclosed-tag", message, span)
        for span in openings[:MAX_PROBLEMS]
        if text[max(span.start - 80, 0) : span.start].rstrip(" \t")[-1:] in "\n"
    ]
