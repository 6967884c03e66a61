"""Undeclared changes, declared files left alone, and an attempt that changed nothing."""

from paul_lint import Evaluation, Evidence, covers, list_paths


def compare(evaluation: Evaluation) -> None:
    if not evaluation.progress.is_work:
        return
    declared, changes = evaluation.progress.stop.files, evaluation.changes
    own = [change for change in changes if evaluation.progress.declares(change.path)]
    if undeclared := {change.path for change in changes} - {change.path for change in own}:
        where = "in its parallel wave" if evaluation.shared else "but not declared"
        message = f"Changed {where}: {list_paths(sorted(undeclared))}"
        if any(c.dirty and c.before and c.path in undeclared for c in changes):
            message += ". `paul-lint aside --all` has what was uncommitted there."
        evaluation.add(Evidence("changes", "warning", message))
    if lost := [change.path for change in own if change.discarded and change.before]:
        message = f"Uncommitted work in {list_paths(lost)} is gone; `paul-lint aside --all` has it."
        evaluation.add(Evidence("changes", "warning", message))
    untouched = [key for key in declared if not any(covers(key, change.path) for change in own)]
    if not evaluation.state.changes_of(evaluation.progress.number) and declared:
        message = "The task declares files, but nothing changed on disk."
        evaluation.add(Evidence("changes", "open", message))
    elif untouched and evaluation.progress.stop.fixes is None:
        evaluation.add(Evidence("changes", "note", f"Declared, unchanged: {list_paths(untouched)}"))


def require_judge_if_idle(evaluation: Evaluation) -> None:
    if _is_idle(evaluation) and not evaluation.vouched and not evaluation.rejected:
        message = "Nothing changed, and no judge confirmed that the task was already done."
        evaluation.add(Evidence("changes", "escalate", message))


def _is_idle(evaluation: Evaluation) -> bool:
    progress = evaluation.progress
    changed = evaluation.state.changes_of(progress.number)
    if evaluation.inline and not any(item.verdict == "pass" for item in evaluation.evidence):
        # The person's other edits say nothing about the task.
        changed = [change for change in changed if progress.declares(change.path)]
    return progress.is_work and bool(progress.stop.files) and not changed
