"""Rejects an attempt that makes a file too large."""

from paul_lint import Evaluation, Evidence, hookimpl

PAUL_ORDER = 35  # before the verify commands, which are slower
PAUL_SETTINGS = {
    "size-limit": {"type": "integer", "minimum": 1, "description": "The most bytes in a file."}
}


@hookimpl
def paul_evaluate(evaluation: Evaluation) -> None:
    limit = evaluation.job.project.config.get("size-limit", 100_000)
    for change in evaluation.changes:
        before = evaluation.size(change.before) if change.before else 0
        after = evaluation.size(change.after) if change.after else 0
        if after > limit >= before:
            message = f"{change.path} has {after} bytes. Keep it within {limit}."
            evaluation.add(Evidence("size-limit", "reject", message, path=change.path))
