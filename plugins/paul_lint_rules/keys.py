"""Rules on which keys the frontmatter has."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import TYPE_CHECKING

from paul_lint import Finding, Fix, Span, Text, rule
from paul_lint_rules.damage import has_conflicted_frontmatter
from paul_lint_rules.samples import TASKS, front
from paul_lint_rules.spelling import meant
from paul_lint_rules.wording import line_of, quote, rewording, source, whole_lines

if TYPE_CHECKING:
    from paul_lint import Field, Plan, Project

_REQUIRED = ("phase", "plan", "type", "wave", "depends_on", "files_modified", "autonomous")
_KNOWN = (*_REQUIRED, "plan_type", "delegation")
_OTHER_WORDS = {
    "delegate": "delegation",
    "delegated": "delegation",
    "delegation_mode": "delegation",
    "delegacja": "delegation",
    "depends": "depends_on",
    "depends_upon": "depends_on",
    "dependent_on": "depends_on",
    "modified_files": "files_modified",
    "files_modify": "files_modified",
    "files_changed": "files_modified",
    "autonomy": "autonomous",
}
_BURIED = r"\A[^#]{1,300}?\n---[ \t\r]*\n(?:[\w \t-].*\n){0,60}?(delegation): *(?!off)\w"
_EFFECTS = {
    "delegation": "so nothing is delegated",
    "depends_on": "so the plan would start before those that it needs",
}


@lru_cache(maxsize=512)
def _intended(key: str) -> str | None:
    if key in _KNOWN:
        return None
    return meant(key, _KNOWN) or _OTHER_WORDS.get(key.replace("-", "_"))


@rule(
    "misspelt-key",
    passes={"a-key-of-your-own": front("owner: ada", "tags: [auth]")},
    fails={"delegation": front("delegaton: auto"), "dash": front("files-modified: [src/login.py]")},
)
def misspelt_key(plan: Plan, project: Project) -> Iterator[Finding]:
    """Unknown keys are ignored, so a near miss of a known key silently does nothing.

    It is an error for `delegation`, which then means off, and for a `depends_on` with entries.
    """
    for entry in plan.frontmatter:
        known = _intended(entry.key.value.lower())
        if known and not plan.field(known):
            effect = _EFFECTS.get(known) if entry.value else None
            yield Finding(
                entry.key.span,
                f"{quote(entry.key.value)} is not a known key, {effect or 'so it is ignored'}. "
                f"Did you mean '{known}'?",
                rewording(plan, entry.key, known),
                "error" if effect else None,
            )


@rule(
    "duplicate-key",
    "error",
    passes={"once-each": front("phase: 01-example", "plan: 01")},
    fails={
        "two-values": front("delegation: auto", "delegation: off"),
        "same-value": front("wave: 1", "wave: 1"),
    },
)
def duplicate_key(plan: Plan, project: Project) -> Iterator[Finding]:
    """Of two entries with one key, the last silently wins.

    It is only a warning when they agree, or when the key is one of your own.
    """
    if has_conflicted_frontmatter(plan):
        return
    seen: dict[str, Field] = {}
    for entry in plan.frontmatter:
        key = entry.key.value.lower()
        earlier, seen[key] = seen.get(key), entry
        if earlier is None:
            continue
        same = source(plan, earlier.span).strip() == source(plan, entry.span).strip()
        removal = Fix("Delete the repeat", ((whole_lines(plan, entry.span), ""),))
        # PAUL 1.4 writes `type: Plan` for its own index, next to where `type: execute` stood.
        harmless = same or key == "type" or key not in _KNOWN
        yield Finding(
            entry.key.span,
            f"{quote(entry.key.value)} is already set on line {line_of(plan, earlier.span)}"
            f"{'' if same else ', and only the last counts'}. Keep one.",
            removal if same else None,
            "warning" if harmless else None,
        )


@rule(
    "misplaced-key",
    passes={"inside": front("plan: 01", "delegation: auto") + TASKS},
    fails={
        "below-the-line": front("plan: 01") + "delegation: auto\n\n" + TASKS,
        "words-above": "Here is the plan:\n" + front("delegation: auto") + TASKS,
    },
)
def misplaced_key(plan: Plan, project: Project) -> Iterator[Finding]:
    """A key below the closing `---` is only text, as is frontmatter that does not come first.

    For `delegation` that means off, and an error.
    """
    if plan.frontmatter_state == "absent" and (buried := re.search(_BURIED, plan.text[:3000])):
        yield Finding(
            Span(*buried.span(1)),
            "Text stands above the frontmatter, so 'delegation' is not read and nothing is "
            "delegated. Start the plan with its '---'.",
            severity="error",
        )
    if plan.frontmatter_state != "valid":
        return
    end = plan.frontmatter_span.end
    closing, _, below = plan.text[end : end + 200].partition("\n")
    key, colon, _ = below.lstrip().partition(":")
    if colon and key in _KNOWN and not plan.field(key):
        start = plan.text.index(key, end + len(closing))
        yield Finding(
            Span(start, start + len(key)),
            f"'{key}' stands below the frontmatter, {_EFFECTS.get(key, 'so it is ignored')}. "
            "Move it above the closing '---'.",
            severity="error" if key in _EFFECTS else None,
        )


_ALL = ("phase: 01-example", "plan: 01", "type: execute", "wave: 1", "depends_on: []")


@rule(
    "missing-key",
    passes={"short-on-purpose": front("phase: 01-example", "plan: 01") + TASKS},
    fails={
        "no-frontmatter": TASKS,
        "no-plan-number": front("phase: 01-example") + TASKS,
        "all-but-one": front(*_ALL, "files_modified: [src/login.py]") + TASKS,
    },
)
def missing_key(plan: Plan, project: Project) -> Iterator[Finding]:
    """PAUL files a plan by its `phase` and `plan`, and orders plans by the other keys.

    Short frontmatter, as in a quick fix, needs only those two. Frontmatter that has every other
    key has lost one.
    """
    # A plan with no tasks has its one finding, unless it set out to follow the format.
    follows_format = plan.tasks or plan.field("phase") or plan.field("plan")
    if plan.frontmatter_state == "broken" or not follows_format:
        return
    if plan.frontmatter_state == "absent":
        message = (
            "The plan has no frontmatter. Start it with 'phase' and 'plan' between '---' lines."
        )
        yield Finding(Span(0, 0), message)
        return
    absent = [key for key in _REQUIRED if not plan.field(key)]
    if "type" in absent and plan.field("plan_type"):
        absent.remove("type")
    if len(absent) > 1 or not plan.tasks:
        absent = [key for key in absent if key in ("phase", "plan")]
    if absent:
        misspelt = {_intended(entry.key.value.lower()) for entry in plan.frontmatter}
        absent = [key for key in absent if key not in misspelt]
    if absent:
        names = " and no ".join(map(quote, absent))
        advice = "Add it." if len(absent) == 1 else "Add them."
        yield Finding(_place_of(plan, absent[0]).span, f"The frontmatter has no {names}. {advice}")


def _place_of(plan: Plan, key: str) -> Text:
    """The key that would come before `key`, or else the first one."""
    earlier = filter(None, map(plan.field, reversed(_REQUIRED[: _REQUIRED.index(key)])))
    entry = next(earlier, plan.frontmatter[0] if plan.frontmatter else None)
    return entry.key if entry else Text(key)
