"""Makes a lint rule of each entry under `house-rules`."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping
from functools import partial
from typing import Any

from paul_lint import Finding, Plan, Project, Rule, Task, config_error, is_under
from paul_lint_house import KEY, TASK_FIELDS
from paul_lint_house.conditions import meets, outcomes, patterns

Settings = Mapping[str, Any]


def house_rules(project: Project) -> list[Rule]:
    rules = []
    for name, settings in project.config[KEY].items():
        for keys, message in _mistakes(name, settings):
            raise config_error(project, (KEY, name, *keys), message)
        why = settings.get("why") or settings["message"]
        severity = settings.get("severity", "error")
        rules.append(Rule(name.lower(), partial(_check, settings), severity, why, {}, {}))
    return rules


def _mistakes(name: str, settings: Settings) -> Iterator[tuple[tuple[str, ...], str]]:
    """What the schema cannot say. Each would make a rule that never fires, or always does."""
    if not re.fullmatch(r"\w[\w.-]*", name):
        yield (), f"'{name}' cannot name a rule. Use letters, digits and dashes."
    if not settings["message"].strip():
        yield ("message",), "The message is empty. Say what the plan's author should do."
    if not (settings.get("require") or settings.get("forbid")):
        yield (), f"'{name}' checks nothing. Add `require` or `forbid`, with a condition."
    for group in ("when", "require", "forbid"):
        for key, wanted in settings.get(group, {}).items():
            if wanted in ("", {}):
                yield (group, key), f"'{key}' is empty. Put a pattern that starts with # in quotes."
            if key in ("type", *TASK_FIELDS) and settings.get("each") != "task":
                yield (group, key), f"'{key}' is a part of a task. Add `each: task` to '{name}'."


def _check(settings: Settings, plan: Plan, project: Project) -> Iterator[Finding]:
    if "plans" in settings and not is_under(project, plan.path, patterns(settings["plans"])):
        return
    message = " ".join(settings["message"].split())
    for task in _subjects(settings, plan):
        for outcome in outcomes(plan, task, settings.get("require", {})):
            if not next(outcome.matches, None):
                yield Finding(outcome.place, f"{message} (found {outcome.lack})")
        for outcome in outcomes(plan, task, settings.get("forbid", {})):
            for match in outcome.matches:
                yield Finding(match.span, f"{message} (found {match.found})")


def _subjects(settings: Settings, plan: Plan) -> list[Task | None]:
    """Checkpoints have other fields, so they are checked only by a rule that speaks of types."""
    when = settings.get("when", {})
    subjects: list[Task | None] = [None]
    if settings.get("each") == "task":
        any_type = any("type" in settings.get(group, {}) for group in ("when", "require", "forbid"))
        subjects = [task for task in plan.tasks if any_type or not task.is_checkpoint]
    return [subject for subject in subjects if meets(plan, subject, when)]
