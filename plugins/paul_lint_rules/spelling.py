"""Tells a slip of the finger from another word. `closest` is too generous to accuse with."""

from __future__ import annotations

from collections.abc import Iterable


def one_edit_apart(a: str, b: str) -> bool:
    """Whether one letter added, dropped, replaced or swapped with the next turns `a` into `b`."""
    if abs(len(a) - len(b)) > 1 or a == b or (a[:1] != b[:1] and a[2:][-1:] != b[2:][-1:]):
        return False
    at = next((i for i, (x, y) in enumerate(zip(a, b, strict=False)) if x != y), None)
    if at is None:
        return True
    a, b = a[at:], b[at:]
    return a[1:] in (b, b[1:]) or a == b[1:] or a == b[1:2] + b[:1] + b[2:]


def meant(word: str, known: Iterable[str]) -> str | None:
    """The known word that differs from `word` only in case, in separators or by one edit."""
    folded = _folded(word)
    for candidate in known:
        other = _folded(candidate)
        if folded == other or one_edit_apart(folded, other):
            return candidate
    return None


def _folded(word: str) -> str:
    return word.lower().replace("_", "").replace("-", "").replace(" ", "")


def is_path_typo(a: str, b: str) -> bool:
    """Whether two paths differ only in case or by one edit. Numbered files do so on purpose."""
    is_close = one_edit_apart(a, b) or (len(a) == len(b) and a != b and a.lower() == b.lower())
    return is_close and _digits(a) == _digits(b) and a.count("*") == b.count("*")


def _digits(text: str) -> list[str]:
    return [character for character in text if character.isdigit()]
