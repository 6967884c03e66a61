"""Puts a task's prompt together."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator

from paul_lint import INLINE, STATE_FILE, Brief, FileRef, covers, escape_mentions, one_line
from paul_lint_prompt import excerpts, project
from paul_lint_prompt.language import Words, words_for

MAX_SUMMARIES = 10
"""Only the latest accepted tasks are summarised."""
MAX_SUMMARY_LENGTH = 600


def compose(brief: Brief) -> str:
    words = words_for(brief.job.plan)
    if brief.executor == INLINE:
        return _join(_sections((*_task(brief, words), *_run(brief, words))))
    parts = (*_task(brief, words), *_background(brief, words), *_run(brief, words))
    body = _join(_sections(parts))
    escaped = escape_mentions(body, brief.job.project.root)
    return _join((words.opening, words.escaped if escaped != body else "", escaped, words.report))


def _task(brief: Brief, words: Words) -> Iterator[tuple[str, str]]:
    plan, task = brief.job.plan, brief.task
    yield words.goal, task.text("name") or task.name
    yield words.files, _bullets(map(_file, task.files)) or words.no_files
    yield words.instructions, excerpts.instructions(task)
    yield words.boundaries, _join((excerpts.boundaries(plan), _bullets(_limits(brief, words))))
    yield words.verification, task.text("verify")
    yield words.done, excerpts.criteria(plan, task)
    yield words.skills, excerpts.skills(plan)


def _background(brief: Brief, words: Words) -> Iterator[tuple[str, str]]:
    """What the caller of an inline task knows already, and a fresh agent does not."""
    plan, root = brief.job.plan, brief.job.project.root
    yield words.objective, excerpts.nested(plan.section("objective"))
    yield words.context, excerpts.context(plan)
    stack, conventions = project.stack(root), "\n".join(project.conventions(root))
    facts = {"Stack": stack, words.conventions: conventions}
    yield words.project, _bullets(f"{label}: {fact}" for label, fact in facts.items() if fact)
    yield words.earlier, _bullets(_summaries(brief, words))


def _summaries(brief: Brief, words: Words) -> Iterator[str]:
    """Under the label by which an action refers to the task: "as in Task 2"."""
    for name, summary in brief.earlier[-MAX_SUMMARIES:]:
        named = [task for task in brief.job.plan.tasks if task.name == name]
        if len(named) == 1:
            written = named[0].text("name").removesuffix(name).strip(" :.-–—")
            label = written or f"{words.task} {named[0].number}"
            yield f"{label}: {_shorten(summary) or name}"
        else:
            yield f"{name}: {_shorten(summary)}"


def _run(brief: Brief, words: Words) -> Iterator[tuple[str, str]]:
    yield words.decisions, _bullets(brief.decisions)
    if brief.feedback:
        yield words.feedback, _join((_bullets(brief.feedback), words.retry))


def _limits(brief: Brief, words: Words) -> Iterator[str]:
    job = brief.job
    own = job.files(brief.task) if brief.executor == INLINE else ()
    kept = (job.project.key(job.plan.path.absolute()), STATE_FILE)
    if files := [f"`{path}`" for path in kept if not any(covers(p, path) for p in own)]:
        yield words.hands_off.format(files=", ".join(files))
    if brief.executor != INLINE:
        yield words.keep_work
    if brief.alongside:
        yield words.alongside


def _file(ref: FileRef) -> str:
    return f"{ref.path} ({ref.note})" if ref.note else ref.path


def _shorten(summary: str) -> str:
    return one_line(re.sub(r"(?i)\A\W*status\W+DONE\b\W*", "", summary), MAX_SUMMARY_LENGTH)


def _sections(parts: Iterable[tuple[str, str]]) -> Iterator[str]:
    return (f"## {heading}\n{body}" for heading, body in parts if body)


def _bullets(items: Iterable[str]) -> str:
    return "\n".join("- " + item.strip().replace("\n", "\n  ") for item in items)


def _join(blocks: Iterable[str]) -> str:
    return "\n\n".join(filter(None, blocks))
