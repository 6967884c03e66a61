"""Keeps text from agents and people from acting as Markdown structure."""

import re

from paul_lint import one_line

# Code spans are left as they are: nothing inside one is markup, and a backslash would show.
_ACTIVE = r"(?<![`\\])`[^`]+`(?!`)|[\\`]|<(?=[A-Za-z/!?])|!(?=\[)|(?<![\w`])@(?=[\w.~/])"


def inline(text: str, limit: int = 300) -> str:
    """One line that opens no HTML, image or code, and no `@path` that an agent would attach."""
    return re.sub(_ACTIVE, lambda m: m[0] if len(m[0]) > 1 else f"\\{m[0]}", one_line(text, limit))


def cell(text: str, limit: int = 300) -> str:
    return inline(text, limit).replace("|", "\\|")


def code(text: str) -> str:
    line = one_line(text, 300)
    return inline(line) if "`" in line else f"`{line}`"
