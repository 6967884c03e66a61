"""Works out who does each task, and when, by asking the routing and scheduling hooks."""

from collections.abc import Sequence
from pathlib import PurePosixPath

from paul_lint.errors import PaulError, UsageError
from paul_lint.paths import is_glob
from paul_lint.plan.model import Task
from paul_lint.project import STATE_FILE, Project
from paul_lint.run.stages import INLINE, PERSON, Assignment, Job, Routing, Slot
from paul_lint.run.state import VERIFICATION, Itinerary, Stop

MODES = ("off", "auto", "parallel")


def plan_itinerary(job: Job) -> Itinerary:
    plan = job.plan
    fixed = {task.number: found for task in plan.tasks if (found := _not_delegated(job, task))}
    routing = route(job, [task for task in plan.tasks if task.number not in fixed])
    assignments = {**routing.assignments, **fixed}
    slots = job.project.hook.paul_schedule(job=job, assignments=assignments) or {
        task.number: Slot(task.number) for task in plan.tasks
    }
    if forgotten := [t.number for t in plan.tasks if t.number not in assignments.keys() & slots]:
        raise PaulError(f"The routing or scheduling plugin left out task {forgotten[0]}.")
    stops = [
        Stop(
            task.number,
            task.type,
            task.name,
            assignments[task.number].executor,
            assignments[task.number].reason,
            slots[task.number].wave,
            slots[task.number].reason,
            tuple(key for ref in task.files for key in spellings(job.project, ref.path)),
        )
        for task in sorted(plan.tasks, key=lambda task: slots[task.number].wave)
    ]
    work = [index for index, stop in enumerate(stops) if stop.executor != PERSON]
    if plan.section("verification"):
        final = Stop(VERIFICATION, "verification", "The plan's final verification", "paul-lint")
        stops.insert(work[-1] + 1 if work else len(stops), final)
    protected = {path: spellings(job.project, path) for path in plan.protected}
    return Itinerary(job.mode, tuple(stops), protected, routing.notes)


def route(job: Job, tasks: Sequence[Task]) -> Routing:
    if job.mode == "off":
        return Routing({task.number: Assignment(INLINE, "delegation is off") for task in tasks})
    if job.mode not in MODES:
        job.project.executor(job.mode)
    routing: Routing | None = job.project.hook.paul_assign(job=job, tasks=tasks)
    if routing is None:
        raise UsageError(f"No plugin routes tasks in mode '{job.mode}'. See `paul-lint plugins`.")
    return routing


def own_files(job: Job) -> tuple[str, str]:
    """The files that only the caller may edit: the running plan, and PAUL's state."""
    return job.project.key(job.plan.path.absolute()), job.project.key(STATE_FILE)


def spellings(project: Project, path: str) -> list[str]:
    """The key of `path`, and when it is a link, that of the link itself."""
    written = PurePosixPath(path)
    keys = [project.key(path)]
    if written.name not in ("", "..", "~") and not is_glob(written.name):
        keys.append(str(PurePosixPath(project.key(str(written.parent)), written.name)))
    return list(dict.fromkeys(keys))


def _not_delegated(job: Job, task: Task) -> Assignment | None:
    if task.is_checkpoint:
        return Assignment(PERSON, "checkpoints always go to the person")
    if job.mode != "off" and (own := set(own_files(job)).intersection(job.files(task))):
        return Assignment(INLINE, f"it declares {min(own)}, which no agent may change")
    return None
