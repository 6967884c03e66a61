"""Decides which changes cross a boundary."""

import re
from typing import NamedTuple

from paul_lint import (
    CONFIG_FILE,
    STATE_FILE,
    Boundary,
    Change,
    Evaluation,
    Evidence,
    Verdict,
    covers,
    is_glob,
    list_paths,
)

# Tools write these wherever they run, also in projects that forgot to ignore them.
_CACHES = {"__pycache__", ".pytest_cache", ".mypy_cache", ".ruff_cache", "node_modules", ".git"}
_MOST_REPORTED = 20


class Breach(NamedTuple):
    why: str
    has_exception: bool = False


class Guard:
    def __init__(self, evaluation: Evaluation) -> None:
        self._evaluation = evaluation
        state, project = evaluation.state, evaluation.job.project
        self._declared = {key for task in state.tasks.values() for key in task.stop.files}
        self._own = {state.plan, STATE_FILE, CONFIG_FILE}
        self._own |= {project.key(path) for path in (STATE_FILE, CONFIG_FILE)}
        if evaluation.inline:
            self._own -= set(evaluation.progress.stop.files)
        else:
            summary = re.sub(r"(?i)(?:-PLAN)?\.md$", "-SUMMARY.md", state.plan)
            self._own |= {summary} - self._declared
        by_checks = (c for step in state.history if step.author == "checks" for c in step.changes)
        self._generated = {(change.path, change.after) for change in by_checks if not change.before}
        self._protected = [
            (key, boundary)
            for boundary in evaluation.job.plan.boundaries
            for ref in boundary.paths
            for key in state.itinerary.protected.get(ref.path, ())
        ]

    def check_attempt(self) -> None:
        evaluation = self._evaluation
        crossing = [change for change in evaluation.changes if self._breach(change)]
        evaluation.put_back(crossing, "the task must not change it")
        # The journal's list also holds what was put back just before a crash.
        taken = evaluation.attempt.put_back + evaluation.attempt.held
        breaches = [(change, breach) for change in taken if (breach := self._breach(change))]
        for change, breach in breaches[:_MOST_REPORTED]:
            fate = "would be put back" if change in evaluation.attempt.held else "was put back"
            message = f"{change.path} was {change.kind} and {fate}: {breach.why}"
            verdict: Verdict = "escalate" if breach.has_exception else "reject"
            evaluation.add(Evidence("boundaries", verdict, message, path=change.path))
        if rest := [change.path for change, _ in breaches[_MOST_REPORTED:]]:
            message = f"Likewise {list_paths(rest)}"
            evaluation.add(Evidence("boundaries", "reject", message, path=rest[-1]))

    def check_side_effects(self) -> None:
        evaluation = self._evaluation
        crossing = [
            c
            for c in evaluation.side_effects()
            if self._protection(c) or (self._is_lost(c) and not c.ignored)
        ]
        if crossing:
            evaluation.put_back_side_effects(crossing, "a check must not change it")
            paths = list_paths(change.path for change in crossing)
            message = f"Put back what the checks themselves changed: {paths}"
            evaluation.add(Evidence("boundaries", "warning", message))

    def _breach(self, change: Change) -> Breach | None:
        if protection := self._protection(change):
            return protection
        if self._is_lost(change) and not self._evaluation.progress.declares(change.path):
            return Breach("it held uncommitted work, and the task does not declare it")
        return None

    def _is_lost(self, change: Change) -> bool:
        """Whether uncommitted work was deleted, reset or emptied."""
        before, after, size = change.before, change.after, self._evaluation.size
        if not before or _is_cache(change.path) or (change.path, before) in self._generated:
            return False
        may_be_emptied = change.dirty and not change.ignored
        return change.discarded or bool(
            may_be_emptied and after and size(before) and not size(after)
        )

    def _protection(self, change: Change) -> Breach | None:
        if change.path in self._own:
            return Breach("no task may change the plan, its SUMMARY, STATE.md or the configuration")
        covering = [boundary for key, boundary in self._protected if self._holds(key, change)]
        return _strictest(covering) if covering else None

    def _holds(self, key: str, change: Change) -> bool:
        """Whether a protected key covers the path, and no narrower declaration frees it."""
        path = change.path
        if key == path:
            return path not in self._declared
        if _is_cache(path) and not _is_cache(key) and (change.dirty or not change.before):
            return False
        if not (covers(key, path) or (change.before and self._is_bare_name_of(key, path))):
            return False
        return not any(
            declared == path or (covers(declared, path) and covers(key, declared))
            for declared in self._declared
        )

    def _is_bare_name_of(self, key: str, path: str) -> bool:
        """People write `models.py` for `src/app/models.py`, when the root has no such file."""
        return (
            path.rpartition("/")[2] == key
            and not is_glob(key)
            and not (self._evaluation.job.project.root / key).exists()
        )


def _strictest(boundaries: list[Boundary]) -> Breach:
    boundary = min(boundaries, key=lambda boundary: boundary.has_exception)
    return Breach(
        f'the plan protects it ("{" ".join(boundary.text.split())[:160]}")', boundary.has_exception
    )


def _is_cache(path: str) -> bool:
    return not _CACHES.isdisjoint(path.split("/"))
