"""What follows each kind of executor failure."""

from datetime import datetime

from paul_lint import Decision, Failure, Situation, one_line

MOST_FREE_REDOS = 3


def after_failure(situation: Situation, failure: Failure) -> Decision:
    name = situation.executor
    label = _label(situation, name)
    cause = f"{label} failed ({failure.kind.replace('_', ' ')}: {one_line(failure.detail, 160)})"
    if failure.kind in ("auth", "missing"):
        return Decision("escalate", f"{cause}. `paul-lint doctor` says how to mend it")
    redos = len(situation.failed) - 1 if situation.reviewing else situation.progress.redos
    if situation.started and redos >= MOST_FREE_REDOS:
        return Decision("escalate", f"{cause}, after {redos} free redos in a row")
    if failure.kind == "unknown":
        return Decision("redo", cause)
    if failure.kind == "timeout" and name == "codex":
        return Decision("escalate", f"{cause}. `--answer claude` gives the task to Claude")
    stand_ins = _stand_ins(situation)
    for other in stand_ins:
        if other not in situation.failed and not situation.state.exhausted(other):
            return Decision("redo", cause, other, log=_log_line(situation, failure, other))
    if failure.kind == "timeout":
        return Decision("escalate", cause)
    return _wait(situation, cause, [name, *stand_ins])


def _stand_ins(situation: Situation) -> list[str]:
    """Claude takes over from Codex only where the plan did not ask for Codex alone."""
    shared = situation.job.mode in ("auto", "parallel", "claude")
    other = {"claude": "codex", "codex": "claude" if shared else ""}.get(situation.executor, "")
    executor = situation.job.project.executors.get(other)
    return [other] if executor and executor.installed() else []


def _wait(situation: Situation, cause: str, names: list[str]) -> Decision:
    state = situation.state
    resets = [at for name in names if state.exhausted(name) and (at := state.limits[name])]
    until = min(resets, default=None)
    when = f" before {datetime.fromtimestamp(until):%Y-%m-%d %H:%M}" if until else ""
    return Decision("wait", f"{cause}, and no executor is left{when}", until=until)


def _log_line(situation: Situation, failure: Failure, other: str) -> str:
    progress, label = situation.progress, _label(situation, situation.executor)
    onward = f"→ fallback {_label(situation, other)}" + (" (judge)" if situation.reviewing else "")
    if failure.kind in ("quota", "rate_limit"):
        return f"{progress.title}: {label} quota {onward}"
    name = one_line(progress.stop.name, 80)
    return f"{progress.title}: {name} → {label} error: {failure.kind} {onward}"


def _label(situation: Situation, name: str) -> str:
    return situation.job.project.executor(name).label
