"""Decides what a command does. Whatever is not known to be a check is refused."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from fnmatch import fnmatchcase

from paul_lint_verify import programs
from paul_lint_verify.effects import Effect, effect_of_name, harm_in, words
from paul_lint_verify.inline import node_effect, python_effect
from paul_lint_verify.shell import ShellError, parse
from paul_lint_verify.syntax import Chain, Compound, Simple, Word, chains_in, commands_in, words_of
from paul_lint_verify.tools import TOOLS, operands

MAX_WRAPPERS = 8

_SHELLS = words("bash sh zsh dash")
_INTERPRETERS = _SHELLS | words("python node tsx ts-node ruby php perl")
_PACKAGE_MANAGERS = words("npm pnpm yarn bun composer")
_PHRASES = (*programs.EFFECTS, *programs.WRAPPERS)
_STEMS = frozenset(phrase.rsplit(" ", cut)[0] for phrase in _PHRASES for cut in (0, 1, 2))
_KNOWN = _STEMS | _INTERPRETERS | _PACKAGE_MANAGERS | TOOLS.keys() | {"export", "unset", "coverage"}
_TAKES_FLAGS_THAT_ACT = words("find sed awk sort uniq xxd git yq make cmake")
_STEERING_VARIABLE = re.compile(
    r"(?:LD_PRELOAD|DYLD_INSERT\w*|BASH\w*|ENV|IFS|PS4|SHELL\w*|CDPATH|GIT_\w+|\w*PAGER|MAKEFLAGS"
    r"|(?i:npm_config_\w+)|UV_NO_SYNC|RIPGREP\w+|__paul\w*|\w*(?:UPDATE|BLESS|OVERWRITE)\w*)\+?="
    r"|NODE_OPTIONS=.*(?:-r|--import|--loader)|(?!NODE_OPTIONS|\w*FLAGS)\w+\+?=(?:.*\s)?-\D"
)
_PLACEHOLDER = re.compile(r"^(?:\.\.\.|…)$|\{[A-Za-z_-]+\}|(?:^|/)path/to/")
_TEST_FILE = re.compile(r"test_(?!and_)\w+\.py|[\w.-]+[._](?:test|spec)\.\w+")
_FROM_INPUT = Word("$input", "$input", expands=True)


def program_name(path: str) -> str:
    """`python` for `.venv/Scripts/python3.exe`. A project's own script keeps its path."""
    folder, _, name = path.rpartition("/")
    name = re.sub(r"\.(?:exe|cmd)$", "", name)
    installed = folder.endswith(("bin", "Scripts")) and folder not in ("bin", "./bin")
    if folder and not installed and name not in ("gradlew", "mvnw", "manage.py", "rails", "rspec"):
        return path
    return re.sub(r"^(python|pip|clang-format|clang-tidy)-?[\d.]+$", r"\1", name)


@dataclass(frozen=True)
class Policy:
    allow: Sequence[str] = ()
    deny: Sequence[str] = ()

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
        phrase, rest = _subcommand(name, argv[1:])
        if phrase in programs.WRAPPERS:
            return self._wrapped(phrase, rest, stdin, depth)
        if name in _PACKAGE_MANAGERS and phrase == name:
            return self._package_script(name, rest, depth)
        if name not in _KNOWN:
            return _script_effect(argv[0].text, args) if "/" in name else Effect.UNKNOWN
        return _listed_effect(phrase, args)

    def _wrapped(self, phrase: str, rest: Sequence[Word], stdin: Word | None, depth: int) -> Effect:
        name = phrase.partition(" ")[0]
        inner = _after_flags(name, rest)[programs.WRAPPERS[phrase] :]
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
        rest = _after_flags(name, rest[1:]) if explicit else rest
        if not rest or rest[0].text.startswith("-"):
            return Effect.UNKNOWN
        script, *args = (word.text for word in rest)
        if name != "npm" and program_name(script) in programs.EFFECTS.keys() - {"test"}:
            return self._effect(rest, None, depth)
        effect = effect_of_name("test" if script == "t" else script)
        return (_harmful_flag(name, args, checker=True) or effect) if effect.safe else effect

    def _interpreted(
        self, name: str, rest: Sequence[Word], stdin: Word | None, depth: int
    ) -> Effect:
        name = "python" if name == "coverage" else name
        flags = []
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
        if harm := _harmful_flag(name, [*flags, *args], checker=True):
            return harm
        if _only_checks(name, flags):
            return Effect.CHECKS
        if not all(re.fullmatch(r"-[uBEIOsqexo]*|-[WX]\S*|--(?!eval|print)\S+", f) for f in flags):
            return Effect.UNKNOWN
        if not rest:
            return self._inline(name, stdin, "", depth)
        if program_name(args[0]) in ("manage.py", "artisan"):
            return self._effect(rest, None, depth)
        return _script_effect(args[0], args[1:])

    def _module(self, argv: Sequence[Word], depth: int) -> Effect:
        if not argv or self.knows(argv[0].text):
            return self._effect(argv, None, depth)
        return _script_effect(argv[0].text.replace(".", "/"), [word.text for word in argv[1:]])

    def _inline(self, name: str, program: Word | None, flag: str, depth: int) -> Effect:
        if program is None or program.expands:
            return Effect.UNKNOWN
        if name == "python":
            return python_effect(program.text)
        if name not in _SHELLS:
            effect = node_effect(program.text) if name == "node" else Effect.UNKNOWN
            return Effect.SHOWS if effect.safe and flag in ("-p", "--print") else effect
        try:
            script = parse(program.text)
        except ShellError:
            return Effect.UNREADABLE
        if harm := next(filter(None, (self.refusal(chain, depth) for chain in script)), None):
            return harm
        # The inner shell has no pipefail and keeps only its last status.
        exact = len(script) == 1 and not re.search(r"\||\b(?:for|while|if|echo)\b", program.text)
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
        if word.raw == word.text and "\n" not in word.raw and not re.search("[$%@^]{", word.raw):
            if _PLACEHOLDER.search(word.raw):
                return Effect.INCOMPLETE
    return None


def _after_flags(program: str, argv: Sequence[Word]) -> Sequence[Word]:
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


def _subcommand(name: str, argv: Sequence[Word]) -> tuple[str, Sequence[Word]]:
    phrase = name
    while (argv := _after_flags(name, argv)) and f"{phrase} {argv[0].text}" in _STEMS:
        phrase, argv = f"{phrase} {argv[0].text}", argv[1:]
    return phrase, argv


def _listed_effect(phrase: str, args: Sequence[str]) -> Effect:
    name = phrase.partition(" ")[0]
    effect = programs.EFFECTS.get(phrase) or _unlisted_effect(name, args)
    if not effect.safe:
        return effect
    if harm := _harmful_flag(name, args, checker=effect is Effect.CHECKS):
        return harm
    if phrase in programs.NEEDS_ONE_OF and programs.NEEDS_ONE_OF[phrase].isdisjoint(args):
        return Effect.WRITES
    if effect is Effect.SHOWS and not programs.ASSERTING_FLAGS.get(name, frozenset()).isdisjoint(
        args
    ):
        return Effect.ASSERTS
    return effect


def _unlisted_effect(name: str, args: Sequence[str]) -> Effect:
    named = operands(name, args)
    if name == "git" and named[:1] in (["branch"], ["tag"], ["remote"]):
        flags = set(args) - set(named)
        listing = len(named) == 1 or bool(flags & {"-l", "--list"})
        if listing and flags <= words("-l --list -a -r -v -vv --show-current"):
            return Effect.SHOWS
    if (
        name in ("cargo", "dotnet")
        and named == ["run"]
        and args[-2:] in (["--", "--help"], ["--", "--version"])
    ):
        return Effect.SHOWS
    return Effect.CHECKS if (name, named[:1]) == ("coverage", ["report"]) else Effect.UNKNOWN


def _harmful_flag(program: str, args: Sequence[str], checker: bool) -> Effect | None:
    for arg in args:
        flag, _, value = arg.partition("=")
        if not flag.startswith("-") or value == "false":
            continue
        if checker and flag in programs.HARMFUL_FLAGS:
            return programs.HARMFUL_FLAGS[flag]
        # `-uo` is two flags; pytest's `-rf` is one with a value.
        bundled = not flag.startswith("--") and program != "pytest"
        letters = re.split("[^a-zA-Z]", flag[1:])[0] if bundled else ""
        for spelling in (flag, *(f"-{letter}" for letter in letters[:4])):
            if harm := programs.HARMFUL_FLAGS_OF.get(f"{program} {spelling}"):
                return harm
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


def _script_effect(path: str, args: Sequence[str]) -> Effect:
    """A project's own program is run when its name says that it checks."""
    folder, _, file = path.rpartition("/")
    effect = Effect.CHECKS if _TEST_FILE.fullmatch(file) else effect_of_name(file.rsplit(".", 1)[0])
    if effect is Effect.UNKNOWN and file in ("run", "run.sh", "all.sh"):
        effect = effect_of_name(folder.rpartition("/")[2])
    if not effect.safe or "$" in path:
        # A name alone is too little to accuse a script of anything.
        return Effect.UNKNOWN
    harmful = any(harm_in(arg) for arg in args if "/" not in arg and "." not in arg)
    return Effect.UNKNOWN if harmful else effect
