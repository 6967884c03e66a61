"""What `paul_evaluate` may see and do."""

from __future__ import annotations

import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from paul_lint.executor import Failure, Outcome
from paul_lint.run.briefing import closed, task_at
from paul_lint.run.decision import Decision, Situation
from paul_lint.run.history import Step, stretches
from paul_lint.run.stages import INLINE, Evidence
from paul_lint.run.state import VERIFICATION, AgentRun, TaskState
from paul_lint.workspace.change import Change, Entry

if TYPE_CHECKING:
    from paul_lint.process.command import Command, Completed
    from paul_lint.run.run import Run


class JudgeUnavailable(BaseException):
    """Ends an evaluation that must wait. No plugin's `except Exception` may swallow it."""

    def __init__(self, decision: Decision) -> None:
        self.decision = decision


class Evaluation:
    """An attempt under scrutiny; also a human action's or the plan's final verification."""

    def __init__(self, run: Run, progress: TaskState) -> None:
        self._run = run
        self._side_effects: list[Change] = []
        self.job, self.state, self.progress = run.job, run.state, progress
        self.attempt = progress.attempts[-1]
        self.task = task_at(run.job, progress.stop)
        """None for the final verification."""
        self.evidence: list[Evidence] = []
        self.vouched = False
        """Whether a judge passed the attempt."""
        self.deferred: list[Callable[[], None]] = []
        """Slow work that changes no file, such as a review. It runs in order, after every task of
        the wave has had its checks, and at the same time as the other tasks' deferred work."""
        self._refresh()

    def _refresh(self) -> None:
        run, progress = self._run, self.progress
        self.shared = run.standing(run.shared_changes(progress))
        """Changes of a parallel wave that no task declares, so any of its agents made them."""
        recorded = self.state.stretches_of(progress.number)
        self.changes = run.up_to_now(recorded) + self.shared
        """What changed on disk since the task began, as it is now."""
        self._edited = {
            change.path
            for change in self.changes
            if change.path in recorded and change != recorded[change.path][-1]
        }
        """The paths that may hold the person's own edits."""
        self._edited |= self.state.changed_by_caller(progress.number)

    @property
    def checks(self) -> str:
        """The text that says how to verify this."""
        if self.task is None:
            return self.job.plan.section("verification")
        return self.task.text("verification" if self.task.is_checkpoint else "verify")

    @property
    def inline(self) -> bool:
        return self.attempt.executor == INLINE

    @property
    def settled(self) -> bool:
        """Whether it goes to the person, whatever else is found."""
        return any(item.verdict == "escalate" for item in self.evidence)

    @property
    def rejected(self) -> bool:
        return any(item.verdict in ("reject", "escalate") for item in self.evidence)

    def add(self, evidence: Evidence) -> None:
        mask = self._run.mask
        self.evidence.append(
            replace(evidence, message=mask(evidence.message), detail=mask(evidence.detail))
        )

    def vouch(self) -> None:
        """Record a judge's pass, which answers the open evidence."""
        self.vouched = True
        self.evidence[:] = [
            replace(item, verdict="note") if item.verdict == "open" else item
            for item in self.evidence
        ]

    def read(self, entry: Entry) -> bytes:
        return self._run.workspace.read(entry)

    def size(self, entry: Entry) -> int:
        return self._run.workspace.size(entry)

    def diff(self) -> str:
        """The changes, or the whole run's for the final verification, bounded and masked."""
        run = self._run
        return run.diff(self.changes if self.task else run.up_to_now(stretches(self.state.history)))

    def put_back(self, changes: Sequence[Change], why: str) -> None:
        """Take the agent's changes back, saving them. Any that may be the person's are held."""
        doubtful = self._edited | {change.path for change in changes if self.inline}
        if held := [c for c in changes if c.path in doubtful and c not in self.attempt.held]:
            self._write("put_back", [], changes=held, held=True)
        if own := [change for change in changes if change.path not in doubtful]:
            self._write("put_back", self._taking_back(own, why), changes=own, held=False)

    def repair(self, change: Change, data: bytes) -> bool:
        """Replace a file's bytes, saving the agent's. False if the edit may be the person's."""
        if change.path in self._edited or not self._run.standing([change]):
            return False
        mended = Change(change.path, change.after, self._run.workspace.store(data, change.after))
        self._write("repaired", [Step("paul-lint", (mended,), self._owner(change), "repaired")])
        return True

    def run(
        self, command: Command, *, timeout: float, on_line: Callable[[str], None] | None = None
    ) -> Completed:
        """Run a check. What it writes is never blamed on the agent, and `undo` covers it."""
        supervisor = self._run.supervisor(self.progress, "checks")
        if not self.state.window:
            self._run.open_window("checks", [self.progress])
        completed = supervisor.run(command, timeout=timeout, on_line=on_line)
        self._run.raise_if_stopped()
        return completed

    def side_effects(self) -> list[Change]:
        """What the checks have written so far."""
        self._side_effects += self._run.see_checks()
        return self._side_effects

    def put_back_side_effects(self, changes: Sequence[Change], why: str) -> None:
        if changes:
            self._write("set_aside", self._taking_back(changes, why))

    @property
    def judge(self) -> str | None:
        """The executor that reviews this, if any."""
        chosen, judged = self.job.options.judge, self.progress
        if judged.number == VERIFICATION:
            done = (t for t in reversed(self.state.tasks.values()) if t.is_work and t.attempts)
            judged = next((task for task in done if task.stop.fixes is None), judged)
        if chosen == "off" or not judged.is_work:
            return None
        executor = self.job.project.executors.get(chosen or judged.attempts[-1].executor)
        return executor.name if executor and executor.can_review else None

    def review(self, prompt: str, schema: Mapping[str, Any]) -> Outcome:
        """Put a question to a fresh, read-only run of the judge, or of its stand-in.

        Call it from deferred work only.
        """
        run, name, failed = self._run, self.judge, tuple[str, ...]()
        assert name, "There is no judge."
        while True:
            if self.state.exhausted(name):
                outcome = Outcome(failure=Failure("quota", "exhausted", self.state.limits[name]))
            else:
                outcome = self._ask(name, prompt, schema)
            if outcome.failure is None:
                return outcome
            failed += (name,)
            situation = Situation(self.job, self.state, self.progress, self.task, name)
            decision = run.decide(
                replace(situation, failure=outcome.failure, reviewing=True, failed=failed)
            )
            if decision.action == "wait":
                raise JudgeUnavailable(decision)
            if decision.action != "redo":
                return outcome
            if decision.log:
                run.notice("info", decision.log, self.progress.number)
            name = decision.executor or name

    def _ask(self, name: str, prompt: str, schema: Mapping[str, Any]) -> Outcome:
        run, started = self._run, time.time()
        supervisor = run.supervisor(self.progress, "judge", name)
        run.announce("review_started", self.progress.number, executor=name)
        prompt = closed(run.job, name, prompt)
        outcome = run.masked(run.execute(self.progress.number, name, prompt, supervisor, schema))
        run.raise_if_stopped()
        review = AgentRun(name, outcome, started, time.time())
        run.emit("review_finished", self.progress.number, review=review)
        return outcome

    def _owner(self, change: Change) -> int | None:
        return None if change in self.shared else self.progress.number

    def _taking_back(self, changes: Sequence[Change], why: str) -> list[Step]:
        return [
            self._run.taking_back([c for c in changes if self._owner(c) == owner], owner, why)
            for owner in (self.progress.number, None)
        ]

    def _write(self, kind: str, steps: list[Step], **data: Any) -> None:
        self.side_effects()
        self._run.emit(kind, self.progress.number, steps, **data)
        self._refresh()
