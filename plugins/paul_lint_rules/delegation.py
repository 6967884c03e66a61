"""Rules on handing tasks to agents."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator
from typing import TYPE_CHECKING

from paul_lint import Finding, Span, closest, rule
from paul_lint_rules.damage import may_hide_text
from paul_lint_rules.samples import TASK, TASKS, front, task, tasks
from paul_lint_rules.syntax import problems
from paul_lint_rules.wording import quote, rewording, scalar

if TYPE_CHECKING:
    from paul_lint import Plan, Project

_MODES = ("off", "auto", "parallel")
_EARLIER_TASK = r"(?:the )?(?:task #?\d+|(?:previous|prior|preceding|last) task)"
_POINTS_ELSEWHERE = (
    r"(?i)\b(?:(?:same as|as|see|like) above(?!-| the\b| an?\b)|ditto"
    rf"|(?:same \w+ as|same as|as in|as for|like|similar to|repeat|see) (?:in )?{_EARLIER_TASK}"
    rf"|(?:described|specified|explained|outlined|shown|listed) in {_EARLIER_TASK}"
    r"|as (?:we )?(?:discussed|agreed)(?! (?:in|below))"
    r"|(?:jak|patrz) (?:po)?wyżej|jak w (?:poprzednim (?:tasku|zadaniu)|(?:tasku|zadaniu) \d+)"
    r"|(?P<maybe_own>(?:described|mentioned|listed|shown|defined) (?:above|earlier)|the above))\b"
)
_OWN_TEXT = 120
"""After this many characters of a field, "the above" may well mean the field's own start."""


@rule(
    "unknown-delegation",
    "error",
    passes={
        "off-is-not-a-boolean": front("delegation: off"),
        "any-case": front("delegation: Auto"),
    },
    fails={"misspelt": front("delegation: paralel"), "boolean": front("delegation: true")},
)
def unknown_delegation(plan: Plan, project: Project) -> Iterator[Finding]:
    """`delegation` decides who does the work: off, auto, parallel or an executor's name."""
    yield from problems(plan, "malformed-delegation", title="Write a delegation mode")
    stated = scalar(plan, "delegation")
    if not stated or plan.delegation in _MODES or plan.delegation in project.executors:
        return
    known = (*_MODES, *sorted(project.executors))
    mode = closest(plan.delegation, known)
    yield Finding(
        stated.span,
        f"'delegation' cannot be {quote(stated.value)}."
        + (f" Did you mean '{mode}'?" if mode else "")
        + f" The choices are {', '.join(known)}.",
        rewording(plan, stated, mode) if mode else None,
    )


_DELEGATES = front("delegation: auto")


@rule(
    "not-self-contained",
    passes={
        "says-it-all": _DELEGATES + TASKS,
        "a-place": _DELEGATES + tasks(task(action="Show it as above the fold.")),
        "done-inline": tasks(TASK, task(action="Same as above, for admins.")),
    },
    fails={
        "as-above": _DELEGATES + tasks(TASK, task(action="Same as above, for admins.")),
        "another-task": _DELEGATES + tasks(TASK, task(action="Hash it as in Task 1.")),
    },
)
def not_self_contained(plan: Plan, project: Project) -> Iterator[Finding]:
    """A delegated task goes to a fresh agent, which sees no other task's text and no chat."""
    if plan.delegation == "off":
        return
    for delegated in plan.tasks:
        for tag in () if delegated.is_checkpoint else ("files", "action", "verify"):
            body = delegated.fields.get(tag)
            for match in (
                re.compile(_POINTS_ELSEWHERE).finditer(plan.text, *body.span) if body else ()
            ):
                is_own = match["maybe_own"] and body and match.start() - body.span.start > _OWN_TEXT
                if not is_own and not plan.in_code(match.start()):
                    yield Finding(
                        Span(*match.span()),
                        f"Task {delegated.number} says {quote(match[0])}, but its agent gets only "
                        "this task. Write out what is meant.",
                    )
                    break


_MOST_SCHEDULED = 100
"""Scheduling compares tasks pair by pair, which is too slow for lint beyond this."""
_PARALLEL = front("delegation: parallel")
_OTHER = task(name="Round prices", files="shop/price.py", action="Use cents.", done="Exact sums")


@rule(
    "nothing-parallel",
    passes={"independent-tasks": _PARALLEL + tasks(TASK, _OTHER)},
    fails={"one-task": _PARALLEL + TASKS, "one-file": _PARALLEL + tasks(TASK, task(name="Log it"))},
)
def nothing_parallel(plan: Plan, project: Project) -> Iterator[Finding]:
    """Tasks wait for earlier ones that they share files with or mention, and for checkpoints.

    When every task waits, `parallel` promises a speed that the run will not have.
    """
    stated = scalar(plan, "delegation")
    if plan.delegation != "parallel" or not stated or not plan.tasks or may_hide_text(plan):
        return
    if len(plan.tasks) > _MOST_SCHEDULED:
        return
    from paul_lint import PERSON, Assignment, Job

    assignments = {
        each.number: Assignment(PERSON if each.is_checkpoint else "any", "") for each in plan.tasks
    }
    if sum(not each.is_checkpoint for each in plan.tasks) > 1:
        slots = project.hook.paul_schedule(job=Job(plan, project), assignments=assignments)
        if not slots or max(Counter(slot.wave for slot in slots.values()).values()) > 1:
            return
    yield Finding(
        stated.span,
        f"'delegation' is {quote(stated.value)}, but no two tasks can run at the same time. "
        "Write 'auto', or see why with `paul-lint apply --dry-run`.",
        rewording(plan, stated, "auto"),
    )
