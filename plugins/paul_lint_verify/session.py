"""Runs a block's commands in one bash, and keeps each one's status and last output."""

from __future__ import annotations

import secrets
import shlex
import time
from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass, replace

from paul_lint import Command, Completed, RunCommand, last_lines, printable
from paul_lint_verify.checks import Check
from paul_lint_verify.statuses import is_watched
from paul_lint_verify.syntax import simples_in

TAIL_LINES = 60
TAIL_CHARS = 4000

_ENVIRONMENT = {
    "BASH_ENV": None,
    "CDPATH": None,
    # Left alone, npx and uv install what is missing, and git status rewrites the index.
    "npm_config_yes": "false",
    "UV_NO_SYNC": "1",
    "GIT_OPTIONAL_LOCKS": "0",
}

# Each command runs in a function, where `exit` is made to mean `return`. A plain command that
# fails inside a loop or a group is caught by the ERR trap. `__paul_home` is where the last `cd`
# on its own went; a `cd sub && …` may or may not be meant to last.
_PRELUDE = r"""
set -E -o pipefail
shopt -s expand_aliases
alias exit=return
exec 2>&1 9>&1
__paul_root=$PWD __paul_home=$PWD __paul_status=0
command_not_found_handle() { printf '\n%s missing %s\n' "$__paul_mark" "$1" >&9; return 127; }
__paul_recall() { return "$__paul_status"; }
__paul_eval() { __paul_recall && :; eval "$__paul_text"; }
__paul_run() {
  __paul_text=$1 __paul_inner=0
  [ "$2" ] && trap '__paul_inner=$?' ERR
  __paul_eval </dev/null
  __paul_status=$?
  trap - ERR
  [ "$__paul_status" = 0 ] && __paul_status=$__paul_inner
  printf '\n%s status %s\n' "$__paul_mark" "$__paul_status"
}
__paul_find() {
  for __paul_base in "$PWD" "$__paul_home" "$__paul_root"; do
    for __paul_path; do
      [ -e "$__paul_base/$__paul_path" ] && { cd "$__paul_base"; return; }
    done
  done
}
"""


@dataclass(frozen=True)
class Result:
    status: int | None
    """None when it was stopped."""
    output: str
    missing: str = ""
    """A program that bash did not find."""


def run_checks(
    checks: Sequence[Check], bash: str, run_command: RunCommand, timeout: float
) -> tuple[list[Result], Completed]:
    """There is a result for each check that started."""
    listener = _Listener(secrets.token_hex(12))
    script = "\n".join([f"__paul_mark={listener.mark}", _PRELUDE, *map(_lines_for, checks), ""])
    command = Command((bash, "--noprofile", "--norc", "-s"), stdin=script, env=_ENVIRONMENT)
    began = time.monotonic()
    completed = run_command(command, timeout=timeout, on_line=listener.take)
    if completed.started and len(listener.results) < len(checks):
        listener.finish(None)
    results = listener.results
    if completed.timed_out:
        # Bash can outlive the command that is being stopped, and report a status for it.
        timely = sum(end < began + timeout for end in listener.ends[: len(results) - 1])
        results = [*results[:timely], replace(results[timely], status=None)]
    return results, completed


def _lines_for(check: Check) -> str:
    programs = [command.program for command in simples_in(check.chain)]
    # `set -e` would end the shell, and every status is looked at anyway.
    text = ":" if programs == ["set"] else check.step.text
    watched = is_watched(check.chain)
    lines = [_placement(check), f"__paul_run {shlex.quote(text)} {'1' * watched}", "set +eux"]
    if check.moves:
        lines.append("__paul_home=$PWD")
    return "\n".join(lines)


def _placement(check: Check) -> str:
    """Go to the folder that the command's paths are relative to."""
    if check.folder is not None:
        back = "" if check.folder.startswith("..") else 'cd "$__paul_home"; '
        return f"{back}__paul_find {shlex.quote(check.folder)}"
    if check.step.listed:
        return 'cd "$__paul_home"'
    paths = [
        word.text.partition("::")[0]
        for command in simples_in(check.chain)
        for word in command.words
        if not word.expands and word.text.strip("./") and ("/" in word.text or "." in word.text)
    ]
    return f'[ "$PWD" = "$__paul_home" ] || __paul_find {shlex.join(paths[:20])}'


class _Listener:
    def __init__(self, mark: str) -> None:
        self.mark = mark
        self.results: list[Result] = []
        self.ends: list[float] = []
        self._tail: deque[str] = deque(maxlen=TAIL_LINES)
        self._missing = ""

    def take(self, line: str) -> None:
        if not line.startswith(self.mark):
            self._tail.append(line[-TAIL_CHARS - 1 :])
            return
        kind, _, value = line[len(self.mark) + 1 :].partition(" ")
        if kind == "status" and value.isdecimal():
            self.finish(int(value))
        elif kind == "missing":
            self._missing = self._missing or value[:200]

    def finish(self, status: int | None) -> None:
        output = last_lines("\n".join(self._tail).strip("\n"), TAIL_CHARS)
        self.results.append(Result(status, printable(output), self._missing))
        self.ends.append(time.monotonic())
        self._tail.clear()
        self._missing = ""
