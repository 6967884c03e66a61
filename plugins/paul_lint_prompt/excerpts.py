"""The parts of a plan that a task's prompt quotes."""

from __future__ import annotations

import re

from paul_lint import Plan, Task

_OWN_HEADING = ("name", "files", "action", "verify", "done")
# Sections of the writer's own that bear on the work, unlike those about the planning.
_NOTES = r"""(?x)note|finding|consideration|constraint|interface|assumption|decision|design|risk
    |background|research|convention|reference|architecture|pattern|prerequisite|gotcha"""
_STATE = r"(?:[\w./~-]{0,200}/)?STATE\.md\b"
# An `@` before a dot, `~/` or a file name anywhere, or before a lone word or a folder in a list.
_REFERENCE = r"""(?mx)
    ( (?<![\w@]) (?=@(?:\.|~/|[\w./\[\]()-]{1,300}\.[a-zA-Z]+(?![\w.(])))
    | ^[ \t]*(?:[-*+][ ])? (?=@(?:[\w-]*/|[\w-]+[ \t]*(?:$|[ ][(—-]))) )@
"""


def instructions(task: Task) -> str:
    """The action as written, then any other tags, such as `<read_first>`."""
    shown = (*_OWN_HEADING, "behavior", "implementation") if task.is_feature else _OWN_HEADING
    others = (f"### {tag}\n{task.text(tag)}" for tag in task.fields if tag not in shown)
    return "\n\n".join((task.text("action"), *others)).strip()


def criteria(plan: Plan, task: Task) -> str:
    """`<done>`, and the criteria that it or the rest of the task cites."""
    wording = "\n".join(text.value for text in task.fields.values())
    cited = {cite.value for cite in task.cites} | set(re.findall(r"\bAC-\d+[a-z]?\b", wording))
    quoted = (f"### {c.id}: {c.text}" for c in plan.criteria if c.id in cited)
    return "\n\n".join((task.text("done"), *quoted)).strip()


def boundaries(plan: Plan) -> str:
    return nested(plan.section("boundaries")) or "\n".join(f"- {b.text}" for b in plan.boundaries)


def context(plan: Plan) -> str:
    """`<context>` and the like, with files named but not attached, and without STATE.md."""
    lines = []
    notes = (f"## {tag}\n{plan.section(tag)}" for tag in plan.sections if re.search(_NOTES, tag))
    for line in "\n\n".join((plan.section("context"), *notes)).splitlines():
        if not re.match(rf"[\W\d]*?{_STATE}[^@,]*$", line):
            lines.append(re.sub(rf"(?<![^\s(])@{_STATE},? ?", "", line))
    return nested(re.sub(_REFERENCE, r"\1", "\n".join(lines)))


def skills(plan: Plan) -> str:
    """The required skills. Whether the planner had them loaded says nothing to a fresh agent."""
    found = []
    for line in plan.section("skills").splitlines():
        cells = [cell.strip() for cell in line.strip().strip("|").split("|")]
        if len(cells) > 1 and re.match(r"(?i)\W*(?:required|wymagan)", cells[1]):
            found.append(f"- {': '.join(filter(None, (cells[0], *cells[2:3])))}")
        elif skill := re.match(r"\s*[-*+] (?:\[.\] )?(\W{0,3}/\w.*)", line):
            found += [] if re.search(r"(?i)optional|opcjonaln", line) else [f"- {skill[1]}"]
    by_name = {re.sub(r"[`*:]", "", line).split()[1]: line for line in reversed(found)}
    return "\n".join(line for line in found if line in by_name.values())


def nested(markdown: str) -> str:
    """A section of the plan, with its headings below the prompt's own."""
    lines, fenced = [], False
    for line in markdown.splitlines():
        fenced ^= line.lstrip().startswith("```")
        lines.append(line if fenced else re.sub(r"^(#{2,5}) ", r"#\1 ", line))
    return "\n".join(lines).strip()
