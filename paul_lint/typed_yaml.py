"""Loads YAML by a JSON Schema, which says what each scalar is: `off` and `08` can stay text.

The keywords used are `type` (one or a list), `properties`, `additionalProperties`, `required`,
`items`, `minItems`, `enum`, `minimum`, `maximum` and `format: regex`. A mapping with `properties`
takes other keys only when `additionalProperties` allows them. Known keys and `enum` values are
matched in any letter case, and come out as the schema spells them.
"""

from __future__ import annotations

import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import yaml

from paul_lint.errors import UsageError, did_you_mean
from paul_lint.terminal import one_line
from paul_lint.yaml_nodes import compose, error_at

Schema = Mapping[str, Any]

_BOOLEANS = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False}
_NULLS = ("", "~", "null")
_DESCRIPTIONS = {
    "object": "a mapping (`key: value` lines)",
    "array": "a list, such as [a, b]",
    "string": "text",
    "integer": "a whole number",
    "number": "a number",
    "boolean": "true or false",
    "null": "null",
}


def load_yaml(data: bytes, path: Path | str, schema: Schema) -> Any:
    """The value in `data`. What does not fit is a UsageError with file, line and column."""
    node = compose(data, path) or yaml.ScalarNode("", "")
    return _Reader(path).value(node, schema, "")


class _Reader:
    """`where` is the dotted name of the value that is being read."""

    def __init__(self, path: Path | str) -> None:
        self.path = path

    def value(self, node: yaml.Node, schema: Schema, where: str) -> Any:
        types = _types(schema)
        if isinstance(node, yaml.ScalarNode):
            return self.scalar(node, schema, where)
        if isinstance(node, yaml.MappingNode) and (not types or "object" in types):
            return self.mapping(node, self.pairs(node), schema, where)
        if isinstance(node, yaml.SequenceNode) and (not types or "array" in types):
            return self.sequence(node, node.value, schema, where)
        found = "a mapping" if isinstance(node, yaml.MappingNode) else "a list"
        advice = " If it is meant as text, put it in quotes." if "string" in types else ""
        raise self.misfit(node, where, _expected(types), found, advice)

    def sequence(self, node: yaml.Node, items: list[yaml.Node], schema: Schema, where: str) -> Any:
        if len(items) < schema.get("minItems", 0):
            wanted = f"a list of at least {schema['minItems']}"
            raise self.misfit(node, where, wanted, f"one of {len(items)}")
        each = schema.get("items", {})
        return [self.value(item, each, f"{where}[{index}]") for index, item in enumerate(items)]

    def mapping(
        self, node: yaml.Node, pairs: list[tuple[yaml.Node, yaml.Node]], schema: Schema, where: str
    ) -> dict[str, Any]:
        known = schema.get("properties", {})
        others = schema.get("additionalProperties", not known)
        spellings = {name.casefold(): name for name in known}
        result: dict[str, Any] = {}
        for key, value in pairs:
            name = spellings.get(key.value.casefold()) or str(key.value)
            if name in result:
                raise self.duplicate(key)
            if name not in known and others is False:
                raise self.unknown_key(key, known, where)
            its_schema = known.get(name, {} if others is True else others)
            result[name] = self.value(value, its_schema, f"{where}.{name}".lstrip("."))
        for name in schema.get("required", ()):
            if name not in result:
                raise error_at(self.path, node, f"{_subject(where)} needs the key '{name}'.")
        return result

    def pairs(self, node: yaml.Node) -> list[tuple[yaml.Node, yaml.Node]]:
        """The entries of a mapping, with those that it takes from others through `<<`."""
        if not isinstance(node, yaml.MappingNode):
            raise error_at(self.path, node, "`<<` takes a mapping, or a list of mappings.")
        own: dict[str, tuple[yaml.Node, yaml.Node]] = {}
        merged: dict[str, tuple[yaml.Node, yaml.Node]] = {}
        for key, value in node.value:
            if not isinstance(key, yaml.ScalarNode):
                raise error_at(self.path, key, "A key must be text. Put it in quotes.")
            if key.value == "<<" and not key.style:
                for source in value.value if isinstance(value, yaml.SequenceNode) else [value]:
                    merged = {pair[0].value: pair for pair in self.pairs(source)} | merged
            elif key.value in own:
                raise self.duplicate(key)
            else:
                own[key.value] = (key, value)
        return list((merged | own).values())

    def scalar(self, node: yaml.ScalarNode, schema: Schema, where: str) -> Any:
        types, text, quoted = _types(schema), node.value, bool(node.style)
        if "enum" in schema:
            return self.choice(node, schema["enum"], where)
        if not types:
            return text if quoted else _untyped(text)
        if not quoted and text.lower() in _NULLS:
            if "null" in types:
                return None
            if "object" in types and (not text or "string" not in types):
                return self.mapping(node, [], schema, where)
            if "array" in types and (not text or "string" not in types):
                return self.sequence(node, [], schema, where)
        if not (quoted and "string" in types) and (typed := _typed(text, types)) is not None:
            return self.bounded(node, typed, schema, where)
        if "string" not in types:
            raise self.misfit(node, where, _expected(types), _quoted(text))
        return self.regex(node, where) if schema.get("format") == "regex" else text

    def choice(self, node: yaml.ScalarNode, choices: list[Any], where: str) -> Any:
        by_text = {str(choice).casefold(): choice for choice in choices}
        if (text := node.value.strip().casefold()) in by_text:
            return by_text[text]
        wanted = f"one of {', '.join(map(str, choices))}"
        raise self.misfit(node, where, wanted, _quoted(node.value), did_you_mean(text, by_text))

    def bounded(self, node: yaml.ScalarNode, number: float, schema: Schema, where: str) -> float:
        if number < schema.get("minimum", number):
            raise self.misfit(node, where, f"at least {schema['minimum']}", node.value)
        if number > schema.get("maximum", number):
            raise self.misfit(node, where, f"at most {schema['maximum']}", node.value)
        return number

    def regex(self, node: yaml.ScalarNode, where: str) -> str:
        try:
            re.compile(node.value)
        except (re.error, OverflowError, RecursionError) as error:
            found = f"{_quoted(node.value)} ({error})"
            raise self.misfit(node, where, "a regular expression", found) from error
        return str(node.value)

    def misfit(
        self, node: yaml.Node, where: str, wanted: str, found: str, advice: str = ""
    ) -> UsageError:
        message = f"{_subject(where)} must be {wanted}, not {found}.{advice}"
        return error_at(self.path, node, message)

    def duplicate(self, key: yaml.Node) -> UsageError:
        message = f"The key {_quoted(key.value)} is given twice. Merge the two, or remove one."
        return error_at(self.path, key, message)

    def unknown_key(self, key: yaml.Node, known: Schema, where: str) -> UsageError:
        homes = [
            name
            for name, inner in known.items()
            if key.value.lower() in inner.get("properties", {})
        ]
        advice = did_you_mean(key.value, known) or f" The keys are: {', '.join(sorted(known))}."
        if homes:
            advice = f" It belongs, indented, under {' or '.join(map(_quoted, homes))}."
        inside = f" in '{where}'" if where else ""
        return error_at(self.path, key, f"Unknown key {_quoted(key.value)}{inside}.{advice}")


def _types(schema: Schema) -> list[str]:
    declared = schema.get("type", "object" if "properties" in schema else [])
    if not declared and "enum" in schema:
        return ["string"]
    return [declared] if isinstance(declared, str) else list(declared)


def _typed(text: str, types: list[str]) -> bool | int | float | None:
    text = text.strip().lower()
    if "boolean" in types and text in _BOOLEANS:
        return _BOOLEANS[text]
    if ("integer" in types or "number" in types) and re.fullmatch(r"[-+]?[0-9]{1,18}", text):
        return int(text)
    if "number" in types and re.fullmatch(r"[-+]?[0-9]{0,18}\.[0-9]+", text):
        return float(text)
    return None


def _untyped(text: str) -> object:
    """Where the schema says nothing, only what JSON would read as a literal is not text."""
    if re.fullmatch(r"-?(0|[1-9][0-9]{0,17})(\.[0-9]+)?", text):
        return float(text) if "." in text else int(text)
    return {"true": True, "false": False, "null": None, "~": None, "": None}.get(text, text)


def _expected(types: list[str]) -> str:
    return " or ".join(_DESCRIPTIONS[name] for name in types)


def _subject(where: str) -> str:
    return f"'{one_line(where)}'" if where else "The file"


def _quoted(text: str) -> str:
    return f"'{one_line(text, 80)}'" if text else "empty"
