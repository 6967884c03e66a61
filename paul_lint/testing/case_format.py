"""Reads a file of YAML cases, and refuses those that could not fail or would leave their folder."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path, PureWindowsPath
from typing import Any

from paul_lint.config import config_schema
from paul_lint.errors import UsageError
from paul_lint.plugins import Plugins
from paul_lint.testing.case_schema import (
    LINT_EXPECTATIONS,
    LINT_KEYS,
    RUN_KEYS,
    SHARED,
    case_file_schema,
)
from paul_lint.testing.sketch import sketch_plan
from paul_lint.typed_yaml import load_yaml
from paul_lint.yaml_nodes import compose, descend, error_at

Fields = Mapping[str, Any]
Keys = tuple[str | int, ...]
Fault = tuple[Keys, str]

_BY_TASK = ("decisions", "evidence", "prompts", "reviews", "executors", "judges")


@dataclass(frozen=True)
class Case:
    name: str
    place: str
    """The file, as it is shown."""
    line: int
    plan: bytes
    fields: Fields
    """As the schema read them, with the text of `expect.fixed` in place of its path."""

    @property
    def is_lint(self) -> bool:
        return _is_lint(self.fields)


def load_cases(path: Path, shown: str, plugins: Plugins) -> list[Case]:
    try:
        data = path.read_bytes()
    except OSError as error:
        raise UsageError(f"Cannot read {shown}: {error.strerror}.") from error
    named = load_yaml(data, shown, case_file_schema(config_schema(plugins)))
    named.pop(SHARED, None)
    if not named:
        raise UsageError(f"{shown}:1:1: The file holds no case.")
    root = compose(data, shown)
    cases = []
    for name, fields in named.items():
        for keys, message in _faults(fields):
            raise error_at(shown, descend(root, (name, *keys)), message)
        node = descend(root, [name])
        try:
            plan = _plan(fields["plan"], path.parent)
            if "fixed" in fields.get("expect", {}):
                fields["expect"]["fixed"] = _plan(fields["expect"]["fixed"], path.parent)
        except (OSError, ValueError) as error:
            message = f"Cannot read a plan of '{name}': {error}. Its path starts at this file."
            raise error_at(shown, node, message) from error
        cases.append(Case(name, shown, node.start_mark.line + 1 if node else 1, plan, fields))
    return cases


def as_list(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [value]


def _plan(given: str | Fields, folder: Path) -> bytes:
    if not isinstance(given, str):
        return sketch_plan(**given).encode()
    is_path = given.lower().endswith(".md") and "\n" not in given
    return (folder / given).read_bytes() if is_path else given.encode()


def _is_lint(case: Fields) -> bool:
    return any(key in case.get("expect", {}) for key in LINT_EXPECTATIONS)


def _faults(case: Fields) -> Iterator[Fault]:
    steps: dict[Keys, Fields] = {(): case}
    steps |= {("then", index): step for index, step in enumerate(case.get("then", ()))}
    if not any(step.get("expect") for step in steps.values()):
        yield (), "This case expects nothing. Add `expect`, with `findings` or `exit-code`, say."
    yield from _misplaced(case)
    yield from _leaving(("path",), [case["path"]] if "path" in case else [])
    for at, step in steps.items():
        yield from _empty((*at, "expect"), step.get("expect", {}))
        yield from _leaving((*at, "expect", "tree"), step.get("expect", {}).get("tree", ()))
        for key in ("files", "uncommitted", "writes", "deletes"):
            yield from _leaving((*at, key), step.get(key, ()))
    for role in ("agent", "judge"):
        yield from _unnumbered((role,), case.get(role, {}))
        for number, turns in case.get(role, {}).items():
            for turn in as_list(turns):
                paths = [*turn.get("writes", ()), *turn.get("deletes", ())]
                yield from _leaving((role, number), paths)
                if len(turn.keys() & {"verdict", "says", "fails"}) > 1:
                    yield (role, number), "A turn takes only one of verdict, says and fails."


def _misplaced(case: Fields) -> Iterator[Fault]:
    if _is_lint(case):
        of_runs: list[Keys] = [(key,) for key in case if key in RUN_KEYS]
        of_runs += [("expect", key) for key in case["expect"] if key not in LINT_EXPECTATIONS]
        for keys in of_runs:
            yield keys, f"'{keys[-1]}' is for a run, but this case lints: it has findings or fixed."
    else:
        for key in case.keys() & LINT_KEYS:
            yield (key,), f"'{key}' is for a case that expects findings or fixed."


def _empty(at: Keys, expect: Fields) -> Iterator[Fault]:
    """Expectations that anything would meet. An empty list of findings or prompts is none."""
    matches = [(key, expect[key]) for key in ("output", "errors") if key in expect]
    matches += [("evidence", match) for match in expect.get("evidence", {}).values()]
    for key, value in (*expect.items(), *matches):
        if value == {}:
            yield (*at, key), f"'{key}' expects nothing. Fill it in, or remove it."
    for key in ("prompts", "reviews"):
        matches += [(key, match) for each in expect.get(key, {}).values() for match in each]
    for key, match in matches:
        if not all(texts and all(as_list(texts)) for texts in match.values()):
            yield (*at, key), f"'{key}' looks for empty text. Quote text that starts with `#`."
    for key in _BY_TASK:
        yield from _unnumbered((*at, key), expect.get(key, {}))


def _unnumbered(at: Keys, by_task: Fields) -> Iterator[Fault]:
    for key in by_task:
        if not (key.isascii() and key.isdecimal() and len(key) < 6):
            yield (*at, key), f"'{at[-1]}' takes task numbers, as in `1: …`, not '{key}'."


def _leaving(at: Keys, paths: Any) -> Iterator[Fault]:
    for path in paths:
        # Windows' rules are the wider ones: they know both slashes, and drives.
        parsed = PureWindowsPath(path)
        other_home = path.startswith("~") and not path.startswith("~/")
        if parsed.anchor or ".." in parsed.parts or other_home or not parsed.parts or "\0" in path:
            message = "is no file in the scratch project. `~/` leads to a scratch home."
            yield (*at, path), f"'{path}' {message}"
