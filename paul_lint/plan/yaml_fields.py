"""Reads YAML as events, so that scalars stay text, keep their places and are never expanded."""

from __future__ import annotations

from typing import Any

from paul_lint.plan.model import Field, Span, Text

MAX_DEPTH = 20
MAX_ALIASED_VALUES = 1000

_TOO_DEEP = f"nests more than {MAX_DEPTH} levels deep"
_Value = Text | tuple[Text, ...] | None


class _Refusal(Exception):
    def __init__(self, reason: str, offset: int) -> None:
        self.reason, self.span = reason, Span(offset, offset)


class Invalid(_Refusal):
    """The text is not a YAML mapping."""


class Bomb(_Refusal):
    """The text would take too long to read, or too much memory to expand."""


def read_fields(text: str, span: Span) -> list[Field]:
    import yaml

    source = text[span.start : span.end]
    try:
        loader = getattr(yaml, "CBaseLoader", yaml.BaseLoader)(source)
        return _Reader(loader.get_event, source, span.start).fields()
    except yaml.MarkedYAMLError as error:
        is_unfinished = error.context_mark and "while scanning" in (error.context or "")
        mark = error.context_mark if is_unfinished else error.problem_mark
        offset = min(span.start + (mark.index if mark else 0), span.end)
        if "nesting depth" in (error.problem or ""):
            raise Bomb(_TOO_DEEP, offset) from error
        raise Invalid(error.problem or "it cannot be read", offset) from error
    except (yaml.YAMLError, ValueError) as error:
        first = next((i for i, c in enumerate(source) if not (c.isprintable() or c.isspace())), 0)
        raise Invalid("it holds a control character", span.start + first) from error


class _Reader:
    def __init__(self, next_event: Any, source: str, offset: int) -> None:
        self._next, self._source, self._offset = next_event, source, offset
        self._anchors: dict[str, tuple[_Value, int]] = {}
        self._values = self._aliased = 0

    def fields(self) -> list[Field]:
        self._next()
        if _kind(self._next()) == "StreamEndEvent":
            return []
        if _kind(root := self._next()) != "MappingStartEvent":
            self._node(root, 0)
            raise Invalid("a line is not a key with a value", self._start(root))
        fields = []
        while _kind(event := self._next()) != "MappingEndEvent":
            key, key_span = self._node(event, 1)
            value, span = self._node(self._next(), 1)
            if isinstance(key, Text):
                fields.append(Field(key, value, Span(key_span.start, span.end), span))
        self._next()
        if _kind(event := self._next()) != "StreamEndEvent":
            raise Invalid("it holds a second document", self._start(event))
        return fields

    def _node(self, event: Any, depth: int) -> tuple[_Value, Span]:
        kind, start, before = _kind(event), self._start(event), self._values
        span = Span(start, self._offset + event.end_mark.index)
        self._values += 1
        value: _Value
        if kind == "AliasEvent":
            return self._alias(event.anchor, span), span
        if kind == "ScalarEvent":
            if event.style in ("|", ">"):
                span = Span(start, start + len(self._written(span).rstrip()))
            is_quoted = event.style in ("'", '"')
            value = Text(event.value.strip(), Span(start + 1, span.end - 1) if is_quoted else span)
        elif depth > MAX_DEPTH:
            raise Bomb(_TOO_DEEP, start)
        else:
            value, span = self._collection(event, span, depth)
        if event.anchor:
            self._anchors[event.anchor] = value, self._values - before
        return value, span

    def _collection(self, opening: Any, span: Span, depth: int) -> tuple[_Value, Span]:
        items = []
        while not _kind(event := self._next()).endswith("EndEvent"):
            value, last = self._node(event, depth + 1)
            is_scalar = isinstance(value, Text)
            items.append(value if is_scalar else Text(self._written(last), last))
            span = Span(span.start, last.end)
        if opening.flow_style:
            span = Span(span.start, self._offset + event.end_mark.index)
        is_list = _kind(opening) == "SequenceStartEvent"
        return tuple(item for item in items if isinstance(item, Text)) if is_list else None, span

    def _alias(self, anchor: str, span: Span) -> _Value:
        if anchor not in self._anchors:
            raise Invalid(f"the alias '*{anchor[:40]}' is not defined", span.start)
        value, size = self._anchors[anchor]
        self._values += size
        self._aliased += size
        if self._aliased > MAX_ALIASED_VALUES:
            raise Bomb(f"has aliases for more than {MAX_ALIASED_VALUES:,} values", span.start)
        return value

    def _start(self, event: Any) -> int:
        return self._offset + int(event.start_mark.index)

    def _written(self, span: Span) -> str:
        return self._source[span.start - self._offset : span.end - self._offset]


def _kind(event: object) -> str:
    return type(event).__name__
