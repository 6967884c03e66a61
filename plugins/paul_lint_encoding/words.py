"""Tells words that a person could have written from those that only a wrong codec makes."""

import re
import unicodedata
from functools import cache, lru_cache

from paul_lint_encoding.languages import LANGUAGES

WORD = re.compile(r"(?<![A-Za-z])[A-Za-z]*+[^\x00-\x7f][^\x00-@\[-`{-\x7f]*")
"""ASCII letters and other characters in a row, at least one of them beyond ASCII."""

# A word's shape has one character for each of its own. Letters: `a` ASCII, `l` other Latin, `o`
# other scripts (capitals likewise) `x` East Asian and `y` other caseless. Signs, by where they
# may touch a letter: `-` anywhere, `(` before, `)` after, `"` either but not both, `#` nowhere.
# `!` is never text.
_SIGNS = {
    **dict.fromkeys("–—’‘·•\xa0×´\xad\ufeff", "-"),
    **dict.fromkeys("„‚¿¡µ§№", "("),
    **dict.fromkeys("™®²³ªº", ")"),
    **dict.fromkeys("“”«»‹›°…", '"'),
    **dict.fromkeys("ˆˇƒ", "#"),
}
_ODD_SHAPE = re.compile(
    r"!|[aAlLoO][#(]|[#)][aAlLoO]|[aAlLoO]\"[aAlLoO]"
    r"|[aAlL][oO]|[oO][aAlL]|[aAlL]x[aAlL]|[lLoO][xy]|[xy][lLoO]|[aAx]y|y[aAx]"
    r"|[alo][LO]|\b[lo][ALO]|[ALO]{2}[lo]|\b[ALO][LO][alo]|\b[lL]{5,}\b"
)
_LEAD_THEN_SIGN = re.compile(
    r"[ÄÅĂĹÐ][–—‘’][a-zÐ]|"
    r"(?:Â|(?<![A-Z])[ÃĂ])[\Wªº]|[ÃĂ]\xad|^Å\xa0[a-z]|[âđð][^\w\xa0’”»…—]|â[œśž]\W"
)


def words_in(text: str) -> set[str]:
    return set() if text.isascii() else {match[0] for match in WORD.finditer(text)}


@cache
def _shape_of(char: str) -> str:
    category = unicodedata.category(char)
    if char in _SIGNS:
        return _SIGNS[char]
    if category in ("Cc", "Co", "Cs") or char == "\ufffd" or "\u0300" <= char <= "\u036f":
        return "!"
    if char == "ß":
        return "a"
    if category in ("Ll", "Lu"):
        latin = unicodedata.name(char, "").startswith("LATIN")
        kind = "a" if char.isascii() else "l" if latin else "o"
        return kind if category == "Ll" else kind.upper()
    if category[0] in "LM" and not "\ufe00" <= char <= "\ufe0f":
        return "x" if char >= "\u2e80" else "y"
    in_code_pages = char < "\u2190" or "\u2200" <= char <= "\u22ff" or "\u2500" <= char <= "\u25a0"
    return "#" if in_code_pages else "-"


def is_well_formed(word: str) -> bool:
    """Whether its scripts, capitals and signs stand as they do in real words."""
    word = unicodedata.normalize("NFC", word)
    return not _ODD_SHAPE.search("".join(map(_shape_of, word))) and not _LEAD_THEN_SIGN.search(word)


def _letter_runs(word: str) -> list[str]:
    """The lower-case runs of cased letters that go beyond ASCII."""
    word = unicodedata.normalize("NFC", word)
    letters = "".join(char if _shape_of(char) in "aAlLoO" else " " for char in word)
    return [run for run in letters.lower().split() if not run.isascii()]


def languages_of(word: str) -> set[str]:
    """The languages that could spell it. Signs and caseless scripts suit them all."""
    runs = _letter_runs(word)
    letters = {char for run in runs for char in run if not char.isascii()}
    return {
        code
        for code, language in LANGUAGES.items()
        if letters.issubset(language.letters)
        and not (language.misspelt and any(re.search(language.misspelt, run) for run in runs))
    }


@lru_cache(maxsize=4096)
def is_plausible(word: str) -> bool:
    """Whether it is well formed and a known language could spell it."""
    return is_well_formed(word) and bool(languages_of(word))
