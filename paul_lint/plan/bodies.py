"""Finds where the text of an element ends, even when its closing tag is wrong or missing."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import islice

from paul_lint.plan.elements import Parent
from paul_lint.plan.lookahead import Lookahead
from paul_lint.plan.slips import Slips
from paul_lint.plan.tags import Tag, is_near_miss, vocabulary

_MOST_QUOTED_TAGS = 200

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
            closing = closing or self._past_namesakes(opening, parents)
        return self._at(closing) if closing else self._unclosed(opening, parents)

    def _past_namesakes(self, opening: Tag, parents: Sequence[Parent]) -> Tag | None:
        """The closing tag that a namesake in the text, such as JSX's `<Action`, was paired with."""
        found = None
        for tag in islice(self._ahead.after(opening), _MOST_QUOTED_TAGS):
            if not (tag.closes and tag.stands_out):
                continue
            if tag.name == opening.name:
                found = found if self._ahead.closes_another(tag, opening) else tag
            elif any(tag.name == p.tag.name or tag.name in p.takes for p in parents):
                break
        return found

    def _at(self, closing: Tag) -> _Ending:
        if self._text[closing.end - 1] != ">":
            self._slips.unterminated(closing)
        return closing.start, closing.end, closing.index + 1

    def _unclosed(self, opening: Tag, parents: Sequence[Parent]) -> _Ending:
        """The text runs to a mistaken closing tag, or to the next tag that is in its place."""
        name = opening.name
        first_line = self._text[opening.end : opening.end + 400].partition("\n")[0]
        for tag in self._ahead.after(opening):
            # In `<name>Postgres<pros>Solid</pros>`, the next field follows words.
            is_inline = tag.partner and tag.start < tag.partner.end <= opening.end + len(first_line)
            if tag.name == name and tag.closes and tag.stands_out:
                if self._ahead.closes_another(tag, opening):
                    continue
                return self._at(tag)
            if tag.name == name and self._ahead.is_quoted(tag, opening):
                continue
            if tag.name == name and not tag.partner and self._ends_line(tag):
                self._slips.wrong_slash(tag)
            elif (tag.stands_out or is_inline) and _is_expected(tag, parents):
                return *self._slips.unclosed(opening, tag), tag.index
            elif self._is_mistaken_closing(tag, name):
                self._slips.misspelt(tag, name)
            else:
                continue
            tag.name = name
            return self._at(tag)
        self.unfinished.append(opening)
        return len(self._text), len(self._text), self._tag_count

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
