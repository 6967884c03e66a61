"""Updates paul.toml, paul.json and ledger.toml, changing no text but the values concerned."""

import json
import re
import tomllib
from collections.abc import Iterator, Mapping
from typing import Any

import tomlkit

from paul_lint_state.document import Document, UnknownShape
from paul_lint_state.facts import Applied

Key = tuple[str, str]
_JSON_GAP = re.compile(r"[\s,:]*")


def update_toml(data: bytes, applied: Applied) -> bytes:
    document = Document.read(data)
    values = _new_values(_parse_toml(document.text), ("stats", "last_activity"), applied)
    editable: Any = tomlkit.parse(document.text)
    for (table, key), value in values.items():
        editable[table][key] = value
    return document.saving(tomlkit.dumps(editable))


def update_json(data: bytes, applied: Applied) -> bytes:
    document = Document.read(data)
    text = document.text
    try:
        content = json.loads(text)
    except (ValueError, RecursionError) as error:
        raise UnknownShape(f"it is not valid JSON ({error})") from error
    for path, value in _new_values(content, ("timestamps", "updated_at"), applied).items():
        start, end = text.index("{"), len(text)
        for key in path:
            start, end = dict(_members(text, start))[key]
        text = text[:start] + json.dumps(value, ensure_ascii=False) + text[end:]
    return document.saving(text)


def update_ledger(data: bytes, applied: Applied) -> bytes:
    document = Document.read(data)
    entry: dict[str, object] = {"action": "apply"}
    if applied.phase:
        # The ledger's phases are whole numbers; the plan's id keeps an inserted phase's decimals.
        entry["phase"] = int(applied.phase.partition(".")[0])
    entry |= {"plan": applied.plan, "at": applied.at.isoformat()}
    entries = _parse_toml(document.text).get("entry", [])
    if isinstance(entries, list) and entry in entries:
        return data
    text = document.text.replace("\r\n", "\n")
    gap = "" if not text or text.endswith("\n\n") else "\n" if text.endswith("\n") else "\n\n"
    added = f"{gap}[[entry]]\n{tomlkit.dumps(entry)}".replace("\n", document.line_end)
    try:
        tomllib.loads(document.text + added)
    except tomllib.TOMLDecodeError as error:
        raise UnknownShape("its entries are not [[entry]] tables") from error
    return document.saving(document.text + added)


def _parse_toml(text: str) -> dict[str, Any]:
    try:
        return tomllib.loads(text)
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise UnknownShape(f"it is not valid TOML ({error})") from error


def _new_values(content: object, timestamp: Key, applied: Applied) -> dict[Key, str]:
    """The values to replace. A key that the manifest lacks is not added."""

    def table(name: str) -> Mapping[str, object]:
        found = content.get(name) if isinstance(content, dict) else None
        return found if isinstance(found, dict) else {}

    loop = table("loop")
    if "position" not in loop:
        raise UnknownShape("it has no loop.position")
    values = {timestamp: applied.at.isoformat()}
    if applied.is_current:
        values["loop", "position"] = "APPLY"
        # Left beside APPLY, the id of a plan that was closed earlier would be untrue.
        named = [str(loop[key]) for key in ("plan", "plan_path") if loop.get(key)]
        if named and not any(applied.plan in name or name.isdigit() for name in named):
            values |= {("loop", "plan"): applied.plan, ("loop", "plan_path"): applied.plan_path}
    return {
        (name, key): value
        for (name, key), value in values.items()
        if table(name).get(key, value) != value
    }


def _members(text: str, brace: int) -> Iterator[tuple[str, tuple[int, int]]]:
    """The keys of the valid JSON object that opens at `brace`, and where each value lies."""

    def skip(at: int) -> int:
        gap = _JSON_GAP.match(text, at)
        return gap.end() if gap else at

    decoder, at = json.JSONDecoder(), skip(brace + 1)
    while text[at] != "}":
        key, at = decoder.raw_decode(text, at)
        start = skip(at)
        _, end = decoder.raw_decode(text, start)
        yield key, (start, end)
        at = skip(end)
