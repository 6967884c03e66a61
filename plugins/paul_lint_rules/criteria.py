"""Rules that tie acceptance criteria to tasks."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from paul_lint import Finding, Span, plan_id, rule
from paul_lint_rules.damage import is_cut_off, may_hide_text
from paul_lint_rules.placeholders import is_placeholder
from paul_lint_rules.samples import CHECKPOINT, section, task, tasks
from paul_lint_rules.wording import line_of, quote, quote_all

if TYPE_CHECKING:
    from paul_lint import Criterion, Plan, Project, Text


_GATE = r"(?i)\b(?:tests?|build|compiles?|typecheck|typescript|tsc|lint|clippy)\b"
_GREEN = r"(?i)\b(?:pass(?:es)?|green|clean(?:ly)?|succeeds|exits 0)\b"
_BY_HAND = r"(?i)\b(?:live|manual(?:ly)?|visual(?:ly)?|browser|verified|validated)\b"


def _criteria(*numbers: int) -> str:
    bodies = (f"## AC-{n}: Login\nGiven a user\nThen they can log in" for n in numbers)
    return section("acceptance_criteria", "\n".join(bodies))


def _citing(done: str) -> str:
    return tasks(task(done=done))


def _heading(plan: Plan, criterion: Criterion) -> Span:
    start, end = criterion.span
    line_end = plan.text.find("\n", start, end)
    return Span(start, end if line_end < 0 else line_end)


@rule(
    "undefined-criterion",
    passes={
        "defined": _criteria(1, 2) + _citing("AC-1 and AC-2 hold"),
        "of-another-plan": _criteria(1) + _citing("AC-1 holds, and so does 01-00 AC-7"),
        "own-style": section("acceptance_criteria", "## Login (AC-1)") + _citing("AC-1 holds"),
    },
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
        unknown = [c for c in each.cites if c.value not in defined and c.value not in reported]
        unknown = [cite for cite in unknown if not _is_elsewhere(plan, cite)]
        if not unknown or (not defined and may_hide_text(plan)):
            continue
        reported.update(cite.value for cite in unknown)
        yield Finding(
            unknown[0].span,
            f"Task {each.number} cites {quote_all(cite.value for cite in unknown)}, but the plan "
            f"defines {_extent(plan)}. Define it, or correct the citation.",
        )
        if not defined:
            return


def _is_elsewhere(plan: Plan, cite: Text) -> bool:
    """Whether it is another plan's, or is defined in a way of the author's own."""
    before = plan.text[max(cite.span.start - 20, 0) : cite.span.start]
    other = re.search(r"(\d[\d.]*-\d+)(?:'s)? $", before)
    if other and other[1] != plan_id(plan.path):
        return True
    return not plan.criteria and cite.value in plan.section("acceptance_criteria")


def _extent(plan: Plan) -> str:
    ids = [criterion.id for criterion in plan.criteria[:9]]
    return f"only {', '.join(ids[:8])}{'…' * len(ids[8:])}" if ids else "no criteria"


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
        "part-of-a-cited-one": _criteria(1, 2).replace("AC-2", "AC-1b") + _citing("AC-1 holds"),
        "checked-by-a-person": _criteria(1, 2)
        + tasks(task(done="AC-1 holds"), CHECKPOINT.replace("sign in.", "sign in (AC-2).")),
    },
    fails={"forgotten": _criteria(1, 2) + _citing("AC-1 holds")},
)
def uncited_criterion(plan: Plan, project: Project) -> Iterator[Finding]:
    """A criterion reaches an agent and its judge only through the `<done>` that cites it.

    One that no task, checkpoint or final check names can stay unmet while the run succeeds. It
    is only advice when the criterion says no more than that the final checks or a checkpoint pass.
    """
    cited = {cite.value for each in plan.tasks for cite in each.cites}
    left = [criterion for criterion in plan.criteria if criterion.id not in cited]
    workers = [each for each in plan.tasks if not each.is_checkpoint]
    if not left or not workers or is_cut_off(plan):
        return
    # An unwritten <done> is the slip to report, and a bare "ACs" means all of them.
    dones = [each.text("done") for each in workers]
    if any(not done or is_placeholder(done) or "ACs" in done for done in dones):
        return
    bodies = (body.value for each in plan.tasks for body in each.fields.values())
    mentioned = set(re.findall(r"AC-[\w.]*\w", "\n".join([*bodies, plan.section("verification")])))
    asked = _words(
        " ".join(b.value for t in plan.tasks if t.is_checkpoint for b in t.fields.values())
    )
    left = [
        criterion
        for criterion in left
        if criterion.id not in mentioned and not _is_asked(criterion, asked)
    ]
    if len(left) > 1 and not cited:
        message = f"No task cites any criterion ({quote_all(c.id for c in left)})."
        yield Finding(_heading(plan, left[0]), f"{message} Name each in a task's <done>.")
        return
    for criterion in left:
        yield Finding(
            _heading(plan, criterion),
            f"No task cites {criterion.id} ({quote(criterion.text)}). "
            "Name it in the <done> of a task, in a checkpoint or in <verification>.",
            severity="info" if _is_checked_anyway(plan, criterion, bool(asked)) else None,
        )


def _is_checked_anyway(plan: Plan, criterion: Criterion, has_checkpoint: bool) -> bool:
    title = criterion.text.partition("\n")[0][:200]
    if has_checkpoint and re.search(_BY_HAND, title):
        return True
    is_gate = re.search(_GATE, title) and re.search(_GREEN, title)
    return bool(is_gate and re.search(_GATE, plan.section("verification")[:5000]))


def _words(text: str) -> set[str]:
    """Cut to their stems, roughly."""
    return {word[:5] for word in re.findall(r"\w{4,}", text.lower())}


def _is_asked(criterion: Criterion, asked: set[str]) -> bool:
    """A checkpoint has no `<done>`, so it may cover a criterion just by its title's words."""
    title = _words(criterion.text.partition("\n")[0])
    return len(title & asked) > max(1, len(title) * 0.6)


@rule(
    "empty-criterion",
    passes={"one-line": section("acceptance_criteria", "- AC-1: A user can log in")},
    fails={
        "id-alone": section("acceptance_criteria", "## AC-1:"),
        "title-alone": _criteria(1).replace("\n</", "\n## AC-2: Logout\n</"),
    },
)
def empty_criterion(plan: Plan, project: Project) -> Iterator[Finding]:
    """A criterion with no text, or only a title where others have steps, is met by anything."""
    bare = [criterion for criterion in plan.criteria if "\n" not in criterion.text]
    for criterion in () if not bare or is_cut_off(plan) else bare:
        is_title = plan.text.startswith("#", criterion.span.start) and criterion.text.count(" ") < 8
        if not criterion.text or (is_title and len(bare) == 1 < len(plan.criteria)):
            what = f"only the title {quote(criterion.text)}" if criterion.text else "no text"
            yield Finding(criterion.span, f"{criterion.id} has {what}. Say what must hold.")
