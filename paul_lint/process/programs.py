"""Finds and starts the two programs that paul-lint relies on: git and bash."""

import os
import shutil
import subprocess
import sys
from collections.abc import Mapping
from pathlib import Path
from typing import IO

from paul_lint.errors import PaulError

# What git sets for its hooks to pin one repository, and what changes the meaning of a path.
# Identity, credentials and the choice of configuration files are the user's, and stay.
_GIT_VARIABLES = frozenset(
    {
        "GIT_ALTERNATE_OBJECT_DIRECTORIES",
        "GIT_COMMON_DIR",
        "GIT_CONFIG",
        "GIT_DIR",
        "GIT_GLOB_PATHSPECS",
        "GIT_GRAFT_FILE",
        "GIT_ICASE_PATHSPECS",
        "GIT_IMPLICIT_WORK_TREE",
        "GIT_INDEX_FILE",
        "GIT_INTERNAL_SUPER_PREFIX",
        "GIT_LITERAL_PATHSPECS",
        "GIT_NAMESPACE",
        "GIT_NOGLOB_PATHSPECS",
        "GIT_NO_REPLACE_OBJECTS",
        "GIT_OBJECT_DIRECTORY",
        "GIT_PREFIX",
        "GIT_QUARANTINE_PATH",
        "GIT_REPLACE_REF_BASE",
        "GIT_SHALLOW_FILE",
        "GIT_WORK_TREE",
    }
)


def without_git_variables(environ: Mapping[str, str]) -> dict[str, str]:
    """`environ` without the variables that would point git at a calling hook's repository."""
    return {name: value for name, value in environ.items() if name not in _GIT_VARIABLES}


def find_bash() -> str | None:
    """On Windows this is Git's bash: the one on PATH is often WSL's, which sees other files."""
    if sys.platform == "win32":
        found = shutil.which("git")
        folders = Path(found).resolve().parents[:3] if found else ()
        candidates = (folder / "bin" / "bash.exe" for folder in folders)
        return next((str(bash) for bash in candidates if bash.is_file()), None)
    return shutil.which("bash")


def start_git(
    cwd: Path,
    *args: str,
    env: Mapping[str, str] | None = None,
    stdin: int | IO[bytes] = subprocess.PIPE,
    stdout: int | IO[bytes] = subprocess.PIPE,
    foreground: bool = False,
) -> "subprocess.Popen[bytes]":
    """Start git with its streams piped. `env` adds to the cleaned environment.

    Unless in the `foreground`, it is out of Ctrl-C's reach, so that a clean-up can finish.
    """
    new_group = getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0)
    try:
        return subprocess.Popen(
            ("git", *args),
            cwd=cwd,
            env={**without_git_variables(os.environ), **(env or {})},
            stdin=stdin,
            stdout=stdout,
            stderr=subprocess.PIPE,
            process_group=None if foreground or new_group else 0,
            creationflags=0 if foreground else new_group,
        )
    except OSError as error:
        if shutil.which("git") is None:
            raise PaulError("git was not found. Install it, or add it to PATH.") from error
        raise PaulError(f"git could not be started in {cwd}: {error.strerror}.") from error


def finish_git(
    process: "subprocess.Popen[bytes]", stdin: bytes | None = None, *, check: bool = True
) -> "subprocess.CompletedProcess[bytes]":
    """Wait for git's end. With `check`, a failure is an error that quotes git's own message."""
    with process:
        stdout, stderr = process.communicate(stdin)
    # The silence of a git that was killed is no answer.
    if process.returncode < 0 or (check and process.returncode):
        said = stderr.decode(errors="replace").strip() or f"exit status {process.returncode}"
        raise PaulError(f"git failed: {said}")
    return subprocess.CompletedProcess(process.args, process.returncode, stdout, stderr)


def git(
    cwd: Path,
    *args: str,
    stdin: bytes = b"",
    env: Mapping[str, str] | None = None,
    check: bool = True,
    foreground: bool = False,
) -> "subprocess.CompletedProcess[bytes]":
    """Run git to its end. It raises PaulError when git is missing or, with `check`, fails.

    `foreground` is for a command that may need the terminal, as a hook or a signing key does.
    """
    return finish_git(start_git(cwd, *args, env=env, foreground=foreground), stdin, check=check)
