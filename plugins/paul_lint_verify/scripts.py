"""The project's files that a command takes its checks from, and whether the agents changed them."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

from paul_lint import Change, Evaluation, Project
from paul_lint_verify.effects import name_parts
from paul_lint_verify.packages import scripts_of
from paul_lint_verify.syntax import Chain, simples_in

MAKEFILES = ("Makefile", "makefile", "GNUmakefile")
_PACKAGE_MANAGERS = frozenset({"npm", "pnpm", "yarn", "bun"})
_INTERPRETER = re.compile(
    r"(?:.*/)?(?:(?:ba|da|z)?sh|python[\d.]*|py|node|tsx|ts-node|bun|ruby|perl|php|pwsh"
    r"|run|exec|env|source|\.|\d+[sm]?)"
)


@dataclass(frozen=True)
class Edits:
    changed: frozenset[str] = frozenset()
    """What this task has changed; for the final verification, what any task has."""
    undeclared: frozenset[str] = frozenset()
    """What any task so far has changed without declaring it."""

    @classmethod
    def of(cls, evaluation: Evaluation) -> Edits:
        state, progress = evaluation.state, evaluation.progress
        others = [
            (task, change)
            for task in state.tasks.values()
            if task is not progress
            for change in state.changes_of(task.number)
        ]
        changed = evaluation.changes if evaluation.task else [change for _, change in others]
        strays = [*evaluation.changes, *(c for task, c in others if not task.declares(c.path))]
        return cls(
            frozenset(change.path for change in changed),
            frozenset(
                change.path
                for change in strays
                if not progress.declares(change.path) and _may_change_checks(change, evaluation)
            ),
        )


def _may_change_checks(change: Change, evaluation: Evaluation) -> bool:
    """A new dependency does not."""
    if change.path.rpartition("/")[2] != "package.json" or not (change.before and change.after):
        return True
    return scripts_of(evaluation.read(change.before)) != scripts_of(evaluation.read(change.after))


def scripts_run_by(chain: Chain) -> Iterator[str]:
    """Words that may name a script, as the command spells them."""
    for words in _operands(chain):
        yield from (word for word in words[:1] if "/" in word)
        for before, word in pairwise(words):
            if _INTERPRETER.fullmatch(before):
                yield from (word, f"{word.replace('.', '/')}.py")
        yield from MAKEFILES if "make" in words else ()


def checks_read_by(chain: Chain) -> Iterator[str]:
    """Its scripts, the test files that it names, and the package that defines it."""
    yield from scripts_run_by(chain)
    for words in _operands(chain):
        paths = (word.partition("::")[0] for word in words[1:])
        yield from (path for path in paths if {"test", "tests", "spec"} & {*name_parts(path)})
        yield from ["package.json"] if _PACKAGE_MANAGERS.intersection(words) else ()


def keys_of(paths: Iterator[str], project: Project, folders: Sequence[str]) -> set[str]:
    """`folders` are those that the block enters."""
    plain = {path for path in paths if "\0" not in path}
    return {project.key(os.path.join(at, path)) for path in plain for at in ("", *folders)}


def _operands(chain: Chain) -> Iterator[list[str]]:
    for command in simples_in(chain):
        wraps = any(word.text in ("-c", "-lc") for word in command.words)
        texts = (t for word in command.words for t in (word.text.split() if wraps else [word.text]))
        yield [text for text in texts if not text.startswith("-")]
