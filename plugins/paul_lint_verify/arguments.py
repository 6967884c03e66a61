"""Reads a program's name, subcommand and flags against the tables."""

from __future__ import annotations

import re
from collections.abc import Sequence

from paul_lint_verify import programs
from paul_lint_verify.effects import Effect, effect_of_name, harm_in, words
from paul_lint_verify.syntax import Word

STEMS = frozenset(
    phrase.rsplit(" ", cut)[0]
    for phrase in (*programs.EFFECTS, *programs.WRAPPERS)
    for cut in (0, 1, 2)
)
"""Each listed phrase, and its beginnings."""

_KEPT_IN_PROJECTS = words("gradlew mvnw manage.py rails rspec")
_CHECKING_SUBCOMMANDS = words("lint check typecheck validate verify")
_GIT_LISTING_FLAGS = words("-l --list -a -r -v -vv --show-current")
_TEST_FILE = re.compile(r"test_(?!and_)\w+\.py|[\w.-]+[._](?:test|spec)\.\w+")


def program_name(path: str) -> str:
    """`python` for `.venv/Scripts/python3.exe`. A project's own script keeps its path."""
    folder, _, name = path.rpartition("/")
    name = name.removesuffix(".exe").removesuffix(".cmd").removesuffix(".bat")
    installed = folder.endswith(("bin", "Scripts")) and folder not in ("bin", "./bin")
    if folder and not installed and name not in _KEPT_IN_PROJECTS:
        return path
    unversioned = "python" if name == "py" else name.rstrip("0123456789.-")
    return unversioned if unversioned in ("python", "pip", "clang-format", "clang-tidy") else name


def operands(program: str, args: Sequence[str]) -> list[str]:
    """The arguments that are neither flags nor their values."""
    takes_value = programs.VALUE_FLAGS.get(program, frozenset())
    return [
        arg
        for before, arg in zip(["", *args], args, strict=False)
        if not arg.startswith("-") and before not in takes_value
    ]


def after_flags(program: str, argv: Sequence[Word]) -> Sequence[Word]:
    """Skip the flags that are known. An unknown one stays, since it may take a value."""
    takes_value = programs.VALUE_FLAGS.get(program, frozenset())
    at = 0
    while at < len(argv):
        text = argv[at].text
        joined = text.partition("=")[0] in takes_value or text[:2] in takes_value
        if text in takes_value:
            at += 2
        elif text in programs.SWITCHES or joined or (program == "cargo" and text[:1] == "+"):
            at += 1
        else:
            break
    return argv[at:]


def subcommand(program: str, argv: Sequence[Word]) -> tuple[str, Sequence[Word]]:
    """The longest listed phrase, such as `docker compose exec`, and the words after it."""
    phrase = program
    while (rest := after_flags(program, argv)) and f"{phrase} {rest[0].text}" in STEMS:
        phrase, argv = f"{phrase} {rest[0].text}", rest[1:]
    return phrase, argv


def listed_effect(phrase: str, args: Sequence[str]) -> Effect:
    program = phrase.partition(" ")[0]
    effect = programs.EFFECTS.get(phrase) or _unlisted_effect(program, args)
    if not effect.safe:
        return effect
    if phrase == "manage.py check":
        args = [arg for arg in args if arg != "--deploy"]  # It only adds checks.
    harm = harmful_flag(program, args, checker=effect is Effect.CHECKS)
    if harm := harm or _harmful_job(program, args):
        return harm
    if phrase in programs.NEEDS_ONE_OF and programs.NEEDS_ONE_OF[phrase].isdisjoint(args):
        return Effect.WRITES
    asserts = not programs.ASSERTING_FLAGS.get(program, frozenset()).isdisjoint(args)
    return Effect.ASSERTS if effect is Effect.SHOWS and asserts else effect


def _harmful_job(program: str, args: Sequence[str]) -> Effect | None:
    found = re.finditer(programs.JOBS[program], " ".join(args)) if program in programs.JOBS else ()
    jobs = " ".join(match[match.lastindex or 0] for match in found)
    return Effect.SERVES if jobs.lower() == "run" else harm_in(jobs)


def _unlisted_effect(program: str, args: Sequence[str]) -> Effect:
    named = operands(program, args)
    if program == "git" and named[:1] in (["branch"], ["tag"], ["remote"]):
        flags = set(args) - set(named)
        if flags <= _GIT_LISTING_FLAGS and (len(named) == 1 or flags & {"-l", "--list"}):
            return Effect.SHOWS
    builds_and_runs = program in ("cargo", "dotnet") and named[:1] == ["run"] and "--" in args
    if builds_and_runs and args[-1] in ("--help", "--version") and not any(map(harm_in, named)):
        return Effect.SHOWS
    return Effect.CHECKS if (program, *named[:1]) == ("coverage", "report") else Effect.UNKNOWN


def harmful_flag(program: str, args: Sequence[str], *, checker: bool) -> Effect | None:
    for arg in args:
        flag, _, value = arg.partition("=")
        if not flag.startswith("-") or value == "false":
            continue
        if checker and flag in programs.HARMFUL_FLAGS:
            return programs.HARMFUL_FLAGS[flag]
        # `-uo` is two flags; pytest's `-rf` is one with a value.
        bundled = not flag.startswith("--") and program != "pytest"
        letters = re.split("[^a-zA-Z]", flag[1:])[0] if bundled else ""
        for spelling in (flag, *(f"-{letter}" for letter in letters)):
            if harm := programs.HARMFUL_FLAGS_OF.get(f"{program} {spelling}"):
                return harm
    return None


def script_effect(path: str, args: Sequence[str]) -> Effect:
    """A project's own program is run when its name, or its subcommand, says that it checks."""
    folder, _, file = path.rpartition("/")
    stem = file.rsplit(".", 1)[0]
    if stem in ("run", "all"):
        stem = folder.rpartition("/")[2]
    effect = Effect.CHECKS if _TEST_FILE.fullmatch(file) else effect_of_name(stem)
    if effect is Effect.UNKNOWN and not _CHECKING_SUBCOMMANDS.isdisjoint(args[:1]):
        effect = Effect.CHECKS
    told_to_act = any(harm_in(arg) for arg in args if "/" not in arg and "." not in arg)
    # A name alone is too little to accuse a script of anything.
    return effect if effect.safe and not told_to_act and "$" not in path else Effect.UNKNOWN
