"""What the person is asked, and what each answer would do."""

from collections.abc import Iterable, Iterator, Sequence

from paul_lint.plan.model import Task
from paul_lint.run.decision import Action, Choice, Decision, Question, Situation
from paul_lint.run.state import TaskState
from paul_lint.terminal import list_paths
from paul_lint.workspace.change import Change

STOP = Choice("stop", "stop", "stop here, keeping everything; `apply` asks again")
_SHOWN = {"decision", "context", "options", "what-built", "how-to-verify"}
_SHOWN |= {"action", "instructions", "verification", "resume-signal", "name"}
_MOST_EVIDENCE = 6
_LONGEST_DETAIL = 400


def checkpoint(task: Task) -> Question:
    title = f"Task {task.number} is a {task.type.partition(':')[2] or 'human-verify'} checkpoint"
    free_text: Choice | None
    if task.type == "checkpoint:decision":
        details = [task.text("decision"), task.text("context"), *_options(task)]
        choices = [Choice(o.id, "accept", o.name or o.id) for o in task.options if o.id]
        free_text = None if choices else Choice("TEXT", "accept", "your decision")
    elif task.type == "checkpoint:human-action":
        details = [task.text("action"), task.text("instructions")]
        choices = [
            Choice("done", "recheck", "you have done it; its verification follows"),
            Choice("skip", "skip", "go on without it"),
        ]
        free_text = Choice("TEXT", "recheck", "as done; later tasks are told the text")
    else:
        details = [task.text(tag) for tag in ("what-built", "action", "how-to-verify")]
        choices = [Choice("approved", "accept", "go on")]
        free_text = Choice("TEXT", "fix", "what is wrong; it becomes a fix task")
    # Real checkpoints also keep their text in tags of their own.
    details += [f"{tag}: {body.value}" for tag, body in task.fields.items() if tag not in _SHOWN]
    shown = tuple(filter(None, details)) or (task.name,)
    return Question(task.type, title, shown, (*choices, STOP), free_text, task=task.number)


def inline(progress: TaskState, prompt: str) -> Question:
    return Question(
        "inline",
        f"{progress.title} is yours to do: {progress.stop.name}",
        (prompt,),
        (
            Choice("done", "recheck", "evaluate it"),
            Choice("skip", "skip", "roll back its declared files and go on without it"),
            STOP,
        ),
        unanswered="recheck",
        task=progress.number,
    )


def quota(situation: Situation, decision: Decision) -> Question:
    again: Action = "recheck" if situation.reviewing else "redo"
    choices = [Choice("retry", again, "try again now, although the limit may not have reset")]
    if situation.reviewing:
        choices.append(Choice("accept", "accept", "go on without a judge; listed as unverified"))
    else:
        choices += _executors(situation, "redo")
    return Question(
        "quota",
        f"{situation.progress.title} is waiting: {decision.reason}",
        choices=(*choices, _skip(situation), STOP),
        unanswered=again,
        task=situation.progress.number,
        until=decision.until,
    )


def escalation(situation: Situation, decision: Decision) -> Question:
    progress = situation.progress
    free_text: Choice | None = None
    if progress.is_work:
        choices = list(_ways_on(situation))
        free_text = Choice("TEXT", choices[0].action, "try again with this guidance")
    else:
        choices = [
            Choice("retry", "recheck", "verify again"),
            Choice("accept", "accept", "go on; it is listed as unverified"),
        ]
        if situation.task is None:
            choices.insert(0, Choice("fix", "fix", "add a fix task for what failed"))
            free_text = Choice("TEXT", "fix", "add a fix task with this guidance")
        else:
            choices.insert(0, Choice("done", "recheck", "you have done it now"))
    return Question(
        "escalation",
        f"{progress.title} needs you: {decision.reason}",
        tuple(_evidence(situation)),
        (*choices, _skip(situation), STOP),
        free_text,
        task=progress.number,
        changes=tuple(progress.attempts[-1].held) if progress.attempts else (),
    )


def leftovers(changes: Sequence[Change]) -> Question:
    return Question(
        "leftovers",
        "The run was killed, and these files have changed since. Some edits may be yours",
        tuple(f"{change.kind}: {change.path}" for change in changes[:50])
        + ((f"and {len(changes) - 50} more",) if len(changes) > 50 else ()),
        (
            Choice("retry", "take-back", "set these changes aside, and redo the interrupted work"),
            Choice("keep", "keep", "keep them as yours, and redo the interrupted work"),
            STOP,
        ),
        changes=tuple(changes),
    )


def names(changes: Iterable[Change]) -> str:
    return list_paths(change.path for change in changes)


def _ways_on(situation: Situation) -> Iterator[Choice]:
    attempts = situation.progress.attempts
    put_back, held = (attempts[-1].put_back, attempts[-1].held) if attempts else ([], [])
    evaluated = not (situation.failure or situation.voided)
    again: Action = "retry" if evaluated else "redo"
    first = f"put back {names(held)} and " if held else ""
    yield Choice("retry", again, f"{first}try again")
    with_back = f", and bring back its changes to {names(put_back)}" if put_back else ""
    yield Choice("accept", "accept", f"accept the work as it is{with_back}")
    if evaluated:
        yield Choice("recheck", "recheck", "evaluate again, after you have mended it")
    yield from _executors(situation, again, first)


def _executors(situation: Situation, action: Action, first: str = "") -> Iterator[Choice]:
    for name, executor in sorted(situation.job.project.executors.items()):
        if executor.installed():
            yield Choice(name, action, f"{first}give the task to {executor.label}", name)


def _skip(situation: Situation) -> Choice:
    changes = situation.state.changes_of(situation.progress.number)
    rolled_back = f"roll back {names(changes)} and " if changes else ""
    return Choice("skip", "skip", f"{rolled_back}go on without it")


def _evidence(situation: Situation) -> Iterator[str]:
    against = [item for item in situation.evidence if item.verdict in ("reject", "escalate")]
    for item in against[:_MOST_EVIDENCE]:
        cut = "…" if len(item.detail) > _LONGEST_DETAIL else ""
        yield f"{item.message}\n{cut}{item.detail[-_LONGEST_DETAIL:]}".strip()
    if len(against) > _MOST_EVIDENCE:
        yield f"`paul-lint report` shows {len(against) - _MOST_EVIDENCE} more."


def _options(task: Task) -> Iterator[str]:
    for option in task.options:
        sides = (
            f"\n  {sign} {text}" for sign, text in (("+", option.pros), ("-", option.cons)) if text
        )
        yield f"{option.id}: {option.name}{''.join(sides)}"
