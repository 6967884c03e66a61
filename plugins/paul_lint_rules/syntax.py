"""Rules that report what the parser had to recover from."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING

from paul_lint import Finding, Fix, Span, rule
from paul_lint_rules.damage import ends_plan
from paul_lint_rules.samples import TASK, TASKS, front, section, task, tasks
from paul_lint_rules.wording import quote

if TYPE_CHECKING:
    from paul_lint import Plan, Problem, Project


_UNMERGED = "<<<<<<< HEAD\nAdd login.\n=======\nAdd search.\n>>>>>>> topic\n"


def problems(plan: Plan, *kinds: str, title: str = "", safe: bool = False) -> Iterable[Finding]:
    """The parser's problems of these kinds. With a `title`, their repairs become fixes."""
    return (
        [_finding(plan, p, title, safe) for p in plan.problems if p.kind in kinds]
        if plan.problems
        else []
    )


def _finding(plan: Plan, problem: Problem, title: str, safe: bool) -> Finding:
    if not (title and problem.repair):
        return Finding(problem.span, problem.message)
    # Closing the last element would hide that the plan may have been cut off.
    is_last = problem.kind == "unclosed-tag" and ends_plan(plan, problem.repair[0].start)
    return Finding(
        problem.span, problem.message, Fix(title, (problem.repair,), safe=safe and not is_last)
    )


@rule(
    "over-limit",
    "error",
    blocking=True,
    passes={"a-few-braces": tasks(task(files="src/login.{h,cpp}"))},
    fails={
        "runaway-braces": tasks(task(files="src/" + "{a,b,c,d}" * 8)),
        "deep-yaml": front("notes: " + "[" * 70 + "]" * 70),
    },
)
def over_limit(plan: Plan, project: Project) -> Iterable[Finding]:
    """Some input would take too much time or memory, so it is refused and not read.

    That is a plan over 4 MB, frontmatter that explodes through aliases or nesting, and a brace
    glob that spells too many paths.
    """
    return problems(plan, "too-large", "frontmatter-bomb", "runaway-glob")


@rule(
    "conflict-marker",
    "error",
    passes={
        "heading-underline": "Login\n=======\n",
        "quoted-on-purpose": f"Resolve a conflict such as:\n```\n{_UNMERGED}```\n",
    },
    fails={"unmerged": _UNMERGED, "inside-a-code-block": f"```gherkin\n{_UNMERGED}```\n"},
)
def conflict_marker(plan: Plan, project: Project) -> Iterable[Finding]:
    """An unfinished merge gives the agent both versions of the plan.

    In a code block it is a warning, and nothing when the text before speaks of conflicts.
    """
    yield from problems(plan, "conflict-marker")
    for start, end in plan.fences:
        marker = plan.text.find("\n<<<<<<< ", start, end) + 1
        if not marker or any(problem.span.start == marker for problem in plan.problems):
            continue
        introduction = plan.text[max(start - 400, 0) : start].lower()
        if not any(word in introduction for word in ("conflict", "konflikt", "marker")):
            line = plan.text[marker : marker + 60].splitlines()[0]
            message = f"{quote(line)} marks a merge conflict inside a code block. Resolve it."
            yield Finding(Span(marker, marker + len(line)), message, severity="warning")


@rule(
    "cut-off-plan",
    "error",
    passes={"complete": TASKS},
    fails={"ends-in-an-action": TASKS.partition(" password")[0]},
)
def cut_off_plan(plan: Plan, project: Project) -> Iterable[Finding]:
    """A plan that ends inside an element was not written to its end.

    Later tasks, and the boundaries that follow them, are missing.
    """
    return problems(plan, "cut-off")


@rule(
    "unclosed-tag",
    "error",
    passes={"code-is-not-a-tag": tasks(task(action="Return a List<T> when a < b."))},
    fails={
        "open-action": TASKS.replace("</action>", ""),
        "open-task": TASKS.replace("</task>\n", ""),
    },
)
def unclosed_tag(plan: Plan, project: Project) -> Iterable[Finding]:
    """Without its closing tag, where an element ends is a guess, and it may swallow the next."""
    return problems(plan, "unclosed-tag", title="Close the tag", safe=True)


@rule(
    "stray-tag",
    "error",
    passes={"quoted-tag": tasks(task(action="Explain what `</task>` does."))},
    fails={"closed-twice": tasks(TASK + "</task>"), "never-opened": TASKS.replace("<verify>", "")},
)
def stray_tag(plan: Plan, project: Project) -> Iterable[Finding]:
    """A closing tag that closes nothing means that an opening tag was lost, or text was moved."""
    return problems(plan, "stray-tag", title="Balance the tag")


@rule(
    "misplaced-tag",
    "error",
    passes={"in-its-place": TASKS},
    fails={"check-outside-its-task": tasks(task(verify=None), "<verify>pytest -q</verify>")},
)
def misplaced_tag(plan: Plan, project: Project) -> Iterable[Finding]:
    """A plan tag means something only inside the element that it belongs to."""
    return problems(plan, "misplaced-tag", title="Move the tag")


@rule(
    "misspelt-tag",
    "error",
    passes={"a-tag-of-your-own": section("rollback", "Revert the commit.") + TASKS},
    fails={"swapped-letters": TASKS.replace("verify>", "verfiy>")},
)
def misspelt_tag(plan: Plan, project: Project) -> Iterable[Finding]:
    """A near miss of a plan tag can only be guessed at. Tags of your own are fine."""
    return problems(plan, "misspelt-tag", title="Correct the tag", safe=True)


@rule(
    "malformed-tag",
    "error",
    passes={"single-quotes": TASKS.replace('"', "'")},
    fails={"no-bracket": TASKS.replace("</verify>", "</verify")},
)
def malformed_tag(plan: Plan, project: Project) -> Iterable[Finding]:
    """A tag with no `>`, or with a broken attribute, runs into the text that follows it."""
    return problems(plan, "malformed-tag", title="Mend the tag", safe=True)


@rule(
    "leftover-tool-tag",
    passes={"quoted": "Strip `</invoke>` from the reply.\n"},
    fails={"at-the-end": TASKS + "</content>\n</invoke>\n"},
)
def leftover_tool_tag(plan: Plan, project: Project) -> Iterable[Finding]:
    """An agent that writes a plan sometimes spills the end of its own tool call into the file."""
    return problems(plan, "tool-tag", title="Delete the tag", safe=True)


@rule(
    "invalid-frontmatter",
    "error",
    passes={"quoted-colon": front('description: "Fix: the login"')},
    fails={
        "bare-colon": front("description: Fix: the login"),
        "never-closed": "---\nphase: 01-example\nplan: 01\n\n" + TASKS,
    },
)
def invalid_frontmatter(plan: Plan, project: Project) -> Iterable[Finding]:
    """Frontmatter that is not YAML can hide the plan's delegation, dependencies and files."""
    return problems(plan, "invalid-frontmatter", "unclosed-frontmatter", title="Mend the YAML")
