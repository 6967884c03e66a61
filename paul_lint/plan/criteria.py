"""Reads acceptance criteria, and the citations of them."""

from __future__ import annotations

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from functools import cached_property, lru_cache

from paul_lint.plan.model import Criterion, Span, Text, as_span, as_text
from paul_lint.plan.text import piece

_ID = r"(?:[A-Z]{1,8}-?)?\d{1,6}(?:\.\d{1,3})?[a-z]?(?![^\W_])"
_LEAD = re.compile(r"""(?:(#+)|(?:[-*+•|]|\d+[.)])(?:\s\[.\])?|<\w+ id=["'])?[\s*_`\[]*""")
_SPACE = r"[^\S\t\r\n]"
"""A no-break space too, which editors and web pages put in unseen."""
_JOINT = rf"(?:[-_\u2011]|{_SPACE})?"
_MENTION = re.compile(rf"[Aa][Cc](?<![A-Z\d]..)(?<![a-z]a.)s?{_JOINT}({_ID})")
_SIGN = rf"{_SPACE}?(?:\.\.\.?|[-–—…→/,+&]|,{_SPACE}and){_SPACE}?"
_LINK = rf"(?P<link>{_SIGN}|\s{{1,20}}[^\W\d]{{1,7}}\s{{1,20}})"
_NEXT_MENTION = re.compile(rf"{_LINK}(AC{_JOINT})?(?P<id>{_ID})")
_RANGE_WORDS = ("through", "thru", "to", "do", "a", "até", "bis", "à")
_DASHES = ("-", "–", "—", "..", "...", "…", "→")
_MAX_EXPANDED = 100_000
"""Citations that ranges may add to one plan, which bounds tasks times criteria."""

_Key = tuple[str, int, str]


def read_criteria(text: str, span: Span) -> list[Criterion]:
    """Each runs to the next. Under headings, a bullet that starts with an id only refers to it."""
    starts = []
    for match in _MENTION.finditer(text, *span):
        at, end = match.span()
        _, line_feed, before = text[max(at - 40, span.start) : at].rpartition("\n")
        is_line_start = line_feed or at - span.start <= 40
        lead = _LEAD.fullmatch(before.lstrip()) if is_line_start else None
        if lead and (lead[0] or text[end : end + 3].lstrip()[:1] in ":—–(\r"):
            starts.append((at - len(lead[0]), match, bool(lead[1])))
    if len({is_heading for _, _, is_heading in starts}) > 1:
        titled = {_key(match[1]) for _, match, is_heading in starts if is_heading}
        starts = [start for start in starts if start[2] or _key(start[1][1]) not in titled]
    criteria = []
    ends = [start for start, _, _ in starts[1:]] + [span.end]
    for (start, match, _), end in zip(starts, ends, strict=False):
        body = piece(text, match.end(), end)
        words = body.value.lstrip("*_`]\"'>:.|—–- \t\xa0\u202f").removesuffix("|").strip()
        criteria.append(Criterion(f"AC-{match[1]}", words, as_span((start, body.span.end))))
    return criteria


class Citations:
    """Expands what `<done>` cites into the ids that the plan defines."""

    def __init__(self, criteria: Sequence[Criterion]) -> None:
        self._ids = {_key(criterion.id[3:]): criterion.id for criterion in criteria}
        self._divided = {key[:2] for key in self._ids if key[2]}
        self._allowance = _MAX_EXPANDED

    def everything(self, span: Span) -> tuple[Text, ...]:
        return tuple(self._expand(0, len(self._ids), span))

    def read(self, text: str, spans: Sequence[Span]) -> tuple[Text, ...]:
        cited: dict[str, Text] = {}
        for span in spans:
            for citation in self._find(text, span):
                cited.setdefault(citation.value, citation)
        return tuple(cited.values())

    def _find(self, text: str, span: Span) -> Iterator[Text]:
        position = span.start
        while match := _MENTION.search(text, position, span.end):
            yield from self._named(match[1], as_span(match.span()))
            while (later := _continuation(text, match.end(), span.end)) is not None:
                whole = Span(match.start(), later.end())
                if later["link"].strip() in _DASHES + _RANGE_WORDS:
                    low = bisect_right(self._keys, _key(match[match.re.groups]))
                    yield from self._expand(low, bisect_left(self._keys, _key(later["id"])), whole)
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
