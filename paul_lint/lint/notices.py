"""What the engine reports about its own work. These are listed and chosen like rules."""

from __future__ import annotations

from typing import TYPE_CHECKING

from paul_lint.lint.rule import Finding, Rule

if TYPE_CHECKING:
    from paul_lint.plan.model import Plan
    from paul_lint.project import Project


def _reported_by_the_engine(plan: Plan, project: Project) -> tuple[Finding, ...]:
    return ()


RULE_CRASHED = Rule(
    "rule-crashed",
    _reported_by_the_engine,
    "error",
    """A rule raised an exception, so the plan was not checked for what that rule looks for.

    The other rules still ran. Report it to the rule's author, and ignore that rule meanwhile.
    """,
    {},
    {},
)
UNREADABLE_FILE = Rule(
    "unreadable-file",
    _reported_by_the_engine,
    "error",
    """A plan could not be opened, so it was not checked.

    The other plans still were. To skip the file, add it to `lint.exclude`.
    """,
    {},
    {},
)
UNUSED_SUPPRESSION = Rule(
    "unused-suppression",
    _reported_by_the_engine,
    "warning",
    "A suppression that silences nothing is in the wrong place, or will hide a later mistake.",
    {"other-comment": "<!-- reviewed on Monday -->\n"},
    {"nothing-to-silence": "<!-- paul-lint: ignore invalid-suppression -->\nText.\n"},
)
INVALID_SUPPRESSION = Rule(
    "invalid-suppression",
    _reported_by_the_engine,
    "warning",
    "A suppression with a misspelt verb, an unknown rule or no rule at all silences nothing.",
    {"known-rule": "<!-- paul-lint: ignore-file unused-suppression -- kept for later -->\n"},
    {
        "misspelt-rule": "<!-- paul-lint: ignore-file unused-supression -->\n",
        "no-rule": "<!-- paul-lint: ignore -->\nText.\n",
        "unknown-verb": "<!-- paul-lint: disable unused-suppression -->\nText.\n",
    },
)

NOTICES = (RULE_CRASHED, UNREADABLE_FILE, UNUSED_SUPPRESSION, INVALID_SUPPRESSION)
ALWAYS_ON = (RULE_CRASHED.name, UNREADABLE_FILE.name)
"""Without these, a plan that was not checked would pass."""
