"""Reads acceptance criteria, and the citations of them."""

from __future__ import annotations

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from functools import cached_property, lru_cache

from paul_lint.plan.model import Criterion, Span, Text, as_span, as_text
from paul_lint.plan.text import piece

_ID = r"(?:[A-Z]{1,8}-?)?\d{1,6}(?:\.\d{1,3})?[a-z]?(?![^\W_])"
_SPACE = r"[^\S\t\r\n]"
"""A no-break space too, which editors and web pages put in unseen."""
_JOINT = rf"(?:[-_\u2011]|{_SPACE})?"
_NAMED = rf"[Aa][Cc](?<![A-Z\d]..)(?<![a-z]a.)s?{_JOINT}(?P<id>{_ID})"
_MENTION = re.compile(_NAMED)
_BULLET = r"(?:[-*+•|]|\d++[.)])(?:[^\S\n]\[.\])?"
_MARK = r"[*_`\[\u2600-\u27bf\ufe0f]"
_LEAD = rf"""(?:(?P<hashes>#++)|{_BULLET}|<\w++ id=["']|Scenario:)?(?:[^\S\n]|{_MARK}|(?!))*+"""
_DEFINITION = re.compile(rf"\n[^\S\n]*+(?P<lead>{_LEAD}){_NAMED}")
_MAX_LEAD = 40
_SIGN = rf"{_SPACE}?(?:\.\.\.?|[-–—…→~/,+&]|,{_SPACE}and){_SPACE}?"
_LINK = rf"(?P<link>{_SIGN}|\s{{1,20}}[^\W\d]{{1,7}}\s{{1,20}})"
_NEXT_MENTION = re.compile(rf"[*`]{{0,2}}{_LINK}[*`]{{0,2}}(AC{_JOINT})?(?P<id>{_ID})")
_RANGE_WORDS = ("through", "thru", "to", "do", "a", "al", "até", "bis", "à")
_DASHES = ("-", "–", "—", "..", "...", "…", "→", "~")
_RANGE_LINKS = _DASHES + _RANGE_WORDS
_MAX_EXPANDED = 100_000
"""Citations that ranges may add to one plan, which bounds tasks times criteria."""

_Key = tuple[str, int, str]


def read_criteria(text: str, start: int, end: int) -> list[Criterion]:
    """Each runs to the next. Under headings, a bullet that starts with an id only refers to it."""
    # With a line feed before it, the first line is found like the others.
    lines, shift = "\n" + text[start:end], start - 1
    found = [match for match in _DEFINITION.finditer(lines) if _defines(match, text, shift)]
    if len({not match["hashes"] for match in found}) > 1:
        titled = {_key(match["id"]) for match in found if match["hashes"]}
        found = [match for match in found if match["hashes"] or _key(match["id"]) not in titled]
    criteria = []
    for match in reversed(found):
        value, span = piece(text, match.end() + shift, end)
        words = value.lstrip("*_`]\"'>:.|—–- \t\xa0\u202f").removesuffix("|").strip()
        end = match.start("lead") + shift
        criteria.append(Criterion(f"AC-{match['id']}", words, as_span((end, span.end))))
    return criteria[::-1]


def _defines(match: re.Match[str], text: str, shift: int) -> bool:
    """An id with no heading or bullet before it needs a colon or the like after it."""
    is_near_margin = match.end("lead") - match.start() <= _MAX_LEAD + (not match.start())
    after = match.end() + shift
    return is_near_margin and bool(
        match["lead"] or text[after : after + 3].lstrip()[:1] in ":—–(\r"
    )


class Citations:
    """Expands what `<done>` cites into the ids that the plan defines."""

    def __init__(self, criteria: Sequence[Criterion]) -> None:
        self._ids = {_key(criterion.id[3:]): criterion.id for criterion in criteria}
        self._divided = {key[:2] for key in self._ids if key[2]}
        self._allowance = _MAX_EXPANDED

    def everything(self, span: Span) -> tuple[Text, ...]:
        return tuple(self._expand(0, len(self._ids), span))

    def read(self, text: str, bodies: Sequence[Text]) -> tuple[Text, ...]:
        cited: dict[str, Text] = {}
        for body in bodies:
            for citation in self._find(text, body.span):
                cited.setdefault(citation.value, citation)
        return tuple(cited.values())

    def _find(self, text: str, span: Span) -> Iterator[Text]:
        position, end = span
        while match := _MENTION.search(text, position, end):
            yield from self._named(match["id"], as_span(match.span()))
            while (later := _continuation(text, match.end(), end)) is not None:
                if later["link"].strip() in _RANGE_LINKS:
                    low = bisect_right(self._keys, _key(match["id"]))
                    high = bisect_left(self._keys, _key(later["id"]))
                    yield from self._expand(low, high, Span(match.start(), later.end()))
                yield from self._named(later["id"], Span(later.end("link"), later.end()))
                match = later
            position = match.end()
        words = text[span.start : span.end].lower()
        if "all " in words or "every " in words or "wszystkie " in words or "todos " in words:
            every = r"(?i)\b(?:all|every|wszystkie|todos) (?:(?:the|of|os|\d+|[a-z]+) ){0,2}?"
            kinds = r"(?:ACs?\b(?![- ]?\d)|acceptance criteri|criteria|kryteri|critérios)"
            if match := re.compile(every + kinds).search(text, *span):
                yield from self.everything(Span(*match.span()))

    def _named(self, number: str, span: Span) -> Iterator[Text]:
        """`AC-2` also stands for `AC-2a` and `AC-2b`, and `AC-2a` for a part of `AC-2`."""
        key = family, position, _ = _key(number)
        if key in self._ids:
            yield as_text((self._ids[key], span))
            if not key[2] and (family, position) in self._divided:
                low = bisect_right(self._keys, key)
                yield from self._expand(low, self._end_of(family, position), span)
            return
        low = bisect_left(self._keys, (family, position, ""))
        high = self._end_of(family, position)
        if low < high and (not key[2] or (high - low == 1 and not self._keys[low][2])):
            yield from self._expand(low, high, span)
        else:
            yield Text(f"AC-{number}", span)

    def _end_of(self, family: str, position: int) -> int:
        return bisect_left(self._keys, (family, position + 1, ""))

    def _expand(self, low: int, high: int, span: Span) -> list[Text]:
        keys = self._keys[low : min(high, low + self._allowance)]
        self._allowance -= len(keys)
        return [Text(self._ids[key], span) for key in keys]

    @cached_property
    def _keys(self) -> list[_Key]:
        return sorted(self._ids)


def _continuation(text: str, start: int, end: int) -> re.Match[str] | None:
    """The next id of a range or list. A bare number needs to be sure: not `AC-1, 5 tests pass`."""
    match = _NEXT_MENTION.match(text, start, end)
    if match is None:
        return None
    word = match["link"].strip()
    if word.isalpha() and word not in (*_RANGE_WORDS, "and"):
        return None
    is_tight = word == match["link"] and match["id"][0].isdigit()
    if match[2] or is_tight or word in ("through", "thru"):
        return match
    after = text[match.end() : min(match.end() + 12, end)].lstrip().lower()
    ends_list = after[:1] in ",:.;)" or after.startswith(("and ", "satisf", "met", "verified"))
    return match if ends_list and word not in _DASHES and match["id"][0].isdigit() else None


@lru_cache(maxsize=256)
def _key(number: str) -> _Key:
    """`01` and `1` are one criterion."""
    family = number.rstrip("0123456789.abcdefghijklmnopqrstuvwxyz") if number[0].isalpha() else ""
    rest = number[len(family) :]
    digits = rest.partition(".")[0].rstrip("abcdefghijklmnopqrstuvwxyz")
    return family.rstrip("-"), int(digits), rest[len(digits) :]
