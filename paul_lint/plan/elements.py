"""The tree that a plan's tags make."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from paul_lint.plan.tags import Tag


class Element:
    """An opening tag, and all up to the end of its closing tag."""

    __slots__ = ("children", "end", "role", "stop", "tag")

    def __init__(
        self, role: str, tag: Tag, stop: int, end: int, children: Sequence[Element] = ()
    ) -> None:
        self.role = role
        """The rule of plan.lark if it holds tags; or else `text`, `EXTRA` or `MISPLACED`."""
        self.tag, self.children = tag, children
        self.stop, self.end = stop, end
        """Where its content stops, and where its closing tag ends."""

    @classmethod
    def holding(cls, rule: str, values: list[Any]) -> Element:
        """Of an opening tag, the elements after it, and the place of the closing tag."""
        tag, *children, (stop, end) = values
        return cls(rule, tag, stop, end, children)


class Parent:
    """An open element that holds tags: the names that it takes, and those that it has had."""

    def __init__(self, tag: Tag, takes: frozenset[str]) -> None:
        self.tag, self.takes = tag, takes
        self.seen: set[str] = set()
