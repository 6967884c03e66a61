"""What the scripts of the project's package.json files run."""

from __future__ import annotations

import json
import re
from pathlib import Path

MAX_PACKAGES = 10


def package_scripts(root: Path, block: str) -> dict[str, list[str]]:
    """By name, from the root's package and those of the folders that the block enters."""
    if not re.search(r"\b(?:npm|pnpm|yarn|bun)\b", block):
        return {}
    entered = re.findall(r"(?:\bcd|--prefix|--dir|--cwd|-C)[ =]([\w./-]{1,200})", block)
    scripts: dict[str, list[str]] = {}
    for folder in list(dict.fromkeys([".", *entered]))[:MAX_PACKAGES]:
        for name, body in _scripts_in(root / folder / "package.json").items():
            scripts.setdefault(name, []).append(str(body))
    return scripts


def _scripts_in(path: Path) -> dict[str, object]:
    try:
        return scripts_of(path.read_bytes()) if path.is_file() else {}
    except OSError:
        return {}


def scripts_of(package: bytes) -> dict[str, object]:
    try:
        return dict(json.loads(package)["scripts"])
    except (ValueError, KeyError, TypeError, RecursionError):
        # The package manager will say what is wrong with it.
        return {}
