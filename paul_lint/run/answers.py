"""Carries out what the person answered."""

from dataclasses import replace

from paul_lint.errors import UsageError, did_you_mean
from paul_lint.run.briefing import task_at
from paul_lint.run.decision import Choice, Question
from paul_lint.run.history import Step, net
from paul_lint.run.inline import callers_work, take_from_caller
from paul_lint.run.itinerary import own_files, route
from paul_lint.run.questions import names
from paul_lint.run.run import Run
from paul_lint.run.state import VERIFICATION, Stop, TaskState
from paul_lint.terminal import one_line


def understand(question: Question, answer: str) -> Choice:
    if choice := question.choice(answer):
        return choice
    known = [choice.answer for choice in question.choices]
    raise UsageError(
        f"'{one_line(answer, 60)}' is not an answer here.{did_you_mean(answer, known)} "
        f"{question.title}. The choices are: {', '.join(known)}."
    )


def carry_out(run: Run, question: Question, choice: Choice, text: str, slept: bool = False) -> None:
    is_free = choice is question.free_text
    answer = run.mask(text.strip()) if is_free else choice.answer
    if question.task is None:
        return run.emit("answered", steps=_leftovers(run, question, choice), answer=answer)
    progress = run.state.tasks[question.task]
    if question.kind == "inline" and choice.action == "recheck":
        return take_from_caller(run, progress)
    if choice.action == "fix":
        details = {"fix": _fix_task(run, progress, answer if is_free else "")}
    else:
        details = {}
    return run.emit(
        "answered",
        progress.number,
        _steps(run, progress, question, choice),
        answer=answer,
        action=choice.action,
        executor=choice.executor,
        guidance=answer if is_free and progress.is_work else None,
        slept=slept,
        **details,
    )


def _leftovers(run: Run, question: Question, choice: Choice) -> list[Step]:
    if choice.action != "take-back":
        return []
    changes = tuple(run.standing(question.changes))
    if edited := [change for change in question.changes if change not in changes]:
        message = (
            f"{names(edited)} was not set aside: you have edited it since the question. "
            "`paul-lint aside --all` has it as it was before the run was killed."
        )
        run.notice("warning", message)
    return [Step("agent", changes), run.taking_back(changes, None, "the run was killed")]


def _steps(run: Run, progress: TaskState, question: Question, choice: Choice) -> list[Step]:
    number = progress.number
    if choice.action == "skip":
        return _rolling_back(run, progress, question)
    if choice.action == "accept" and progress.attempts:
        return [_bringing_back(run, progress)]
    if choice.action in ("retry", "redo"):
        return [run.taking_back(question.changes, number, "the task must not change it")]
    return []


def _bringing_back(run: Run, progress: TaskState) -> Step:
    changes = progress.attempts[-1].put_back
    if edited := [c for c in changes if run.workspace.capture(c.path) != c.before]:
        message = f"The agent's version of {names(edited)} stays aside: you have edited it since."
        run.notice("warning", message, progress.number)
    return Step("paul-lint", tuple(c for c in changes if c not in edited), progress.number)


def _rolling_back(run: Run, progress: TaskState, question: Question) -> list[Step]:
    """Undeclared edits that the person has not been shown stay, as do files edited since."""
    number, why = progress.number, "the task was skipped"
    seen = callers_work(run, progress)[0] if question.kind == "inline" else ()
    changes = net([*run.state.steps_of(number), *seen])
    step = run.taking_back(
        (c for c in changes if not seen or progress.declares(c.path)), number, why
    )
    taken = {change.path for change in step.changes}
    if left := [change for change in changes if change.path not in taken]:
        message = (
            f"{progress.title} was not rolled back in {names(left)}: those edits may be yours."
        )
        run.notice("warning", message, number)
    return [*seen, step]


def _fix_task(run: Run, failed: TaskState, complaint: str) -> Stop:
    """A task over the plan's files that mends what a checkpoint or the verification found."""
    job, tasks = run.job, run.state.tasks
    checkpoint = task_at(job, failed.stop)
    if checkpoint:
        found = [f"The person checked the work and found:\n{complaint}"]
        found += [f"What was built:\n{checkpoint.text('what-built')}"]
        found += [f"How the person checks it:\n{checkpoint.text('how-to-verify')}"]
    else:
        found = ["The plan's final verification failed:", *failed.feedback]
        found += [f"The person says: {complaint}"] if complaint else []
    fields = {
        "action": "\n\n".join(["Mend the work of this plan, and change nothing else.", *found]),
        "done": "What was found wrong is mended.",
    }
    # A fix must not break what has just been verified.
    final = tasks.get(VERIFICATION)
    if final and final.status == "accepted" and not final.overruled:
        fields["verify"] = job.plan.section("verification")
    declared = dict.fromkeys(key for task in tasks.values() for key in task.stop.files)
    stop = Stop(
        number=max(tasks) + 1,
        type="auto",
        name=f"Fix: {one_line(complaint, 60) or 'the final verification'}",
        executor="",
        files=tuple(key for key in declared if key not in own_files(job)),
        fixes=failed.number,
        fields=fields,
    )
    task = task_at(job, stop)
    assert task
    assignment = route(job, [task]).assignments[stop.number]
    return replace(stop, executor=assignment.executor, reason=assignment.reason)
