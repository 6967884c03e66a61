"""`paul-lint new`: writes a phase's next plan."""

from __future__ import annotations

import argparse
import json
import re
import sys
from pathlib import Path

from paul_lint import Plugins, UsageError
from paul_lint_setup.files import project_root, shown, template

_NUMBER = r"[0-9]{1,9}(?:\.[0-9]{1,9})*[a-z]?"


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "phase", metavar="NN-name", help="such as 03-login; the number will do if the phase exists"
    )


def run(args: argparse.Namespace, plugins: Plugins) -> int:
    folder = _phase_folder(project_root() / ".paul" / "phases", args.phase)
    phase = _number_of(folder.name)
    folder.mkdir(parents=True, exist_ok=True)
    number = f"{_last_plan(folder, phase) + 1:02}"
    path = folder / f"{phase}-{number}-PLAN.md"
    is_plain = re.fullmatch(r"[\w.]+-[\w.-]+", folder.name)
    text = template(
        "PLAN.md",
        phase=folder.name if is_plain else json.dumps(folder.name, ensure_ascii=False),
        plan=number,
        summary=f".paul/phases/{folder.name}/{phase}-{number}-SUMMARY.md",
    )
    with open(path, "xb") as file:
        file.write(text.encode())
    print(shown(path))
    return 0


def _phase_folder(phases: Path, requested: str) -> Path:
    wanted = re.fullmatch(rf"({_NUMBER})(?:-(\w(?:[\w.-]{{0,98}}\w)?))?/?", requested)
    if not wanted:
        raise UsageError(
            f"'{requested}' is not a phase. Give a number and a name of letters, digits "
            "and dashes, such as 03-login."
        )
    number, name = wanted.groups()
    folders = sorted(path for path in phases.glob("*") if path.is_dir())
    same = [path for path in folders if _unpadded(_number_of(path.name)) == _unpadded(number)]
    named = [path for path in same if name and path.name.lower().endswith(f"-{name.lower()}")]
    existing = named or same
    if len(existing) > 1:
        names = ", ".join(path.name for path in existing)
        raise UsageError(f"Several phases have the number {number}: {names}. Name one in full.")
    if existing and name and not named:
        print(f"Phase {number} exists as {shown(existing[0])}.", file=sys.stderr)
    if existing:
        return existing[0]
    if not name:
        raise UsageError(f"There is no phase {number}. Give it a name, such as {number}-login.")
    return phases / (re.sub(r"^(?=\d(?!\d))", "0", number) + f"-{name}")


def _last_plan(folder: Path, phase: str) -> int:
    """A number stays taken when only its SUMMARY or a superseded plan is left."""
    ids = (re.search(rf"({_NUMBER})-([0-9]{{1,9}})", path.name) for path in folder.rglob("*"))
    return max((int(i[2]) for i in ids if i and _unpadded(i[1]) == _unpadded(phase)), default=0)


def _number_of(folder_name: str) -> str:
    match = re.match(rf"(?i)(?:phase-)?({_NUMBER})(?![a-z0-9])", folder_name)
    return match[1] if match else ""


def _unpadded(number: str) -> str:
    return re.sub(r"(?<!\d)0+(?=\d)", "", number.lower())
