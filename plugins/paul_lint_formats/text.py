"""For people: an excerpt with a caret on a terminal, and one line a finding anywhere else."""

import os
from collections.abc import Sequence
from typing import TextIO

from paul_lint import Diagnostic, one_line, printable

_COLOURS = {"error": "1;31", "warning": "1;33", "info": "1;36"}
_BOLD, _GUTTER = "1", "1;34"


def write(diagnostics: Sequence[Diagnostic], stream: TextIO) -> None:
    if not stream.isatty():
        stream.write("".join(f"{diagnostic}\n" for diagnostic in diagnostics))
        return
    coloured = not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"
    try:
        columns = os.get_terminal_size(stream.fileno()).columns or 80
    except (OSError, ValueError):
        columns = 80
    stream.write("".join(_framed(found, coloured, columns) for found in diagnostics))


def _framed(found: Diagnostic, coloured: bool, columns: int) -> str:
    def paint(style: str, text: str) -> str:
        return f"\x1b[{style}m{text}\x1b[0m" if coloured else text

    colour, margin = _COLOURS[found.severity], " " * len(str(found.line))
    lines = [
        f"{paint(colour, f'{found.severity}[{found.rule}]')}: {paint(_BOLD, found.message)}",
        f"{margin}{paint(_GUTTER, '-->')} {one_line(found.path, 4096)}:{found.line}:{found.column}",
    ]
    if any(found.excerpt):
        source, indent, length = _excerpt(found, max(columns - len(margin) - 4, 20))
        lines += [
            paint(_GUTTER, f"{margin} |"),
            f"{paint(_GUTTER, f'{found.line} |')} {source}",
            f"{paint(_GUTTER, f'{margin} |')} {' ' * indent}{paint(colour, '^' * length)}",
        ]
    if found.fix:
        flags = "--fix" if found.fix.safe else "--fix --unsafe-fixes"
        lines.append(f"{margin} {paint(_GUTTER, '= fix:')} {one_line(found.fix.title)} ({flags})")
    return "\n".join(lines) + "\n\n"


def _excerpt(found: Diagnostic, room: int) -> tuple[str, int, int]:
    """The source line cut to fit, and the cell at which the carets start and their number."""
    before, rest = found.excerpt
    marked = rest[: found.end_column - found.column] if found.end_line == found.line else rest
    before, rest, marked = (
        printable(part).replace("\t", "    ") for part in (before, rest, marked)
    )
    if _width(before + rest) > room and _width(before) > room // 2:
        before = "…" + _cut(before[::-1], room // 2)[::-1]
    indent = _width(before)
    if indent + _width(rest) > room:
        rest = _cut(rest, room - indent - 1) + "…"
    return before + rest, indent, max(min(_width(marked), _width(rest)), 1)


def _cut(text: str, cells: int) -> str:
    for index, character in enumerate(text):
        cells -= _width(character)
        if cells < 0:
            return text[:index]
    return text


def _width(text: str) -> int:
    if text.isascii():
        return len(text)
    from rich.cells import cell_len

    return cell_len(text)
