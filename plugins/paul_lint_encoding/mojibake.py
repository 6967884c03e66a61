"""Finds UTF-8 that was read in a legacy code page and saved again, and reverses that."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping
from functools import cache
from typing import NamedTuple

from paul_lint_encoding.edit import Edit, Fault, Line
from paul_lint_encoding.languages import LANGUAGES
from paul_lint_encoding.words import WORD, is_plausible, is_well_formed, languages_of

_COMMON = ("cp1252", "cp1250")
_MISREAD_AS = (*_COMMON, "iso8859-2", "cp1251", "cp852", "cp850", "cp437", "mac-roman")
_MOST_ROUNDS = 3
_HALF_GARBLED = re.compile(r"â€|[a-z][ÃÄÅĂĹ][^A-Za-z]|[ÃÅĂĹ][\x80-\xbf‚„›™]")
_TWO_IN_A_ROW = re.compile(r"[^\x00-\x7f]{2}")
_IN_QUOTES = re.compile(r"""["']([^"']{1,80})["']""")
_UNCERTAIN = "has mojibake that cannot be reversed with certainty"


class Ungarbled(NamedTuple):
    text: str
    repairs: Mapping[str, str] = {}
    """The original of each garbled word."""
    first: Fault | None = None
    """The first word that was repaired."""
    faults: tuple[Fault, ...] = ()


@cache
def _byte_table(codec: str) -> dict[int, int]:
    """Characters to their bytes. Windows passes the bytes that a page leaves undefined through."""
    table = dict.fromkeys(range(0x80, 0x100), 0xFFFD) | {byte: byte for byte in range(0x80, 0xA0)}
    for byte in range(0x80, 0x100):
        if char := bytes([byte]).decode(codec, "ignore"):
            table[ord(char)] = byte
    return table


def _reverse(word: str, codec: str) -> str | None:
    try:
        return word.translate(_byte_table(codec)).encode("latin-1").decode()
    except UnicodeError:
        return None


def _originals(word: str, edit: Edit) -> dict[str, str]:
    """What the word was, by each code page that it may have been misread in."""
    found = {}
    for codec in _MISREAD_AS if _TWO_IN_A_ROW.search(word) else ():
        if original := _reverse(word, codec):
            for _ in range(_MOST_ROUNDS - 1):
                if original in edit.known or not (deeper := _reverse(original, codec)):
                    break
                is_twice = deeper in edit.known or _is_garbled_twice(original, deeper, codec)
                if is_plausible(original) and not is_twice:
                    break
                original = deeper
            found[codec] = original
    return found


def _is_garbled_twice(word: str, deeper: str, codec: str) -> bool:
    return _proves(word, deeper, codec) if word.isalpha() else is_plausible(deeper)


def ungarble(edit: Edit) -> Ungarbled:
    """Reverse the new mojibake, provided that all of it can be reversed in just one way."""
    if edit.after.isascii():
        return Ungarbled(edit.after)
    lines = [line for line in edit.added if not line.text.isascii()]
    words = {word for line in lines for word in WORD.findall(line.text)} - edit.known
    originals = {word: found for word in words if (found := _originals(word, edit))}
    prose = {word for line in lines for word in WORD.findall(edit.unquoted(line))} & words
    if edit.shows_damage:
        prose.clear()
    elif originals:
        prose -= {word for line in lines for word in _on_show(line, originals, edit)}
    proof = Counter(
        codec
        for word, found in originals.items()
        for codec, original in found.items()
        if original in edit.vanished or (word in prose and _proves(word, original, codec))
    )
    if not proof:
        return Ungarbled(edit.after, faults=tuple(_irreversible(edit, lines, prose)))
    repairs = _choose(originals, proof, edit)
    garbled = [line for line in lines if not repairs.keys().isdisjoint(WORD.findall(line.text))]
    sound = words - repairs.keys()
    if faults := tuple(_doubts(edit, lines, repairs, sound, prose)):
        return Ungarbled(edit.after, faults=faults)
    result = edit.after.split("\n")
    for line in garbled:
        result[line.number - 1] = WORD.sub(lambda word: repairs.get(word[0], word[0]), line.text)
    word = next(word for word in WORD.findall(garbled[0].text) if word in repairs)
    first = Fault(garbled[0].number, "has mojibake", word, repairs[word])
    return Ungarbled("\n".join(result), repairs, first)


def _proves(word: str, original: str, codec: str) -> bool:
    """Whether `word` can only be mojibake for `original`."""
    if not is_plausible(original):
        return False
    restored = [char for char in original if not char.isascii()]
    if not is_well_formed(word):
        # Two signs often reverse to one stray letter of a distant script, or to no character.
        return len(restored) > 1 or not "\u0500" <= restored[0] < "\u0900"
    if codec not in _COMMON:
        return False
    if len(restored) > 2 or any("\u1ea0" <= char <= "\u1ef9" for char in restored):
        return True
    # What no known language spells may still be a word of another, most of all in capitals.
    is_latin = all(char < "\u0250" or not char.isalpha() for char in restored)
    return is_latin and not languages_of(word) and not (word.isalpha() and word.isupper())


def _on_show(line: Line, originals: Mapping[str, Mapping[str, str]], edit: Edit) -> Iterator[str]:
    """Garbled words beside what they mean, or in quotes among new words that came out right."""
    words = set(WORD.findall(line.text))
    yield from (word for word in words if not words.isdisjoint(originals.get(word, {}).values()))
    if not words.isdisjoint(originals):
        around = set(WORD.findall(_IN_QUOTES.sub(" ", line.text))) - edit.known
        if any(word.isalpha() and word not in originals and is_plausible(word) for word in around):
            yield from words - around


def _choose(
    originals: Mapping[str, Mapping[str, str]], proof: Counter[str], edit: Edit
) -> dict[str, str]:
    """Each word's original. It is empty where the code pages in play disagree."""
    repairs = {}
    for word, found in originals.items():
        ranks = {
            codec: (
                proof[codec],
                is_plausible(original),
                original in edit.vanished,
                codec in _COMMON and edit.policy.language in languages_of(original),
            )
            for codec, original in found.items()
            if proof[codec] and (is_plausible(original) or not is_plausible(word))
        }
        if ranks:
            best = {found[codec] for codec, rank in ranks.items() if rank == max(ranks.values())}
            repairs[word] = best.pop() if len(best) == 1 else ""
    return repairs


def _doubts(
    edit: Edit, lines: list[Line], repairs: Mapping[str, str], sound: set[str], prose: set[str]
) -> Iterator[Fault]:
    """Words that a repair might get wrong, or would leave garbled."""
    leads = {next(char for char in word if not char.isascii()) for word in repairs}
    # Whole lines are garbled, or none of them: one sure word vouches for the rest of its line.
    sure = {
        word
        for word, original in repairs.items()
        if original in edit.vanished or (word in prose and not is_plausible(word))
    }
    wholly = not sound and edit.known.isdisjoint(WORD.findall(edit.after))
    for line in lines:
        words = WORD.findall(line.text)
        vouched = wholly or not sure.isdisjoint(words)
        for word in words:
            if word in repairs:
                doubtful = not repairs[word] or not vouched
            else:
                doubtful = word in sound and (not leads.isdisjoint(word) or _is_half_garbled(word))
            if doubtful:
                yield Fault(line.number, _UNCERTAIN, word)
                break


def _is_half_garbled(word: str) -> bool:
    is_table_of_letters = len(word) > 40 or len(word.encode("ascii", "ignore")) * 4 < len(word) - 4
    return bool(_HALF_GARBLED.search(word)) and not is_table_of_letters and not is_plausible(word)


def _irreversible(edit: Edit, lines: list[Line], prose: set[str]) -> Iterator[Fault]:
    """Mojibake that lost bytes, and the default language read in another's code page."""
    language = edit.policy.language
    odd = {word for word in prose if not is_well_formed(word)}
    misread = {word for word in odd if _is_misread(word, "cp1252", language)}
    damaged = misread if len(misread) > 1 else set()
    damaged |= {w for w in odd if _is_half_garbled(w) or _is_misread(w, "utf-8", language)}
    for line in lines if damaged else ():
        if word := next((w for w in WORD.findall(edit.unquoted(line)) if w in damaged), None):
            yield Fault(line.number, _UNCERTAIN, word)


def _is_misread(word: str, read_as: str, language: str) -> bool:
    """Whether it is a word of `language` in a code page, which was read in another codec."""
    for page in LANGUAGES[language].code_pages[:1]:
        try:
            meant = word.encode(read_as).decode(page)
        except UnicodeError:
            continue
        has_ascii = len(word.encode("ascii", "ignore")) > (read_as != "utf-8")
        if has_ascii and meant.isalpha() and is_well_formed(meant):
            return language in languages_of(meant)
    return False
