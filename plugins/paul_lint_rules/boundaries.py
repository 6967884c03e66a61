"""Rules on what a plan protects."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from paul_lint import Example, Finding, Span, Text, rule
from paul_lint_rules.disk import Disk, is_outside
from paul_lint_rules.matching import MAX_COMPARED, declared_files, typo_of
from paul_lint_rules.samples import TASKS, section
from paul_lint_rules.spelling import meant
from paul_lint_rules.wording import quote, replacement, rewording

if TYPE_CHECKING:
    from paul_lint import FileRef, Plan, Project

_HEADING = "DO NOT CHANGE"
_FORBIDS_ALL = (
    r"(?i)(?:(?:is |must stay |stays |keep |leave )?"
    r"(?:stable|frozen|locked|protected|untouched|unchanged|read-only|off[- ]limits|as[- ]is)"
    r"|(?:do not|don't|never) (?:touch|change|modify|edit)|no (?:changes|edits))"
    r"(?: (?:for|in) this (?:plan|phase))?"
)


def _protecting(bullet: str) -> str:
    return section("boundaries", f"## {_HEADING}\n- {bullet}")


@rule(
    "boundary-conflict",
    "error",
    passes={
        "another-file": TASKS + _protecting("src/billing.py"),
        "the-rest-of-a-folder": TASKS + _protecting("src/"),
        "part-of-the-file": TASKS + _protecting("src/login.py (existing routes)"),
    },
    fails={
        "named-by-both": TASKS + _protecting("`src/login.py`"),
        "note-frees-nothing": TASKS + _protecting("src/login.py (do not touch)"),
    },
)
def boundary_conflict(plan: Plan, project: Project) -> Iterator[Finding]:
    """A task cannot change a file that the plan protects: every attempt would be put back.

    A folder, a glob, or a note that says which part is meant leaves a task's own file editable.
    So does a note that only says "frozen" or the like, which gets a warning.
    """
    owners = {ref.path: task.number for task in reversed(plan.tasks) for ref in task.files}
    listed = {ref.path for ref in plan.files_modified}
    for boundary in plan.boundaries:
        for ref in boundary.paths:
            if ref.path not in owners and ref.path not in listed:
                continue
            if boundary.note and not re.fullmatch(_FORBIDS_ALL, boundary.note.strip("()—–-:.! ")):
                continue
            owner = owners.get(ref.path)
            holder = f"task {owner} has it in <files>" if owner else "'files_modified' has it"
            yield Finding(
                ref.span,
                f"{quote(ref.path)} must not change, but {holder}. Take it out of one of them, "
                "or say which part is protected, as in '(existing routes)'.",
                severity=None if owner and not boundary.note else "warning",
            )


@rule(
    "protected-path-typo",
    passes={
        "exists": Example(_protecting("db/schema.sql"), files={"db/schema.sql": ""}),
        "must-not-be-created": _protecting("db/schema.sql"),
    },
    fails={
        "file": Example(_protecting("db/shcema.sql"), files={"db/schema.sql": ""}),
        "spelt-right-in-the-context": section("context", "@db/schema.sql")
        + _protecting("db/shema.sql"),
        "folder": Example(_protecting("migration/*"), files={"migrations/001.sql": ""}),
    },
)
def protected_path_typo(plan: Plan, project: Project) -> Iterator[Finding]:
    """A misspelt boundary protects nothing, and nobody notices until the real file has changed."""
    disk = Disk(project)
    for ref in [ref for boundary in plan.boundaries for ref in boundary.paths][:MAX_COMPARED]:
        if is_outside(ref.path) or not (absent := disk.first_absent(ref.path)):
            continue
        if similar := disk.lookalike(ref.path, absent) or _read_under_another_name(plan, ref):
            yield Finding(
                ref.span,
                f"{quote(ref.path)} does not exist, so it protects nothing. "
                f"Did you mean {quote(similar)}?",
                rewording(plan, Text(ref.path, ref.span), similar),
            )


def _read_under_another_name(plan: Plan, ref: FileRef) -> str | None:
    """`a.h` beside `a.c` is no slip, and nor is a file that the plan names for its own sake."""
    similar = typo_of(ref, plan.references)
    if not similar or similar.rpartition(".")[2] != ref.path.rpartition(".")[2]:
        return None
    named = {*plan.protected, *(file.path for file in declared_files(plan))}
    return None if similar in named or any(r.path == ref.path for r in plan.references) else similar


@rule(
    "misspelt-boundary-heading",
    "error",
    passes={"any-case": section("boundaries", "## Do not change\n- db/schema.sql")},
    fails={"swapped-letters": section("boundaries", "## DO NOT CHNAGE\n- db/schema.sql")},
)
def misspelt_boundary_heading(plan: Plan, project: Project) -> Iterator[Finding]:
    """Only the bullets under DO NOT CHANGE are enforced. Under a near miss, none is."""
    if plan.boundaries or not (body := plan.sections.get("boundaries")):
        return
    for words in re.compile(r"(?m)^[# *\t]{0,9}(\w[\w ]{8,14}\w)[:* \r]*$").finditer(
        plan.text, *body.span
    ):
        if words[1].upper() != _HEADING and meant(words[1], [_HEADING]):
            span = Span(*words.span(1))
            message = f"Nothing under {quote(words[1])} is protected. Write '{_HEADING}'."
            yield Finding(span, message, replacement(span, _HEADING))
