"""Files beyond the project: which the plan declares, and which folders the person has allowed."""

import itertools
import os
from collections.abc import Iterable
from pathlib import Path

from paul_lint.paths import is_glob
from paul_lint.plan.model import Task
from paul_lint.run.stages import Job

LARGEST_WATCHED_FOLDER = 2000


def unconsented(job: Job, tasks: Iterable[Task]) -> list[Path]:
    allowed = job.options.allow_outside
    return [p for p in _declared(job, tasks) if not any(map(p.is_relative_to, allowed))]


def granted(job: Job) -> tuple[Path, ...]:
    """The narrowest allowed folders that hold the declared files, which agents may edit."""
    declared = _declared(job, job.plan.tasks) if job.options.allow_outside else []
    folders = (
        folder if folder.is_relative_to(allowed) else Path(allowed)
        for allowed in job.options.allow_outside
        for folder in folders_of([path for path in declared if path.is_relative_to(allowed)])
    )
    return tuple(dict.fromkeys(folders))


def watched(job: Job) -> list[str]:
    """Granted folders whose undeclared files are snapshotted too: small ones with one purpose."""
    return [
        folder.as_posix()
        for folder in granted(job)
        if not _is_broad(folder)
        and not job.project.root.is_relative_to(folder)
        and _is_small(folder)
    ]


def folders_of(paths: list[Path]) -> list[Path]:
    """One folder that holds all of `paths`, or one for each where that would be too broad."""
    parents = sorted({path if path.is_dir() else path.parent for path in paths})
    if len({parent.anchor for parent in parents}) != 1:
        return parents
    common = Path(os.path.commonpath(parents))
    if not _is_broad(common):
        return [common]
    return [p for p in parents if not any(other in p.parents for other in parents)]


def _declared(job: Job, tasks: Iterable[Task]) -> list[Path]:
    """A glob stands as a file in its last fixed folder."""
    paths = (Path(key) for task in tasks for key in job.files(task) if os.path.isabs(key))
    return list(dict.fromkeys(_up_to_glob(path) for path in paths))


def _up_to_glob(path: Path) -> Path:
    fixed = len(list(itertools.takewhile(lambda name: not is_glob(name), path.parts)))
    return Path(*path.parts[: fixed + 1])


def _is_broad(folder: Path) -> bool:
    """The home folder, what is above it, a top folder, or a tool's dot-folder in the home."""
    home = Path.home().resolve()
    is_tool_folder = folder.parent == home and folder.name.startswith(".")
    return home.is_relative_to(folder) or len(folder.parts) <= 2 or is_tool_folder


def _is_small(folder: Path) -> bool:
    counts = itertools.accumulate(len(files) + 1 for _, _, files in os.walk(folder))
    return all(count <= LARGEST_WATCHED_FOLDER for count in counts)
