"""Reads YAML into nodes that know their place, and refuses what would take long to expand."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from pathlib import Path

import yaml

from paul_lint.errors import UsageError

MAX_BYTES = 1024 * 1024
MAX_DEPTH = 32
MAX_VALUES = 50_000

_NO_BREAK_SPACE = "\u00a0".encode()
_Loader = getattr(yaml, "CBaseLoader", yaml.BaseLoader)


def compose(data: bytes, path: Path | str) -> yaml.Node | None:
    """The one document in `data`, or None when there is none. Every scalar is still text."""
    if len(data) > MAX_BYTES:
        raise UsageError(f"{path}:1:1: The file is larger than {MAX_BYTES // 2**20} MB.")
    try:
        _check_limits(yaml.parse(data, _Loader), path)
        documents = [node for node in yaml.compose_all(data, _Loader) if node.value != ""]
    except yaml.MarkedYAMLError as error:
        raise _syntax_error(error, data, path) from error
    except yaml.reader.ReaderError as error:
        before = data[: error.position]
        line, column = before.count(b"\n") + 1, len(before) - before.rfind(b"\n")
        raise UsageError(
            f"{path}:{line}:{column}: This is not UTF-8 text ({error.reason}). "
            "Save the file as UTF-8, without control characters."
        ) from error
    if len(documents) > 1:
        raise error_at(path, documents[1], "A second document starts here. Remove the `---`.")
    return documents[0] if documents else None


def error_at(path: Path | str, at: yaml.Node | yaml.Event | None, message: str) -> UsageError:
    return UsageError(f"{_place(path, at.start_mark if at else None)}: {message}")


def descend(node: yaml.Node | None, keys: Sequence[str | int]) -> yaml.Node | None:
    """The list item or the mapping key that `keys` lead to, or the nearest one above it."""
    found = node
    for key in keys:
        if isinstance(node, yaml.SequenceNode) and isinstance(key, int):
            found = node = node.value[key]
        elif isinstance(node, yaml.MappingNode):
            wanted = str(key).casefold()
            pairs = (pair for pair in node.value if str(pair[0].value).casefold() == wanted)
            found, node = next(pairs, (found, None))
    return found


def _check_limits(events: Iterable[yaml.Event], path: Path | str) -> None:
    """Count values and depth as they would be with every alias written out."""
    values = 0
    anchored: dict[str | None, tuple[int, int]] = {}
    opened: list[tuple[str | None, int]] = []
    deepest = [0]
    for event in events:
        if isinstance(event, yaml.CollectionStartEvent):
            opened.append((event.anchor, values))
            deepest.append(len(opened))
            values += 1
        elif isinstance(event, yaml.CollectionEndEvent):
            (anchor, before), depth = opened.pop(), deepest.pop()
            anchored[anchor] = (values - before, depth - len(opened))
            deepest[-1] = max(deepest[-1], depth)
        elif isinstance(event, yaml.ScalarEvent):
            anchored[event.anchor] = (1, 0)
            values += 1
        elif isinstance(event, yaml.AliasEvent):
            if event.anchor not in anchored or any(event.anchor == name for name, _ in opened):
                message = f"'*{event.anchor}' repeats no earlier value. Put a glob in quotes."
                raise error_at(path, event, message)
            size, height = anchored[event.anchor]
            values += size
            deepest[-1] = max(deepest[-1], len(opened) + height)
        if deepest[-1] > MAX_DEPTH:
            raise error_at(path, event, f"Values are nested more than {MAX_DEPTH} deep.")
        if values > MAX_VALUES:
            message = f"The file holds more than {MAX_VALUES:,} values, counting its aliases."
            raise error_at(path, event, message)


def _syntax_error(error: yaml.MarkedYAMLError, data: bytes, path: Path | str) -> UsageError:
    mark = error.problem_mark or error.context_mark
    lines = data.splitlines()[: mark.line + 1] if mark else []
    line = b"".join(lines[-1:])
    if line.lstrip(b" ").startswith(b"\t"):
        advice = "Indent with spaces, not tabs."
    elif line.lstrip().startswith(b"```"):
        advice = "Remove the Markdown fence."
    elif odd := [n for n, text in enumerate(lines, 1) if _NO_BREAK_SPACE in text]:
        advice = f"Line {odd[-1]} has a no-break space: type a plain one."
    elif "escape" in str(error.problem):
        advice = "Use single quotes around a backslash."
    elif "alias" in str(error.context):
        advice = "Put a value that starts with `*` in quotes."
    else:
        advice = "Check the indentation, and quote values that hold `: `, `#`, `[` or `{`."
    cause = ", ".join(filter(None, (error.context, error.problem)))
    return UsageError(f"{_place(path, mark)}: Invalid YAML: {cause}. {advice}")


def _place(path: Path | str, mark: object) -> str:
    return f"{path}:{getattr(mark, 'line', 0) + 1}:{getattr(mark, 'column', 0) + 1}"
