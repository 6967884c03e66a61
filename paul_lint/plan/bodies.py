"""Finds where the text of an element ends, even when its closing tag is wrong or missing."""

from __future__ import annotations

from collections.abc import Sequence

from paul_lint.plan.elements import Parent
from paul_lint.plan.lookahead import Lookahead
from paul_lint.plan.model import Span
from paul_lint.plan.slips import Slips
from paul_lint.plan.tags import Tag, is_near_miss, vocabulary

_Ending = tuple[int, int, int]
"""Where an element's text stops, where its closing tag ends, and the index of the next tag."""


class Bodies:
    def __init__(self, text: str, tag_count: int, ahead: Lookahead, slips: Slips) -> None:
        self._text, self._tag_count, self._ahead, self._slips = text, tag_count, ahead, slips
        self.unfinished: list[Tag] = []
        """The element that the plan ends in, if there is one."""

    def ending(self, opening: Tag, parents: Sequence[Parent]) -> _Ending:
        closing = opening.partner
        if closing is opening:
            return opening.end, opening.end, opening.index + 1
        if not (closing and closing.index == opening.index + 1 and closing.stands_out):
            closing = self._ahead.end_of_body(opening, parents[-1].tag.name)
        return self._at(closing) if closing else self._unclosed(opening, parents)

    def _at(self, closing: Tag) -> _Ending:
        if self._text[closing.end - 1] != ">":
            self._slips.unterminated(closing)
        return closing.start, closing.end, closing.index + 1

    def _unclosed(self, opening: Tag, parents: Sequence[Parent]) -> _Ending:
        """The text runs to a mistaken closing tag, or to the next tag that is in its place."""
        name = opening.name
        for tag in self._ahead.after(opening):
            if tag.name == name and tag.closes and tag.stands_out:
                return self._at(tag)
            if tag.name == name and not tag.partner and self._ends_line(tag):
                self._slips.wrong_slash(tag)
            elif tag.stands_out and _is_expected(tag, parents):
                return self._ended_by(opening, tag)
            elif self._is_mistaken_closing(tag, name):
                self._slips.misspelt(tag, name)
            else:
                continue
            tag.name = name
            return self._at(tag)
        self.unfinished.append(opening)
        return len(self._text), len(self._text), self._tag_count

    def _ended_by(self, opening: Tag, following: Tag) -> _Ending:
        content = self._text[opening.end : following.start].rstrip()
        start = end = opening.end + len(content)
        if content.endswith(remnant := f"/{opening.name}>"):
            start -= len(remnant)
            self._slips.without_bracket(Span(start, end))
        else:
            self._slips.unclosed(opening, following)
        return start, end, following.index

    def _is_mistaken_closing(self, tag: Tag, name: str) -> bool:
        is_loose = tag.closes and tag.stands_out and tag.partner is None
        if not is_loose or self._text[tag.end - 1] != ">":
            return False
        return tag.name in vocabulary().names or is_near_miss(tag.name, name)

    def _ends_line(self, tag: Tag) -> bool:
        return self._text[tag.end : tag.end + 40].lstrip(" \t")[:1] in "\r\n<"


def _is_expected(tag: Tag, parents: Sequence[Parent]) -> bool:
    if tag.closes:
        return any(tag.name == parent.tag.name for parent in parents)
    is_own_section = len(parents) == 1 and "_" in tag.name and tag.partner is not None
    return is_own_section or any(tag.name in parent.takes for parent in parents)
