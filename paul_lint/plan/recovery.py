"""Feeds a plan's tags to its grammar, mending slips on the way so that each gives one problem."""

from __future__ import annotations

from paul_lint.plan.bodies import Bodies
from paul_lint.plan.elements import Element, Parent
from paul_lint.plan.lookahead import Lookahead
from paul_lint.plan.model import Problem
from paul_lint.plan.parser import Parser, grammar
from paul_lint.plan.slips import Slips
from paul_lint.plan.tags import TOP, Tag, is_near_miss, pair, vocabulary

_LATER_FIELDS = ("files", "action", "verify", "done")


def parse_structure(text: str, offset: int, tags: list[Tag]) -> tuple[list[Element], list[Problem]]:
    """The top-level elements of plan.lark, and the slips in their tags."""
    half_tag = tags[-1] if tags and _is_cut_short(text, tags[-1]) else None
    whole_tags = tags[:-1] if half_tag else tags
    pair(text, whole_tags)
    return _Recovery(text, offset, whole_tags).parse(half_tag)


def _is_cut_short(text: str, tag: Tag) -> bool:
    is_open_ended = text[tag.end - 1] != ">" and text.find("\n", tag.end) < 0
    return is_open_ended and any(name.startswith(tag.name) for name in vocabulary().names)


class _Recovery:
    def __init__(self, text: str, offset: int, tags: list[Tag]) -> None:
        self._text, self._tags = text, tags
        self._names, self._children = vocabulary()
        self._parser = Parser(grammar("plan"), Element.holding)
        self._ahead, self._slips = Lookahead(text, tags), Slips(text)
        self._bodies = Bodies(text, len(tags), self._ahead, self._slips)
        self._open = [Parent(Tag(TOP, False, 0, 0, True), self._children[TOP])]
        self._next = 0
        self._loose_from = offset
        """Where the text starts that no element has claimed."""
        self._last_task: Parent | None = None
        """The task that has just ended, if nothing but its own kind of field has followed."""
        self._spilled = False
        self._first_bare_task: Tag | None = None

    def parse(self, half_tag: Tag | None) -> tuple[list[Element], list[Problem]]:
        tags, text = self._tags, self._text
        while self._next < len(tags):
            tag = tags[self._next]
            self._next += 1
            if tag.closes:
                self._closing(tag)
            else:
                self._opening(tag)
        if still_open := [element.tag for element in self._open[1:]] + self._bodies.unfinished:
            self._slips.ends_inside(still_open)
        elif half_tag:
            self._slips.ends_in_tag(half_tag)
        while len(self._open) > 1:
            self._leave(len(text), len(text))
        return self._parser.finish() or [], self._slips.found

    def _opening(self, tag: Tag) -> None:
        parent = self._open[-1]
        if not (tag.stands_out or (tag.partner and self._may_follow_words(tag))):
            tag.is_prose = True
        elif tag.name not in self._names:
            self._unknown(tag)
        elif tag.partner is None and self._mends_unpaired(tag):
            return
        elif tag.name in parent.takes:
            self._enter(tag)
        else:
            self._out_of_place(tag)

    def _may_follow_words(self, tag: Tag) -> bool:
        """`1. <task>` opens a task. In a block quote, or outside `<tasks>`, it is an example."""
        parent = self._open[-1]
        is_example = tag.name == "task" and not parent.tag.name and self._has_tasks_element()
        is_quote = self._text[max(tag.start - 2, 0) : tag.start] == "> "
        return tag.name in parent.takes - parent.seen | {"task"} and not (is_example or is_quote)

    def _mends_unpaired(self, tag: Tag) -> bool:
        parent = self._open[-1].tag
        is_bare = tag.end - tag.start == len(tag.name) + 2
        if is_bare and self._lacks_plural(tag):
            self._slips.misspelt(tag, f"{tag.name}s")
            tag.name += "s"
            self._enter(tag)
        elif self._ahead.is_doubled(tag) and not (is_bare and tag.name == parent.name):
            self._slips.stray(tag)
        elif (
            is_bare and tag.name == parent.name and not self._ahead.starts_with_child(tag, tag.name)
        ):
            self._slips.wrong_slash(tag)
            self._leave(tag.start, tag.end)
        else:
            return False
        return True

    def _lacks_plural(self, tag: Tag) -> bool:
        """Whether `<task>` stands for `<tasks>`, or `<option>` for `<options>`."""
        plural = f"{tag.name}s"
        if plural not in self._open[-1].takes or not self._ahead.closing(plural, tag):
            return False
        return self._ahead.starts_with_child(tag, plural)

    def _unknown(self, tag: Tag) -> None:
        parent = self._open[-1]
        # A field that is there already is not meant again, unless it was misspelt the same way.
        taken = () if tag.name in parent.seen else parent.seen - self._children.keys()
        names = parent.takes.difference(taken)
        if self._text[tag.end - 1] != ">" and (glued := self._ahead.glued_to_text(tag, names)):
            tag.name, tag.end = glued.name, tag.start + len(glued.name) + 1
            tag.partner = glued
            self._enter(tag)
            return
        name = self._ahead.meant_for(tag, names, parent.tag)
        if not (name or tag.partner) and self._is_first_in_gap(tag):
            name = self._ahead.closed_as(tag, names)
        if name:
            self._slips.misspelt(tag, name)
            parent.seen.add(tag.name)
            tag.partner = tag.partner or self._ahead.closing(name, tag)
            tag.name = (tag.partner or tag).name = name
            self._enter(tag)
        else:
            if parent.tag.name == "tasks" and tag.name.startswith("checkpoint"):
                self._slips.not_a_task(tag)
            self._extra(tag)

    def _extra(self, tag: Tag) -> None:
        """An element of the author's own is text, unless it merely wraps the plan's tags."""
        parent = self._open[-1]
        wrapped = set(parent.takes - parent.seen)
        if parent.tag.name == "tasks" or not (parent.tag.name or self._has_tasks_element()):
            wrapped.add("task")
        elif not parent.tag.name:
            wrapped.discard("task")
        is_example = tag.name.startswith("example")
        if tag.partner is None or self._ahead.wraps(tag, () if is_example else wrapped):
            tag.is_prose = True
        else:
            self._read_text("EXTRA", tag)

    def _out_of_place(self, tag: Tag) -> None:
        parent, task = self._open[-1], self._last_task
        holders = (depth for depth, e in enumerate(self._open, 1) if tag.name in e.takes)
        depth = max(holders, default=0)
        holds_tags = tag.name in self._children
        if task and tag.name in _LATER_FIELDS and "name" in task.seen and tag.name not in task.seen:
            if not self._spilled:
                self._slips.misplaced(tag, "before the </task> above it")
            self._spilled = True
            self._read_text("MISPLACED", tag)
        elif self._supplies_parent(tag):
            self._opening(tag)
        elif depth and (holds_tags or not self._ahead.is_closed_after(parent.tag, tag)):
            self._leave_unclosed(depth, tag)
            self._enter(tag)
        elif not holds_tags and (parent.tag.name == "tasks" or tag.name == "boundaries"):
            self._slips.misplaced(tag, f"out of {parent.tag}" if depth else "into a <task>")
            self._last_task = None
            self._read_text("MISPLACED" if depth else "EXTRA", tag)
        else:
            self._extra(tag)

    def _supplies_parent(self, tag: Tag) -> bool:
        """Open the element that `tag` belongs in, when only that one's closing tag is there."""
        for name in sorted(self._open[-1].takes):
            if tag.name in self._children.get(name, ()) and (end := self._ahead.closing(name, tag)):
                self._slips.unopened(end, tag.start)
                self._enter(Tag(name, False, tag.start, tag.start, True))
                return True
        return False

    def _enter(self, tag: Tag) -> None:
        name, parent = tag.name, self._open[-1]
        if self._text[tag.end - 1] != ">" and tag.end > tag.start:
            self._slips.unterminated(tag)
        if name == "task" and not parent.tag.name and self._is_first_stray_task(tag):
            self._slips.misplaced(tag, "inside <tasks>")
        parent.seen.add(name)
        self._last_task, self._spilled = None, False
        if name not in self._children:
            self._read_text("text", tag)
            return
        self._parser.feed(f"<{name}>", tag)
        self._open.append(Parent(tag, self._children[name]))
        self._loose_from = tag.end
        if tag.partner is tag:
            self._leave(tag.end, tag.end)

    def _is_first_stray_task(self, tag: Tag) -> bool:
        """Whether `tag` is the first task outside a `<tasks>` that the plan does have."""
        self._first_bare_task = self._first_bare_task or tag
        return self._first_bare_task is tag and self._has_tasks_element()

    def _has_tasks_element(self) -> bool:
        first = self._ahead.next_named("tasks", -1)
        return first is not None and not first.closes

    def _read_text(self, role: str, tag: Tag) -> None:
        stop, end, self._next = self._bodies.ending(tag, self._open)
        terminal = f"<{tag.name}>..." if role == "text" else role
        self._parser.feed(terminal, Element(role, tag, stop, end))
        # An unknown element in the middle of loose text is a part of that text.
        if role != "EXTRA" or len(self._open) == 1 or self._is_first_in_gap(tag):
            self._loose_from = end

    def _closing(self, tag: Tag) -> None:
        parent, opening = self._open[-1].tag, tag.partner
        if opening is not parent and (not tag.stands_out or (opening and opening.is_prose)):
            if tag.name != parent.name or self._ahead.closing(tag.name, tag):
                return
        elif tag.name != parent.name:
            self._unexpected_closing(tag)
            return
        if self._text[tag.end - 1] != ">":
            self._slips.unterminated(tag)
        self._leave(tag.start, tag.end)

    def _unexpected_closing(self, tag: Tag) -> None:
        parent = self._open[-1].tag
        depth = next((d for d, e in enumerate(self._open) if e.tag.name == tag.name), 0)
        is_spare = not depth or self._ahead.closing(tag.name, tag)
        if (
            parent.name
            and is_spare
            and is_near_miss(tag.name, parent.name)
            and not self._ahead.closing(parent.name, tag)
        ):
            self._slips.misspelt(tag, parent.name)
            self._leave(tag.start, tag.end)
        elif depth:
            self._leave_unclosed(depth + 1, tag)
            self._leave(tag.start, tag.end)
        elif tag.name in self._names and not (self._spilled and tag.name == "task"):
            self._stray(tag)

    def _stray(self, tag: Tag) -> None:
        parent, name = self._open[-1], tag.name
        is_missing = name in parent.takes and name not in parent.seen
        if is_missing and name == "tasks" and self._first_bare_task:
            self._slips.unopened(tag, self._first_bare_task.start)
            parent.seen.add(name)
        elif name in self._children and self._is_opening_with_slash(tag):
            self._slips.wrong_slash(tag)
            self._enter(tag)
        elif not is_missing or name in self._children:
            self._slips.stray(tag)
        elif again := self._ahead.closing(name, tag):
            self._slips.wrong_slash(tag)
            tag.partner = again
            self._enter(tag)
        elif content := self._text[self._loose_from : tag.start].lstrip():
            start = tag.start - len(content)
            opening = Tag(name, False, start, start, True)
            if content.startswith(f"{name}>"):
                opening.end += len(name) + 1
                self._slips.without_bracket(opening.span)
            else:
                self._slips.unopened(tag, start)
            opening.partner, opening.index = tag, tag.index - 1
            self._enter(opening)
        else:
            self._slips.stray(tag)

    def _is_opening_with_slash(self, tag: Tag) -> bool:
        has_content = self._ahead.starts_with_child(tag, tag.name)
        is_in_place = tag.name in self._open[-1].takes
        return has_content and is_in_place and self._ahead.closing(tag.name, tag) is not None

    def _leave_unclosed(self, depth: int, following: Tag) -> None:
        while len(self._open) > depth:
            self._slips.unclosed(self._open[-1].tag, following)
            self._leave(following.start, following.start)

    def _leave(self, start: int, end: int) -> None:
        element = self._open.pop()
        self._parser.feed(f"</{element.tag.name}>", (start, end))
        self._last_task = element if element.tag.name == "task" else None
        self._loose_from = end

    def _is_first_in_gap(self, tag: Tag) -> bool:
        gap = tag.start - self._loose_from
        return gap < 80 and not self._text[self._loose_from : tag.start].strip()
