"""Decides what a command does. Whatever is not known to be a check is refused."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from fnmatch import fnmatchcase
from itertools import pairwise
from typing import Any

from paul_lint_verify import programs
from paul_lint_verify.arguments import (
    STEMS,
    after_flags,
    harmful_flag,
    listed_effect,
    program_name,
    script_effect,
    subcommand,
)
from paul_lint_verify.effects import Effect, effect_of_name, words
from paul_lint_verify.inline import node_effect, python_effect
from paul_lint_verify.shell import ShellError, parse
from paul_lint_verify.syntax import (
    Chain,
    Compound,
    Simple,
    Word,
    chains_in,
    commands_in,
    simples_in,
    words_of,
)
from paul_lint_verify.tools import TOOLS

MAX_WRAPPERS = 8

_SHELLS = words("bash sh zsh dash")
_INTERPRETERS = _SHELLS | words("python node tsx ts-node ruby php perl")
_PACKAGE_MANAGERS = words("npm pnpm yarn bun composer")
_KNOWN = STEMS | _INTERPRETERS | _PACKAGE_MANAGERS | TOOLS.keys() | {"export", "unset", "coverage"}
_BINARIES = programs.EFFECTS.keys() - {"test"} | {"turbo"}
_TAKES_FLAGS_THAT_ACT = words("find sed awk sort uniq xxd git yq make cmake")
_STEERING_VARIABLE = re.compile(
    r"(?:LD_PRELOAD|DYLD_INSERT\w*|BASH\w*|ENV|IFS|PS4|SHELL\w*|CDPATH|GIT_\w+|\w*PAGER|MAKEFLAGS"
    r"|(?i:npm_config_\w+)|UV_NO_SYNC|RIPGREP\w+|__paul\w*|\w*(?:UPDATE|BLESS|OVERWRITE)\w*)\+?="
    r"|NODE_OPTIONS=.*(?:-r|--import|--loader)|(?!NODE_OPTIONS|\w*FLAGS)\w+\+?=(?:.*\s)?-\D"
)
_PLAIN_FLAG = r"-[uBEIOsqexo]*|-[WX]\S*|-I(?:test|lib|spec)|-3[.\d]*|--(?!eval|print)\S+"
_PLACEHOLDER = re.compile(r"^(?:\.\.\.|…)$|\{[A-Za-z_-]+\}|(?:^|/)path/to/")
_FROM_INPUT = Word("$input", "$input", expands=True)


@dataclass(frozen=True)
class Policy:
    allow: Sequence[str] = ()
    deny: Sequence[str] = ()
    scripts: Mapping[str, Effect] = field(default_factory=dict)
    """Package scripts that do more than their names say."""

    @classmethod
    def configured(cls, settings: Mapping[str, Any]) -> Policy:
        return cls(tuple(settings.get("allow", ())), tuple(settings.get("deny", ())))

    def knowing(self, scripts: Mapping[str, Sequence[str]]) -> Policy:
        """This policy, refusing the package scripts that deploy or serve under a harmless name."""
        policy = self
        # Scripts call each other: each round follows one more call.
        for _ in range(3):
            found = {
                name: harm
                for name, bodies in scripts.items()
                for body in bodies
                for harm in policy._harms_in(body)
                if harm in (Effect.PUBLISHES, Effect.SERVES)
            }
            policy = replace(self, scripts=found)
        return policy

    def _harms_in(self, text: str, depth: int = 0) -> Iterator[Effect]:
        try:
            script = parse(text)
        except ShellError:
            return iter([Effect.UNREADABLE])
        return (harm for chain in script for harm in self.harms(chain, depth))

    def knows(self, program: str) -> bool:
        """Whether a line that starts with this word may be a command."""
        return program_name(program) in _KNOWN or self.names(program)

    def names(self, program: str) -> bool:
        """Whether the configuration speaks of this program."""
        firsts = (pattern.split()[:1] for pattern in (*self.allow, *self.deny))
        return any(_starts_with([program], first) for first in firsts if first != ["*"])

    def refusal(self, chain: Chain, depth: int = 0) -> Effect | None:
        """The reason not to run it, if there is one."""
        return next(self.harms(chain, depth), None)

    def harms(self, chain: Chain, depth: int = 0) -> Iterator[Effect]:
        for command in commands_in(chain):
            if isinstance(command, Simple) and not (effect := self.effect(command, depth)).safe:
                yield effect
            if harm := _harm_around(command):
                yield harm
        if any(inner.background for inner in chains_in(chain)):
            yield Effect.DETACHES

    def effects(self, chain: Chain) -> frozenset[Effect]:
        return frozenset(map(self.effect, simples_in(chain)))

    def effect(self, command: Simple, depth: int = 0) -> Effect:
        if not command.words:
            return Effect.PREPARES
        inputs = [r.target for r in command.redirects if r.operator.startswith("<<")]
        # The usual way to count cores expands to a number, never to a flag.
        argv = [Word("1", "1") if w.text == "$(nproc)" else w for w in command.words]
        return self._effect(argv, inputs[-1] if inputs else None, depth)

    def _effect(self, argv: Sequence[Word], stdin: Word | None, depth: int) -> Effect:
        if not argv or depth > MAX_WRAPPERS:
            return Effect.UNKNOWN
        texts = [word.text for word in argv]
        if _matches(texts, self.deny):
            return Effect.DENIED
        if _matches(texts, self.allow):
            return Effect.CHECKS
        name = program_name(texts[0])
        if argv[0].expands or (name in _TAKES_FLAGS_THAT_ACT and any(map(_may_be_flag, argv))):
            return Effect.UNKNOWN
        if name == "export" or name == "unset":
            steers = any(_STEERING_VARIABLE.match(text + "=" * ("=" not in text)) for text in texts)
            return Effect.UNKNOWN if steers or len(argv) == 1 else Effect.PREPARES
        if name == ":":
            return Effect.ECHOES
        if name == "command" and texts[1:2] == ["-v"]:
            return Effect.ASSERTS
        if name in _KNOWN and texts[1:] == ["--version"]:
            return Effect.ASSERTS
        return self._dispatch(name, argv, stdin, depth + 1)

    def _dispatch(self, name: str, argv: Sequence[Word], stdin: Word | None, depth: int) -> Effect:
        args = [word.text for word in argv[1:]]
        if name in _INTERPRETERS or (name == "coverage" and args[:1] == ["run"]):
            return self._interpreted(name, argv[1 + (name == "coverage") :], stdin, depth)
        if name == "find":
            return self._find(argv, depth)
        if name in TOOLS:
            return TOOLS[name](name, args)
        phrase, rest = subcommand(name, argv[1:])
        if phrase in programs.WRAPPERS:
            return self._wrapped(phrase, rest, stdin, depth)
        if name in _PACKAGE_MANAGERS and phrase == name:
            return self._package_script(name, after_flags(name, rest), depth)
        if name not in _KNOWN:
            return script_effect(argv[0].text, args) if "/" in name else Effect.UNKNOWN
        return listed_effect(phrase, args)

    def _wrapped(self, phrase: str, rest: Sequence[Word], stdin: Word | None, depth: int) -> Effect:
        name = phrase.partition(" ")[0]
        inner = after_flags(name, rest)[programs.WRAPPERS[phrase] :]
        while inner and name in ("env", "cross-env") and "=" in inner[0].text:
            if _STEERING_VARIABLE.match(inner[0].text):
                return Effect.UNKNOWN
            inner = inner[1:]
        if name == "xargs":
            # Its input would be pasted into the text of a program.
            pastes = any(word.text.startswith(("-I", "-i")) for word in rest)
            if pastes and any(program_name(word.text) in _INTERPRETERS for word in inner):
                return Effect.UNKNOWN
            inner = [*inner, _FROM_INPUT]
        return self._effect(inner, stdin, depth)

    def _find(self, argv: Sequence[Word], depth: int) -> Effect:
        texts = [word.text for word in argv]
        if texts.count("-exec") != 1 or texts[-1] not in (";", "+"):
            return TOOLS["find"]("find", texts[1:])
        at = texts.index("-exec")
        if {";", "+"} & set(texts[at:-1]):
            return Effect.UNKNOWN
        inner = [w._replace(expands=w.expands or "{}" in w.text) for w in argv[at + 1 : -1]]
        effects = (TOOLS["find"]("find", texts[1:at]), self._effect(inner, None, depth))
        # With `;`, find succeeds whatever the command's status.
        status = effects[1] if texts[-1] == "+" else Effect.SHOWS
        return next((effect for effect in effects if not effect.safe), status)

    def _package_script(self, name: str, rest: Sequence[Word], depth: int) -> Effect:
        if name == "yarn" and rest and rest[0].text == "workspace":
            rest = rest[2:]
        explicit = bool(rest) and rest[0].text in ("run", "run-script")
        rest = after_flags(name, rest[1:]) if explicit else rest
        if not rest or rest[0].text.startswith("-"):
            return Effect.UNKNOWN
        script, *args = (word.text for word in rest)
        if name != "npm" and program_name(script) in _BINARIES:
            return self._effect(rest, None, depth)
        # After a script's name, `-w` is a watcher's unless it has a value: a workspace or a count.
        if any(a == "-w" and b.startswith("-") for a, b in pairwise([*args, "-"])):
            return Effect.SERVES
        script = "test" if script == "t" else script
        effect = effect_of_name(script)
        if not effect.safe:
            return effect
        if name == "npm" and not explicit and script != "test":
            return Effect.UNKNOWN
        hidden = (self.scripts.get(f"{stage}{script}") for stage in ("pre", "", "post"))
        return harmful_flag(name, args, checker=True) or next(filter(None, hidden), effect)

    def _interpreted(
        self, name: str, rest: Sequence[Word], stdin: Word | None, depth: int
    ) -> Effect:
        name = "python" if name == "coverage" else name
        flags: list[str] = []
        while rest and rest[0].text.startswith("-") and len(flags) < MAX_WRAPPERS:
            flag, rest = rest[0].text, rest[1:]
            flags.append(flag)
            if flag == "-m" and name == "python":
                return self._module(rest, depth)
            if flag == "-":
                rest = ()
            elif flag in ("-W", "-X", "-o", "--import", "--loader"):
                rest = rest[1:]
            elif _takes_program(name, flag):
                return self._inline(name, rest[0] if rest else None, flag, depth)
        args = [word.text for word in rest]
        is_manager = bool(args) and program_name(args[0]) in ("manage.py", "artisan")
        if harm := harmful_flag(name, flags if is_manager else [*flags, *args], checker=True):
            return harm
        if _only_checks(name, flags):
            return Effect.CHECKS
        if not all(re.fullmatch(_PLAIN_FLAG, flag) for flag in flags):
            return Effect.UNKNOWN
        if not rest:
            return self._inline(name, stdin, "", depth)
        if is_manager:
            return self._effect(rest, None, depth)
        return script_effect(args[0], args[1:])

    def _module(self, argv: Sequence[Word], depth: int) -> Effect:
        if not argv or self.knows(argv[0].text):
            return self._effect(argv, None, depth)
        return script_effect(argv[0].text.replace(".", "/"), [word.text for word in argv[1:]])

    def _inline(self, name: str, program: Word | None, flag: str, depth: int) -> Effect:
        if program is None or program.expands:
            return Effect.UNKNOWN
        if name == "python":
            return python_effect(program.text)
        if name not in _SHELLS:
            effect = node_effect(program.text) if name == "node" else Effect.UNKNOWN
            return Effect.SHOWS if effect.safe and flag in ("-p", "--print") else effect
        if harm := next(self._harms_in(program.text, depth), None):
            return harm
        # The inner shell has no pipefail and keeps only its last status.
        exact = not re.search(r"[|;\n]|\becho\b", program.text.strip())
        return Effect.ASSERTS if exact or re.search(r"exit [1-9]", program.text) else Effect.SHOWS


def _matches(texts: Sequence[str], patterns: Iterable[str]) -> bool:
    return any(_starts_with(texts, pattern.split()) for pattern in patterns)


def _starts_with(texts: Sequence[str], pattern: Sequence[str]) -> bool:
    if not 0 < len(pattern) <= len(texts):
        return False
    spellings = (texts[0].removeprefix("./"), program_name(texts[0]))
    named = any(fnmatchcase(spelling, pattern[0].removeprefix("./")) for spelling in spellings)
    return named and all(map(fnmatchcase, texts[1:], pattern[1:]))


def _may_be_flag(word: Word) -> bool:
    if word.raw.startswith("-j$(nproc)"):
        return word.raw != "-j$(nproc)"
    splits = not word.raw.startswith('"') and bool(re.search(r"[$`]", word.raw))
    return word.expands and (splits or word.text.startswith(("$", "`", "-", "{")))


def _harm_around(command: Simple | Compound) -> Effect | None:
    """What a command's redirections, variables and placeholders add."""
    for operator, target in command.redirects:
        duplicates = operator in (">&", "<&") and target.text in ("0", "1", "2")
        if ">" in operator and not duplicates and target.text not in ("/dev/null", "/dev/stderr"):
            return Effect.WRITES
        if target.text.startswith(("/dev/tcp", "/dev/udp")):
            return Effect.REMOTE
    if isinstance(command, Simple) and any(
        _STEERING_VARIABLE.match(a.text) for a in command.assignments
    ):
        return Effect.UNKNOWN
    if isinstance(command, Compound) and any(w.text.startswith("-") for w in command.words):
        return Effect.UNKNOWN
    for word in words_of(command):
        # Bash runs a substitution in an array's subscript even when it is quoted.
        if "[$(" in word.text or "[`" in word.text:
            return Effect.UNKNOWN
        bare = word.raw == word.text and not re.search("\n|[$%@^]{", word.raw)
        if bare and _PLACEHOLDER.search(word.raw):
            return Effect.INCOMPLETE
    return None


def _takes_program(name: str, flag: str) -> bool:
    if name in _SHELLS or name == "python":
        return bool(re.fullmatch("-[eluxB]*c", flag))
    return flag in ("-e", "-p", "--eval", "--print", "-r" if name == "php" else "-e")


def _only_checks(name: str, flags: Sequence[str]) -> bool:
    if name in ("node", "tsx"):
        return not {"--test", "--check", "-c"}.isdisjoint(flags)
    return list(flags) == [{"php": "-l", "ruby": "-c"}.get(name, "-n")] and name not in (
        "perl",
        "python",
    )
