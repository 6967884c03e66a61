"""What a path, folder or glob from a plan stands for. Paths have forward slashes.

Names are matched one level at a time, so that no number of stars makes a match slow.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator
from fnmatch import fnmatchcase
from functools import lru_cache
from itertools import takewhile

MAX_ALTERNATIVES = 256
"""Braces that spell more than this are read as a wildcard."""

_ANY_DEPTH = "**"
_BRACES = r"\{[^{},]*(?:,|\.\.)"
# `[0-9]` is a range, but `[id]` and `[user-id]` are what web frameworks call their folders.
_WILDCARD = r"[*?]|\[[!^]?(?:\w-\w)+\]"
_FILE_NAME = r".\.(?!d$)[a-z][^.*]*$"

_ANY_NAME = ("", "")

_Names = tuple[str, ...]
_Outline = list[tuple[str, str]]


def is_glob(path: str) -> bool:
    """Whether `path` has wildcards or braces. `[id]` and `(group)` are plain names."""
    return _has_wildcard(path) or _has_braces(path)


def covers(pattern: str, path: str) -> bool:
    """Whether `pattern` names `path` or a folder above it.

    A glob with no slash matches at any depth. A relative pattern never leaves the project.
    """
    anchor, names = _split(path)
    own_anchor, own_names = _split(pattern)
    if anchor == own_anchor and names[: len(own_names)] == own_names:
        return bool(pattern)
    return is_glob(pattern) and any(
        start == anchor and _matches(wanted, names) for start, wanted in _alternatives(pattern)
    )


def overlap(a: str, b: str) -> bool:
    """Whether two paths, folders or globs may name one file, on a disk that ignores case too."""
    a, b = a.casefold(), b.casefold()
    globs_meet = (is_glob(a) or is_glob(b)) and any(
        anchor == other_anchor and _meet(names, other_names)
        for anchor, names in _contents(a)
        for other_anchor, other_names in _contents(b)
    )
    return globs_meet or covers(a, b) or covers(b, a)


def overlapping(paths: Iterable[str]) -> Iterator[tuple[str, str]]:
    """Each pair of different `paths` that overlap, once, without trying all pairs."""
    starts = {path: _fixed_start(path.casefold()) for path in paths}
    outlines = {path: _outline(path.casefold()) for path in starts}
    seen: dict[_Names, list[str]] = {}
    for path in sorted(starts, key=lambda path: len(starts[path])):
        start = starts[path]
        for depth in range(len(start) + 1):
            for other in seen.get(start[:depth], ()):
                if _may_meet(outlines[other], outlines[path]) and overlap(other, path):
                    yield other, path
        seen.setdefault(start, []).append(path)


def _outline(pattern: str) -> _Outline:
    """The fixed ends of the file's name, and of each name whose depth is certain."""
    if "{" in pattern:
        return [_ANY_NAME]
    [(_, names)] = _contents(pattern)
    # A dotted folder might be what another pattern's file name stands for.
    is_plain = names[-1] != _ANY_DEPTH and not any("." in name for name in names[:-1])
    leading = takewhile(lambda name: name != _ANY_DEPTH, names)
    last = _fixed_ends(names[-1]) if is_plain and "[" not in names[-1] else _ANY_NAME
    return [last, *map(_fixed_ends, leading)]


def _may_meet(a: _Outline, b: _Outline) -> bool:
    """A quick test, which most pairs that do not overlap fail."""
    return all(map(_ends_agree, a, b))


def _fixed_start(pattern: str) -> _Names:
    return tuple(takewhile(lambda n: not (_has_wildcard(n) or "{" in n), _split(pattern)[1]))


@lru_cache(maxsize=4096)
def _has_wildcard(name: str) -> bool:
    return re.search(_WILDCARD, name) is not None


def _has_braces(path: str) -> bool:
    return "}" in path and re.search(_BRACES, path[: path.rindex("}")]) is not None


@lru_cache(maxsize=4096)
def _split(path: str) -> tuple[str, _Names]:
    """Where the path starts (nothing for the project's root), and the names below that."""
    names = path.split("/")
    anchored = names[0] in ("", "~", "..") or names[0].endswith(":")
    anchor = names.pop(0) + "/" if anchored else ""
    return anchor, tuple(name for name in names if name not in ("", "."))


@lru_cache(maxsize=4096)
def _alternatives(pattern: str) -> tuple[tuple[str, _Names], ...]:
    floats = is_glob(pattern) and "/" not in pattern.rstrip("/")
    alternatives = []
    for spelling in _expand_braces(pattern):
        anchor, written = _split(spelling)
        names = [_ANY_DEPTH] if floats and "/" not in spelling.rstrip("/") else []
        for name in written:
            # People write `src/**.py` for `src/**/*.py`.
            names += [_ANY_DEPTH, name[1:]] if name.startswith("**.") else [name]
        alternatives.append((anchor, tuple(names)))
    return tuple(alternatives)


def _expand_braces(pattern: str) -> list[str]:
    if not _has_braces(pattern):
        return [pattern]
    import bracex

    try:
        if pattern.count("{") <= 32:
            return bracex.expand(pattern, limit=MAX_ALTERNATIVES)
    except (bracex.ExpansionLimitException, ValueError):
        pass
    start, end = pattern.index("{"), pattern.rindex("}")
    wildcard = "*/**" if "/" in pattern[start:end] else "*" + pattern[end + 1 :]
    return [pattern[:start] + wildcard]


@lru_cache(maxsize=4096)
def _contents(pattern: str) -> list[tuple[str, _Names]]:
    """The alternatives, each with all that is under it unless it ends like a file's name."""
    return [
        (anchor, names if is_file else (*names, _ANY_DEPTH))
        for anchor, names in _alternatives(pattern)
        for is_file in [names and re.search(_FILE_NAME, names[-1]) and not pattern.endswith("/")]
    ]


def _matches(wanted: _Names, names: _Names) -> bool:
    return _align((*wanted, _ANY_DEPTH), names, _name_matches, both_globs=False)


def _meet(a: _Names, b: _Names) -> bool:
    return _align(a, b, _names_meet, both_globs=True)


def _align(a: _Names, b: _Names, same: Callable[[str, str], bool], *, both_globs: bool) -> bool:
    """Whether the two can be walked to their ends together, `**` taking any number of names."""
    seen, pending = set(), [(0, 0)]
    while pending:
        i, j = position = pending.pop()
        if position == (len(a), len(b)):
            return True
        if position in seen or i > len(a) or j > len(b):
            continue
        seen.add(position)
        if a[i : i + 1] == (_ANY_DEPTH,) or (both_globs and b[j : j + 1] == (_ANY_DEPTH,)):
            pending += [(i + 1, j), (i, j + 1)]
        elif i < len(a) and j < len(b) and same(a[i], b[j]):
            pending.append((i + 1, j + 1))
    return False


def _name_matches(pattern: str, name: str) -> bool:
    if pattern == name or not _has_wildcard(pattern):
        return pattern == name
    return fnmatchcase(name, pattern.replace("[^", "[!")) or (
        "[" in pattern and fnmatchcase(name, pattern.replace("[", "[[]"))
    )


def _names_meet(a: str, b: str) -> bool:
    """Two wildcards are apart only when their fixed starts or their fixed ends differ."""
    if not (_has_wildcard(a) and _has_wildcard(b)):
        return _name_matches(a, b) or _name_matches(b, a)
    return _ends_agree(_fixed_ends(a), _fixed_ends(b))


def _fixed_ends(name: str) -> tuple[str, str]:
    parts = re.split(r"[*?\[\]]", name)
    return parts[0], parts[-1]


def _ends_agree(a: tuple[str, str], b: tuple[str, str]) -> bool:
    starts_agree = a[0].startswith(b[0]) or b[0].startswith(a[0])
    return starts_agree and (a[1].endswith(b[1]) or b[1].endswith(a[1]))
