"""Rules on the file as a whole."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from paul_lint import Finding, Fix, Span, plan_id, rule
from paul_lint_rules.damage import is_cut_off, may_hide_text
from paul_lint_rules.samples import TASK, TASKS, front, section, task, tasks
from paul_lint_rules.wording import quote, replacement

if TYPE_CHECKING:
    from paul_lint import Plan, Project

_START = Span(0, 0)
_SECTIONS = (
    "objective",
    "context",
    "acceptance_criteria",
    "boundaries",
    "verification",
    "success_criteria",
    "output",
)
_AFTER_TASKS = ["boundaries", "verification", "success_criteria", "output"]
_OPTIONAL = ("context", "success_criteria")


@rule(
    "nul-bytes",
    "error",
    blocking=True,
    passes={"plain-text": TASKS, "utf-16-is-another-rule": "<tasks>\n".encode("utf-16")},
    fails={"zeroed-tail": TASKS.encode() + bytes(8), "inside-a-word": b"Add log\0in.\n"},
)
def nul_bytes(plan: Plan, project: Project) -> Iterator[Finding]:
    """NUL bytes are left by a crash or a failed copy, so some of the plan is probably gone.

    Git also takes such a file for binary, and stops showing its changes.
    """
    if b"\0" not in plan.raw or _is_wide_text(plan.raw):
        return
    if runs := [Span(*run.span()) for run in re.finditer("\0+", plan.text)]:
        yield Finding(
            runs[0],
            f"The plan holds NUL bytes ('\\0'), {plan.raw.count(0)} in all. "
            "Restore it from version control, or delete them and check what is missing.",
            Fix("Delete the NUL bytes", tuple((run, "") for run in runs), safe=False),
        )


def _is_wide_text(raw: bytes) -> bool:
    """UTF-16 and UTF-32 are full of NULs, but they are an encoding and not damage."""
    if raw.startswith((b"\xff\xfe", b"\xfe\xff", b"\0\0\xfe\xff")):
        return True
    fewer, more = sorted((raw[::2].count(0), raw[1::2].count(0)))
    return more > len(raw) / 8 and fewer < more / 4


@rule(
    "empty-plan",
    "error",
    blocking=True,
    passes={"has-a-task": TASKS},
    fails={"blank-file": "\n", "only-frontmatter": front("phase: 01-example", "plan: 01")},
)
def empty_plan(plan: Plan, project: Project) -> Iterator[Finding]:
    """An empty plan is a save that failed, or a plan that was never written."""
    if not plan.tasks and not plan.problems and not _body(plan).strip("- \t\r\n"):
        what = "has only frontmatter" if plan.frontmatter else "is empty"
        yield Finding(_START, f"The plan {what}. Write its tasks, or delete the file.")


def _body(plan: Plan) -> str:
    return plan.text[plan.frontmatter_span.end :]


@rule(
    "no-tasks",
    passes={"has-a-task": TASKS},
    fails={
        "plain-markdown": "# Login\n\n1. Check the password.\n",
        "headings-for-tasks": section("tasks", "## Task 1: Add login"),
        "delegates-nothing": front("delegation: auto") + "Add login.\n",
    },
)
def no_tasks(plan: Plan, project: Project) -> Iterator[Finding]:
    """Only `<task>` elements can be run and checked. Work described in any other way is not.

    It is an error when the plan delegates, since no agent would get anything to do.
    """
    if plan.tasks or is_cut_off(plan):
        return
    if not _body(plan).strip():
        return
    holder = plan.sections.get("tasks")
    delegates = plan.delegation != "off"
    effect = f"'delegation: {plan.delegation}'" if delegates else "apply"
    yield Finding(
        Span(holder.span.start, holder.span.start) if holder else _START,
        f"The plan has no <task>, so {effect} has nothing to run. "
        'Put each step in <task type="auto">.',
        severity="error" if delegates else None,
    )


_FULL = "".join(section(tag, "Text.") for tag in _SECTIONS) + TASKS


@rule(
    "missing-section",
    passes={"full-plan": _FULL, "short-on-purpose": TASKS},
    fails={
        "lost-objective": _FULL.replace(section("objective", "Text."), ""),
        "ends-after-its-tasks": front("wave: 1")
        + "".join(section(tag, "Text.") for tag in _SECTIONS[:3])
        + tasks(TASK, task(name="Add logout")),
        "blank-boundaries": section("boundaries", "") + TASKS,
    },
)
def missing_section(plan: Plan, project: Project) -> Iterator[Finding]:
    """Agents are told the objective and the boundaries, and the verification ends the run.

    A plan that is short on purpose, such as a quick fix, may leave them out. A plan that has
    nearly every other section has lost one.
    """
    if not plan.tasks or may_hide_text(plan):
        return
    for tag in _SECTIONS:
        if tag in plan.blank and tag not in _OPTIONAL:
            yield Finding(plan.sections[tag].span, f"<{tag}> is empty. Fill it in, or delete it.")
    lost, *others = [tag for tag in _SECTIONS if tag not in plan.sections] or [""]
    # Hardly a plan with any sections does without its objective.
    is_short = len(others) > (3 if lost == "objective" else 0)
    is_cited = lost == "acceptance_criteria" and any(task.cites for task in plan.tasks)
    is_halved = [lost, *others] == _AFTER_TASKS and len(plan.tasks) > 1 and plan.field("wave")
    if is_halved and plan.text.endswith("</tasks>", 0, end := len(plan.text.rstrip())):
        message = (
            "The plan ends after its tasks, so it seems cut off. Add <boundaries> and the rest."
        )
        yield Finding(Span(end, end), message)
    elif lost and not (is_short or is_cited or lost in _OPTIONAL):
        later = filter(None, map(plan.sections.get, _SECTIONS[_SECTIONS.index(lost) :]))
        start = next((body.span.start for body in later), len(plan.text.rstrip()))
        message = f"The plan has other sections, but no <{lost}>. Add it."
        yield Finding(Span(start, start), message)


@rule(
    "duplicate-section",
    passes={"once": section("objective", "Add login.")},
    fails={"twice": section("objective", "Add login.") + section("objective", "Add search.")},
)
def duplicate_section(plan: Plan, project: Project) -> Iterator[Finding]:
    """A section that occurs twice is usually an old draft left beside the new. Both are used."""
    for again in plan.repeated:
        if again.value in (*_SECTIONS, "tasks"):
            yield Finding(again.span, f"<{again.value}> occurs again. Merge the two.")


@rule(
    "wrong-summary-name",
    passes={"own-summary": section("output", "Create `01-01-SUMMARY.md`.")},
    fails={
        "copied-from-another-plan": section("output", "Create `01-02-SUMMARY.md`."),
        "left-from-the-template": section("output", "Create `{phase}-{plan}-SUMMARY.md`."),
    },
)
def wrong_summary_name(plan: Plan, project: Project) -> Iterator[Finding]:
    """A SUMMARY marks the plan of the same id as finished.

    An `<output>` copied from another plan overwrites that plan's SUMMARY and leaves this one open.
    """
    output = plan.sections.get("output")
    if not output or "-SUMMARY.md" not in output.value:
        return
    own = plan_id(plan.path)
    if f"{own}-SUMMARY.md" in output.value or not re.fullmatch(r"\d[\d.]*-\d+", own):
        return
    named = re.compile(r"(?<![\w.-])(\d[\d.]*-\d+|\{phase\}-\{plan\})-SUMMARY\.md").search(
        plan.text, *output.span
    )
    if named:
        span = Span(*named.span(1))
        message = f"<output> names {quote(named[0])}, but this is plan {own}. Write '{own}'."
        yield Finding(span, message, replacement(span, own))
