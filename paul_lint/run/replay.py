"""What each event does to a run's state. Events without a handler only inform."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from paul_lint.executor import Outcome
from paul_lint.run.codec import decode
from paul_lint.run.decision import Decision, Question
from paul_lint.run.history import Step
from paul_lint.run.journal import Event
from paul_lint.run.stages import Evidence, Options
from paul_lint.run.state import (
    VERIFICATION,
    AgentRun,
    Attempt,
    Itinerary,
    RunState,
    Stop,
    TaskState,
    Window,
)
from paul_lint.workspace.change import Change, Entry

Handler = Callable[[RunState, Event], None]
HANDLERS: dict[str, Handler] = {}


def advance(state: RunState, event: Event) -> None:
    steps = [decode(Step, step) for step in event.data.get("steps", ())]
    state.history += steps
    state.unwritten += [step for step in steps if step.is_written]
    state.updated = event.at
    if handler := HANDLERS.get(event.kind):
        handler(state, event)


def _handles(handler: Handler) -> Handler:
    HANDLERS[handler.__name__] = handler
    return handler


def _task(state: RunState, event: Event) -> TaskState:
    assert event.task is not None
    return state.tasks[event.task]


def _entries(encoded: dict[str, Any]) -> dict[str, Entry]:
    return {key: decode(Entry, entry) for key, entry in encoded.items()}


@_handles
def run_started(state: RunState, event: Event) -> None:
    state.id, state.plan, state.started = event.data["id"], event.data["plan"], event.at
    resumed(state, event)
    replanned(state, event)


@_handles
def resumed(state: RunState, event: Event) -> None:
    state.status, state.owner = "running", tuple(event.data["owner"])
    state.token, state.processes = event.data["token"], []
    state.limits = {name: until for name, until in state.limits.items() if until is not None}


@_handles
def replanned(state: RunState, event: Event) -> None:
    state.options = decode(Options, event.data["options"])
    state.itinerary = decode(Itinerary, event.data["itinerary"])
    if (sources := _entries(event.data["sources"])) != state.sources:
        state.sources = state.seen_sources = sources
        if state.run_question and state.run_question.kind == "revision":
            state.run_question = None
    earlier, state.tasks = state.tasks, {}
    for stop in state.itinerary.stops:
        fixes = (task for task in earlier.values() if task.stop.fixes == stop.number)
        state.tasks |= {task.number: task for task in fixes}
        task = earlier.get(stop.number) or TaskState(stop)
        if task.stop.executor != stop.executor:
            task.stand_in, task.on_fallback = None, False
        task.stop = replace(stop, executor=task.stop.executor) if task.finished else stop
        state.tasks[stop.number] = task


@_handles
def revision_dropped(state: RunState, event: Event) -> None:
    state.seen_sources, state.run_question = _entries(event.data["sources"]), None


@_handles
def notice(state: RunState, event: Event) -> None:
    if event.data["level"] == "warning" and event.data["message"] not in state.warnings:
        state.warnings.append(event.data["message"])


@_handles
def window_opened(state: RunState, event: Event) -> None:
    state.window = decode(Window, event.data["window"])
    if state.window.author == "agent":
        state.wave = state.window.tasks
    for number in state.window.tasks:
        task = state.tasks[number]
        task.first_snapshot = task.first_snapshot or state.window.snapshot


@_handles
def process_started(state: RunState, event: Event) -> None:
    state.processes.append((event.data["pid"], event.data["created"]))


@_handles
def window_closed(state: RunState, event: Event) -> None:
    assert state.window
    for task in (state.tasks[number] for number in state.window.tasks):
        if task.status == "running" or (task.question and task.question.kind == "inline"):
            task.status, task.question = "evaluating", None
            task.attempts[-1].finished = task.attempts[-1].finished or event.at
            task.attempts[-1].voided = event.data.get("voided")
    for number, diff in _entries(event.data.get("diffs", {})).items():
        state.tasks[int(number)].attempts[-1].diff = diff
    state.snapshots += [state.window.snapshot, event.data["snapshot"]]
    state.window = None
    if event.data.get("question"):
        asked(state, event)


@_handles
def attempt_started(state: RunState, event: Event) -> None:
    task = _task(state, event)
    prompt = event.data.get("prompt")
    attempt = Attempt(event.data["executor"], event.at, len(state.history))
    attempt.prompt, attempt.is_fallback = prompt and decode(Entry, prompt), task.on_fallback
    task.attempts.append(attempt)
    task.status = "running" if prompt else "evaluating"
    if event.data.get("question"):
        asked(state, event)


@_handles
def attempt_finished(state: RunState, event: Event) -> None:
    attempt = _task(state, event).attempts[-1]
    attempt.finished, attempt.outcome = (
        event.data["finished"],
        decode(Outcome, event.data["outcome"]),
    )
    _remember_limit(state, attempt.executor, attempt.outcome)


@_handles
def review_finished(state: RunState, event: Event) -> None:
    review = decode(AgentRun, event.data["review"])
    _task(state, event).attempts[-1].reviews.append(review)
    _remember_limit(state, review.executor, review.outcome)


def _remember_limit(state: RunState, executor: str, outcome: Outcome) -> None:
    if outcome.failure and outcome.failure.kind == "quota":
        state.limits[executor] = outcome.failure.resets_at


@_handles
def put_back(state: RunState, event: Event) -> None:
    attempt = _task(state, event).attempts[-1]
    changes = [decode(Change, change) for change in event.data["changes"]]
    (attempt.held if event.data["held"] else attempt.put_back).extend(changes)


@_handles
def attempts_voided(state: RunState, event: Event) -> None:
    for task in (state.tasks[number] for number in event.data["tasks"]):
        task.attempts[-1].voided = event.data["why"]
        task.alone |= event.data["split"]


@_handles
def written(state: RunState, event: Event) -> None:
    state.unwritten = []


@_handles
def decided(state: RunState, event: Event) -> None:
    task, decision = _task(state, event), decode(Decision, event.data["decision"])
    if task.status == "evaluating":
        attempt = task.attempts[-1]
        attempt.evidence = tuple(decode(Evidence, item) for item in event.data["evidence"])
        attempt.decision, attempt.decided = decision, event.at
        _take_in_attempt(task, attempt)
    if decision.action == "accept":
        task.status = "accepted"
    elif decision.action in ("retry", "redo"):
        task.status = "pending"
        task.retries += decision.action == "retry"
        if decision.executor and decision.executor != task.executor:
            task.stand_in = decision.executor
            task.on_fallback = decision.executor != task.stop.executor
    else:
        task.escalated |= decision.action == "escalate"
        asked(state, event)


def _take_in_attempt(task: TaskState, attempt: Attempt) -> None:
    if attempt.voided:
        return
    if attempt.outcome and attempt.outcome.failure:
        task.redos += 1
        task.failed.append(attempt.executor)
        return
    task.redos, task.failed = 0, []
    against = (item for item in attempt.evidence if item.verdict in ("reject", "escalate"))
    task.feedback = tuple(f"{item.message}\n{item.detail}".strip() for item in against)


@_handles
def asked(state: RunState, event: Event) -> None:
    question = decode(Question, event.data["question"])
    if question.task is None:
        state.run_question = question
    else:
        task = state.tasks[question.task]
        task.status, task.question = "asking", question


@_handles
def answered(state: RunState, event: Event) -> None:
    if event.task is None:
        state.run_question = None
        return
    task, action = _task(state, event), event.data["action"]
    assert task.question
    if task.question.kind == "inline":
        state.window = None
    if task.question.kind == "quota":
        task.stand_in, task.on_fallback = None, False
    if not event.data.get("slept"):
        task.redos = 0
    if task.question.kind == "quota" and event.data["answer"] == "retry":
        state.limits = {}
    state.limits.pop(event.data.get("executor") or "", None)
    task.overruled = action == "accept" and task.question.kind in ("escalation", "quota")
    task.answers += filter(None, [event.data["answer"]])
    task.guidance += filter(None, [event.data.get("guidance")])
    task.question, task.failed = None, []
    if executor := event.data.get("executor"):
        task.stand_in, task.on_fallback = executor, False
    _act(state, task, action, event)


def _act(state: RunState, task: TaskState, action: str, event: Event) -> None:
    task.status = "pending"
    if action in ("accept", "skip"):
        task.status = "accepted" if action == "accept" else "skipped"
    elif action == "retry":
        task.retries += 1
    elif action == "recheck" and task.is_work:
        task.status = "evaluating"
        task.attempts[-1].put_back, task.attempts[-1].held = [], []
        task.attempts[-1].rechecked = True
    elif action == "recheck":
        task.attempts.append(Attempt(task.stop.executor, event.at, len(state.history)))
        task.status = "evaluating"
    elif action == "fix":
        fix = TaskState(decode(Stop, event.data["fix"]))
        ordered = list(state.tasks.values())
        ordered.insert(list(state.tasks).index(task.number), fix)
        state.tasks = {each.number: each for each in ordered}


@_handles
def committed(state: RunState, event: Event) -> None:
    _task(state, event).commit = event.data["commit"]


@_handles
def concluded(state: RunState, event: Event) -> None:
    _task(state, event).concluded = True


@_handles
def completing(state: RunState, event: Event) -> None:
    state.completing, state.completing_step = event.at, len(state.history)


@_handles
def run_paused(state: RunState, event: Event) -> None:
    state.status = event.data["status"]


@_handles
def run_ended(state: RunState, event: Event) -> None:
    state.status, state.window, state.run_question = event.data["status"], None, None
    for task in state.tasks.values():
        task.question = None


@_handles
def task_undone(state: RunState, event: Event) -> None:
    """The task is to do again, and so is each later check that vouched for it."""
    state.status, state.completing, state.window = "stopped", None, None
    numbers = list(state.tasks)
    for task in (state.tasks[n] for n in numbers[numbers.index(_task(state, event).number) :]):
        vouches = task.number == VERIFICATION or task.stop.type == "checkpoint:human-verify"
        is_out = task.question is not None and task.question.kind == "inline"
        if task.number == event.task or vouches or is_out:
            state.tasks[task.number] = TaskState(task.stop, attempts=task.attempts)
