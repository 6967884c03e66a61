"""A task's commit message, in PAUL's convention: `feat(02-01): add note storage`."""

import re
from collections.abc import Sequence
from datetime import UTC, datetime

from paul_lint import Change, Plan, TaskState, one_line, plan_id

_MAX_BULLETS = 20
_VERBS = {"created": "add", "changed": "update", "deleted": "remove"}
_NUMBERING = r"(?i)^(?:task|zadanie)\s*\d[\w.]*\s*[:.)—–-]\s*(?=\S)"
_TYPE_BY_FIRST_WORD = {
    "fix": r"fix|bugfix|hotfix|repair|correct|napraw\w*|popraw\w*",
    "refactor": r"refactor\w*|rename|restructure|simplify|z?refaktor\w*",
    "perf": r"optimi[sz]e|speed up|z?optymaliz\w*|przyspiesz\w*",
    "chore": r"bump|upgrade|clean ?up|configure|s?konfigur\w*",
}
_TYPE_BY_EVERY_PATH = {
    "test": r"(?:^|/)(?:tests?/|specs?/|__tests__/|e2e/|test_[^/]*$)|[._](?:test|spec)\.\w+$",
    "docs": r"^docs?/|\.(?:md|rst|adoc)$",
}


def message(plan: Plan, task: TaskState, changes: Sequence[Change]) -> str:
    name = re.sub(_NUMBERING, "", one_line(task.stop.name))
    is_fix = plan.variant == "fix" or task.stop.fixes is not None
    kind = "fix" if is_fix else commit_type(name, [change.path for change in changes])
    bullets = [f"- {_VERBS[c.kind]} {one_line(c.path)}" for c in changes[:_MAX_BULLETS]]
    if len(changes) > _MAX_BULLETS:
        bullets.append(f"- and {len(changes) - _MAX_BULLETS} more")
    subject = f"{kind}({plan_id(plan.path).removesuffix('-FIX')}): {name}"
    return "\n".join([subject, "", *bullets, "", trailer(task), ""])


def trailer(task: TaskState) -> str:
    """Tells this attempt's commit from any other, so that a resumed run does not repeat it."""
    started = datetime.fromtimestamp(task.attempts[-1].started, UTC)
    return f"Paul-Task: {task.number}, started {started.isoformat(timespec='milliseconds')}"


def commit_type(name: str, paths: Sequence[str]) -> str:
    for kind, pattern in _TYPE_BY_EVERY_PATH.items():
        if all(re.search(pattern, path) for path in paths):
            return kind
    words = _TYPE_BY_FIRST_WORD.items()
    return next((kind for kind, word in words if re.match(rf"(?i)(?:{word})\b", name)), "feat")
