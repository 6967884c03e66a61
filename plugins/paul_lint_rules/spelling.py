"""Tells a slip of the finger from another word. `closest` is too generous to accuse with."""

from __future__ import annotations

from collections.abc import Iterable

from paul_lint import is_near_miss


def one_edit_apart(a: str, b: str) -> bool:
    """Whether one letter added, dropped, replaced or swapped with the next turns `a` into `b`."""
    if abs(len(a) - len(b)) > 1 or a == b:
        return False
    # One edit leaves one half as it was.
    half = max(len(a) // 2 - 1, 0)
    if not (b.startswith(a[:half]) or b.endswith(a[len(a) - half :])):
        return False
    at = 0
    while a[at : at + 1] == b[at : at + 1]:
        at += 1
    a, b = a[at:], b[at:]
    return a[1:] in (b, b[1:]) or a == b[1:] or a == b[1:2] + b[:1] + b[2:]


def meant(word: str, known: Iterable[str]) -> str | None:
    """The known word that `word` is a near miss of, judged as the parser judges tags."""
    written = word.lower().replace(" ", "_")
    return next((k for k in known if is_near_miss(written, k.lower().replace(" ", "_"))), None)


def is_path_typo(a: str, b: str) -> bool:
    """Whether two paths differ only in case or by one edit. Numbered files do so on purpose."""
    is_close = one_edit_apart(a, b) or (len(a) == len(b) and a != b and a.lower() == b.lower())
    return is_close and _digits(a) == _digits(b) and a.count("*") == b.count("*")


def _digits(text: str) -> list[str]:
    return [character for character in text if character.isdigit()]
