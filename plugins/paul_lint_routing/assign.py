"""Chooses each task's executor, and says why."""

from __future__ import annotations

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from fractions import Fraction

from paul_lint import Assignment, Job, Routing, Task, overlapping
from paul_lint_routing.needs import beyond_sandbox

CLAUDE, CODEX = "claude", "codex"
SHARING_MODES = ("auto", "parallel")


def assign(job: Job, tasks: Sequence[Task]) -> Routing:
    notes = []
    if job.mode not in SHARING_MODES:
        assignments = _all_to(job.mode, tasks, f"delegation is {job.mode}")
    elif only := _only_one(job):
        missing = CODEX if only == CLAUDE else CLAUDE
        reason = f"{missing.capitalize()} is not installed"
        assignments = _all_to(only, tasks, reason)
        notes.append(f"{reason}, so {only.capitalize()} does every task.")
    else:
        assignments = _share(job, tasks)
    return Routing(assignments, (*notes, _assignment_line(assignments.values())))


def _only_one(job: Job) -> str | None:
    """With neither installed there is still a dry run to show, so both count then."""
    executors = job.project.executors
    known = [name for name in (CLAUDE, CODEX) if name in executors]
    usable = [name for name in known if executors[name].installed()] or known
    return usable[0] if len(usable) == 1 else None


def _all_to(executor: str, tasks: Sequence[Task], reason: str) -> dict[int, Assignment]:
    return {task.number: Assignment(executor, reason) for task in tasks}


def _share(job: Job, tasks: Sequence[Task]) -> dict[int, Assignment]:
    settings = job.project.config.get("routing", {})
    threshold = settings.get("threshold", 3)
    if len(tasks) <= threshold:
        return _all_to(CLAUDE, tasks, f"Claude does plans of up to {_count(threshold, 'task')}")
    # In floating point 0.28 of 25 is a little over 7, and would round up to 8.
    share = math.ceil(len(tasks) * Fraction(settings.get("ratio", 1 / 3)).limit_denominator(1000))
    files = {task.number: job.files(task) for task in tasks}
    needs = {task.number: need for task in tasks if (need := beyond_sandbox(task, job.plan))}

    def first_pick(group: Sequence[int]) -> int:
        return min(group, key=lambda number: (len(files[number]), number))

    def rank(group: Sequence[int]) -> tuple[bool, int, int]:
        pick = first_pick(group)
        return any(number in needs for number in group), len(files[pick]), pick

    assignments: dict[int, Assignment] = {}
    quota = f"{share} of {len(tasks)}"
    for group in sorted(_linked_groups(files), key=rank):
        if len(assignments) < share:
            assignments |= _to_codex(group, first_pick(group), files, needs, quota)
        else:
            assignments |= _to_claude(group, needs, quota)
    return dict(sorted(assignments.items()))


def _to_codex(
    group: Sequence[int],
    pick: int,
    files: Mapping[int, Sequence[str]],
    needs: Mapping[int, str],
    quota: str,
) -> dict[int, Assignment]:
    reasons = dict.fromkeys(group, f"linked to task {pick} by shared files")
    reasons[pick] = f"fewest files ({len(files[pick])}); Codex gets at least {quota}"
    for number in needs.keys() & group:
        reasons[number] += f"; picked last, as it needs {needs[number]}"
    return {number: Assignment(CODEX, reason) for number, reason in reasons.items()}


def _to_claude(group: Sequence[int], needs: Mapping[int, str], quota: str) -> dict[int, Assignment]:
    reasons = dict.fromkeys(group, f"Codex already has its share ({quota})")
    if needy := [number for number in group if number in needs]:
        reasons = dict.fromkeys(group, f"linked to task {needy[0]} by shared files")
        reasons |= {n: f"needs {needs[n]}, which Codex's sandbox lacks" for n in needy}
    return {number: Assignment(CLAUDE, reason) for number, reason in reasons.items()}


def _linked_groups(files: Mapping[int, Sequence[str]]) -> list[list[int]]:
    """Tasks that share files, directly or through others."""
    links: dict[int | str, list[int | str]] = defaultdict(list)
    declared = [(number, path) for number, paths in files.items() for path in paths]
    pairs: list[tuple[int | str, str]] = [*declared, *overlapping(path for _, path in declared)]
    for one, other in pairs:
        links[one].append(other)
        links[other].append(one)
    groups = []
    seen: set[int | str] = set()
    for number in files:
        group = []
        pending: list[int | str] = [number]
        while pending:
            if (node := pending.pop()) not in seen:
                seen.add(node)
                pending += links[node]
                group += [node] if isinstance(node, int) else []
        groups += [sorted(group)] if group else []
    return groups


def _assignment_line(assignments: Iterable[Assignment]) -> str:
    counts = Counter({CLAUDE: 0, CODEX: 0})
    counts.update(assignment.executor for assignment in assignments)
    shares = ", ".join(f"{count} {name.capitalize()}" for name, count in counts.items())
    return f"Executor assignment: {shares} (no file conflicts)"


def _count(number: int, noun: str) -> str:
    return f"{number} {noun}{'' if number == 1 else 's'}"
