"""The few lines about the project that every task gets."""

from __future__ import annotations

import re
from collections.abc import Iterator
from pathlib import Path

from paul_lint import one_line

STACK_FILES = (".paul/PROJECT.md", "PROJECT.md")
CONVENTION_FILES = (
    ".paul/CONVENTIONS.md",
    ".paul/codebase/CONVENTIONS.md",
    "CONVENTIONS.md",
    "CLAUDE.md",
    ".claude/CLAUDE.md",
)
MAX_CONVENTIONS = 5

_STACK = r"(?i)\bstack\b|\bstos\b|technolog"
_CONVENTIONS = r"(?i)convention|style|rules|guidelines|standards|konwencj|zasady|reguły"
_BULLET = r"(?:[-*+]|\d+[.)])\s+"
_TABLE_RULE = r"\|[\s|:-]*"


def stack(root: Path) -> str:
    """One line: the entries of PROJECT.md's stack section, or its `Stack:` line."""
    for name in STACK_FILES:
        lines = list(_lines(root / name))
        entries = [line for headings, line in lines if re.search(_STACK, headings)]
        labelled = (re.match(r"(?i)[^:]{0,20}\bstack\W{0,3}:\W*(.+)", line) for _, line in lines)
        entries = entries or [match[1] for match in labelled if match]
        if entries:
            return one_line("; ".join(_plain(entry, columns=2) for entry in entries), 400)
    return ""


def conventions(root: Path) -> list[str]:
    """Lines under a heading about conventions; failing that, bullets; failing that, any."""
    lines = [entry for name in CONVENTION_FILES for entry in _lines(root / name)]
    lines.sort(key=lambda e: (not re.search(_CONVENTIONS, e[0]), not re.match(_BULLET, e[1])))
    plain = (one_line(_plain(line, columns=3)) for _, line in lines if not line.endswith(":"))
    return list(dict.fromkeys(plain))[:MAX_CONVENTIONS]


def _lines(path: Path) -> Iterator[tuple[str, str]]:
    """Each line of prose, bullet and table row, after the headings that it stands under."""
    try:
        text = path.read_text("utf-8-sig", "replace")[:100_000] if path.is_file() else ""
    except OSError:
        return
    text = re.sub(r"(?s)\A---\n.*?\n---\n|<!--.*?(?:-->|\Z)|```.*?(?:```|\Z)", "", text)
    lines = [line.strip() for line in text.splitlines()]
    headings = {0: path.name}
    for line, following in zip(lines, [*lines[1:], ""], strict=False):
        if heading := re.match(r"(#+)\s", line):
            level = len(heading[1])
            headings = {at: title for at, title in headings.items() if at < level}
            # The title is the project's name, which says nothing about a section.
            headings[level] = line if level > 1 or len(line.split()) <= 3 else ""
        elif re.fullmatch(r"-{3,}|\*{3,}", line):
            headings = {0: path.name}
        elif re.search(r"\w", line) and line[0] != "@" and not re.fullmatch(_TABLE_RULE, following):
            yield " ".join(headings.values()), line


def _plain(line: str, columns: int) -> str:
    if line.startswith("|"):
        line = ": ".join(cell.strip() for cell in line.strip("|").split("|")[:columns])
    return re.sub(r"(?<![\w/])\*\*([^*]+)\*\*", r"\1", re.sub(f"^{_BULLET}", "", line))
