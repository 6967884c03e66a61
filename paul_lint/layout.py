"""Where plans lie under `.paul/`, what they are called, and which of them belong together."""

from __future__ import annotations

import os
import re
import time
from collections.abc import Iterator
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from paul_lint.project import Project

_SKIPPED_FOLDERS = frozenset({"node_modules", ".git", "templates"})
_NUMBER = r"[a-z]{0,2}\d{1,9}(?:\.\d{1,9})*[a-z]{0,2}(?![a-z\d])"
_ID = rf"(?i)({_NUMBER})(?:-({_NUMBER}))?"
_OTHER_DOCUMENTS = frozenset({"SUMMARY", "AUDIT", "UAT", "APPLY", "TEMPLATE", "SUPERSEDED"})


class _Listing(NamedTuple):
    """One folder. Plans and summaries are file names by `_key`, folders are by phase too."""

    folders: tuple[str, ...]
    phases: dict[str, list[str]]
    plans: dict[str, list[str]]
    summaries: dict[str, list[str]]


_listings: dict[str, tuple[tuple[int, int], _Listing]] = {}


def find_plans(folder: Path) -> list[Path]:
    """Every plan under `folder`, sorted."""
    found = (
        os.path.join(place, name)
        for place, listing in _walk(os.fspath(folder))
        for names in listing.plans.values()
        for name in names
    )
    return [Path(path) for path in sorted(found, key=lambda path: path.split(os.sep))]


def plan_id(path: Path) -> str:
    """Such as `02-01`, `02.1-01`, `07-02b` or `02-01-FIX`. A bare `PLAN.md` has its folder's."""
    return _identity(path.name) or path.absolute().parent.name


def summary_of(path: Path) -> Path | None:
    """The SUMMARY that marks this plan as finished, if there is one."""
    folder, _, name = str(path).rpartition(os.sep)
    names = _summaries(_list(folder or os.curdir), _key(name))
    return path.with_name(names[0]) if names else None


def resolve_dependency(project: Project | Path, plan_path: Path, reference: str) -> list[Path]:
    """The plans that a `depends_on` entry means: an id, a file name or path, or a whole phase.

    Of a plan that left only its SUMMARY, the path that it had is returned. That file does not
    exist, but `summary_of` answers for it.
    """
    root = project if isinstance(project, Path) else project.root
    here = os.path.dirname(os.path.abspath(plan_path))
    steps, name = _read_reference(reference)
    key, own = _key(name), _key(plan_path.name)
    phase, _, number = key.partition("-")
    if len(steps) > 1:
        named = os.path.join(os.path.dirname(here), steps[-2])
        if found := _plans_with(named, key) or _plans_with(named, _key_in(steps[-2], key)):
            return found
    if not number[:1].isdigit() and (spelt_out := re.fullmatch(r"(\d[^-]*-\D.*)-(\d+)", key)):
        for folder in _phase_folders(root, here, phase):
            if _key(os.path.basename(folder)) == spelt_out[1]:
                return _plans_with(folder, f"{phase}-{spelt_out[2]}")
    if not key:
        return []
    if number[:1].isdigit():
        # A fix that has a number of its own is referred to by that number alone.
        keys = [key] if own == f"{key}-fix" else [key, f"{key}-fix"]
        places = _likely_folders(root, here, phase)
        return next(filter(None, (_plans_with(place, k) for place in places for k in keys)), [])
    own_phase = own.partition("-")[0]
    sibling = f"{own_phase}-{phase}"
    means_phase = number or steps[-1].lower().startswith("phase")
    if not means_phase and _order(sibling) < _order(own) and (found := _plans_with(here, sibling)):
        return found
    plans = _phase_plans(root, here, phase, name)
    if phase == own_phase:
        return [plan for plan in plans if _order(_key(plan.name)) < _order(own)]
    return plans


def current_plan(root: Path) -> Path | None:
    """The plan that the manifest or STATE.md points at, or else the only unfinished one."""
    home = root / ".paul"
    plans = find_plans(home)
    for pointer in _pointers(home):
        steps = pointer.replace("\\", "/").split("/")
        named = [plan for plan in plans if _key(plan.name) == _key(steps[-1])]
        if len(named) > 1 and len(steps) > 1:
            named = [plan for plan in named if plan.parent.name == steps[-2]]
        if len(named) == 1 and not summary_of(named[0]):
            return named[0]
    unfinished = [plan for plan in plans if not summary_of(plan)]
    return unfinished[0] if len(unfinished) == 1 else None


def _pointers(home: Path) -> Iterator[str]:
    """What PAUL's state files call the current plan, the most trusted first."""
    import json
    import tomllib

    for name, load in (("paul.toml", tomllib.loads), ("paul.json", json.loads)):
        try:
            loop = load(_read(home / name))["loop"]
            pointers = [loop.get("plan_path"), loop.get("plan")]
        except (ValueError, LookupError, TypeError, AttributeError):
            continue
        yield from (pointer for pointer in pointers if pointer and isinstance(pointer, str))
    state = _read(home / "STATE.md")
    for label in ("plan", "current plan", "next action", "resume file"):
        line = re.search(rf"(?im)^[-*+ \t]*{label}[* ]*:(.{{0,500}})", state)
        words = re.findall(r"[\w./\\-]+", line[1]) if line else []
        ids = [word.rstrip(".") for word in words if re.search(r"\d\w{0,2}-\d", word)]
        # A line that lists several plans does not say which of them is next.
        if len({_key(os.path.basename(word)) for word in ids}) == 1:
            yield max(ids, key=len)


def _read(path: Path) -> str:
    try:
        return path.read_text(encoding="utf-8-sig", errors="replace")
    except OSError:
        return ""


@lru_cache(maxsize=4096)
def _read_reference(reference: str) -> tuple[list[str], str]:
    """Its steps as a path, and the last of them without a label before it or a note after it."""
    steps = reference.strip(" \t`'\"@").replace("\\", "/").rstrip("/").split("/")
    return steps, re.sub(r"(?i)^(?:plan|phase)[ _-]*(?=\d)", "", steps[-1]).partition(" ")[0]


def _words(name: str) -> list[str]:
    return re.split(r"[-_ ]", name[:-3] if name.lower().endswith(".md") else name)


@lru_cache(maxsize=8192)
def _identity(name: str) -> str:
    return "-".join(word for word in _words(name) if word.upper() not in ("PLAN", "SUMMARY"))


@lru_cache(maxsize=8192)
def _key(name: str) -> str:
    """One spelling for a plan, its summary and a reference to it: `2-1`, `2-1-fix` or `2-auth`."""
    identity = _identity(name).lower()
    numbered = re.match(_ID, identity)
    if numbered and numbered[2]:
        # A title after the id is no part of it, but FIX and its number make another plan.
        fix = re.search(r"-fix-?\d*$", identity)
        identity = numbered[0] + (fix[0] if fix else "")
    return re.sub(r"(?<!\d)0+(?=\d)", "", identity)


def _key_in(phase_folder: str, number: str) -> str:
    return f"{_key(phase_folder).partition('-')[0]}-{number}"


def _order(key: str) -> list[str]:
    return [part.zfill(9) for part in re.findall(r"\d+|[a-z]+", key)]


def is_plan_name(name: str) -> bool:
    """Whether a file of this name is a plan, and not a summary, a template or the like."""
    if not name.lower().endswith(".md"):
        return False
    words = [word.upper() for word in _words(name.replace(".superseded", "_superseded"))]
    if _OTHER_DOCUMENTS.intersection(words[-2:] if words[-1] != "PLAN" else words[:1]):
        return False
    if "SUPERSEDED" in words:
        return False
    if words == ["PLAN"]:
        return True
    identity = re.match(_ID, _identity(name))
    if not identity:
        return False
    is_fix = identity[2] and re.search(r"-FIX-?\d*$", "-".join(words))
    return bool(is_fix) or "PLAN" in (words[0], words[-1]) or words[2:3] == ["PLAN"]


_is_plan_name = lru_cache(maxsize=8192)(is_plan_name)


def _list(folder: str) -> _Listing:
    """A folder's content. It is read again whenever the folder has changed."""
    try:
        status = os.stat(folder)
        changed = status.st_mtime_ns
        known = _listings.get(folder)
        if known and known[0] == (status.st_ino, changed):
            return known[1]
        now = time.time_ns()
        listing = _scan(folder)
    except (OSError, ValueError):
        return _Listing((), {}, {}, {})
    # A second change within one tick of the file system's clock would go unnoticed.
    tick = 50_000_000 if changed % 1_000_000_000 else 2_000_000_000
    if abs(now - changed) > tick:
        _listings[folder] = (status.st_ino, changed), listing
    return listing


def _scan(folder: str) -> _Listing:
    folders: list[str] = []
    phases: dict[str, list[str]] = {}
    plans: dict[str, list[str]] = {}
    summaries: dict[str, list[str]] = {}
    for entry in sorted(os.scandir(folder), key=lambda entry: entry.name):
        name, lower = entry.name, entry.name.lower()
        if entry.is_dir(follow_symlinks=False):
            if name not in _SKIPPED_FOLDERS and not lower.endswith("superseded"):
                folders.append(name)
                phase = _key(lower.removeprefix("phase-")).partition("-")[0]
                phases.setdefault(phase, []).append(name)
        elif not lower.endswith(".md") or name.startswith("."):
            continue
        elif lower.endswith("summary.md") or lower.startswith("summary"):
            summaries.setdefault(_key(name), []).append(name)
        elif _is_plan_name(name):
            plans.setdefault(_key(name), []).append(name)
    return _Listing(tuple(folders), phases, plans, summaries)


def _walk(folder: str) -> Iterator[tuple[str, _Listing]]:
    pending = [folder]
    while pending:
        place = pending.pop()
        listing = _list(place)
        yield place, listing
        pending.extend(os.path.join(place, name) for name in reversed(listing.folders))


def _phase_folders(root: Path, here: str, phase: str) -> Iterator[str]:
    for parent in dict.fromkeys((os.path.dirname(here), os.path.join(root, ".paul", "phases"))):
        yield from (os.path.join(parent, name) for name in _list(parent).phases.get(phase, ()))


def _likely_folders(root: Path, here: str, phase: str) -> Iterator[str]:
    """The usual places first, so that the whole of `.paul/` is searched only for a stray plan."""
    yield here
    yield from _phase_folders(root, here, phase)
    yield from (place for place, _ in _walk(os.path.join(root, ".paul")))


def _phase_plans(root: Path, here: str, phase: str, name: str) -> list[Path]:
    folders = list(_phase_folders(root, here, phase)) or [
        os.path.join(place, folder)
        for place, listing in _walk(os.path.join(root, ".paul"))
        for folder in listing.folders
        if folder in listing.phases.get(phase, ()) or folder.partition("-")[2] == name
    ]
    plans: list[Path] = []
    for folder in [one for one in folders if os.path.basename(one) == name] or folders:
        listing = _list(folder)
        for key in listing.plans or listing.summaries:
            plans += _plans_with(folder, key)
    return plans


def _plans_with(folder: str, key: str) -> list[Path]:
    listing = _list(folder)
    summaries = listing.summaries.get(key) if listing.plans else _summaries(listing, key)
    names = listing.plans.get(key) or [re.sub("(?i)summary", "PLAN", n) for n in summaries or ()]
    return [Path(folder, name) for name in names]


def _summaries(listing: _Listing, key: str) -> list[str]:
    if key in listing.summaries or len(listing.summaries) != 1:
        return listing.summaries.get(key, [])
    # The only plan of a phase is sometimes closed by a summary named after the phase.
    by_phase = listing.summaries.get(key.partition("-")[0], [])
    if listing.plans.keys() == {key}:
        return by_phase or listing.summaries.get("", [])
    return [] if listing.plans else by_phase
