"""What a command does, and what a name says about that."""

from __future__ import annotations

import re
from collections.abc import Mapping
from enum import Enum


class Effect(Enum):
    """The value completes "it …"."""

    CHECKS = "tests, builds or lints"
    ASSERTS = "tests a condition"
    SEARCHES = "searches"
    SHOWS = "prints what it reads"
    FETCHES = "asks a local server"
    ECHOES = "prints its arguments"
    PREPARES = "sets up the shell"

    SERVES = "starts a server or a watcher"
    DESTROYS = "deletes or resets something"
    PUBLISHES = "deploys or pushes"
    INSTALLS = "installs something"
    WRITES = "changes files or data"
    DETACHES = "runs in the background"
    REMOTE = "contacts another machine"
    DENIED = "is denied by the configuration"
    WAIVED = "is one that the plan says not to run"
    INCOMPLETE = "holds a placeholder"
    UNREADABLE = "is not shell that paul-lint can read"
    TOO_LONG = "is too long to be a list of checks"
    UNKNOWN = "is not a known check"

    @property
    def safe(self) -> bool:
        return self in _SAFE


_SAFE = frozenset(list(Effect)[: list(Effect).index(Effect.SERVES)])


def words(text: str) -> frozenset[str]:
    return frozenset(text.split())


def by_phrase(table: Mapping[Effect, str]) -> dict[str, Effect]:
    """Turn lists such as `ls git:log,show` into an effect for `ls`, `git log` and `git show`."""
    phrases = {}
    for effect, entries in table.items():
        for entry in entries.split():
            *stem, last = entry.split(":")
            phrases.update({" ".join([*stem, ending]): effect for ending in last.split(",")})
    return phrases


_HARMFUL_WORDS = by_phrase(
    {
        Effect.SERVES: "serve server start dev watch preview daemon listen ui open storybook",
        Effect.DESTROYS: """clean cleanup clear delete del destroy down drop erase flush fresh kill
            nuke prune purge remove reset rm rollback stop teardown truncate uninstall wipe
            downgrade""",
        Effect.PUBLISHES: "deploy deployment publish push release ship upload promote flash jib",
        Effect.REMOTE: "live",
        Effect.INSTALLS: "install reinstall bootstrap setup provision upgrade",
        Effect.WRITES: """accept apply approve bless bump commit create fix autofix gen generate
            init insert migrate populate record regen regenerate repair restart restore save seed
            send sync up update upsert write""",
    }
)
_CHECKING_WORDS = words(
    """test tests spec specs unittest pytest e2e smoke check checks selfcheck selftest runtests
    verify validate lint typecheck tsc types eslint mypy clippy vet coverage cov analyze detekt
    checkstyle"""
)
_BUILDING_WORDS = words("build compile assemble")


def name_parts(name: str) -> list[str]:
    """The lower-case words of `test:e2e`, `run_checks` or `assembleDebug`."""
    return [part.lower() for part in re.findall(r"e2e|[A-Z]?[a-z]+|[A-Z]+(?![a-z])", name)]


def harm_in(name: str) -> Effect | None:
    return next((_HARMFUL_WORDS[p] for p in name_parts(name) if p in _HARMFUL_WORDS), None)


def effect_of_name(name: str) -> Effect:
    """What a script or a target evidently does."""
    parts = name_parts(name)
    if not parts or "$" in name or "{" in name:
        return Effect.UNKNOWN
    known = _CHECKING_WORDS | _BUILDING_WORDS
    if parts[0] in known and not {"and", "then"} & set(parts):
        # After a verb these say what is checked: `verify:release`, `build:dev`.
        variants = {"release", "dev", "server"} if parts[0] != "test" else {"release"}
        parts = [part for part in parts if part not in variants]
    if harm := harm_in(" ".join(parts)):
        return harm
    if {"format", "fmt"} & set(parts) and "check" not in parts:
        return Effect.WRITES
    return Effect.CHECKS if parts[0] in known or parts[-1] in known else Effect.UNKNOWN
