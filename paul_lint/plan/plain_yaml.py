"""Reads the plainest frontmatter without a YAML library, whose import would be a tenth of a lint.

It takes `key: value` lines and flat lists, where it gives exactly what `yaml_fields` gives, and
declines everything else.
"""

from __future__ import annotations

import re

from paul_lint.plan.model import NOWHERE, Field, Span, Text, as_span, as_text

_SCALAR = r"""(?:([\w~/.](?:[^\r\n:# ]++|:(?=\S)| ++(?![#\r\n])|(?!))*+)|"([^"\\\n]*+)")"""
_LINE_END = r" *+(?:(?<= )#[^\r\n]*+)?(?:\r?\n|(?!))++"
_LINE = rf"(?:(\w[\w-]{{0,99}}+):|( *+)-)(?: ++(?:{_SCALAR}|(\[[^\[\]\n]*+\])))?{_LINE_END}"
_FLOW_ITEM = r""" *+(?:([\w~/.][\w/.-]*+)|"([^"\\]*+)") *+(?:,|(?=\]))"""
_KEY, _INDENT, _PLAIN, _QUOTED, _FLOW = range(1, 6)


def read_plain_fields(text: str, span: Span) -> list[Field] | None:
    position, end = span
    if not text[position:end].replace("\r\n", "").replace("\n", " ").isprintable():
        return None
    match_line = re.compile(_LINE).match
    fields: list[Field] = []
    while position < end:
        line = match_line(text, position, end)
        if line is None or line[_KEY] is None:
            return None
        key = as_text((line[_KEY], as_span(line.span(_KEY))))
        position = line.end()
        value: Text | tuple[Text, ...] | None
        if line.lastindex == _FLOW:
            place = as_span(line.span(_FLOW))
            value = _flow_items(text, place)
        elif line.lastindex != _KEY:
            value, place = _scalar(line, line.lastindex or 0, _QUOTED)
        elif (first := match_line(text, position, end)) and first[_KEY] is None:
            value, place, position = _block_items(first, end)
        else:
            value = Text("", place := Span(key.span.end + 1, key.span.end + 1))
        if value is None:
            return None
        fields.append(Field(key, value, as_span((key.span.start, place.end)), place))
    return fields


def _scalar(match: re.Match[str], group: int, quoted: int) -> tuple[Text, Span]:
    """The value, and its place with any quotation marks."""
    place = as_span(match.span(group))
    if group == quoted:
        return Text(match[group].strip(), place), Span(place.start - 1, place.end + 1)
    return as_text((match[group], place)), place


def _block_items(first: re.Match[str], end: int) -> tuple[tuple[Text, ...] | None, Span, int]:
    items = []
    line: re.Match[str] | None = first
    place, position = NOWHERE, 0
    while line and line[_INDENT] == first[_INDENT]:
        if line.lastindex not in (_PLAIN, _QUOTED):
            return None, place, position
        item, place = _scalar(line, line.lastindex or 0, _QUOTED)
        items.append(item)
        line = line.re.match(line.string, position := line.end(), end)
    return tuple(items), Span(first.end(_INDENT), place.end), position


def _flow_items(text: str, place: Span) -> tuple[Text, ...] | None:
    items = []
    position = place.start + 1
    while position < place.end - 1:
        item = re.compile(_FLOW_ITEM).match(text, position, place.end)
        if item is None:
            return None
        items.append(_scalar(item, item.lastindex or 0, 2)[0])
        position = item.end()
    return tuple(items)
