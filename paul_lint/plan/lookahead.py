"""What the tags further on say about the one at hand."""

from __future__ import annotations

import re
from bisect import bisect_right
from collections.abc import Collection, Iterator
from functools import cached_property
from itertools import islice

from paul_lint.plan.tags import TOP, Tag, is_near_miss, vocabulary


class Lookahead:
    def __init__(self, text: str, tags: list[Tag]) -> None:
        self._text, self._tags = text, tags
        self._wrapped: Tag | None = None

    def after(self, tag: Tag) -> Iterator[Tag]:
        return map(self._tags.__getitem__, range(tag.index + 1, len(self._tags)))

    def next_named(self, name: str, index: int) -> Tag | None:
        """The first tag of this name past `index` that stands out."""
        indexes = self._indexes.get(name, ())
        place = bisect_right(indexes, index)
        return self._tags[indexes[place]] if place < len(indexes) else None

    def closing(self, name: str, tag: Tag) -> Tag | None:
        """The closing tag that comes after `tag` before any other tag of that name."""
        found = self.next_named(name, tag.index)
        return found if found and found.closes else None

    def is_closed_after(self, opening: Tag, tag: Tag) -> bool:
        return opening.partner is not None or self.closing(opening.name, tag) is not None

    def is_doubled(self, tag: Tag) -> bool:
        """Whether the same tag comes again at once."""
        again = next(self.after(tag), None)
        is_same = again is not None and (again.name, again.closes) == (tag.name, tag.closes)
        if again is None or not is_same or self.is_quoted(again, tag):
            return False
        return not self._text[tag.end : again.start].strip()

    def is_quoted(self, tag: Tag, opening: Tag) -> bool:
        """Whether a namesake of `opening` is JSX's `<Action`, or starts "<action> is one of"."""
        starts_prose = re.compile(r" +\w").match(self._text, tag.end) and tag.name != "task"
        return not tag.closes and bool(
            starts_prose or self._spelling(tag) != self._spelling(opening)
        )

    def closes_another(self, closing: Tag, opening: Tag) -> bool:
        """Whether it ends a whole element inside `opening`'s text, or the field's second copy."""
        inner = closing.partner
        if inner is None or self._spelling(inner) != self._spelling(closing):
            return False
        if self._spelling(closing) != self._spelling(opening):
            return True
        is_field = inner.stands_out and self._text[inner.end - 1] == ">"
        return is_field and not self.is_quoted(inner, opening)

    def _spelling(self, tag: Tag) -> str:
        return self._text[tag.start : tag.start + len(tag.name) + 3].lstrip("</ ")[: len(tag.name)]

    def starts_with_child(self, tag: Tag, name: str) -> bool:
        first = next(self.after(tag), None)
        return first is not None and not first.closes and first.name in vocabulary().children[name]

    def end_of_body(self, opening: Tag, parent: str) -> Tag | None:
        """The tag that closes an element of text, unless it belongs to a later element."""
        closing = opening.partner
        if closing is None:
            return None
        has_left = False
        for tag in self._between(opening, closing):
            if tag.name == parent and tag.stands_out:
                if has_left and not tag.closes:
                    return None
                has_left |= tag.closes and not (tag.partner and tag.partner.index > opening.index)
        later = None if closing.stands_out else self.closing(opening.name, closing)
        return later if later and later.partner is None else closing

    def wraps(self, opening: Tag, names: Collection[str]) -> bool:
        """Whether an element of the author's own holds one of `names`, or its parent's end."""
        closing = opening.partner or opening
        if self._wrapped and opening.index < self._wrapped.index < closing.index:
            return True
        known = vocabulary().children
        for tag in self._between(opening, closing):
            leaves = tag.name in known and not (tag.partner and tag.partner.index > opening.index)
            if tag.stands_out and (leaves if tag.closes else tag.name in names):
                self._wrapped = tag
                return True
        return False

    def meant_for(self, tag: Tag, names: Collection[str], parent: Tag) -> str | None:
        """The plan tag among `names` that an unknown opening tag was meant to be."""
        for name in sorted(name for name in names if is_near_miss(tag.name, name)):
            real = self.next_named(name, tag.index)
            if tag.partner is None:
                if real and real.closes:
                    return name
            elif name in vocabulary().children:
                if self.starts_with_child(tag, name):
                    return name
            elif real is None or self._is_elsewhere(real, parent):
                return name
        return None

    def _is_elsewhere(self, tag: Tag, parent: Tag) -> bool:
        """Whether a later tag is no child of `parent`."""
        if parent.name == TOP:
            return self.closing("task", tag) is not None
        return parent.partner is not None and tag.index > parent.partner.index

    def glued_to_text(self, tag: Tag, names: Collection[str]) -> Tag | None:
        """The closing tag of `<nameAdd a page</name>`."""
        ends = (self.closing(name, tag) for name in sorted(names) if tag.name.startswith(name))
        return next((end for end in ends if end and end.partner is None), None)

    def closed_as(self, tag: Tag, names: Collection[str]) -> str | None:
        """The name in the loose closing tag that ends an element opened under another name."""
        known = vocabulary().names
        first = next((t for t in islice(self.after(tag), 200) if t.name in known), None)
        is_loose = first is not None and first.closes and first.stands_out and not first.partner
        return first.name if first and is_loose and first.name in names else None

    def _between(self, first: Tag, last: Tag) -> Iterator[Tag]:
        return map(self._tags.__getitem__, range(first.index + 1, last.index))

    @cached_property
    def _indexes(self) -> dict[str, list[int]]:
        indexes: dict[str, list[int]] = {}
        for tag in self._tags:
            if tag.stands_out:
                indexes.setdefault(tag.name, []).append(tag.index)
        return indexes
