"""Gathers what a run knows into a task's prompt."""

from collections.abc import Iterator, Sequence

from paul_lint.errors import UsageError
from paul_lint.plan.model import FileRef, Task, Text
from paul_lint.run.mentions import escape_mentions
from paul_lint.run.stages import INLINE, Brief, Job
from paul_lint.run.state import VERIFICATION, RunState, Stop, TaskState


def task_at(job: Job, stop: Stop) -> Task | None:
    """The plan's task, a fix task rebuilt from the journal, or None for the verification."""
    if stop.number == VERIFICATION:
        return None
    if stop.fixes is None:
        return job.plan.tasks[stop.number - 1]
    fields = {tag: Text(body) for tag, body in stop.fields.items()}
    return Task(stop.number, stop.type, stop.name, fields, tuple(map(FileRef, stop.files)))


def prompt_for(job: Job, state: RunState, progress: TaskState, wave: Sequence[TaskState]) -> str:
    """The exact text that the task's next attempt gets."""
    task = task_at(job, progress.stop)
    assert task
    others = (task_at(job, other.stop) for other in wave if other is not progress)
    brief = Brief(
        job,
        task,
        progress.executor,
        decisions=tuple(_decisions(job, state)),
        earlier=tuple(_summaries(state)),
        feedback=(*progress.feedback, *(f"The person says: {text}" for text in progress.guidance)),
        alongside=tuple(filter(None, others)),
    )
    prompt: str | None = job.project.hook.paul_prompt(brief=brief)
    if prompt is None:
        raise UsageError("No plugin writes prompts. See `paul-lint plugins`.")
    return closed(job, progress.executor, prompt)


def closed(job: Job, executor_name: str, prompt: str) -> str:
    """The prompt as it is sent. Whichever plugin wrote it, it attaches no file."""
    if executor_name == INLINE:
        return prompt
    closing = job.project.executor(executor_name).closing
    prompt = escape_mentions(prompt, job.project.root)
    return f"{prompt.rstrip()}\n\n{closing}" if closing else prompt


def _decisions(job: Job, state: RunState) -> Iterator[str]:
    for progress in state.tasks.values():
        task = task_at(job, progress.stop)
        if task and task.is_checkpoint and progress.status == "accepted" and progress.answers:
            answer = progress.answers[-1]
            if task.type == "checkpoint:decision":
                name = next((option.name for option in task.options if option.id == answer), "")
                yield f"{task.name} → {answer}" + (f" ({name})" if name else "")
            elif task.type == "checkpoint:human-action":
                yield f"{task.name} → {answer}"


def _summaries(state: RunState) -> Iterator[tuple[str, str]]:
    for progress in state.tasks.values():
        if progress.is_work and progress.status == "accepted":
            outcome = progress.attempts[-1].outcome if progress.attempts else None
            yield progress.stop.name, outcome.summary if outcome else ""
