"""Programs whose effect depends on more than a subcommand and a flag."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence

from paul_lint_verify.arguments import operands
from paul_lint_verify.effects import Effect, effect_of_name, harm_in, words

_SED_ADDRESS = r"(?:\d+|\$|/(?:[^/\\\n]|\\.|(?!))*+/)"
_SED_PART = r"(?:(?!\1)[^\\\n]|\\.|(?!))*+\1"
_SED_SUBSTITUTION = rf"s([/|#]){_SED_PART}{_SED_PART}[gipI\d]*+"
_SED_COMMAND = rf"\s*+(?:{_SED_ADDRESS}(?:,\+?{_SED_ADDRESS})?)?!?(?:[pdq=]|{_SED_SUBSTITUTION})"
_LOCAL_URL = r"(?:https?://)?(?:localhost|127\.0\.0\.1|\[::1\])(?::\d+)?([/?]\S*)?"
_CURL_SWITCHES = words(
    "--silent --show-error --fail --fail-with-body --head --include --insecure --verbose"
)
_CURL_VALUES = {
    **dict.fromkeys(("-X", "--request"), "GET|HEAD"),
    **dict.fromkeys(("-o", "--output"), "/dev/null|-"),
    **dict.fromkeys(("-w", "--write-out"), r"(?!.*%output).*"),
    **dict.fromkeys(("-H", "--header", "-b", "--cookie", "-u", "--user"), ".*"),
    **dict.fromkeys(("-m", "--max-time", "--connect-timeout", "--retry"), r"[\d.]+"),
}
_BUILD_GOALS = words("all package assemble")


def _targets(program: str, args: Sequence[str]) -> Effect:
    """`make` and its kin are judged by the names of their targets."""
    if any(
        arg.startswith(("--eval", "-E", "--touch", "--continuous")) or arg == "-t" for arg in args
    ):
        return Effect.UNKNOWN
    if "--scan" in args or any(arg.startswith("~") and "/" not in arg for arg in args):
        return Effect.PUBLISHES if "--scan" in args else Effect.SERVES
    targets = [
        target
        for target in operands(program, args)
        if "=" not in target and not target.isdigit() and target not in _BUILD_GOALS
    ]
    if program == "turbo" and targets[:1] == ["run"]:
        del targets[0]
    effects = [effect_of_name(_task_name(program, target)) for target in targets]
    if not targets and program in ("just", "task", "rake", "turbo", "idf.py"):
        return Effect.UNKNOWN
    # A makefile's or a folder's name says what its default target does.
    effects += [harm_in(arg) or Effect.CHECKS for arg in args if not targets and "=" not in arg]
    return next((effect for effect in effects if not effect.safe), Effect.CHECKS)


def _task_name(program: str, target: str) -> str:
    """Gradle writes a module before the task, as in `:server:test`."""
    return target.rpartition(":")[2] if program.startswith("gradle") else target


def _cmake(program: str, args: Sequence[str]) -> Effect:
    if "--install" in args:
        return Effect.INSTALLS
    if not args or any(arg.startswith(("-E", "-P", "--workflow", "--open")) for arg in args):
        return Effect.UNKNOWN
    naming = False
    for arg in args:
        naming = arg in ("--", "-t") or arg.startswith("--target") or (naming and arg[:1] != "-")
        if naming and (harm := harm_in(arg)):
            return harm
    return Effect.CHECKS


def _find(program: str, args: Sequence[str]) -> Effect:
    if "-delete" in args:
        return Effect.DESTROYS
    acts = any(arg.startswith(("-exec", "-ok", "-fprint", "-fls")) for arg in args)
    return Effect.UNKNOWN if acts else Effect.SHOWS


def _sed(program: str, args: Sequence[str]) -> Effect:
    flags = [arg for arg in args if arg.startswith("-")]
    if any(re.match(r"-[a-zA-Z]*i|--in", flag) for flag in flags):
        return Effect.WRITES
    scripts = operands(program, args)[:1]
    plain = all(re.fullmatch("-[nEr]+", flag) for flag in flags) and all(
        re.fullmatch(_SED_COMMAND, command) for script in scripts for command in script.split(";")
    )
    return Effect.SHOWS if scripts and plain else Effect.UNKNOWN


def _awk(program: str, args: Sequence[str]) -> Effect:
    if any(arg.startswith("-") and not arg.startswith(("-F", "-v")) for arg in args):
        return Effect.UNKNOWN
    text = " ".join(args)
    if re.search(r"system|getline|@|(?<!\|)\|(?!\|)", text) or ">" in text.partition("print")[2]:
        return Effect.UNKNOWN
    return Effect.ASSERTS if "exit" in text else Effect.SHOWS


def _curl(program: str, args: Sequence[str]) -> Effect:
    """Only a GET from this machine: any other request may act, or carry a secret away."""
    remaining, urls = iter(args), []
    for arg in remaining:
        flag = f"-{arg[-1]}" if re.fullmatch("-[sSfIikv]*[a-zA-Z]", arg) else arg
        if flag in _CURL_VALUES:
            if not re.fullmatch(_CURL_VALUES[flag], next(remaining, ""), re.DOTALL):
                return Effect.WRITES
        elif not arg.startswith("-"):
            urls.append(re.fullmatch(_LOCAL_URL, arg))
        elif arg not in _CURL_SWITCHES and not re.fullmatch("-[sSfIikvL]+", arg):
            return Effect.WRITES
    if not urls or not all(urls):
        return Effect.REMOTE if urls else Effect.UNKNOWN
    acts = any(harm_in(url[1] or "") not in (None, Effect.SERVES) for url in urls if url)
    return Effect.WRITES if acts else Effect.FETCHES


def _one_file(program: str, args: Sequence[str]) -> Effect:
    """A second file would be overwritten."""
    if len([arg for arg in operands(program, args) if not arg.isdigit()]) + ("-" in args) > 1:
        return Effect.UNKNOWN if args[-1] != "/dev/null" else Effect.ASSERTS
    return Effect.ASSERTS if program == "json.tool" else Effect.SHOWS


def _source(program: str, args: Sequence[str]) -> Effect:
    activates = len(args) == 1 and args[0].endswith(("/bin/activate", "/Scripts/activate"))
    return Effect.PREPARES if activates else Effect.UNKNOWN


def _set(program: str, args: Sequence[str]) -> Effect:
    known = all(re.fullmatch("[-+][euxo]+|pipefail|errexit|nounset", arg) for arg in args)
    return Effect.PREPARES if args and known else Effect.UNKNOWN


TOOLS: dict[str, Callable[[str, Sequence[str]], Effect]] = {
    **dict.fromkeys(words("make gmake ninja just task rake turbo sbt idf.py"), _targets),
    **dict.fromkeys(words("mvn mvnw gradle gradlew"), _targets),
    **dict.fromkeys(("uniq", "xxd", "json.tool"), _one_file),
    "cmake": _cmake,
    "find": _find,
    "sed": _sed,
    "awk": _awk,
    "curl": _curl,
    "source": _source,
    ".": _source,
    "set": _set,
}
