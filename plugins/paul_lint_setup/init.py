"""`paul-lint init`: merges paul-lint into a project's settings."""

from __future__ import annotations

import argparse
import os
import shlex
import shutil
import sys
import textwrap
from pathlib import Path

from paul_lint import CONFIG_FILE, Plugins, write_atomically
from paul_lint_setup import claude_code, pre_commit
from paul_lint_setup.files import Edit, project_root, repository_root, shown, template

PROGRAM = "paul-lint"


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--claude", action="store_true", help="add a Claude Code hook and /paul-lint-apply"
    )
    parser.add_argument("--pre-commit", action="store_true", help="add a pre-commit hook")
    parser.epilog = f"With no option, it writes a commented {CONFIG_FILE}."


def run(args: argparse.Namespace, plugins: Plugins) -> int:
    root, program = project_root(), _program()
    edits = []
    if args.claude:
        edits += [claude_code.hook(root, program), claude_code.slash_command(root, program)]
    if args.pre_commit:
        edits.append(pre_commit.hook(repository_root(root), program))
    for edit in edits or [_configuration(root)]:
        _carry_out(edit)
    if program != PROGRAM and any(edit.text for edit in edits):
        print(f"{PROGRAM} is not on PATH, so its full path was written: it fits this machine only.")
    return 0


def _program() -> str:
    """How a shell starts paul-lint. The bare name suits files that get committed."""
    if shutil.which(PROGRAM):
        return PROGRAM
    if script := shutil.which(PROGRAM, path=os.path.dirname(sys.executable)):
        return shlex.quote(Path(script).as_posix())
    # -P keeps the project's own files off the import path.
    return f"{shlex.quote(Path(sys.executable).as_posix())} -P -m paul_lint"


def _configuration(root: Path) -> Edit:
    path = root / CONFIG_FILE
    hint = "`init --claude` and `init --pre-commit` add the hooks"
    return Edit(path, hint, None if path.exists() else template("paul-lint.yaml"))


def _carry_out(edit: Edit) -> None:
    if edit.text is None:
        print(f"Kept {shown(edit.path)}: {edit.summary}.")
        return
    verb = "Changed" if edit.path.exists() else "Created"
    target = edit.path.resolve()
    target.parent.mkdir(parents=True, exist_ok=True)
    write_atomically(target, edit.text.encode())
    print(f"{verb} {shown(edit.path)}: {edit.summary}.")
    if edit.added:
        print(textwrap.indent(edit.added.rstrip(), "  + "))
