"""When to accept, when to retry, and when a retry cannot help."""

from paul_lint import Decision, Evaluation, Evidence, Situation, one_line

MOST_RETRIES = 3


def heed_agent(evaluation: Evaluation) -> None:
    """An agent is believed when it says that it failed, never when it says that it succeeded."""
    attempt = evaluation.attempt
    if attempt.outcome is None:
        return
    said = attempt.outcome.summary
    if attempt.status in ("BLOCKED", "NEEDS_CONTEXT") and not attempt.rechecked:
        message = f"The agent reports {attempt.status}."
        evaluation.add(Evidence("status", "escalate", message, one_line(said, 400)))
    elif attempt.status == "DONE_WITH_CONCERNS":
        message = "The agent reports DONE_WITH_CONCERNS; check its doubts first."
        evaluation.add(Evidence("status", "warning", message, said[:3000]))
    if denied := attempt.outcome.denied:
        message = f"The agent's own permissions refused: {one_line('; '.join(denied), 300)}"
        evaluation.add(Evidence("status", "warning", message))


def decide(situation: Situation) -> Decision:
    if situation.voided:
        return Decision("redo", situation.voided)
    if failure := situation.failure:
        return Decision("escalate", f"{situation.executor} failed: {one_line(failure.detail)}")
    against = [item for item in situation.evidence if item.verdict in ("reject", "escalate")]
    if not against:
        return Decision("accept")
    if reason := _why_not_retry(situation, against):
        return Decision("escalate", reason)
    return Decision("retry", against[0].message)


def _why_not_retry(situation: Situation, against: list[Evidence]) -> str | None:
    progress = situation.progress
    *earlier, attempt = progress.attempts
    if not progress.is_work:
        return "the verification failed"
    if attempt.held:
        return "files were changed that the task must leave alone"
    if any(item.verdict == "escalate" for item in against):
        return "a retry cannot help"
    before = {c.path for each in earlier if each.evidence for c in each.put_back}
    if twice := [change.path for change in attempt.put_back if change.path in before]:
        return f"{twice[0]} was put back twice"
    if progress.retries >= MOST_RETRIES:
        return f"it was still rejected after {progress.retries} retries"
    return None
