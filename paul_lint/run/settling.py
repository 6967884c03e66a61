"""Takes a finished attempt to its decision."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from paul_lint.run import questions
from paul_lint.run.briefing import task_at
from paul_lint.run.decision import Decision, Situation
from paul_lint.run.evaluation import Evaluation, JudgeUnavailable
from paul_lint.run.history import net
from paul_lint.run.run import Run
from paul_lint.run.state import TaskState
from paul_lint.run.together import together

INTERRUPTED = "the run was stopped"
ENTANGLED = "its parallel wave is redone one task at a time"


def is_spoilt(progress: TaskState) -> bool:
    """Whether the last attempt is set aside without being evaluated."""
    attempt = progress.attempts[-1]
    return bool(attempt.voided or (attempt.outcome and attempt.outcome.failure))


def settle(run: Run, unsettled: Sequence[TaskState]) -> None:
    """Half-done work goes first, one attempt a call, so that no other task's checks see it."""
    if spoilt := next(filter(is_spoilt, unsettled), None):
        _discard(run, _situation(run, spoilt))
    else:
        _evaluate(run, unsettled)


def void_unsettled(run: Run, why: str) -> None:
    """Void the agents' attempts that await a decision, and set aside what none of them declares."""
    unsettled = [t for t in run.state.tasks.values() if t.status == "evaluating" and t.delegated]
    unsettled = [t for t in unsettled if t.attempts[-1].decision is None]
    if unsettled:
        shared = run.taking_back(run.shared_changes(unsettled[0]), None, why)
        numbers = [task.number for task in unsettled]
        run.emit("attempts_voided", steps=[shared], tasks=numbers, why=why, split=why == ENTANGLED)


def record_decision(run: Run, situation: Situation, decision: Decision) -> None:
    waits = {"escalate": questions.escalation, "wait": questions.quota}.get(decision.action)
    run.emit(
        "decided",
        situation.progress.number,
        decision=decision,
        evidence=situation.evidence,
        question=waits(situation, decision) if waits else None,
    )


def _discard(run: Run, situation: Situation) -> None:
    progress, attempt = situation.progress, situation.progress.attempts[-1]
    if run.standing(run.shared_changes(progress)):
        return void_unsettled(run, attempt.voided or ENTANGLED)
    failure = attempt.outcome.failure if attempt.outcome and not attempt.voided else None
    why = attempt.voided or f"{attempt.executor} did not finish"
    steps = run.state.steps_of(progress.number, since=attempt.first_step)
    if changes := run.standing(net(steps)):
        step = run.taking_back(changes, progress.number, why)
        run.emit("put_back", progress.number, [step], changes=changes, held=False)
    failed = (*progress.failed, attempt.executor)
    situation = replace(situation, failure=failure, voided=attempt.voided, failed=failed)
    return record_decision(run, situation, run.decide(situation))


def _evaluate(run: Run, wave: Sequence[TaskState]) -> None:
    evaluations = []
    for progress in wave:
        evaluations.append(evaluation := Evaluation(run, progress))
        run.announce("evaluating", progress.number)
        try:
            run.job.project.hook.paul_evaluate(evaluation=evaluation)
        finally:
            run.see_checks()
        if _is_entangled(evaluation):
            void_unsettled(run, ENTANGLED)
            return
    waits: dict[int, Decision] = {}

    def finish(evaluation: Evaluation) -> None:
        try:
            for work in evaluation.deferred:
                work()
        except JudgeUnavailable as unavailable:
            waits[evaluation.progress.number] = unavailable.decision

    together(run, [partial(finish, evaluation) for evaluation in evaluations])
    if run.error:
        raise run.error
    run.raise_if_stopped()
    for evaluation in evaluations:
        wait = waits.get(evaluation.progress.number)
        situation = replace(
            _situation(run, evaluation.progress),
            evidence=tuple(evaluation.evidence),
            reviewing=wait is not None,
        )
        record_decision(run, situation, wait or run.decide(situation))


def _situation(run: Run, progress: TaskState) -> Situation:
    task = task_at(run.job, progress.stop)
    return Situation(run.job, run.state, progress, task, progress.attempts[-1].executor)


def _is_entangled(evaluation: Evaluation) -> bool:
    """Whether harm was done to a file that any agent of a parallel wave may have changed."""
    state, attempt = evaluation.state, evaluation.attempt
    if len(state.wave) < 2 or evaluation.progress.number not in state.wave or attempt.decision:
        return False
    steps = state.steps_of(None, since=attempt.first_step)
    shared = {change.path for step in steps for change in step.changes}
    harmful = (item for item in evaluation.evidence if item.verdict in ("reject", "escalate"))
    return any(item.path in shared for item in harmful)
