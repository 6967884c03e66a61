"""Starts Windows' batch shims without cmd.exe, which would read arguments as commands."""

import re
import shutil
from collections.abc import Sequence
from pathlib import Path

_NPM_TARGET = r'"%~?dp0%?\\([^"%]+)"\s+%\*'
_SPECIAL_TO_CMD = frozenset('"%!^&|<>\r\n')


def past_shim(argv: Sequence[str], path: str | None) -> list[str]:
    """`argv` with its program found on `path`, and an npm shim replaced by what it starts."""
    program, arguments = Path(shutil.which(argv[0], path=path) or argv[0]), argv[1:]
    if program.suffix.lower() not in (".cmd", ".bat"):
        return [str(program), *arguments]
    if match := re.search(_NPM_TARGET, program.read_text("utf-8", "replace")):
        target = program.parent.joinpath(*match[1].split("\\"))
        if target.suffix.lower() == ".exe":
            return [str(target), *arguments]
        if target.suffix.lower() in (".js", ".cjs", ".mjs", ""):
            node = shutil.which("node", path=str(program.parent)) or shutil.which("node", path=path)
            return [node or "node", str(target), *arguments]
    if any(_SPECIAL_TO_CMD.intersection(argument) for argument in arguments):
        raise ValueError(f"{program} is a batch file, and cmd.exe would interpret its arguments")
    return [str(program), *arguments]
