"""Rules on the files that a plan changes and reads."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from paul_lint import (
    Example,
    Finding,
    Fix,
    Span,
    Text,
    is_glob,
    resolve_dependency,
    rule,
    summary_of,
)
from paul_lint_rules.damage import has_conflicted_frontmatter, may_hide_text
from paul_lint_rules.disk import Disk, is_outside
from paul_lint_rules.matching import MAX_COMPARED, declared_files, typo_of, unmatched
from paul_lint_rules.placeholders import is_placeholder
from paul_lint_rules.samples import TASKS, front, section, task, tasks
from paul_lint_rules.wording import quote, quote_all, rewording

if TYPE_CHECKING:
    from paul_lint import FileRef, Plan, Project


@rule(
    "unlisted-file",
    passes={
        "listed": front("files_modified: [src/login.py]") + TASKS,
        "under-a-glob": front("files_modified: [src/*.py]") + TASKS,
        "no-list": front("plan: 01") + TASKS,
    },
    fails={
        "forgotten": front("files_modified:", "  - src/login.py")
        + tasks(task(files="src/login.py, src/session.py")),
        "misspelt": front("files_modified: [src/login.py]") + tasks(task(files="src/logni.py")),
    },
)
def unlisted_file(plan: Plan, project: Project) -> Iterator[Finding]:
    """`files_modified` is what a reviewer reads, and how PAUL sees that two plans collide.

    A task's file that it lacks is either forgotten there or misspelt here.
    """
    entry = plan.field("files_modified")
    if not entry or entry.value is None or plan.frontmatter_state != "valid":
        return
    declared = declared_files(plan)
    lacking = unmatched(declared, plan.files_modified)
    if not lacking or has_conflicted_frontmatter(plan):
        return
    unlisted = {ref.path: ref for ref in reversed(lacking)}
    spare = unmatched(plan.files_modified, declared)
    for each in plan.tasks:
        forgotten = []
        for ref in (ref for ref in each.files if unlisted.get(ref.path) is ref):
            if listed := typo_of(ref, spare):
                yield Finding(
                    ref.span,
                    f"Task {each.number} has {quote(ref.path)}, but 'files_modified' has "
                    f"{quote(listed)}. Spell both the same.",
                )
            else:
                forgotten.append(ref)
        if forgotten:
            paths = list(dict.fromkeys(ref.path for ref in forgotten))
            yield Finding(
                forgotten[0].span,
                f"Task {each.number} changes {quote_all(paths)}, which 'files_modified' lacks. "
                f"Add {'it' if len(paths) == 1 else 'them'} there.",
                _listing(plan, entry.value_span, paths),
            )


def _listing(plan: Plan, value: Span, paths: Sequence[str]) -> Fix | None:
    """Adds `paths` to `files_modified`, in the style that it is written in."""
    import json

    plain = str.maketrans("", "", "/._-")
    items = [
        p if p.translate(plain).isalnum() else json.dumps(p, ensure_ascii=False) for p in paths
    ]
    text, (start, end) = plan.text, value
    if text.startswith("[", start) and text.endswith("]", 0, end):
        at = start + 1
        new = ", ".join(items) + (", " if text[at : end - 1].strip() else "")
    elif text.startswith("- ", start):
        indent = text[text.rfind("\n", 0, start) + 1 : start]
        newline = "\r\n" if text.endswith("\r\n", 0, start - len(indent)) else "\n"
        at = text.find("\n", start + len(text[start:end].rstrip())) + 1
        new = "".join(f"{indent}- {item}{newline}" for item in items)
    else:
        return None
    return Fix("Add to 'files_modified'", ((Span(at, at), new),), safe=False)


@rule(
    "unassigned-file",
    passes={"has-a-task": front("files_modified: [src/login.py]") + TASKS},
    fails={"no-task": front("files_modified: [src/login.py, src/session.py]") + TASKS},
)
def unassigned_file(plan: Plan, project: Project) -> Iterator[Finding]:
    """A file that the plan lists but no task mentions is work that was dropped, or a stale entry.

    If an agent does change it, that is reported as an undeclared change.
    """
    declared = declared_files(plan)
    if not declared or may_hide_text(plan):
        return
    spare = unmatched(plan.files_modified, declared)
    if not spare or not all(t.text("files") for t in plan.tasks if not t.is_checkpoint):
        return
    unlisted = unmatched(declared, plan.files_modified)
    work = plan.text[plan.tasks[0].span.start : plan.tasks[-1].span.end]
    spare = [
        ref
        for ref in spare[:MAX_COMPARED]
        if os.path.basename(ref.path.rstrip("/*")) not in work and not typo_of(ref, unlisted)
    ]
    if spare:
        yield Finding(
            spare[0].span,
            f"'files_modified' has {quote_all(ref.path for ref in spare)}, which no task mentions. "
            "Add it to a task's <files>, or take it off the list.",
        )


_PACKAGE = r"[a-z][\w-]*/[\w-]+|[a-z]+\.[a-z]{5,}"
"""Such as `@types/node`, or the decorator `@app.route`."""
_OPTIONAL = r"(?i)\W*(?:if (?:it )?(?:exists|present|any)|optional|jeśli istnieje|opcjonaln)"
_CONTEXT = section("context", "@docs/login.md")


@rule(
    "dead-reference",
    passes={
        "exists": Example(_CONTEXT, files={"docs/login.md": ""}),
        "written-by-the-plan": _CONTEXT + tasks(task(files="docs/login.md")),
        "a-package": section("context", "@types/node"),
        "optional": section("context", "@docs/login.md (if it exists)"),
        "finished-plan": Example(_CONTEXT, files={".paul/phases/01-example/01-01-SUMMARY.md": ""}),
    },
    fails={"gone": _CONTEXT, "misspelt": Example(_CONTEXT, files={"docs/logins.md": ""})},
)
def dead_reference(plan: Plan, project: Project) -> Iterator[Finding]:
    """An agent that is sent to a file that does not exist works without it, or guesses.

    Finished plans are left alone, since files move later. So are files outside the project, and
    those that this plan or an unfinished dependency may yet write.
    """
    if not plan.references or summary_of(plan.path):
        return
    disk = Disk(project)
    by_cause: dict[str, list[FileRef]] = {}
    for ref, absent in _dead(plan, project, disk):
        if similar := disk.lookalike(ref.path, absent):
            yield Finding(
                ref.span,
                f"<context> refers to {quote(ref.path)}, which does not exist. "
                f"Did you mean {quote(similar)}?",
                rewording(plan, Text(ref.path, ref.span), similar),
            )
        else:
            by_cause.setdefault(absent, []).append(ref)
    if by_cause and _waits(plan, project):
        return
    for absent, refs in by_cause.items():
        cause = (
            "which does not exist" if absent == refs[0].path else f"but there is no {quote(absent)}"
        )
        yield Finding(
            refs[0].span,
            f"<context> refers to {quote_all(ref.path for ref in refs)}, {cause}. "
            "Correct the path, or delete the reference.",
        )


def _dead(plan: Plan, project: Project, disk: Disk) -> Iterator[tuple[FileRef, str]]:
    """Each reference that leads nowhere, with the first part of it that is absent."""
    written = {ref.path for ref in (*declared_files(plan), *plan.files_modified)}
    for ref in plan.references[:MAX_COMPARED]:
        path = ref.path
        if is_outside(path) or path in written or not (absent := disk.first_absent(path)):
            continue
        is_package = re.fullmatch(_PACKAGE, path) and absent == path.partition("/")[0]
        if is_package or re.match(_OPTIONAL, plan.text[ref.span.end : ref.span.end + 30]):
            continue
        is_beside = os.path.lexists(os.path.join(os.path.dirname(plan.path), path))
        if not (
            is_beside or is_glob(path) or is_placeholder(path) or _is_awaited(plan, project, path)
        ):
            yield ref, absent


def _waits(plan: Plan, project: Project) -> bool:
    return any(
        not summary_of(needed)
        for entry in plan.depends_on[:MAX_COMPARED]
        for needed in resolve_dependency(project, plan.path, entry.value)
    )


def _is_awaited(plan: Plan, project: Project, path: str) -> bool:
    """Whether `path` is the SUMMARY of a plan that has yet to run."""
    return path.endswith("SUMMARY.md") and any(
        not summary_of(other) for other in resolve_dependency(project, plan.path, path)
    )
