"""An executor made from its settings."""

import json
import os
import re
import shutil
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from paul_lint import (
    Command,
    Completed,
    Executor,
    Failure,
    Outcome,
    Reader,
    Request,
    UsageError,
    printable,
)

PLACEHOLDER = r"(--?[\w-]+=)?\{([\w-]+)\}"
"""A whole argument, so that what fills it is never part of a command string."""
_LAST_LINES = 5
_LAST_CHARACTERS = 2000


class Configured(Executor):
    program: str

    def __init__(self, name: str, settings: Mapping[str, Any], root: Path) -> None:
        self.name = name
        self.program = _locate(settings["argv"][0], root)
        self.timeout = settings.get("timeout", self.timeout)
        self.can_review = "review-argv" in settings
        self._settings = settings

    def installed(self) -> bool:
        path = self._settings.get("env", {}).get("PATH")
        return shutil.which(self.program, path=path) is not None

    def command(self, request: Request) -> Command:
        template, env = self._settings["argv"], self._settings.get("env", {})
        extra = []
        if request.schema is None:
            for folder in request.outside:
                extra += [_fill(w, request, folder) for w in self._settings.get("outside-argv", ())]
        elif self.can_review:
            template = self._settings["review-argv"]
            env = {**env, **self._settings.get("review-env", {})}
        else:
            raise UsageError(f"The executor '{self.name}' cannot judge: it has no 'review-argv'.")
        program, *words = template
        argv = (_locate(program, request.root), *(_fill(word, request) for word in words), *extra)
        in_argv = any(word.endswith(("{prompt}", "{prompt-file}")) for word in words)
        return Command(argv, "" if in_argv else request.prompt, env, request.root)

    def reader(self, request: Request) -> Reader:
        return _Reader(self._settings.get("failures", {}))


class _Reader(Reader):
    def __init__(self, failures: Mapping[Any, Mapping[str, Any]]) -> None:
        self._failures = failures

    def outcome(self, completed: Completed) -> Outcome:
        if completed.exit_code == 0:
            return Outcome(printable(completed.stdout).strip())
        # The error comes last. Earlier lines are the agent's prose and its commands' output.
        said = "\n".join(map(_last_lines, (completed.stderr, completed.stdout)))
        for kind, signs in self._failures.items():
            matched = "output" in signs and re.search(signs["output"], said, re.I | re.M)
            if matched or completed.exit_code in signs.get("exit-codes", ()):
                return Outcome(failure=Failure(kind.replace("-", "_"), completed.describe()))
        return super().outcome(completed)


def _last_lines(text: str) -> str:
    return "\n".join(printable(text[-_LAST_CHARACTERS:]).strip().splitlines()[-_LAST_LINES:])


def _locate(program: str, root: Path) -> str:
    """A name is looked up on PATH, and a path starts at the project's root."""
    return str(root / os.path.expanduser(program)) if os.path.dirname(program) else program


def _fill(word: str, request: Request, folder: Path | None = None) -> str:
    if not (match := re.fullmatch(PLACEHOLDER, word)):
        return word
    option, (name, _, as_file) = match[1] or "", match[2].partition("-")
    value = {
        "prompt": request.prompt,
        "schema": json.dumps(request.schema),
        "root": str(request.root),
        "folder": str(folder),
    }[name]
    if as_file:
        path = request.scratch / ("prompt.md" if name == "prompt" else "schema.json")
        path.write_bytes(value.encode(errors="replace"))
        value = str(path)
    # A prompt that starts with a dash must not be read as an option.
    return option + value if option or not value.startswith("-") else " " + value
