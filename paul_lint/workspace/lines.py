"""Tells an edit that builds on uncommitted work from one that has thrown it away."""

from difflib import get_close_matches

_MOST_COMPARED = 100
_LONGEST_COMPARED = 200


def is_undone(committed: bytes, before: bytes, after: bytes) -> bool:
    """Whether every line that `before` added is gone, and every line that it removed is back."""
    if b"\0" in before:
        return False
    base, old, new = (
        {*map(bytes.strip, t.splitlines())} - {b""} for t in (committed, before, after)
    )
    added, removed = old - base, base - old
    if not (added or removed) or added & new or not removed <= new:
        return False
    # A line that was reworded or reformatted lives on.
    written = _sample(new - old - base)
    return not any(get_close_matches(line, written, n=1) for line in _sample(added))


def _sample(lines: set[bytes]) -> list[bytes]:
    return [line[:_LONGEST_COMPARED] for line in sorted(lines)[:_MOST_COMPARED]]
