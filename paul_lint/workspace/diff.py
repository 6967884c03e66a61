"""Changes as a unified diff of bounded size, for a judge or a person to read."""

from __future__ import annotations

import json
import tempfile
from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING

from paul_lint.errors import PaulError
from paul_lint.process.programs import git
from paul_lint.workspace.change import Change, Entry
from paul_lint.workspace.store import NO_USER_CONFIG

if TYPE_CHECKING:
    from paul_lint.workspace.workspace import Workspace

MAX_FILE_BYTES = 1 << 20
MAX_FILE_LINES = 50_000
"""A larger file is shown by name only."""
# The time for all files is bounded too. Comparing costs by the line, however short it is.
_MAX_READ_BYTES = 16 << 20
_BYTES_PER_LINE = 20
_NOTE_ROOM = 60


def render_diff(workspace: Workspace, changes: Sequence[Change], limit: int) -> str:
    """At most `limit` characters. Small files are shown whole, and large ones share the rest."""
    headers = _headers_within(changes, limit)
    unnamed = len(changes) - len(headers)
    ending = f"[{unnamed} more changed file(s) not shown]\n" if unnamed else ""
    room = limit - len(ending) - sum(map(len, headers))
    bodies = list(_bodies(workspace, tuple(changes[: len(headers)])))
    waiting = len(bodies)
    for number in sorted(range(len(bodies)), key=lambda number: len(bodies[number])):
        bodies[number] = _cut(bodies[number], room // waiting)
        room, waiting = room - len(bodies[number]), waiting - 1
    shown = "".join(header + body for header, body in zip(headers, bodies, strict=True))
    return (shown + ending)[: max(limit, 0)]


def _headers_within(changes: Sequence[Change], limit: int) -> list[str]:
    """As many files' headers as fit, leaving each the room to say why it shows no more."""
    headers, room = [], limit - _NOTE_ROOM
    for change in changes:
        header = _header(change)
        if (room := room - len(header) - _NOTE_ROOM) < 0:
            break
        headers.append(header)
    return headers


def _header(change: Change) -> str:
    old, new = _quoted(f"a/{change.path}"), _quoted(f"b/{change.path}")
    if change.path.startswith("/"):
        old = new = _quoted(change.path)
    lines = [f"diff --git {old} {new}"]
    before, after = _mode(change.before), _mode(change.after)
    if not before:
        lines.append(f"new file mode {after}")
    elif not after:
        lines.append(f"deleted file mode {before}")
    elif before != after:
        lines += [f"old mode {before}", f"new mode {after}"]
    if _blob(change.before) != _blob(change.after):
        lines += [f"--- {old if before else '/dev/null'}", f"+++ {new if after else '/dev/null'}"]
    return "\n".join(lines) + "\n"


def _quoted(path: str) -> str:
    return path if path.isprintable() else json.dumps(path)


def _mode(entry: Entry | None) -> str:
    return "" if not entry else "120000" if entry.kind == "link" else f"10{entry.mode:04o}"


def _blob(entry: Entry | None) -> str | None:
    return entry.blob if entry else None


# An attempt's diff is asked for twice in a row: for the journal, and for the judge.
@lru_cache(maxsize=1)
def _bodies(workspace: Workspace, changes: tuple[Change, ...]) -> tuple[str, ...]:
    bodies, texts, budget = [""] * len(changes), {}, _MAX_READ_BYTES
    for number, change in enumerate(changes):
        if _blob(change.before) == _blob(change.after):
            continue
        if change.secret:
            bodies[number] = "[ignored or secret file: contents not shown]\n"
            continue
        sides = (change.before, change.after)
        size = max(workspace.size(entry) for entry in sides if entry)
        if size > min(MAX_FILE_BYTES, budget):
            bodies[number] = f"[{size:,} bytes: too large to show]\n"
            continue
        old, new = (workspace.read(entry) if entry else b"" for entry in sides)
        lines = max(old.count(b"\n"), new.count(b"\n"))
        budget -= max(size, min(lines, MAX_FILE_LINES) * _BYTES_PER_LINE)
        if b"\0" in old or b"\0" in new:
            bodies[number] = f"[binary file: {len(old):,} to {len(new):,} bytes]\n"
        elif lines > MAX_FILE_LINES:
            bodies[number] = f"[{lines:,} lines: too large to show]\n"
        else:
            texts[number] = (old, new)
    for number, hunks in _hunks(texts).items():
        bodies[number] = hunks
    return tuple(bodies)


def _hunks(texts: dict[int, tuple[bytes, bytes]]) -> dict[int, str]:
    """One git process compares all pairs: difflib takes minutes on some files of this size."""
    if not texts:
        return {}
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        for side, folder in enumerate("ab"):
            (scratch / folder).mkdir()
            for number, pair in texts.items():
                (scratch / folder / str(number)).write_bytes(pair[side])
        options = ("--no-index", "--no-ext-diff", "--no-textconv", "--no-color", "--text", "-U3")
        output = git(scratch, "diff", *options, "a", "b", env=_alone(scratch), check=False)
    if output.returncode > 1:
        raise PaulError(f"git diff failed: {output.stderr.decode(errors='replace').strip()}")
    hunks = {}
    for section in (b"\n" + output.stdout).split(b"\ndiff --git a/a/")[1:]:
        body = section[section.index(b"\n@@") + 1 :].removesuffix(b"\n") + b"\n"
        hunks[int(section.partition(b" ")[0])] = body.decode(errors="backslashreplace")
    return hunks


def _alone(scratch: Path) -> dict[str, str]:
    return {**NO_USER_CONFIG, "GIT_CEILING_DIRECTORIES": str(scratch.parent), "GIT_DIFF_OPTS": ""}


def _cut(body: str, room: int) -> str:
    if len(body) <= room:
        return body
    kept = body[: max(room - _NOTE_ROOM, 0)]
    whole_lines = kept[: kept.rfind("\n") + 1]
    # Half of a very long line says more than none of it.
    kept = whole_lines if len(whole_lines) * 2 >= len(kept) else kept[:-1] + "\n"
    left = body.count("\n", len(kept))
    return f"{kept}[cut: {left:,} more line(s) of this file's diff]\n"
