"""Bytes to `Plan`. No input makes this raise: what is wrong with it becomes a `Problem`."""

from __future__ import annotations

from codecs import BOM_UTF8
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from paul_lint.errors import PaulError
from paul_lint.plan.boundaries import read_boundaries
from paul_lint.plan.code import InlineCode, with_line_feeds
from paul_lint.plan.criteria import Citations, read_criteria
from paul_lint.plan.elements import Element
from paul_lint.plan.files import read_references
from paul_lint.plan.frontmatter import read_frontmatter
from paul_lint.plan.leftovers import find_conflicts, find_open_comments, find_tool_tags
from paul_lint.plan.model import NOWHERE, Field, Plan, Problem, Span, Task, Text, Variant
from paul_lint.plan.quoting import Quoting
from paul_lint.plan.recovery import parse_structure
from paul_lint.plan.sections import Sections
from paul_lint.plan.settings import read_delegation, read_depends_on, read_files_modified
from paul_lint.plan.tags import TOP, find_tags, vocabulary
from paul_lint.plan.tasks import TaskReader
from paul_lint.plan.text import blanked, piece

MAX_PLAN_BYTES = 4 * 1024 * 1024
_BLOCK = 64 * 1024


def read_plan(path: Path) -> Plan:
    try:
        # A pipe gives what it has, and asking for the whole limit would allocate it for each plan.
        with open(path, "rb", buffering=0) as file:
            blocks, room = [], MAX_PLAN_BYTES + 1
            while block := file.read(min(room, _BLOCK)):
                blocks.append(block)
                room -= len(block)
    except OSError as error:
        raise PaulError(f"Cannot read {path}: {error.strerror or error}.") from error
    return parse_plan(b"".join(blocks), path)


def parse_plan(raw: bytes | str, path: Path = Path("PLAN.md")) -> Plan:
    if isinstance(raw, str):
        raw = raw.encode("utf-8", "replace")
    if len(raw) > MAX_PLAN_BYTES:
        message = f"The plan is over {MAX_PLAN_BYTES >> 20} MB, so it was not read. Split it."
        problem = Problem("too-large", message, NOWHERE)
        return Plan(path, raw, "", (), {}, (), (), (), "off", (), (), (), (), (problem,))
    saved = raw.removeprefix(BOM_UTF8).decode("utf-8", "replace")
    text = with_line_feeds(saved)
    head = read_frontmatter(text)
    inline_code = InlineCode(text)
    quoting = Quoting(text, head.end, find_tags(text, head.end, inline_code), inline_code)
    elements, slips = parse_structure(text, head.end, quoting.tags)
    problems = [
        *head.problems,
        *slips,
        *find_open_comments(text, quoting.unclosed_comments),
        *find_tool_tags(text, quoting.tags),
        *find_conflicts(text, quoting.fences),
    ]
    for tag in quoting.tags:
        tag.partner = None  # Without these cycles, a batch reuses its memory plan after plan.
    plain = blanked(text, quoting.comments) if quoting.comments else text

    places, repeated, task_elements = _sort_out(elements)
    has_tags = bool(task_elements) or not vocabulary().children[TOP].isdisjoint(places)
    places = _stand_ins(plain, head.end, elements, quoting.fences) | places
    criteria = [
        c for at in places.get("acceptance_criteria", ()) for c in read_criteria(plain, *at)
    ]
    reader = TaskReader(text, plain, Citations(criteria), problems)
    tasks = tuple([reader.read(number, each) for number, each in enumerate(task_elements, 1)])
    boundaries = [
        b for at in places.get("boundaries", ()) for b in read_boundaries(plain, *at, problems)
    ]
    references = [
        ref
        for at in places.get("context", ())
        for ref in read_references(plain, *at, quoting.fences)
    ]
    fields = {field.key.value.lower(): field for field in head.fields}
    delegation = read_delegation(text, fields.get("delegation"), problems)
    files_modified = read_files_modified(text, fields.get("files_modified"), problems)
    sections = Sections(text, plain, places)
    return Plan(
        path=path,
        raw=raw,
        text=saved,
        frontmatter=tuple(head.fields),
        sections=sections,
        tasks=tasks,
        criteria=tuple(criteria),
        boundaries=tuple(boundaries),
        delegation=delegation,
        depends_on=read_depends_on(fields.get("depends_on")),
        files_modified=tuple(files_modified),
        references=tuple(references),
        comments=tuple([piece(text, at.start + 4, at.end - 3) for at in quoting.comments]),
        problems=tuple(sorted(problems, key=lambda problem: problem.span)),
        variant=_variant(path, fields, sections, tasks) if has_tags else "markdown",
        frontmatter_state=head.state,
        frontmatter_span=head.span,
        repeated=tuple(repeated),
        fences=tuple(quoting.fences),
        blank=sections.blank(),
    )


def _sort_out(
    elements: Sequence[Element],
) -> tuple[dict[str, list[tuple[int, int]]], list[Text], list[Element]]:
    """Where each section's bodies are, the sections that occur again, and the tasks."""
    places: dict[str, list[tuple[int, int]]] = {}
    repeated: list[Text] = []
    tasks: list[Element] = []
    spilled: dict[Element, list[Element]] = {}
    for element in _flattened(elements):
        tag, role = element.tag, element.role
        if role in ("task", "feature"):
            tasks.append(element)
        elif role == "MISPLACED" and tasks and tag.name not in vocabulary().children[TOP]:
            spilled.setdefault(tasks[-1], []).append(element)
        else:
            if tag.name in places and role != "EXTRA":
                repeated.append(Text(tag.name, tag.span))
            places.setdefault(tag.name, []).append((tag.end, element.stop))
    for task, fields in spilled.items():
        task.children = [*task.children, *fields]
    return places, repeated, tasks


def _flattened(elements: Sequence[Element]) -> Iterator[Element]:
    """The top-level elements, with the tasks and the sections that have strayed among them."""
    for element in elements:
        yield element
        if element.role == "tasks":
            yield from _flattened([child for child in element.children if child.role != "EXTRA"])
        elif element.role in ("task", "feature"):
            yield from [child for child in element.children if child.role == "MISPLACED"]


def _stand_ins(
    text: str, offset: int, elements: Sequence[Element], fences: Sequence[Span]
) -> dict[str, list[tuple[int, int]]]:
    """The sections that Markdown headings make, in the text between the plan's tags."""
    places: dict[str, list[tuple[int, int]]] = {}
    taken = [(each.tag.start, each.end) for each in elements if each.role != "EXTRA"]
    for start, end in [*taken, (len(text), len(text))]:
        if start - offset > 8 and not text[offset:start].isspace():
            from paul_lint.plan.headings import find_sections

            for name, span in find_sections(text, Span(offset, start), fences):
                if name == "boundaries" or name not in places:
                    places.setdefault(name, []).append(span)
        offset = end
    return places


def _variant(
    path: Path, fields: Mapping[str, Field], sections: Mapping[str, Text], tasks: Sequence[Task]
) -> Variant:
    def word(key: str) -> str:
        value = fields[key].value if key in fields else None
        return value.value.lower() if isinstance(value, Text) else ""

    if any(task.is_feature for task in tasks) or (
        "tdd" in (word("plan_type"), word("type")) and "tasks" not in sections
    ):
        return "tdd"
    if word("type") == "fix" or word("plan").endswith("-fix") or "-fix." in str(path).lower()[-7:]:
        return "fix"
    return "quick-fix" if len(tasks) == 1 and "boundaries" not in sections else "full"
