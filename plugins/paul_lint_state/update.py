"""Tells PAUL's files that a run has completed. Doing it twice gives the same bytes."""

import re
from collections.abc import Callable, Iterator
from itertools import count
from pathlib import Path

from paul_lint import STATE_FILE, Conclusion, Job, RunState, current_plan, plan_id
from paul_lint_state.document import UnknownShape
from paul_lint_state.facts import Applied, Choice
from paul_lint_state.log import SIGNATURE, render_log
from paul_lint_state.manifest import update_json, update_ledger, update_toml
from paul_lint_state.state_md import names_plan, update_state

MAX_BYTES = 4 * 1024 * 1024
LEDGER = ".paul/ledger.toml"
_MANIFESTS = {".paul/paul.toml": update_toml, ".paul/paul.json": update_json}


def record_completion(conclusion: Conclusion) -> None:
    job, root = conclusion.job, conclusion.job.project.root
    plan = root / conclusion.state.plan
    has_home = (root / ".paul").is_dir()
    if not has_home and not plan.is_relative_to(root):
        return
    other = _other_open_plan(root, plan)
    applied = _facts(conclusion, plan, _log_path(job, plan), is_current=other is None)
    # The log comes first, so that STATE.md never names a file that is not there.
    conclusion.write(applied.log, render_log(conclusion.state, applied).encode())
    if not has_home:
        return
    missing: list[str] = []

    def state(data: bytes, applied: Applied) -> bytes:
        updated = update_state(data, applied)
        missing.extend(updated.missing)
        return updated.data

    if (root / STATE_FILE).exists():
        _update(conclusion, STATE_FILE, state, applied)
    if manifest := next((name for name in _MANIFESTS if (root / name).exists()), None):
        _update(conclusion, manifest, _MANIFESTS[manifest], applied)
    _update(conclusion, LEDGER, update_ledger, applied)
    if missing:
        conclusion.notice("warning", f"{STATE_FILE} has no {' and no '.join(missing)} to update.")
    if other:
        conclusion.notice(
            "warning",
            f"PAUL's loop is on plan {plan_id(other)}, so its position was left as it is. "
            f"To close {applied.plan}, run /paul:unify {conclusion.state.plan}",
        )


def _update(
    conclusion: Conclusion, name: str, edit: Callable[[bytes, Applied], bytes], applied: Applied
) -> None:
    path = conclusion.job.project.root / name
    try:
        data = edit(_read(path), applied)
    except UnknownShape as error:
        message = f"{name} was left alone: {error}. The run is logged in {applied.log}."
        conclusion.notice("warning", message)
    else:
        conclusion.write(name, data)


def _read(path: Path) -> bytes:
    """The file's bytes, or none when it is absent."""
    if path.is_symlink():
        raise UnknownShape("it is a symbolic link")
    if not path.exists():
        return b""
    if not path.is_file() or path.stat().st_size > MAX_BYTES:
        raise UnknownShape(f"it is not a file of at most {MAX_BYTES >> 20} MB")
    try:
        return path.read_bytes()
    except OSError as error:
        raise UnknownShape(f"it cannot be read ({error.strerror})") from error


def _other_open_plan(root: Path, plan: Path) -> Path | None:
    """The unfinished plan that PAUL's loop is on, if it is not this one."""
    current = current_plan(root)
    if current is None or current.resolve() == plan.resolve():
        return None
    try:
        return None if names_plan(_read(root / STATE_FILE), plan_id(plan)) else current
    except UnknownShape:
        return current


def _log_path(job: Job, plan: Path) -> str:
    """Beside the plan, under the first name that holds nothing of anyone else's."""
    root = job.project.root
    homes = (root, (root / ".paul").resolve())
    folder = plan.parent if any(map(plan.is_relative_to, homes)) else root / ".paul"
    for number in count(1):
        path = folder / f"{plan_id(plan)}-APPLY{f'-{number}' * (number > 1)}.md"
        try:
            earlier = _read(path)
        except UnknownShape:
            continue
        if not earlier or SIGNATURE.encode() in earlier:
            break
    return job.project.key(path)


def _facts(conclusion: Conclusion, plan: Path, log: str, is_current: bool) -> Applied:
    job, state = conclusion.job, conclusion.state
    planned = [task for task in state.tasks.values() if task.number and task.stop.fixes is None]
    phase = re.match(r"0*(\d{1,9}(?:\.\d+)?)", plan_id(plan))
    return Applied(
        plan=plan_id(plan),
        plan_path=state.plan.removeprefix(".paul/"),
        phase=phase[1] if phase else "",
        at=conclusion.at,
        done=sum(task.status == "accepted" for task in planned),
        total=len(planned),
        log=log,
        choices=tuple(_choices(job, state)),
        is_current=is_current,
        verification=_unmet_verification(state),
    )


def _unmet_verification(state: RunState) -> str:
    final = next((task for task in state.tasks.values() if not task.number), None)
    if final and final.status == "skipped":
        return "skipped"
    return "accepted against the evidence" if final and final.overruled else ""


def _choices(job: Job, state: RunState) -> Iterator[Choice]:
    for task in job.plan.tasks:
        progress = state.tasks.get(task.number)
        decided = progress and progress.status == "accepted" and task.type == "checkpoint:decision"
        if decided and progress and progress.answers:
            answer = progress.answers[-1]
            name = next((option.name for option in task.options if option.id == answer), "")
            yield Choice(task.number, task.name, f"{name} ({answer})" if name else answer)
