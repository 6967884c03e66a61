"""Rules that tie acceptance criteria to tasks."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from paul_lint import Finding, Span, rule
from paul_lint_rules.samples import CHECKPOINT, section, task, tasks
from paul_lint_rules.wording import line_of, quote, quote_all

if TYPE_CHECKING:
    from paul_lint import Criterion, Plan, Project


def _criteria(*numbers: int) -> str:
    bodies = (f"## AC-{n}: Login\nGiven a user\nThen they can log in" for n in numbers)
    return section("acceptance_criteria", "\n".join(bodies))


def _citing(done: str) -> str:
    return tasks(task(done=done))


def _base(identity: str) -> str:
    """`AC-2` for `AC-2b` and `AC-2.1`."""
    return (
        identity
        if identity[-1:].isdigit() and "." not in identity
        else re.sub(r"(?<=\d)(?:[a-zA-Z]|\.\d+)$", "", identity)
    )


def _heading(plan: Plan, criterion: Criterion) -> Span:
    start, end = criterion.span
    line_end = plan.text.find("\n", start, end)
    return Span(start, end if line_end < 0 else line_end)


@rule(
    "undefined-criterion",
    passes={"defined": _criteria(1, 2) + _citing("AC-1 and AC-2 hold")},
    fails={
        "one-too-far": _criteria(1) + _citing("AC-2 holds"),
        "no-criteria-at-all": _citing("AC-1 holds"),
    },
)
def undefined_criterion(plan: Plan, project: Project) -> Iterator[Finding]:
    """The agent and the judge get the text of each cited criterion. An undefined one has none."""
    defined = {criterion.id for criterion in plan.criteria}
    reported: set[str] = set()
    for each in plan.tasks:
        unknown = [cite for cite in each.cites if cite.value not in defined]
        if unknown:
            families = defined | reported | {_base(identity) for identity in defined}
            unknown = [
                c for c in unknown if c.value not in families and _base(c.value) not in defined
            ]
        if not unknown or (plan.problems and not defined):
            continue
        reported.update(cite.value for cite in unknown)
        known = f"only {quote_all(c.id for c in plan.criteria)}" if defined else "no criteria"
        yield Finding(
            unknown[0].span,
            f"Task {each.number} cites {quote_all(cite.value for cite in unknown)}, but the plan "
            f"defines {known}. Define it in <acceptance_criteria>, or correct the citation.",
        )
        if not defined:
            return


@rule(
    "duplicate-criterion",
    passes={"numbered-apart": _criteria(1, 2)},
    fails={"one-number-twice": _criteria(1, 1)},
)
def duplicate_criterion(plan: Plan, project: Project) -> Iterator[Finding]:
    """When two criteria share an id, a task that cites it may be judged by the wrong one."""
    seen: dict[str, Criterion] = {}
    for criterion in plan.criteria:
        first = seen.setdefault(criterion.id, criterion)
        if first is not criterion:
            yield Finding(
                _heading(plan, criterion),
                f"{quote(criterion.id)} is already defined on line {line_of(plan, first.span)}. "
                "Give this one a number of its own.",
            )


@rule(
    "uncited-criterion",
    passes={
        "range": _criteria(1, 2, 3) + _citing("AC-1 through AC-3 hold"),
        "all-of-them": _criteria(1, 2) + _citing("All ACs hold"),
        "checked-by-a-person": _criteria(1, 2)
        + tasks(task(done="AC-1 holds"), CHECKPOINT.replace("sign in.", "sign in (AC-2).")),
    },
    fails={"forgotten": _criteria(1, 2) + _citing("AC-1 holds")},
)
def uncited_criterion(plan: Plan, project: Project) -> Iterator[Finding]:
    """A criterion reaches an agent and its judge only through the `<done>` that cites it.

    One that no task, checkpoint or final check names can stay unmet while the run succeeds.
    """
    cited = {cite.value for each in plan.tasks for cite in each.cites}
    left = [criterion for criterion in plan.criteria if criterion.id not in cited]
    if (
        not left
        or plan.problems
        or not all(t.text("done") for t in plan.tasks if not t.is_checkpoint)
    ):
        return
    if not plan.tasks:
        return
    elsewhere = [body.value for t in plan.tasks for body in t.fields.values()]
    cited.update(re.findall(r"AC-\d+[a-z]?", "\n".join([*elsewhere, plan.section("verification")])))
    families = cited | {_base(identity) for identity in cited}
    left = [c for c in left if c.id not in families and _base(c.id) not in cited]
    if len(left) == len(plan.criteria) > 1:
        message = f"No task cites any criterion ({quote_all(c.id for c in left)})."
        yield Finding(_heading(plan, left[0]), f"{message} Name each in a task's <done>.")
        return
    for criterion in left:
        yield Finding(
            _heading(plan, criterion),
            f"No task cites {criterion.id} ({quote(criterion.text)}). "
            "Name it in the <done> of the task that meets it.",
        )


@rule(
    "empty-criterion",
    passes={"one-line": section("acceptance_criteria", "- AC-1: A user can log in")},
    fails={"id-alone": section("acceptance_criteria", "## AC-1:")},
)
def empty_criterion(plan: Plan, project: Project) -> Iterator[Finding]:
    """A criterion with no text is met by anything."""
    for criterion in plan.criteria:
        if not criterion.text and not plan.problems:
            yield Finding(criterion.span, f"{quote(criterion.id)} has no text. Say what must hold.")
