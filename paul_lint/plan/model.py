"""A plan as understood. Everything is frozen, and knows where in the source it came from."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple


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


class Boundary(NamedTuple):
    """One DO NOT CHANGE bullet. It is prose when it starts with no path."""

    text: str
    span: Span
    paths: tuple[FileRef, ...]
    note: str
    """What the bullet says besides its paths."""
    has_exception: bool
    """Whether it allows some change ("unless…", "except…")."""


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


class Problem(NamedTuple):
    """A slip that the parser recovered from. Rules turn these into findings."""

    kind: str
    message: str
    span: Span
    repair: tuple[Span, str] | None = None
    """The replacement that would mend it, when there is an evident one."""


class Field(NamedTuple):
    """A frontmatter entry. Scalars stay text; a list of scalars is a tuple; a mapping is None."""

    key: Text
    value: Text | tuple[Text, ...] | None
    span: Span


@dataclass(frozen=True)
class Task:
    number: int
    type: str
    """In lower case, such as `auto` or `checkpoint:decision`. A TDD `<feature>` is `auto`."""
    name: str
    """Never empty: a checkpoint is named after what it asks."""
    fields: Mapping[str, Text] = field(default_factory=dict)
    """The child tags, by lower-case name."""
    files: tuple[FileRef, ...] = ()
    cites: tuple[Text, ...] = ()
    """Criterion ids cited by `<done>`, with ranges and "all ACs" expanded."""
    options: tuple[Option, ...] = ()
    span: Span = NOWHERE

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

    @property
    def protected(self) -> tuple[str, ...]:
        """Paths and globs that apply enforces."""
        declared = {ref.path for task in self.tasks for ref in task.files}
        named = (ref.path for boundary in self.boundaries for ref in boundary.paths)
        return tuple(dict.fromkeys(path for path in named if path not in declared))

    def section(self, tag: str) -> str:
        """The body of a top-level section, or nothing."""
        body = self.sections.get(tag)
        return body.value if body else ""

    def field(self, key: str) -> Field | None:
        """The last frontmatter entry with this lower-case key."""
        return next((f for f in reversed(self.frontmatter) if f.key.value.lower() == key), None)

    def position(self, offset: int) -> tuple[int, int]:
        """Line and column, both from 1."""
        return self.text.count("\n", 0, offset) + 1, offset - self.text.rfind("\n", 0, offset)
