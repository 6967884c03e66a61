"""Words the slips in a plan's tags, and works out their repairs."""

from __future__ import annotations

import re

from paul_lint.plan.model import Problem, ProblemKind, Span
from paul_lint.plan.tags import Tag

MAX_PROBLEMS = 2000
"""Of each part of a plan. Past this, the file is not a plan with slips in it."""

_MAX_REPAIR = 50_000
_NEED_ATTRIBUTES = ("<task>", "<option>")


class Slips:
    def __init__(self, text: str) -> None:
        self.found: list[Problem] = []
        self._text = text

    def unclosed(self, opening: Tag, following: Tag) -> tuple[int, int]:
        """Returns the place of what is left of the closing tag, which may be nothing."""
        start, name = max(opening.end, following.start - 200), opening.name
        tail = self._text[start : following.start].rstrip()
        end = start + len(tail)
        if tail.endswith(remnant := f"/{name}>") and not tail.endswith(f"<{remnant}"):
            self.without_bracket(Span(end - len(remnant), end))
        elif tail.endswith(remnant := f"</{name}"):
            self.unterminated(Tag(name, True, end - len(remnant), end, True))
        else:
            remnant, message = "", f"{opening} is never closed. Add </{name}> before {following}."
            repair = self._closing(opening, following.start)
            self._add("unclosed-tag", message, opening.span, repair)
        return end - len(remnant), end

    def ends_inside(self, opened: list[Tag]) -> None:
        """One closing tag missing after a whole line is a slip; anything more is a cut."""
        text, last = self._text, opened[-1]
        final_line = Span(text.rfind("\n", 0, len(text.rstrip())) + 1, len(text.rstrip()))
        if len(opened) == 1 and text.endswith("\n"):
            message = f"{last} is never closed. Add </{last.name}>, or the rest of the plan."
            self._add("unclosed-tag", message, last.span, self._closing(last, len(text)))
        else:
            message = f"The plan ends inside {last}, so it seems cut off. Restore the rest."
            self._add("cut-off", message, final_line)

    def ends_in_tag(self, tag: Tag) -> None:
        message = f"The plan ends in the middle of a tag, '{self._quote(tag)}'. Restore the rest."
        self._add("cut-off", message, tag.span)

    def unopened(self, closing: Tag, start: int) -> None:
        """The element's content begins at `start`."""
        opening = f"<{closing.name}>"
        if self._text.find("\n", start, min(closing.start, start + 2000)) >= 0:
            opening += self._newline() + self._indent(start)
        repair = None if opening.rstrip() in _NEED_ATTRIBUTES else (Span(start, start), opening)
        message = f"{closing} closes nothing. Add <{closing.name}> where its content starts."
        self._add("stray-tag", message, closing.span, repair)

    def stray(self, tag: Tag) -> None:
        fault = "closes nothing" if tag.closes else "is written twice"
        repair = whole_lines(self._text, tag.span), ""
        self._add("stray-tag", f"{tag} {fault}. Remove it.", tag.span, repair)

    def misplaced(self, tag: Tag, advice: str) -> None:
        self._add("misplaced-tag", f"{tag} is out of place. Move it {advice}.", tag.span)

    def misspelt(self, tag: Tag, name: str) -> None:
        """The repair also renames the closing tag, when that is spelt the same way."""
        text, partner = self._text, tag.partner
        start = self._name_start(tag)
        end, mended = start + len(tag.name), name
        is_too_long = partner is not None and partner.end - start > _MAX_REPAIR
        if partner and partner.index > tag.index and not is_too_long:
            other = self._name_start(partner)
            end, mended = other + len(tag.name), name + text[end:other] + name
        meant = f"</{name}>" if tag.closes else f"<{name}>"
        message = f"{tag} is not the tag that belongs here. Write {meant}."
        repair = None if is_too_long else (Span(start, end), mended)
        self._add("misspelt-tag", message, tag.span, repair)

    def not_a_task(self, tag: Tag) -> None:
        message = f'A run does not stop at {tag}. Write <task type="checkpoint:human-verify">.'
        self._add("misspelt-tag", message, tag.span)

    def wrong_slash(self, tag: Tag) -> None:
        meant, verb = (f"<{tag.name}>", "open") if tag.closes else (f"</{tag.name}>", "close")
        message = f"{tag} is meant to {verb} the element. Write {meant}."
        repair = None if meant in _NEED_ATTRIBUTES else (tag.span, meant)
        self._add("malformed-tag", message, tag.span, repair)

    def unterminated(self, tag: Tag) -> None:
        message = f"The tag '{self._quote(tag)}' has no '>'. Add it."
        rest_of_line = self._text[tag.end : tag.end + 80].partition("\n")[0]
        repair = None if "=" in rest_of_line else (Span(tag.end, tag.end), ">")
        self._add("malformed-tag", message, tag.span, repair)

    def without_bracket(self, span: Span) -> None:
        message = f"The tag '{self._text[span.start : span.end]}' has no '<'. Add it."
        self._add("malformed-tag", message, span, (Span(span.start, span.start), "<"))

    def _add(
        self, kind: ProblemKind, message: str, span: Span, repair: tuple[Span, str] | None = None
    ) -> None:
        if len(self.found) < MAX_PROBLEMS:
            self.found.append(Problem(kind, message, span, repair))

    def _closing(self, opening: Tag, limit: int) -> tuple[Span, str] | None:
        if len(self.found) >= MAX_PROBLEMS:
            return None
        content = self._text[opening.end : limit].rstrip()
        lead = self._newline() + self._indent(opening.start) if "\n" in content else ""
        end = opening.end + len(content)
        return Span(end, end), f"{lead}</{opening.name}>"

    def _indent(self, offset: int) -> str:
        match = re.search(r"\n([ \t]*)\Z", self._text[max(offset - 40, 0) : offset])
        return match[1] if match else ""

    def _newline(self) -> str:
        return "\r\n" if "\r\n" in self._text[:2000] else "\n"

    def _name_start(self, tag: Tag) -> int:
        head = self._text[tag.start : tag.start + 3]
        return tag.start + len(head) - len(head.lstrip("</ "))

    def _quote(self, tag: Tag) -> str:
        return " ".join(self._text[tag.start : tag.end][:80].split())


def whole_lines(text: str, span: Span) -> Span:
    """`span`, widened to its lines when nothing else is on them."""
    before = text[max(span.start - 80, 0) : span.start]
    lead = before.rstrip(" \t")
    after = re.compile(r"[ \t\r]*+(?:\n|\Z)").match(text, span.end)
    if after and lead[-1:] in "\n":
        return Span(span.start - len(before) + len(lead), after.end())
    return span
