"""The top-level sections of a plan: where they are, and their text."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence

from paul_lint.plan.model import Text
from paul_lint.plan.text import body, joined

Places = Mapping[str, Sequence[tuple[int, int]]]
"""By tag, where each body of a section starts and ends."""


class Sections(Mapping[str, Text]):
    """Cuts a section out when it is first asked for, since lint reads few of them."""

    def __init__(self, text: str, uncommented: str, places: Places) -> None:
        self._text, self._uncommented, self._places = text, uncommented, places
        self._bodies: dict[str, Text] = {}

    def __getitem__(self, tag: str) -> Text:
        if tag not in self._bodies:
            pieces = [body(self._text, self._uncommented, *at) for at in self._places[tag]]
            self._bodies[tag] = joined(pieces)
        return self._bodies[tag]

    def __contains__(self, tag: object) -> bool:
        return tag in self._places

    def __iter__(self) -> Iterator[str]:
        return iter(self._places)

    def __len__(self) -> int:
        return len(self._places)

    def __repr__(self) -> str:
        return repr(dict(self))

    def blank(self) -> tuple[str, ...]:
        """Those that hold nothing but white space and comments."""
        blank = []
        for tag, places in self._places.items():
            for start, end in places:
                if start < end and not self._uncommented[start:end].isspace():
                    break
            else:
                blank.append(tag)
        return tuple(blank)
