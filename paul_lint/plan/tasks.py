"""Turns the elements of tasks into `Task`s."""

from __future__ import annotations

import re
from collections.abc import Iterable

from paul_lint.plan.criteria import Citations
from paul_lint.plan.elements import Element
from paul_lint.plan.files import read_files
from paul_lint.plan.model import FileRef, Option, Problem, Span, Task, Text, as_span, as_text
from paul_lint.plan.tags import Tag
from paul_lint.plan.text import body, joined, piece

_TYPE_BY_FIELD = {
    "what-built": "checkpoint:human-verify",
    "how-to-verify": "checkpoint:human-verify",
    "decision": "checkpoint:decision",
    "instructions": "checkpoint:human-action",
}
_ATTRIBUTE = re.compile(
    r"""\s([\w-]++)\s*+=\s*+(?:"([^"]*+)"|'([^']*+)'|[“”]([^“”]*+)[“”]|["']?([^\s"'>]*+))"""
)
_UNQUOTED = 5
_NUMBERING = re.compile(r"(?:Task|TASK|task|Zadanie|Tarefa) ?#?\d[\w.]*+ ?(?::|[—–-] |(?<=\.) ) ?")
_MAX_NAME = 100
# A line with a word on it, unless it opens with a stray tag or what is left of one.
_PROSE = r"(?m)^[ \t]*+(?!<|/?[\w-]++(?:>| \w++=\"))[^\w\n]*+\w"


class TaskReader:
    def __init__(
        self, text: str, uncommented: str, citations: Citations, problems: list[Problem]
    ) -> None:
        self._text, self._uncommented = text, uncommented
        self._citations, self._problems = citations, problems

    def read(self, number: int, element: Element) -> Task:
        tag, children = element.tag, element.children
        is_feature = element.role == "feature"
        bodies, repeated = self._bodies(children)
        if loose := self._between(element):
            bodies.setdefault("note", []).extend(loose)
        fields = {name: joined(each) for name, each in bodies.items()}
        options = self._options(children)
        attributes = self._attributes(tag)
        files: list[FileRef] = []
        for listing in bodies.get("files", ()):
            files += read_files(self._uncommented, *listing.span, self._problems)
        cites = self._citations.read(self._uncommented, bodies.get("done", ()))
        if is_feature:
            cites = cites or self._citations.everything(tag.span)
            if action := _feature_action(fields):
                fields.setdefault("action", action)
        return Task(
            number,
            "auto" if is_feature else _type(attributes, fields),
            self._name(fields, attributes) or f"Task {number}",
            fields,
            tuple(files),
            cites,
            tuple(options),
            as_span((tag.start, max(element.end, children[-1].end) if children else element.end)),
            tag.span,
            attributes,
            tuple(repeated),
            is_feature,
        )

    def _bodies(self, children: Iterable[Element]) -> tuple[dict[str, list[Text]], list[Text]]:
        """The bodies of each name, and the plan tags that occur again."""
        bodies: dict[str, list[Text]] = {}
        repeated = []
        for child in children:
            tag = child.tag
            if child.role == "option":
                continue
            uncommented = self._text if child.role == "options" else self._uncommented
            content = body(self._text, uncommented, tag.end, child.stop)
            if tag.name not in bodies:
                bodies[tag.name] = [content]
            else:
                bodies[tag.name].append(content)
                repeated += [Text(tag.name, tag.span)] if child.role != "EXTRA" else []
        return bodies, repeated

    def _between(self, element: Element) -> list[Text]:
        """What the writer says beside the child tags, which the agent must hear too."""
        text, gaps, start = self._uncommented, [], element.tag.end
        for child in element.children:
            if text[start : child.tag.start].strip():
                gaps.append(piece(text, start, child.tag.start))
            start = child.end
        if text[start : element.stop].strip():
            gaps.append(piece(text, start, element.stop))
        return [gap for gap in gaps if re.search(_PROSE, gap.value)]

    def _options(self, children: Iterable[Element]) -> list[Option]:
        options = []
        for child in children:
            if child.role == "option":
                options.append(self._option(child))
            elif child.role == "options":
                options += self._options(child.children)
        return options

    def _option(self, element: Element) -> Option:
        tag = element.tag
        fields = {name: each[0].value for name, each in self._bodies(element.children)[0].items()}
        written_id = self._attributes(tag).get("id")
        return Option(
            written_id.value.strip() if written_id else "",
            fields.get("name", "") if fields else piece(self._text, tag.end, element.stop).value,
            fields.get("pros", ""),
            fields.get("cons", ""),
            Span(tag.start, element.end),
        )

    def _attributes(self, tag: Tag) -> dict[str, Text]:
        attributes: dict[str, Text] = {}
        is_broken = False
        for match in _ATTRIBUTE.finditer(self._text, tag.start, tag.end):
            group = match.lastindex or 0
            value = as_text((match[group], as_span(match.span(group))))
            attributes.setdefault(match[1].lower(), value)
            if group == _UNQUOTED:
                around = self._text[match.start(group) - 1 : match.end() + 1]
                is_broken |= '"' in around or "'" in around
        if is_broken:
            written = " ".join(self._text[tag.start : tag.end][:80].split())
            message = f"A quotation mark is missing in '{written}'. Add it."
            self._problems.append(Problem("malformed-tag", message, tag.span))
        return attributes

    def _name(self, fields: dict[str, Text], attributes: dict[str, Text]) -> str:
        named = fields.get("name") or attributes.get("name")
        if named and named.value:
            name = " ".join(self._uncommented[named.span.start : named.span.end].split())
            numbering = _NUMBERING.match(name)
            return name[numbering.end() :] if numbering else name
        for tag in ("what-built", "decision", "action", *fields):
            if (asked := fields.get(tag)) and asked.value:
                opening = re.split(r"\n\s*+(?:\n|[-*+] |\d+\. )|\n\n", asked.value[:400])[0]
                name = " ".join(opening.lstrip("-*+# ").split()).rstrip(":")
                if len(name) > _MAX_NAME:
                    name = name[:_MAX_NAME].rsplit(" ", 1)[0] + "…"
                return name
        return ""


def _type(attributes: dict[str, Text], fields: dict[str, Text]) -> str:
    if (written := attributes.get("type")) and written.value.strip():
        return "".join(written.value.lower().split())
    return next((kind for name, kind in _TYPE_BY_FIELD.items() if name in fields), "auto")


def _feature_action(fields: dict[str, Text]) -> Text | None:
    parts = {name: fields[name] for name in ("behavior", "implementation") if name in fields}
    words = [f"{name.title()}:\n{part.value}" for name, part in parts.items() if part.value]
    if not words:
        return None
    spans = [part.span for part in parts.values()]
    return Text("\n\n".join(words), Span(min(spans).start, max(spans).end))
