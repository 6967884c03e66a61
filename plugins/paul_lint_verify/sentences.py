"""Tells a command from a sentence, and finds where the one runs into the other."""

from __future__ import annotations

import re
from collections.abc import Sequence

from paul_lint_verify.effects import words
from paul_lint_verify.policy import Policy, program_name
from paul_lint_verify.syntax import Chain, Simple, Word
from paul_lint_verify.wording import PROSE_WORDS

SEARCHERS = words("grep egrep fgrep rg")

_WHOLE_COMMANDS = words(
    """pytest ctest mypy pyright tsc vue-tsc jest vitest mocha rspec phpunit tox flake8 make true
    false actionlint ninja rubocop ls pwd popd exit vite"""
)
_ENGLISH = words(
    """file find sort head tail cut tree type which time stat set source export read watch patch
    touch kill command task just tap black nice env strings paste sleep node exec eval truncate
    robot diff"""
)
_NAMES_ITS_VALUE = words(
    "-k -m -R -t -e -p -g -D -A -W -f -d -C -B -name -run --target --filter --test --grep = == !="
)
_SEPARATOR = re.compile(r"[—–→⇒✓✔✅]|(?:-+>|=>|<!--)|\((?!\))|(?:--?|\+) (?=[\w`]+ [A-Za-z])")
_NEXT_WORD = re.compile(r"[^\W\d_]++(?='(?:t|s)\b|[,.:;!)]*+(?:\s|$))")
_CLAUSE_END = re.compile(r"[\w'\"\]/][,.:]$")
_SCRIPT = re.compile(r"\.{1,2}/\S+|\S*/(?:bin|Scripts)/[\w.-]+|[\w/.-]+\.sh")


def prose_begins(before: Sequence[Word], text: str, at: int) -> bool:
    if not before:
        return False
    name = program_name(before[0].text)
    if _CLAUSE_END.search(before[-1].raw) and before[-1].raw[-2:] != "/." and name != "echo":
        return not text.startswith(("-", "|", "&", ";", "<", ">", "2>"), at)
    if separator := _SEPARATOR.match(text, at):
        return separator[0] != "-- " or _is_prose_word(text, separator.end())
    if (
        name in ("echo", "printf", "[")
        and before[-1].raw not in ("]",)
        and before[-1].raw == before[-1].text
    ):
        return False
    if (
        before[-1].text in _NAMES_ITS_VALUE
        and name not in ("make", "cargo")
        or before[-1].text in ("run", "cd")
    ):
        return False
    if name in SEARCHERS and len(before) < 8 and all(w.text.startswith("-") for w in before[1:]):
        return False
    if name in ("make", "git", "cargo", "npm", "go") and len(before) == 1:
        return text.startswith(("sure ", "to ", "the ", "it ", "a "), at)
    return _is_prose_word(text, at) and not _continues_as_shell(text, at)


def _is_prose_word(text: str, at: int) -> bool:
    word = _NEXT_WORD.match(text, at)
    if not word:
        return False
    return word[0].lower() in PROSE_WORDS or text.startswith("'", word.end())


def _continues_as_shell(text: str, at: int) -> bool:
    """In `make build all && …` or `grep x output | wc`, the word is an argument after all."""
    return bool(re.compile(r"\w+ (?:&&|\|\|?|2>)").match(text, at))


def is_command(chain: Chain, policy: Policy, *, followed: bool, quoted: bool) -> bool:
    """Whether text that parses as shell was meant as shell. `followed`: by prose on its line."""
    first = chain.pipelines[0].commands[0]
    if not isinstance(first, Simple):
        inner = [chain for body in first.bodies for chain in body][:1]
        grouped = first.keyword in ("(", "{")
        return not grouped or any(
            is_command(c, policy, followed=False, quoted=False) for c in inner
        )
    if first.assignments:
        if not first.words:
            return not followed and not quoted
        return policy.knows(first.program) or "/" in first.program or not followed
    piped = len(chain.pipelines) > 1 or len(chain.pipelines[0].commands) > 1
    args = first.words[1:]
    flagged = any(re.match(r"--?[a-zA-Z]", arg.raw) for arg in args[:4])
    name = program_name(first.program)
    if not policy.knows(first.program):
        if _SCRIPT.fullmatch(first.program):
            return not _is_mentioned_file(first.program, bool(args) or piped, followed or quoted)
        return bool(re.fullmatch(r"[a-z][\w./-]*", name)) and flagged and name not in PROSE_WORDS
    if not args:
        alone = name in _WHOLE_COMMANDS or policy.names(first.program)
        return piped or (
            alone and not (followed and name in ("make", "true", "false", "exit", "ls"))
        )
    if name == "test":
        return (
            any(arg.text.startswith("-") or arg.text in ("=", "==", "!=") for arg in args[:2])
            or args[0].expands
        )
    evident = piped or flagged or any(not arg.raw.isalpha() for arg in args)
    if name in _ENGLISH and not quoted:
        return (
            (evident or (name == "diff" and len(args) == 2))
            and (piped or flagged or not followed)
            and (piped or flagged or len(args) <= 2)
        )
    if name in SEARCHERS:
        return piped or flagged or (len(args) > 1 and (evident or not followed))
    return True


def _is_mentioned_file(path: str, has_arguments: bool, among_prose: bool) -> bool:
    runnable = path.endswith(".sh") or "." not in path.rpartition("/")[2] or path.endswith(".py")
    return not has_arguments and (not runnable or (among_prose and not path.startswith("./")))


def stray_words(chain: Chain) -> int:
    """How many words at the end of a bare command read like a sentence in some other language."""
    last = chain.pipelines[-1].commands[-1]
    if not isinstance(last, Simple) or last.redirects or last.program in ("echo", "printf", "make"):
        return 0
    count = 0
    for before, word in zip(reversed(last.words[:-1]), reversed(last.words), strict=False):
        if not word.raw.isalpha() or before.text in _NAMES_ITS_VALUE or word.text in _OPERANDS:
            break
        count += 1
    tail = "".join(word.raw for word in last.words[len(last.words) - count :])
    return count if count > 3 or (count > 1 and not tail.isascii()) else 0


_OPERANDS = words("test tests build check lint run src lib app docs scripts clippy pytest vitest")
