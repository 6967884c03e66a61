"""A verify block as understood."""

from __future__ import annotations

import re
from dataclasses import dataclass

from paul_lint import Command, Evidence, Project, RunCommand, Task, find_bash, one_line

_PLAIN_CHECK = r"(true|false|test -\w|grep -\w+|pytest|python3? -m pytest)( [\w ./'\"=-]*)?"


@dataclass(frozen=True)
class Checks:
    commands: tuple[str, ...]
    prose: tuple[str, ...]

    @property
    def undecided(self) -> str | None:
        return "part of it is prose" if self.prose or not self.commands else None

    def run(self, run_command: RunCommand) -> list[Evidence]:
        found = [Evidence("verify", "open", one_line(line)) for line in self.prose]
        for line in self.commands:
            done = run_command(Command((str(find_bash()), "-c", line)), timeout=600)
            message = f"`{line}` exited with {done.exit_code}"
            if done.exit_code == 127 or not done.started:
                found.append(Evidence("verify", "unverified", message))
            elif done.exit_code == 0:
                found.append(Evidence("verify", "pass", message))
            else:
                found.append(Evidence("verify", "reject", message, done.stdout + done.stderr))
        return found


def read_checklist(text: str, task: Task | None, project: Project) -> Checks:
    lines = [line.strip() for line in text.splitlines() if line.strip()]
    commands = tuple(line for line in lines if re.fullmatch(_PLAIN_CHECK, line))
    return Checks(commands, tuple(line for line in lines if line not in commands))
