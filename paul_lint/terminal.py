"""Keeps text from plans and agents from acting on a terminal or a CI log."""

import re
from collections.abc import Iterable

_ESCAPE_SEQUENCE = r"\x1b\[[0-?]*[ -/]*[@-~]|\x1b\][^\x07\x1b\n]*(?:\x07|\x1b\\)"
_CONTROL = r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]"
_SURROGATE = r"[\ud800-\udfff]"


def printable(text: str) -> str:
    """`text` without escape sequences and control characters; new lines and tabs stay."""
    if text.isprintable():
        return text
    return re.sub(_SURROGATE, "\ufffd", re.sub(f"{_ESCAPE_SEQUENCE}|{_CONTROL}", "", text))


def one_line(text: str, limit: int = 200) -> str:
    """`text` as one printable line of at most `limit` characters."""
    line = " ".join(printable(text[: limit * 8]).split())
    return line if len(line) <= limit else line[: limit - 1] + "…"


def list_paths(paths: Iterable[str], most: int = 6) -> str:
    """The first few paths, and how many more there are."""
    listed = list(paths)
    more = f" and {len(listed) - most} more" if len(listed) > most else ""
    return ", ".join(path.replace("\n", "\\n") for path in listed[:most]) + more


def last_lines(output: str, limit: int) -> str:
    """The end of `output`, in whole lines or words: half of a secret would not be masked."""
    if len(output) <= limit:
        return output
    return output[-limit:].partition("\n")[2] or output[-limit:].partition(" ")[2]
