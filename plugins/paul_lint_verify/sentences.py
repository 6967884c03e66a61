"""Tells a command from a sentence, and finds where the one runs into the other."""

from __future__ import annotations

import re
from collections.abc import Sequence

from paul_lint_verify.arguments import operands, program_name
from paul_lint_verify.effects import words
from paul_lint_verify.policy import Policy
from paul_lint_verify.programs import SEARCHERS
from paul_lint_verify.syntax import Chain, Simple, Word
from paul_lint_verify.wording import PROSE_WORDS

_WHOLE_COMMANDS = words(
    """pytest ctest mypy pyright tsc vue-tsc jest vitest mocha rspec phpunit tox flake8 actionlint
    ninja rubocop vite popd pest ansible-lint"""
)
_WHOLE_WHEN_ALONE = words("make true false ls pwd exit")
_ALSO_ENGLISH = words(
    """file find sort head tail cut tree type which time stat set source export read watch patch
    touch kill command task just tap black nice env strings paste sleep node exec eval truncate
    robot diff"""
)
_ALSO_WRAPPERS = words("env time nice export")
_ARITY = {"diff": 2, "touch": 1}
_NEEDS_A_FILE = words("cat wc head tail sort jq clang-format")
_TAKES_NO_PLAIN_WORD = words("ctest cmake tsc vue-tsc clang-format pluginval")
_TAKES_A_SUBCOMMAND = words(
    "make mvn mvnw gradle gradlew git cargo npm pnpm yarn go dotnet mix sbt"
)
_ALSO_SUBCOMMANDS = words("all clean compile show start verify list")
_BEFORE_A_VALUE = words(
    """-k -m -R -t -e -p -g -D -A -W -f -d -C -B -name -run --target --filter --test --grep
    = == != cd"""
)
_USUAL_OPERANDS = words("test tests build check lint run src lib app docs scripts clippy pytest")

_SEPARATOR = re.compile(
    r"[—–→⇒✓✔✅]|-++>|=>|<!--|\((?!\))|\+ |- (?=\w+ [A-Za-z])|AC-\d|\d+/\d+(?![\w/.])|\[\d+ "
    r"|/ (?=[a-z]++ )|[<>]=? ?\d++(?![^\s,.])|[≤≥]"
)
_NEXT_WORD = re.compile(r"(?:--? )?([^\W\d_]++)(?:('[ts]\b)|[,.:;!)]*+(?!\S))")
_AFTER_ARTICLE = re.compile(r" [a-z]{2}")
_CLAUSE_END = re.compile(r"[\w'\"\]/][,.:]")
_SHELL_GOES_ON = re.compile(r"\w++ (?:&&|\||2>)")
_LAST_GOAL = re.compile(r"(?:all|verify)(?: -{1,2}\w|[ \t]*+(?:\n|\Z))")
_SCRIPT = re.compile(r"\.{1,2}/\S+|(?:[\w.~-]*+/)+?(?:bin|Scripts)/[\w.-]+|[\w/.-]+\.sh")


def prose_begins(before: Sequence[Word], text: str, at: int) -> bool:
    if not before:
        return False
    name, last = program_name(before[0].text), before[-1]
    if _SEPARATOR.match(text, at):
        return True
    if _takes_any_word(name, before):
        return False
    if _CLAUSE_END.fullmatch(last.raw[-2:]) and last.raw[-2:] != "/.":
        return not text.startswith(("-", "|", "&", ";", "<", ">", "2>"), at)
    if name == "pytest" and text[at].isdigit() and not last.text.startswith("-"):
        return True
    word = _NEXT_WORD.match(text, at)
    if not word or _SHELL_GOES_ON.match(text, at):
        return False
    if _LAST_GOAL.match(text, at):
        return False
    if word[1] == "a" and not _AFTER_ARTICLE.match(text, word.end()):
        return False
    after_flag = last.text.startswith("-") and "=" not in last.text
    if name in _TAKES_NO_PLAIN_WORD and not after_flag and word[1] not in _USUAL_OPERANDS:
        return True
    if name in _TAKES_A_SUBCOMMAND and word[1] in _ALSO_SUBCOMMANDS:
        return bool(operands(name, [earlier.text for earlier in before[1:12]]))
    return word[1].lower() in PROSE_WORDS or bool(word[2])


def _takes_any_word(name: str, before: Sequence[Word]) -> bool:
    """Whether the next word is text, a pattern or a value, whatever it says."""
    last = before[-1]
    if name in ("echo", "printf", "["):
        return last.raw != "]" and (name == "[" or last.raw == last.text)
    if name in SEARCHERS and 1 < len(before) < 8:
        return all(word.text.startswith("-") for word in before[1:]) or last.text == "-e"
    return last.text in _BEFORE_A_VALUE or (last.text == "run" and name in ("npm", "pnpm", "yarn"))


def is_command(chain: Chain, policy: Policy, *, followed: bool, quoted: bool) -> bool:
    """Whether text that parses as shell was meant as shell. `followed`: by prose on its line."""
    first = chain.pipelines[0].commands[0]
    if not isinstance(first, Simple):
        inner = (chain for body in first.bodies for chain in body[:1])
        return first.keyword not in ("(", "{") or any(
            is_command(chain, policy, followed=False, quoted=False) for chain in inner
        )
    known = policy.knows(first.program)
    if first.assignments:
        return known or "/" in first.program or not (followed or quoted or first.words)
    joined = len(chain.pipelines) > 1 or len(chain.pipelines[0].commands) > 1
    if joined and known:
        return True
    if not known:
        return _is_unknown_command(first, joined, among_prose=followed or quoted)
    if policy.names(first.program) or first.redirects:
        return True
    return _is_known_command(first, followed, quoted)


def _is_unknown_command(command: Simple, joined: bool, *, among_prose: bool) -> bool:
    path = command.program
    if not _SCRIPT.fullmatch(path):
        plausible = re.fullmatch(r"[a-z][\w./-]*", path) and path not in PROSE_WORDS
        return bool(plausible) and (_has_flag(command) or (joined and not among_prose))
    if joined or len(command.words) > 1:
        return True
    runnable = path.endswith((".sh", ".py")) or "." not in path.rpartition("/")[2]
    return runnable and (path.startswith("./") or not among_prose)


def _is_known_command(command: Simple, followed: bool, quoted: bool) -> bool:
    name, args = program_name(command.program), command.words[1:]
    named = [arg for arg in args if not arg.text.startswith("-")]
    if not args:
        return name in _WHOLE_COMMANDS or (name in _WHOLE_WHEN_ALONE and not followed)
    if name == "test":
        return args[0].expands or any(re.fullmatch(r"-\w+|[!=]?=", arg.text) for arg in args[:3])
    if name in SEARCHERS:
        recursive = name == "rg" or any(re.match("-[a-zA-Z]*[rR]", arg.text) for arg in args)
        return len(named) > (not recursive) and (_has_flag(command) or _is_evident(args, followed))
    if name in _NEEDS_A_FILE and not named:
        return False
    if name in _ALSO_ENGLISH and not quoted and not _has_flag(command):
        evident = any(not arg.raw.isalpha() for arg in args) or _ARITY.get(name) == len(args)
        return evident and not followed and (len(args) <= 2 or name in _ALSO_WRAPPERS)
    return True


def _has_flag(command: Simple) -> bool:
    return any(re.match(r"--?[a-zA-Z]", word.raw) for word in command.words[1:5])


def _is_evident(args: Sequence[Word], followed: bool) -> bool:
    return not followed or any(not arg.raw.isalpha() for arg in args)


def stray_words(chain: Chain) -> int:
    """How many words at the end of a bare command read like a sentence in some other language."""
    last = chain.pipelines[-1].commands[-1]
    if not isinstance(last, Simple) or last.redirects or last.program in ("echo", "printf", "make"):
        return 0
    tail = []
    for before, word in zip(reversed(last.words[:-1]), reversed(last.words), strict=False):
        if not word.raw.isalpha() or before.text in _BEFORE_A_VALUE or word.text in _USUAL_OPERANDS:
            break
        tail.append(word.raw)
    return len(tail) if len(tail) > 3 or (len(tail) > 1 and not "".join(tail).isascii()) else 0


def starts_a_sentence(command: str, rest: str) -> bool:
    """Whether `rest` shows that the words before it were no command: "make tests pass"."""
    if re.match(r" *+\)", rest):
        return True
    plain = command.startswith("make ") and command.replace(" ", "").isalpha()
    verbs = r" +(?:pass|work|fail|compile|succeed|output|the|a|for|to)\b"
    return plain and bool(re.match(verbs, rest))
