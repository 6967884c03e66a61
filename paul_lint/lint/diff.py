"""Shows what fixing would change.

difflib takes quadratic time on lines that repeat, as a plan's tags do. So it is only given the
short stretches between runs of lines that have stayed.
"""

import io
from collections.abc import Iterator
from difflib import Match, SequenceMatcher

from paul_lint.terminal import one_line, printable

_RUN = 3
"""So many equal lines in a row end a changed stretch."""
_MAX_PAIRS = 40_000
"""A stretch with more pairs of lines is shown as replaced whole."""


def unified_diff(path: str, old: bytes, new: bytes) -> str:
    """A patch. Bytes that are not UTF-8 are written as escapes, and control characters dropped."""
    name = one_line(path, 4096)
    before, after = io.BytesIO(old).readlines(), io.BytesIO(new).readlines()
    patch = io.StringIO()
    for hunk in _Matcher(before, after).get_grouped_opcodes():
        (_, i, _, j, _), (_, _, i_end, _, j_end) = hunk[0], hunk[-1]
        patch.write(f"@@ -{_range(i, i_end)} +{_range(j, j_end)} @@\n")
        for kind, i, i_end, j, j_end in hunk:
            patch.writelines(_shown(" " if kind == "equal" else "-", before[i:i_end]))
            patch.writelines(_shown("+", [] if kind == "equal" else after[j:j_end]))
    return f"--- {name}\n+++ {name}\n{patch.getvalue()}" if patch.tell() else ""


class _Matcher(SequenceMatcher[bytes]):
    def __init__(self, old: list[bytes], new: list[bytes]) -> None:
        super().__init__(None, (), ())
        self._old, self._new = old, new

    def get_matching_blocks(self) -> list[Match]:
        blocks: list[Match] = []
        for block in _kept(self._old, self._new):
            i, j, size = blocks[-1] if blocks else (-1, -1, 0)
            if (i + size, j + size) == block[:2]:
                blocks[-1] = Match(i, j, size + block.size)
            elif block.size:
                blocks.append(block)
        return [*blocks, Match(len(self._old), len(self._new), 0)]


def _kept(old: list[bytes], new: list[bytes]) -> Iterator[Match]:
    i = j = 0
    while i < len(old) and j < len(new):
        limit = min(len(old) - i, len(new) - j)
        size = next((n for n in range(limit) if old[i + n] != new[j + n]), limit)
        yield Match(i, j, size)
        i, j = i + size, j + size
        i_end, j_end = _next_run(old, i, new, j)
        if (i_end - i) * (j_end - j) <= _MAX_PAIRS:
            inner = SequenceMatcher(None, old[i:i_end], new[j:j_end]).get_matching_blocks()
            yield from (Match(i + a, j + b, size) for a, b, size in inner)
        i, j = i_end, j_end


def _next_run(old: list[bytes], i: int, new: list[bytes], j: int) -> tuple[int, int]:
    """The nearest places from `i` and `j` on where both have the same run of lines."""
    in_old: dict[bytes, int] = {}
    in_new: dict[bytes, int] = {}
    for step in range(max(len(old) - i, len(new) - j)):
        a, b = min(i + step, len(old)), min(j + step, len(new))
        ours, theirs = b"".join(old[a : a + _RUN]), b"".join(new[b : b + _RUN])
        in_old.setdefault(ours, a)
        in_new.setdefault(theirs, b)
        if ours in in_new:
            return a, in_new[ours]
        if theirs in in_old:
            return in_old[theirs], b
    return len(old), len(new)


def _range(start: int, end: int) -> str:
    return f"{end}" if end - start == 1 else f"{start + (end > start)},{end - start}"


def _shown(sign: str, lines: list[bytes]) -> Iterator[str]:
    for raw in lines:
        line = raw.decode("utf-8", "backslashreplace")
        ending = "\r\n" if line.endswith("\r\n") else "\n"
        yield sign + printable(line.removesuffix(ending)) + ending
        if not line.endswith("\n"):
            yield "\\ No newline at end of file\n"
