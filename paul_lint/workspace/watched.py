"""Covers what a plan names, as far as it is ignored or outside the project."""

from paul_lint.errors import PaulError
from paul_lint.paths import covers, is_glob
from paul_lint.workspace.keys import is_outside, join, lineage, name_of, parent
from paul_lint.workspace.snapshot import PAUL_FOLDER, Scope
from paul_lint.workspace.survey import Survey

MAX_OUTSIDE_FILES = 100_000
"""How many names may be listed for one outside folder or glob of a plan."""


def watch(survey: Survey, pattern: str) -> None:
    anchor = next(place for place in lineage(pattern) if not is_glob(place) and "{" not in place)
    if not anchor or ".git" in (name_of(anchor), *pattern[len(anchor) :].split("/")):
        return
    if ".git" in anchor.split("/") or not survey.new.covers(join(anchor, "\0")):
        _open(survey, anchor, pattern)
        return
    # An ignored folder that has tracked files was walked, but its other subfolders were not.
    start = f"{anchor}/"
    inner = [folder for folder in survey.new.skipped if folder.startswith(start)]
    if inner and (pattern == PAUL_FOLDER or _is_ignored(survey, anchor)):
        for folder in inner:
            if _subfolders(survey, parent(folder), [name_of(folder)], pattern):
                _open(survey, folder, pattern)


def _is_ignored(survey: Survey, folder: str) -> bool:
    return bool(survey.ignores(parent(folder)).among(parent(folder), (), [name_of(folder)]))


def _open(survey: Survey, anchor: str, pattern: str) -> None:
    survey.new.opened.setdefault(anchor, []).append(pattern)
    paths = _matches(survey, anchor, pattern) if survey.has_folder(anchor) else [anchor]
    for path in paths:
        if path not in survey.new.files:
            survey.see(path, ignored=not is_outside(path))


def _matches(survey: Survey, anchor: str, pattern: str) -> list[str]:
    if is_outside(anchor):
        survey.new.scopes.setdefault(anchor, Scope())
    found, pending, listed = [], [anchor], 0
    while pending:
        names = survey.names_in(folder := pending.pop())
        if (listed := listed + len(names)) > MAX_OUTSIDE_FILES and is_outside(anchor):
            raise PaulError(
                f"The plan names {pattern}, which is outside the project and has more than "
                f"{MAX_OUTSIDE_FILES:,} files to search. Name the files or a smaller folder."
            )
        files, folders = survey.split(folder, names)
        found += [key for name in files if covers(pattern, key := join(folder, name))]
        folders = [name for name in folders if _may_hold(pattern, join(folder, name))]
        pending += _subfolders(survey, folder, folders, pattern)
    return found


def _may_hold(pattern: str, folder: str) -> bool:
    """Whether a file below `folder` can match, so that `~/*.conf` does not search all of `~`."""
    if "**" in pattern or "{" in pattern:
        return True
    return covers("/".join(pattern.split("/")[: folder.count("/") + 1]), folder)


def _subfolders(survey: Survey, folder: str, names: list[str], pattern: str) -> list[str]:
    """Those of a watched folder's subfolders that are not ignored in their own right."""
    if not names:
        return []
    if pattern == PAUL_FOLDER:
        ignored = {"__pycache__"}.intersection(names)
    elif is_outside(folder):
        ignored = survey.ignores(folder).among(folder, (), names)
    else:
        ignored = survey.ignores(folder).by_name(names)
    survey.new.skipped.update(join(folder, name) for name in ignored)
    return [join(folder, name) for name in names if name not in ignored]
