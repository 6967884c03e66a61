"""Takes a finished attempt to its decision."""

from dataclasses import replace

from paul_lint.run import questions
from paul_lint.run.briefing import task_at
from paul_lint.run.decision import Decision, Situation
from paul_lint.run.evaluation import Evaluation, JudgeUnavailable
from paul_lint.run.history import net
from paul_lint.run.run import Run, Stopped
from paul_lint.run.state import TaskState

INTERRUPTED = "the run was stopped"
ENTANGLED = "its parallel wave is redone one task at a time"


def is_spoilt(progress: TaskState) -> bool:
    """Whether the last attempt is set aside without being evaluated."""
    attempt = progress.attempts[-1]
    return bool(attempt.voided or (attempt.outcome and attempt.outcome.failure))


def settle(run: Run, progress: TaskState) -> None:
    task = task_at(run.job, progress.stop)
    situation = Situation(run.job, run.state, progress, task, progress.attempts[-1].executor)
    (_discard if is_spoilt(progress) else _evaluate)(run, situation)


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


def _evaluate(run: Run, situation: Situation) -> None:
    evaluation = Evaluation(run, situation.progress)
    run.announce("evaluating", situation.progress.number)
    decision = None
    try:
        run.job.project.hook.paul_evaluate(evaluation=evaluation)
    except JudgeUnavailable as unavailable:
        decision = unavailable.decision
    except Stopped:
        run.see_checks()
        return None
    except Exception:
        run.see_checks()
        raise
    run.see_checks()
    if _is_entangled(evaluation):
        return void_unsettled(run, ENTANGLED)
    situation = replace(situation, evidence=tuple(evaluation.evidence), reviewing=bool(decision))
    return record_decision(run, situation, decision or run.decide(situation))


def _is_entangled(evaluation: Evaluation) -> bool:
    """Whether harm was done to a file that any agent of a parallel wave may have changed."""
    state, attempt = evaluation.state, evaluation.attempt
    if len(state.wave) < 2 or evaluation.progress.number not in state.wave or attempt.decision:
        return False
    steps = state.steps_of(None, since=attempt.first_step)
    shared = {change.path for step in steps for change in step.changes}
    harmful = (item for item in evaluation.evidence if item.verdict in ("reject", "escalate"))
    return any(item.path in shared for item in harmful)
