"""Starts each configured check, with the changed files as arguments."""

from __future__ import annotations

import os
import sys
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from paul_lint import (
    Command,
    Completed,
    Evaluation,
    Evidence,
    covers,
    last_lines,
    one_line,
    printable,
)

CHECK = "checks"
DEFAULT_TIMEOUT = 600
OUTPUT_CHARS = 4000
# On Windows, many tools start through cmd.exe, whose lines end at 8,191 characters.
ARGUMENT_BYTES = 7000 if sys.platform == "win32" else 100_000
_BYTES_PER_ARGUMENT = 9
"""Its terminator and its pointer."""


@dataclass(frozen=True)
class ConfiguredCheck:
    name: str
    argv: tuple[str, ...]
    files: tuple[str, ...]
    exclude: tuple[str, ...]
    timeout: float

    @classmethod
    def of(cls, settings: Mapping[str, Any]) -> ConfiguredCheck:
        return cls(
            one_line(settings.get("name") or " ".join(settings["command"]), 80),
            tuple(settings["command"]),
            tuple(settings.get("files", ())),
            tuple(settings.get("exclude", ())),
            float(settings.get("timeout", DEFAULT_TIMEOUT)),
        )

    def wants(self, path: str) -> bool:
        included = any(covers(glob, path) for glob in self.files)
        return included and not any(covers(glob, path) for glob in self.exclude)


def run_configured_checks(evaluation: Evaluation) -> None:
    task, project = evaluation.task, evaluation.job.project
    if task is not None and task.is_checkpoint:
        return
    changes = evaluation.changes if task else ()
    present = sorted({c.path for c in changes if c.after and not c.ignored})
    strays = [c.path for c in changes if not evaluation.progress.declares(c.path)]
    for check in map(ConfiguredCheck.of, project.config["checks"]):
        named = {project.key(word) for word in check.argv[:2] if "\0" not in word}
        script = next((path for path in strays if path in named), None)
        paths = [_as_argument(path) for path in present if check.wants(path)]
        for argv in batches(check.argv, paths) if check.files else [check.argv]:
            completed = evaluation.run(Command(argv), timeout=check.timeout)
            evaluation.add(_evidence(check, completed, script))
            if completed.exit_code is None:
                break


def batches(argv: Sequence[str], paths: Sequence[str]) -> Iterator[tuple[str, ...]]:
    """`argv` with the paths after it, as often as it takes to stay within the system's limit."""
    room = ARGUMENT_BYTES - sum(map(_size, argv))
    batch: list[str] = []
    used = 0
    for path in paths:
        if batch and used + _size(path) > room:
            yield (*argv, *batch)
            batch, used = [], 0
        batch.append(path)
        used += _size(path)
    if batch:
        yield (*argv, *batch)


def _size(argument: str) -> int:
    return len(os.fsencode(argument)) + _BYTES_PER_ARGUMENT


def _as_argument(path: str) -> str:
    """Programs read `-name` and `+name` as options, and `@name` as a file of arguments."""
    return f"./{path}" if path.startswith(("-", "+", "@")) else path


def _evidence(check: ConfiguredCheck, completed: Completed, script: str | None) -> Evidence:
    """`script` is the check's own file, if the task changed it without declaring it."""
    subject = f"Check '{check.name}'"
    if not completed.started:
        message = f"{subject} was not run: {one_line(completed.stderr)}"
        return Evidence(CHECK, "reject" if script else "unverified", message)
    if completed.exit_code == 0 and script:
        doubt = f"{one_line(script)}, which it runs, was changed without being declared"
        return Evidence(CHECK, "open", f"{subject} exited with 0, but {doubt}")
    if completed.exit_code == 0:
        return Evidence(CHECK, "pass", f"{subject} exited with 0")
    ends = (last_lines(text.strip(), OUTPUT_CHARS) for text in (completed.stdout, completed.stderr))
    output = printable("\n".join(filter(None, ends)))
    if completed.exit_code is None:
        return Evidence(
            CHECK, "reject", f"{subject} did not end within {check.timeout:g} s", output
        )
    return Evidence(CHECK, "reject", f"{subject} exited with {completed.exit_code}", output)
