"""Writes `NN-PP-APPLY.md`, from which /paul:unify learns what happened.

It gets committed, so it holds one-line messages only: no diff and no command's output.
"""

import re
from collections.abc import Iterable, Iterator

from paul_lint import Attempt, RunState, TaskState
from paul_lint_state.facts import Applied
from paul_lint_state.markup import cell, code, inline

SIGNATURE = "Written by paul-lint for /paul:unify."
_MOST_FILES = 30
_MOST_NOTES = 8
_DEFECT = re.compile(r'"verdict"\s*:\s*"(gap|drift)"', re.IGNORECASE)
_NOT_PROSE = re.compile(r"\s*(?:```|~~~|diff --git|@@|[$>] )|[+-]\S| {4}|\t|\W*status\W*:", re.I)


def render_log(state: RunState, applied: Applied) -> str:
    lines = [
        f"# APPLY log: {inline(applied.plan)}",
        "",
        f"{SIGNATURE} `paul-lint report` shows the diffs and the checks' output.",
        "",
        f"- Plan: {code(state.plan)}",
        f"- Completed: {applied.at.isoformat()}",
        f"- Delegation: {inline(state.itinerary.mode)}",
        f"- Tasks done: {applied.done} of {applied.total}",
        *[f"- Final verification: NOT PASSED, {applied.verification}"] * bool(applied.verification),
        "",
        "| Task | Name | Status | Score | By | Attempts | Commit |",
        "|---|---|---|---|---|---|---|",
        *(_row(task, applied) for task in state.tasks.values()),
    ]
    for task in state.tasks.values():
        if notes := [f"- {note}" for note in _notes(task, state, applied)]:
            name = f": {inline(task.stop.name, 100)}" if task.number else ""
            lines += ["", f"## {task.title}{name}", "", *notes]
    if state.warnings:
        lines += ["", "## Warnings", "", *(f"- {n}" for n in _labelled("", state.warnings))]
    return "\n".join(lines) + "\n"


def _row(task: TaskState, applied: Applied) -> str:
    last = task.attempts[-1] if task.attempts else None
    cells = (
        str(task.number or "—"),
        task.stop.name,
        _status(task),
        _score(task, applied),
        last.executor if last and task.is_work else task.stop.executor or "—",
        str(len(task.attempts)) if task.is_work else "—",
        (task.commit or "—")[:12],
    )
    return "| " + " | ".join(cell(text, 100) for text in cells) + " |"


def _status(task: TaskState) -> str:
    if task.status == "skipped":
        return "SKIPPED"
    return (task.attempts[-1].status if task.attempts else None) or "DONE"


def _score(task: TaskState, applied: Applied) -> str:
    """PASS needs a judge: in PAUL, a passing verify alone is not one."""
    if task.status == "skipped" or not task.attempts:
        return "—"
    last = task.attempts[-1]
    verdict = _verdict(last)
    if task.overruled:
        return f"{verdict if verdict in ('GAP', 'DRIFT') else 'FAILED'}, accepted by the person"
    if task.stop.fixes == 0 and applied.verification:
        return "GAP, the final verification did not pass"
    if verdict == "PASS":
        return "PASS, partly unverified" if task.unverified else "PASS"
    passed = any(item.verdict == "pass" for item in last.evidence)
    return "checks passed, not judged" if passed and not task.unverified else "UNVERIFIED"


def _verdict(attempt: Attempt) -> str | None:
    if any((item.check, item.verdict) == ("judge", "pass") for item in attempt.evidence):
        return "PASS"
    defect = _DEFECT.search(attempt.reviews[-1].outcome.summary) if attempt.reviews else None
    return defect[1].upper() if defect else None


def _notes(task: TaskState, state: RunState, applied: Applied) -> Iterator[str]:
    if changes := state.changes_of(task.number):
        names = [f"{code(change.path)} ({change.kind})" for change in changes[:_MOST_FILES]]
        more = [f"and {len(changes) - _MOST_FILES} more"] * (len(changes) > _MOST_FILES)
        yield f"Files: {', '.join(names + more)}"
    elif task.is_work and task.status == "accepted":
        yield "Files: none changed"
    choices = [choice.answer for choice in applied.choices if choice.task == task.number]
    yield from _labelled("Decision: ", choices)
    yield from _labelled("Answer: ", task.answers[: -1 if choices else None])
    yield from _labelled("Concern: ", _concerns(task))
    yield from _labelled("Failure: ", _failures(task))
    yield from _labelled("Deviation: ", _deviations(task))
    yield from _labelled("Unverified: ", task.unverified)


def _labelled(label: str, messages: Iterable[str]) -> Iterator[str]:
    distinct = list(dict.fromkeys(messages))
    yield from (label + inline(message, 700) for message in distinct[:_MOST_NOTES])
    if len(distinct) > _MOST_NOTES:
        yield f"{label}and {len(distinct) - _MOST_NOTES} more"


def _concerns(task: TaskState) -> Iterator[str]:
    """PAUL logs doubts even when a later attempt resolved them."""
    for number, attempt in enumerate(task.attempts, 1):
        if attempt.outcome and attempt.status not in (None, "DONE"):
            yield f"attempt {number}, {attempt.status}: {_prose(attempt.outcome.summary)}"


def _prose(summary: str) -> str:
    """The agent's words without pasted code or output, from where it turns to its doubts."""
    outside_fences = "\n".join(re.split(r"(?m)^\s*(?:```|~~~).*$", summary)[::2])
    without_status = re.sub(
        r"(?im)^\W*status\W*:[^\w\n]*[a-z_]+[^\w\n]*", "", outside_fences, count=1
    )
    lines = [line for line in without_status.split("\n") if not _NOT_PROSE.match(line)]
    doubts = (at for at, line in enumerate(lines) if re.search(r"(?i)concern|wątpliw|obaw", line))
    return " ".join(lines[next(doubts, 0) :])


def _failures(task: TaskState) -> Iterator[str]:
    for number, attempt in enumerate(task.attempts, 1):
        if attempt.voided:
            yield f"attempt {number} did not count: {attempt.voided}"
        elif attempt.outcome and attempt.outcome.failure:
            yield f"attempt {number}: {attempt.executor} failed ({attempt.outcome.failure.kind})"
        against = (item for item in attempt.evidence if item.verdict in ("reject", "escalate"))
        yield from (f"attempt {number}: {item.message}" for item in against)


def _deviations(task: TaskState) -> Iterator[str]:
    if task.status == "skipped":
        yield "the person skipped it."
        return
    if task.stop.fixes is not None:
        source = f"task {task.stop.fixes}" if task.stop.fixes else "the final verification"
        yield f"not in the plan; added to mend what {source} found."
    if task.attempts and task.attempts[-1].is_fallback:
        yield f"done by {task.attempts[-1].executor} in place of {task.stop.executor}."
    for attempt in task.attempts:
        yield from (item.message for item in attempt.evidence if item.verdict == "warning")
