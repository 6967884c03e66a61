"""Finds letters that became `?` or U+FFFD, lost their diacritics, or were dropped."""

import re
import string
import unicodedata
from collections import defaultdict
from collections.abc import Iterator
from functools import cache
from itertools import groupby, islice

from paul_lint_encoding.edit import Edit, Fault, Line
from paul_lint_encoding.words import WORD, is_plausible, is_well_formed, words_in

_REPLACED = "has letters replaced by '?' or U+FFFD"
_STRIPPED = "has letters stripped of their diacritics"
_DROPPED = "has lost its letters beyond ASCII"
_GARBLED = "has letters replaced by those of another code page"

_MARKS = re.compile(r"[?\ufffd]+")
_MARKED_WORD = re.compile(r"(?<![\w?\ufffd])\w*+[?\ufffd][\w?\ufffd]*")
_PLAIN_WORD = r"(?!(?:return|yield|await|case|in|of|else|throw|typeof)\b)[^\W\d_]+"
_BROKEN_WORD = re.compile(r"\?*[^\W\d_]+(?:\?+[^\W\d_]+)+\?*")
_NEIGHBOUR = re.compile(rf"{_PLAIN_WORD}\?*|\?+{_PLAIN_WORD}")
_ONLY_MARKS = re.compile(r"(?<![^\s\"'])\?{2,}+(?:[,.:]? \?++)+")
_WITHOUT_DECOMPOSITION = dict(zip("łŁøØđĐıħðÐ", "lLoOdDihdD", strict=True))
_SPELT_OUT = {"ä": "ae", "ö": "oe", "ü": "ue", "ß": "ss", "æ": "ae", "œ": "oe", "å": "aa"}
_MOST_FAULTS = 100
_MOST_TRIES = 16
"""Bounds the work for each line, which keeps the whole linear."""


@cache
def _bare(char: str) -> str:
    """The letter without its diacritics."""
    base = unicodedata.normalize("NFD", char)[0]
    return _WITHOUT_DECOMPOSITION.get(base, base) if char.isalpha() and char < "\u2000" else char


def lost_letters(edit: Edit) -> list[Fault]:
    """The first faults, one for each line. A later search knows more about the same line."""
    faults: dict[int, Fault] = {}
    for search in (_without_earlier_text, _in_edited_lines, _in_lines_otherwise_the_same):
        faults |= {fault.line: fault for fault in islice(search(edit), _MOST_FAULTS)}
    return sorted(faults.values())[:_MOST_FAULTS]


def _in_lines_otherwise_the_same(edit: Edit) -> Iterator[Fault]:
    removed = [unicodedata.normalize("NFC", line) for line in edit.removed]
    if not removed:
        return
    # What damage cannot touch is the key under which a line's earlier self is found.
    letters = {char for line in removed for char in line if not char.isascii()}
    stand_ins = "".join(_bare(char) + _SPELT_OUT.get(char.lower(), "") for char in letters).lower()
    steady = "".join(c for c in "abcdefghijklmnopqrstuvwxyz0123456789" if c not in stand_ins)
    unsteady = re.compile(f"[^{steady}]+")
    earlier: dict[str, list[str]] = defaultdict(list)
    for text in reversed(removed):
        earlier[unsteady.sub("", text.lower())].append(text)
    for line in edit.added:
        text = unicodedata.normalize("NFC", line.text)
        candidates = earlier.get(unsteady.sub("", text.lower()), [])
        for back in range(1, min(len(candidates), _MOST_TRIES) + 1):
            if fault := _compare(candidates[-back], Line(line.number, text), edit):
                del candidates[-back]
                yield fault
                break


def _compare(old: str, line: Line, edit: Edit) -> Fault | None:
    old_words, new_words = old.split(), line.text.split()
    if old.encode("ascii", "ignore").decode().split() == new_words:
        maimed = [w for w in WORD.findall(old) if w.isalpha() and w.encode("ascii", "ignore")]
        lost = sum(not letter.isascii() for word in maimed for letter in word)
        if (lost > 1 or (lost and edit.after.isascii())) and not edit.policy.may_strip:
            return Fault(
                line.number, _DROPPED, maimed[0].encode("ascii", "ignore").decode(), maimed[0]
            )
    if len(old_words) != len(new_words):
        return None
    pairs = [(was, now) for was, now in zip(old_words, new_words, strict=True) if was != now]
    if not all(_degrades(was, now) for was, now in pairs):
        garbled = pairs and all(_same_ascii(was, now) for was, now in pairs)
        return _garbled(pairs, line, edit) if garbled else None
    replaced = [(was, now) for was, now in pairs if _count_marks(now) > _count_marks(was)]
    if replaced and not _is_new_question_mark(replaced, edit):
        return Fault(line.number, _REPLACED, replaced[0][1], replaced[0][0])
    stripped = [(was, now) for was, now in pairs if _is_stripped(was, now, edit)]
    if stripped and not _is_new_ending(stripped, line):
        return Fault(line.number, _STRIPPED, stripped[0][1], stripped[0][0])
    return None


def _count_marks(word: str) -> int:
    return word.count("?") + word.count("\ufffd")


def _degrades(old: str, new: str) -> bool:
    """Whether `new` is `old` with characters beyond ASCII marked as lost or made plain."""
    if "?" in new and "\ufffd" not in new and len(new) < len(old):
        return False
    new = _MARKS.sub("?", new)
    positions = {0}
    for char in old:
        reached = set()
        for at in positions:
            if char == "?" or not char.isascii():
                if at and new[at - 1] == "?":
                    reached.add(at)
                stand_ins = "?" if char.isalnum() else string.punctuation
                if at < len(new) and new[at] in stand_ins:
                    reached.add(at + 1)
            for spelling in (char, _bare(char), _SPELT_OUT.get(char, char)):
                if new.startswith(spelling, at):
                    reached.add(at + len(spelling))
        if not reached:
            return False
        positions = set(sorted(reached)[-_MOST_TRIES:])
    return len(new) in positions


def _same_ascii(old: str, new: str) -> bool:
    return len(old) <= len(new) + 2 and old.encode("ascii", "ignore") == new.encode(
        "ascii", "ignore"
    )


def _garbled(pairs: list[tuple[str, str]], line: Line, edit: Edit) -> Fault | None:
    for was, now in pairs:
        if len(was) < len(now) or not all(map(is_plausible, WORD.findall(was))):
            continue
        changed = [word for word in WORD.findall(now) if word not in edit.known]
        if any(map(str.isalpha, WORD.findall(was))) and not all(map(is_well_formed, changed)):
            return Fault(line.number, _GARBLED, now, was)
    return None


def _is_new_question_mark(replaced: list[tuple[str, str]], edit: Edit) -> bool:
    """Whether one sign gave way to a question mark on purpose: "…" or "✓" became "?"."""
    if all(set(was) <= set(now) and not re.search(r"\w", was) for was, now in replaced):
        # A rule drawn a little shorter still has all its signs.
        return True
    (was, now), *others = replaced
    signs = [char for char in was if not char.isascii() and char not in now]
    if (
        others
        or len(signs) != 1
        or unicodedata.category(signs[0])[0] not in "PS"
        or was.replace(signs[0], "?") != now
    ):
        return False
    return signs[0] in "…？！。¿" or signs[0] in edit.after_characters


def _is_stripped(was: str, now: str, edit: Edit) -> bool:
    lost = {char for char in was if char.isalpha() and now.count(char) < was.count(char)}
    # "daß" to "dass" and "всё" to "все" are spelling, not damage.
    if edit.policy.may_strip or lost <= set("ßёЁ") or _count_marks(now) > _count_marks(was):
        return False
    spelt = (re.escape(word.strip("\"'`.,;:()")) for word in (was, now))
    return not all(re.search(rf"(?<!\w){word}(?!\w)", edit.policy.action) for word in spelt)


def _is_new_ending(stripped: list[tuple[str, str]], line: Line) -> bool:
    """Whether one word was only inflected, "pracą" to "praca", among diacritics that stand."""
    (was, now), *others = [(a.rstrip("\"'.,;:!?)"), b.rstrip("\"'.,;:!?)")) for a, b in stripped]
    # A conversion to a Western code page keeps "ó" and strips "ą", so "ó" proves nothing.
    limit = "\xff" if was[-1:] > "\xff" else "\x7f"
    others_stand = any(char > limit and char.isalpha() for char in line.text)
    return not others and was[:-1] == now[:-1] and now[-1:] in "aeiou" and others_stand


def _in_edited_lines(edit: Edit) -> Iterator[Fault]:
    """Words of the earlier text or the task that turn up damaged on a line that also changed."""
    meant = edit.vanished | words_in(edit.policy.action)
    words = {word for token in meant for word in re.findall(r"[^\W\d_]+", token)}
    by_marks = {_mark(word): word for word in sorted(words) if not word.isascii()}
    if not by_marks:
        return
    old = set(_MARKED_WORD.findall(f"{edit.before}\n{edit.policy.action}"))
    for line in edit.added:
        for found in _MARKED_WORD.findall(line.text) if _count_marks(line.text) else ():
            key = _mark(found)
            telling = "?" in key.strip("?") and len(key.replace("?", "")) > 2
            if (telling or "??" in found) and len(key) > 2 and found not in old and key in by_marks:
                yield Fault(line.number, _REPLACED, found, by_marks[key])
                break
    if not edit.policy.may_strip:
        yield from _stripped_in_edited_lines(edit)


def _mark(word: str) -> str:
    return re.sub(r"(?:\?|[^\x00-\x7f])+", "?", word)


def _stripped_in_edited_lines(edit: Edit) -> Iterator[Fault]:
    by_bare = {"".join(map(_bare, word)): word for word in sorted(edit.vanished) if len(word) > 3}
    for word in re.findall(r"[A-Za-z]+", "\n".join(edit.removed)):
        by_bare.pop(word, None)
    for line in edit.added if by_bare else ():
        if line.text.isascii():
            words = dict.fromkeys(word.strip("\"'.,;:!?()") for word in line.text.split())
            if len(stripped := [word for word in words if word in by_bare]) > 2:
                yield Fault(line.number, _STRIPPED, stripped[0], by_bare[stripped[0]])


def _without_earlier_text(edit: Edit) -> Iterator[Fault]:
    """Loss that shows by itself, as it must in a new file."""
    if not _count_marks(edit.after) or edit.shows_damage:
        return
    marked = [line for line in edit.added if _count_marks(line.text)]
    broken: dict[str, int] = {}
    for line in marked:
        text = edit.unquoted(line)
        if "\ufffd" in text and (word := _with_replacement(text, edit)):
            yield Fault(line.number, _REPLACED, word)
        for word in _broken_words(text):
            broken.setdefault(word, line.number)
    for older in _broken_words(edit.before) if broken else ():
        broken.pop(older, None)
    # One "colou?r" is a pattern. Damage leaves more of them.
    if sum(len(_MARKS.findall(word)) + ("??" in word) for word in broken) > 2:
        for number, words in groupby(broken, key=broken.__getitem__):
            yield Fault(number, _REPLACED, next(words))


def _with_replacement(text: str, edit: Edit) -> str | None:
    return next((w for w in WORD.findall(text) if "\ufffd" in w and w not in edit.known), None)


def _broken_words(text: str) -> Iterator[str]:
    """Words of running text with question marks inside. Code has other neighbours."""
    for run in _ONLY_MARKS.findall(text):
        lengths = {len(marks) for marks in _MARKS.findall(run)}
        if len(lengths) > 1 and max(lengths) > 4:
            yield run
    words = [word.lstrip("\"'(*").rstrip("\"'),.;:!*") for word in re.split(r"[\s<>]+", text)]
    for at, word in enumerate(words):
        if "?" in word and _BROKEN_WORD.fullmatch(word) and not re.search(r"[a-z]\?*[A-Z]", word):
            around = words[max(0, at - 1) : at] + words[at + 1 : at + 2]
            if any(_NEIGHBOUR.fullmatch(w) or _BROKEN_WORD.fullmatch(w) for w in around):
                yield word
