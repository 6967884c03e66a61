"""The shape of a shell command."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple


class Word(NamedTuple):
    text: str
    """Without its quotes. Expansions stay as written."""
    raw: str
    expands: bool = False
    """Whether only the shell knows what it becomes."""
    scripts: tuple[Script, ...] = ()
    """The commands that expanding it runs."""


class Redirect(NamedTuple):
    operator: str
    target: Word
    """For a here-document, its body."""


class Simple(NamedTuple):
    assignments: tuple[Word, ...]
    words: tuple[Word, ...]
    redirects: tuple[Redirect, ...]

    @property
    def program(self) -> str:
        return self.words[0].text if self.words else ""


class Compound(NamedTuple):
    keyword: str
    """`(`, `{`, `if`, `for`, `while` or `until`."""
    words: tuple[Word, ...]
    """A `for` loop's variable and values."""
    conditions: tuple[Script, ...]
    bodies: tuple[Script, ...]
    redirects: tuple[Redirect, ...] = ()


class Pipeline(NamedTuple):
    joiner: str
    """The `&&` or `||` before it, if any."""
    negated: bool
    commands: tuple[Simple | Compound, ...]
    start: int
    end: int


class Chain(NamedTuple):
    """Pipelines joined by `&&` and `||`."""

    pipelines: tuple[Pipeline, ...]
    background: bool = False


Script = tuple[Chain, ...]


def words_of(command: Simple | Compound) -> tuple[Word, ...]:
    assignments = command.assignments if isinstance(command, Simple) else ()
    return (*assignments, *command.words, *(redirect.target for redirect in command.redirects))


def chains_in(chain: Chain) -> Iterator[Chain]:
    """The chain, and every chain nested in it."""
    yield chain
    for pipeline in chain.pipelines:
        for command in pipeline.commands:
            scripts = [script for word in words_of(command) for script in word.scripts]
            if isinstance(command, Compound):
                scripts += command.conditions + command.bodies
            for script in scripts:
                for inner in script:
                    yield from chains_in(inner)


def commands_in(chain: Chain) -> Iterator[Simple | Compound]:
    for inner in chains_in(chain):
        for pipeline in inner.pipelines:
            yield from pipeline.commands


def simples_in(chain: Chain) -> Iterator[Simple]:
    return (command for command in commands_in(chain) if isinstance(command, Simple))
