"""What the words of a boundary say: that it forbids a change, or that it allows one."""

from __future__ import annotations

import re
from functools import cache, lru_cache

_FORBIDDING = (
    "do not change|do not modify|do not touch|do not edit|don't change|don't modify|don't touch|"
    "never change|never modify|must not|not be changed|not be modified|not touch|not to change|"
    "protected|frozen|off limits|nie zmienia|nie rusza|nie modyfik|não alter|não modifi|não mud|"
    "no cambi|no modifi|ne pas modifi|nicht ändern"
)
_CONDITIONS = "unless|only if|only when|without approval|without asking|chyba że"
_FREEDOMS = (
    "except|excepting|exception|exceptions|other than|apart from|aside from|besides|excluding|"
    "beyond|only add|only adding|add only|only append|append only|only extend|extend only|additive|"
    "additions only|only addition|only additions|only extended|"
    "may be|may add|may change|may edit|may only|allowed|permitted|editable|is fine|"
    "are fine|is ok|can change|can be changed|can be edited|can be modified|oprócz|z wyjątkiem|"
    "but not|outside|everything but|anything but|all but|safe to modify|safe to change|"
    "safe to edit|poza|wyjątki|exceto|excepto|sauf|außer"
)
_PUNCTUATION = re.compile(r"[-—*#(),;:.](?<![.](?=\w))")
_ALLOWANCES = f"{_CONDITIONS}|{_FREEDOMS}"
_DENIED = r"(?:no|not|never|nothing|none|without)(?: \w+){0,3}? (?:allowed|permitted|editable|may)"
_ABOUT_ERRORS = r"(?:no|without|any) exception|exception (?:handl|class|type|hierarch)|try/except"
_STILL_FORBIDDING = (
    r" (?:(?:outside|beyond) (?:\S+ ){0,3}scope|but not \w+ $|except (?:with|when|if))"
)
_PERMITTING = (
    r" (?:(?:ok|free) to (?:change|modify|edit)|(?<!not )in scope|only (?:touches|changes|modifies)"
    r"|instead|not listed(?: \w+)?) $"
)
_KEY_WORDS = frozenset(max(phrase.split(), key=len) for phrase in _ALLOWANCES.split("|"))


@lru_cache(maxsize=64)
def forbids(title: str) -> bool:
    """Whether a heading means DO NOT CHANGE."""
    title = _spaced(title).replace("_", " ").replace("<", " ").replace("’", "'")
    return any(f" {words}" in title for words in _FORBIDDING.split("|"))


@lru_cache(maxsize=64)
def has_condition(words: str) -> bool:
    """Whether they say "unless"."""
    return _says(words, _CONDITIONS)


def frees(words: str) -> bool:
    """Whether they say "except", or that something may change."""
    return _says(words, _FREEDOMS)


def frees_list(lead_in: str) -> bool:
    """Whether the bullets under a lead-in or a heading are the ones that may change."""
    words = _spaced(lead_in)
    if re.search(_STILL_FORBIDDING, words):
        return False
    return frees(lead_in) or re.search(_PERMITTING, words) is not None


def allows_change(words: str) -> bool:
    return bool(words) and _says(words, _ALLOWANCES)


def _says(words: str, phrases: str) -> bool:
    words = _spaced(words)
    if _KEY_WORDS.isdisjoint(words.split()):
        return False
    if "no" in words or "never" in words or "except" in words:
        words = re.sub(rf" (?:{_DENIED}|{_ABOUT_ERRORS})", " ", words)
    return any(map(words.__contains__, _spaced_phrases(phrases)))


@cache
def _spaced_phrases(phrases: str) -> list[str]:
    return [f" {phrase} " for phrase in phrases.split("|")]


def _spaced(words: str) -> str:
    """In lower case, with a space on each side of every word. A file's name stays whole."""
    return f" {' '.join(_PUNCTUATION.sub(' ', words.lower()).split())} "
