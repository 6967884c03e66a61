"""Tells a command that cannot start on this machine from one that failed."""

from __future__ import annotations

import os
import re
from dataclasses import dataclass, field

from paul_lint import Project, Task, covers
from paul_lint_verify.programs import SEARCHERS
from paul_lint_verify.scripts import MAKEFILES, Edits, checks_read_by, keys_of, scripts_run_by
from paul_lint_verify.session import Result
from paul_lint_verify.syntax import Chain, simples_in

_MACHINE_PATH = re.compile(
    r"(?:/(?:Users|home|mnt|Volumes|media|srv|opt|workspaces?|[a-z])/|~/|[A-Za-z]:[/\\])[^*?$\s]*"
)
_BACKSLASHED = re.compile(r"[\w.-]+(?:\\\w[\w.-]*)+")
"""A Windows path, from which bash would drop the backslashes."""
# What launchers print, with the name of what they did not find.
_NOT_THERE = tuple(
    re.compile(pattern, re.MULTILINE)
    for pattern in (
        r"^\S*python[\d.]*(?:\.exe)?: No module named '?([\w.]+)",
        r"^\S*python[\d.]*(?:\.exe)?: can't open file '([^']+)'",
        r"^error: no such (?:sub)?command: `([^`]+)`",
        r"^error: Failed to spawn: `([^`]+)`",
        r"npx canceled due to missing packages[^\"\n]{0,40}\"([^\"]+)",
        r"ERR_PNPM_\w+\s+Command \"([^\"]+)\" not found",
        r"^g?make(?:\[\d+\])?: (\S+): (?:No such file or directory|Command not found|not found)",
        r"^(?:/bin/)?(?:ba)?sh: (?:line )?(?:\d+: )?(\S+): (?:command )?not found\n(?:.*\n){0,2}?"
        r"g?make.*Error 127",
        r"does not appear to contain\s+(CMakeLists\.txt)",
        r"^Error: (.+) is not a directory$",
        r"^error: could not find `(Cargo\.toml)`",
        r"^npm (?:error|ERR!) enoent Could not read (package\.json)",
        r"Cannot connect to the (Docker daemon)",
        r"^service \"([^\"]+)\" is not running",
        r"^Error response from daemon: No such container: (\S+)",
        r": line \d+: (?:cd|pushd): (.+): No such file or directory$",
        r": line \d+: (\S+/activate): No such file or directory$",
    )
)
_NO_TARGET = re.compile(r"(?m)^g?make: \*\*\* No (?:rule to make target|targets specified)")
_NOT_STARTED = re.compile(
    r"([^\s:'‘’]+)['’]?: (?:No such file|Permission denied|(?:command )?not found|cannot execute)"
)


@dataclass(frozen=True)
class Obstacles:
    project: Project
    task: Task | None
    folders: tuple[str, ...] = ()
    """Those that the block enters."""
    edits: Edits = field(default_factory=Edits)

    def foreign_path(self, chain: Chain) -> str | None:
        """A path of the machine on which the plan was written."""
        for command in simples_in(chain):
            operands = [word for word in command.words if not word.text.startswith("-")]
            if command.program in SEARCHERS:
                del operands[1:2]
            for word in operands if command.program != "echo" else ():
                if _BACKSLASHED.fullmatch(word.raw):
                    return word.raw
                found = _MACHINE_PATH.match(word.raw.strip("'\""))
                if found and self._is_foreign(found[0], whole=command.program == "cd"):
                    return found[0]
        return None

    def _is_foreign(self, path: str, *, whole: bool) -> bool:
        here = os.path.expanduser(path)
        if os.path.lexists(here) or self._is_promised(path):
            return False
        if os.path.isabs(here) and not os.path.isabs(self.project.key(here)):
            return False
        return whole or not os.path.isdir(os.path.dirname(here))

    def missing(self, chain: Chain, result: Result) -> str | None:
        """What this machine lacks, unless the task was to make it or its own script wants it."""
        if result.missing:
            return result.missing
        if not result.status:
            return None
        found = next(filter(None, (pattern.search(result.output) for pattern in _NOT_THERE)), None)
        if result.status in (126, 127):
            found = found or _last(_NOT_STARTED, result.output)
        elif not found:
            return "Makefile" if self._lacks_makefile(chain, result) else None
        if not found:
            return None if self._runs_own_script(chain) else "a program that it starts"
        said = " ".join(word.text for command in simples_in(chain) for word in command.words)
        is_inside = found[1].rpartition("@")[0] not in said.split() and found[1] not in said
        if is_inside and found[1] != "Docker daemon" and self._runs_own_script(chain):
            return None
        return None if self._is_own(found[1]) else found[1]

    def loosened(self, chain: Chain) -> str | None:
        """A file that holds the command's checks, and that an agent changed unasked."""
        if not self.edits.undeclared:
            return None
        changed = keys_of(checks_read_by(chain), self.project, self.folders) & self.edits.undeclared
        return next((key for key in sorted(changed) if not self._is_promised(key)), None)

    def _runs_own_script(self, chain: Chain) -> bool:
        keys = keys_of(scripts_run_by(chain), self.project, self.folders)
        return any(os.path.isfile(self.project.root / key) and self._is_own(key) for key in keys)

    def _lacks_makefile(self, chain: Chain, result: Result) -> bool:
        options = (word.text for command in simples_in(chain) for word in command.words)
        elsewhere = any(text.startswith(("-C", "-f", "--dir", "--file")) for text in options)
        if elsewhere or not _NO_TARGET.search(result.output):
            return False
        keys = keys_of(iter(MAKEFILES), self.project, self.folders)
        is_plain = any(command.program == "make" for command in simples_in(chain))
        return is_plain and not any(
            os.path.exists(self.project.root / key) or self._is_own(key) for key in keys
        )

    def _is_own(self, path: str) -> bool:
        """Whether the task declares it, or has changed or deleted it."""
        keys = keys_of(iter([path]), self.project, self.folders)
        return self._is_promised(path) or not self.edits.changed.isdisjoint(keys)

    def _is_promised(self, path: str) -> bool:
        """Whether the task declares this file, folder or module."""
        if self.task is None or "\0" in path:
            return False
        key = self.project.key(path)
        declared = [self.project.key(ref.path) for ref in self.task.files]
        # It may be a module's name, or be relative to a folder below the root.
        spellings = (f"/{key}/", f"/{path.replace('.', '/')}.py/")
        if any(spelling in f"/{file}/" for file in declared for spelling in spellings):
            return True
        if "/" in path and any(covers(file, key) for file in declared):
            return True
        is_script = bool(re.search(r"\.(?:sh|py|[cm]?js)$", key))
        creates = rf"(?i)\b(?:create|add|write)\b[^.\n]{{0,40}}{re.escape(key)}"
        return is_script and bool(re.search(creates, self.task.text("action")))


def _last(pattern: re.Pattern[str], output: str) -> re.Match[str] | None:
    lines = (pattern.search(line[-300:]) for line in reversed(output.splitlines()))
    return next(filter(None, lines), None)
