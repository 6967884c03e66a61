"""What the set-up commands share: where the project is, templates, and planned edits."""

from __future__ import annotations

import os
from dataclasses import dataclass
from importlib.resources import files
from pathlib import Path

from paul_lint import PaulError, find_root, printable


@dataclass(frozen=True)
class Edit:
    """A change to one file, worked out before anything is written."""

    path: Path
    summary: str
    text: str | None = None
    """The new content; None when the file stays as it is."""
    added: str = ""
    """What is new in it. The rest is never printed, since settings can hold keys."""


def repository_root(start: Path) -> Path:
    """An empty `.git` folder, such as a sandbox leaves, makes no repository."""
    folders = (start, *start.parents)
    return next((p for p in folders if (p / ".git").is_file() or (p / ".git/HEAD").exists()), start)


def project_root() -> Path:
    return find_root(Path.cwd()) or repository_root(Path.cwd())


def template(name: str, **values: str) -> str:
    text = (files("paul_lint_setup") / "templates" / name).read_text("utf-8")
    for key, value in values.items():
        text = text.replace("{{" + key + "}}", value)
    return text


def read(path: Path) -> str:
    """The file with its BOM and line ends, or nothing when it is absent."""
    try:
        return path.read_bytes().decode() if path.exists() else ""
    except UnicodeDecodeError as error:
        raise refusal(path, "is not UTF-8") from error


def with_line_ends_of(original: str, text: str) -> str:
    return text.replace("\n", "\r\n") if "\r\n" in original else text


def refusal(path: Path, problem: str) -> PaulError:
    return PaulError(f"{shown(path)} {problem}. Nothing was changed; mend it and run init again.")


def shown(path: Path) -> str:
    return printable(os.path.relpath(path))
