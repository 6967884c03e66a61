"""Asks the judge, and turns its answer into evidence."""

import json
from functools import partial

from paul_lint import Evaluation, Evidence, Verdict, one_line
from paul_lint_judge.review import review_prompt

_MEANING: dict[str, Verdict] = {
    "pass": "pass",
    "gap": "reject",
    "drift": "reject",
    "unverified": "unverified",
}
SCHEMA = {
    "type": "object",
    "properties": {
        "verdict": {"type": "string", "enum": list(_MEANING)},
        "reason": {"type": "string"},
    },
    "required": ["verdict", "reason"],
    "additionalProperties": False,
}
_ASKINGS = 2


def judge(evaluation: Evaluation) -> None:
    if evaluation.judge is None:
        if not any(item.verdict in ("pass", "open", "unverified") for item in evaluation.evidence):
            evaluation.add(Evidence("judge", "unverified", "No command and no judge checked it."))
        return
    evaluation.deferred.append(partial(_consult, evaluation, review_prompt(evaluation)))


def _consult(evaluation: Evaluation, prompt: str) -> None:
    for _ in range(_ASKINGS):
        outcome = evaluation.review(prompt, SCHEMA)
        if outcome.failure:
            trouble = (
                f"the judge failed ({outcome.failure.kind}: {one_line(outcome.failure.detail)})"
            )
            break
        if answer := read_answer(outcome.summary):
            _record(evaluation, *answer)
            return
        trouble = "the judge's answer could not be read"
    message = f"The work is unverified: {trouble}."
    evaluation.add(Evidence("judge", "escalate", message, outcome.summary[:400]))


def read_answer(text: str) -> tuple[str, str] | None:
    """The verdict and reason, when the text is that JSON object and nothing else."""
    try:
        answer = json.loads(text.strip().removeprefix("```json").strip("`"))
        verdict, reason = answer["verdict"].strip().lower(), answer["reason"].strip()
    except (ValueError, RecursionError, LookupError, TypeError, AttributeError):
        return None
    return (verdict, reason) if verdict in _MEANING else None


def _record(evaluation: Evaluation, verdict: str, reason: str) -> None:
    if verdict == "pass":
        evaluation.vouch()
    line = one_line(reason, 300)
    detail = reason if line != " ".join(reason.split()) else ""
    evaluation.add(
        Evidence(
            "judge",
            _MEANING[verdict],
            line if verdict == "pass" else f"The judge says {verdict}: {line}",
            detail,
        )
    )
