"""A plan as understood. Everything is frozen, and knows where in the source it came from."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property, partial
from itertools import accumulate
from pathlib import Path
from typing import Literal, NamedTuple

from paul_lint.plan.code import InlineCode, with_line_feeds, within
from paul_lint.plan.wording import allows_change

_BLOCK = 2048
"""Lines are counted in blocks of so many characters, which costs no memory for each line."""


class Span(NamedTuple):
    """Character offsets into `Plan.text`."""

    start: int
    end: int


NOWHERE = Span(0, 0)


class Text(NamedTuple):
    """A piece of the plan: dedented, trimmed and with LF line ends."""

    value: str
    span: Span = NOWHERE


class FileRef(NamedTuple):
    """A path, folder or glob, with forward slashes and no `./`; `~` is kept."""

    path: str
    span: Span = NOWHERE
    note: str = ""


# The parser makes hundreds of these for a plan. From a tuple, each takes half the time.
as_span = partial(tuple.__new__, Span)
as_text = partial(tuple.__new__, Text)
as_file = partial(tuple.__new__, FileRef)


class Boundary(NamedTuple):
    """One DO NOT CHANGE bullet. It is prose when it starts with no path."""

    text: str
    span: Span
    paths: tuple[FileRef, ...]
    note: str
    """What the bullet says besides its paths."""
    is_conditional: bool = False
    """Whether the heading or bullet above it says "unless"."""

    @property
    def has_exception(self) -> bool:
        """Whether it allows some change ("unless…", "except…")."""
        return self.is_conditional or allows_change(self.note)


class Criterion(NamedTuple):
    id: str
    """Such as `AC-1`."""
    text: str
    """The title and the body."""
    span: Span


class Option(NamedTuple):
    id: str
    name: str
    pros: str
    cons: str
    span: Span


ProblemKind = Literal[
    "too-large",  # over the size limit; nothing else was read
    "cut-off",  # the text ends inside a tag or an element
    "unclosed-tag",  # an element, or a comment, that never closes
    "stray-tag",  # a closing tag that closes nothing, or whose opening tag is missing
    "misplaced-tag",  # a plan tag outside the element that it belongs in
    "misspelt-tag",  # a near miss of a plan tag, or another tag in its place
    "malformed-tag",  # a plan tag with no `>` or with broken attributes
    "conflict-marker",  # a merge conflict outside quoted code; one for each conflict
    "tool-tag",  # a leftover such as `</invoke>` outside quoted code
    "invalid-frontmatter",  # not YAML, or not a mapping; readable entries are kept
    "unclosed-frontmatter",  # one of the two `---` lines is missing
    "frontmatter-bomb",  # too many aliases, too deep or too long; it was not expanded
    "runaway-glob",  # braces that expand to too many paths; the glob was dropped
    "malformed-delegation",  # not one word, or a word such as `false`; delegation is then `off`
]

Variant = Literal["full", "quick-fix", "fix", "tdd", "markdown"]


class Problem(NamedTuple):
    """A slip that the parser recovered from. Rules turn these into findings."""

    kind: ProblemKind
    message: str
    span: Span
    repair: tuple[Span, str] | None = None
    """The replacement that would mend it, when there is an evident one."""


class Field(NamedTuple):
    """A frontmatter entry. Scalars stay text; a list of scalars is a tuple; a mapping is None."""

    key: Text
    value: Text | tuple[Text, ...] | None
    span: Span
    """From the key to the end of the value."""
    value_span: Span = NOWHERE
    """The whole value as written, with its quotes, brackets or dashes."""


@dataclass(frozen=True)
class Task:
    number: int
    type: str
    """In lower case, such as `auto` or `checkpoint:decision`. A TDD `<feature>` is `auto`.

    With no `type` among `attributes`, it is what the child tags suggest.
    """
    name: str
    """Never empty: a checkpoint is named after what it asks."""
    fields: Mapping[str, Text] = field(default_factory=dict)
    """The child tags, by lower-case name. Text that stands between them is `note`."""
    files: tuple[FileRef, ...] = ()
    cites: tuple[Text, ...] = ()
    """Criterion ids cited by `<done>`, with ranges and "all ACs" expanded."""
    options: tuple[Option, ...] = ()
    span: Span = NOWHERE
    tag: Span = NOWHERE
    """The opening tag."""
    attributes: Mapping[str, Text] = field(default_factory=dict)
    """Those of the opening tag, by lower-case name, with their values as written."""
    repeated: tuple[Text, ...] = ()
    """Child tags that occur again: the name, and the later tag. `fields` joins their bodies."""
    is_feature: bool = False
    """Whether it is a TDD `<feature>`, which has no type, `<verify>` or `<done>` of its own."""

    def text(self, tag: str) -> str:
        """The body of a child tag, or nothing."""
        body = self.fields.get(tag)
        return body.value if body else ""

    @property
    def is_checkpoint(self) -> bool:
        return self.type.startswith("checkpoint")


@dataclass(frozen=True)
class Plan:
    path: Path
    raw: bytes
    text: str
    """`raw` as UTF-8 without its BOM; line ends are as saved."""
    frontmatter: tuple[Field, ...]
    """In order, duplicates included."""
    sections: Mapping[str, Text]
    """Top-level sections by tag, such as `objective`, `context` or `verification`."""
    tasks: tuple[Task, ...]
    criteria: tuple[Criterion, ...]
    boundaries: tuple[Boundary, ...]
    delegation: str
    """`off`, `auto`, `parallel` or an executor's name, in lower case."""
    depends_on: tuple[Text, ...]
    files_modified: tuple[FileRef, ...]
    references: tuple[FileRef, ...]
    """The `@path` entries of `<context>`."""
    comments: tuple[Text, ...]
    """HTML comments outside code, without their delimiters."""
    problems: tuple[Problem, ...]
    variant: Variant = "full"
    """`markdown` has neither plan tags nor tasks."""
    frontmatter_state: Literal["valid", "broken", "absent"] = "absent"
    """When it is broken a problem says why, and `frontmatter` may lack entries."""
    frontmatter_span: Span = NOWHERE
    """The lines between the two `---`."""
    repeated: tuple[Text, ...] = ()
    """Sections that occur again: the name, and the later tag. `sections` joins their bodies."""
    fences: tuple[Span, ...] = ()
    """Fenced code blocks, in order. A fence that is left open is not among them."""
    blank: tuple[str, ...] = ()
    """The tags of the sections that hold no text, or only comments."""

    @property
    def protected(self) -> tuple[str, ...]:
        """Paths and globs that apply enforces. A note beside a task's own file frees that file."""
        declared = {ref.path for task in self.tasks for ref in task.files}
        enforced = (
            ref.path
            for boundary in self.boundaries
            for ref in boundary.paths
            if not (boundary.note and ref.path in declared)
        )
        return tuple(dict.fromkeys(enforced))

    def section(self, tag: str) -> str:
        """The body of a top-level section, or nothing."""
        body = self.sections.get(tag)
        return body.value if body else ""

    def field(self, key: str) -> Field | None:
        """The last frontmatter entry with this lower-case key."""
        return self._fields.get(key)

    def position(self, offset: int) -> tuple[int, int]:
        """Line and column, both from 1."""
        text, block = self._lines, min(offset, len(self.text)) // _BLOCK
        line = self._line_by_block[block] + text.count("\n", block * _BLOCK, offset)
        return line, offset - text.rfind("\n", 0, offset)

    def in_code(self, offset: int) -> bool:
        """Whether `offset` is in a fenced block or between backticks."""
        return within(self.fences, offset) or offset in self._inline_code

    @cached_property
    def _fields(self) -> Mapping[str, Field]:
        return {entry.key.value.lower(): entry for entry in self.frontmatter}

    @cached_property
    def _lines(self) -> str:
        return with_line_feeds(self.text)

    @cached_property
    def _line_by_block(self) -> list[int]:
        starts = range(0, len(self.text), _BLOCK)
        counts = (self._lines.count("\n", start, start + _BLOCK) for start in starts)
        return list(accumulate(counts, initial=1))

    @cached_property
    def _inline_code(self) -> InlineCode:
        return InlineCode(self._lines)
