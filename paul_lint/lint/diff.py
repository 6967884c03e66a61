"""Shows what fixing would change."""

import difflib

from paul_lint.terminal import one_line, printable


def unified_diff(path: str, old: bytes, new: bytes) -> str:
    """A patch. Bytes that are not UTF-8 are written as escapes, and control characters dropped."""
    name = one_line(path, 4096)
    patch = []
    for line in difflib.unified_diff(_lines(old), _lines(new), name, name):
        ending = "\r\n" if line.endswith("\r\n") else "\n"
        patch.append(printable(line.removesuffix(ending)) + ending)
        if not line.endswith("\n"):
            patch.append("\\ No newline at end of file\n")
    return "".join(patch)


def _lines(data: bytes) -> list[str]:
    *whole, last = data.decode("utf-8", "backslashreplace").split("\n")
    return [f"{line}\n" for line in whole] + ([last] if last else [])
