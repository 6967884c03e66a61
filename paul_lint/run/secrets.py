"""Keeps secret values out of evidence, output and reports."""

import os
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import islice
from pathlib import Path

from paul_lint.run.secret_files import KEY, URL_PASSWORD, is_named_secret, secrets_in
from paul_lint.run.secret_values import (
    SHORTEST,
    Reach,
    Secret,
    is_code,
    is_common,
    is_secret_name,
    secrets_of,
)

MASK = "[masked]"
LARGEST_FILE = 256 * 1024
_MOST_NAMES = 1000

_TOKEN = re.compile(
    r"(?<![\w-])(?:[sr]k_(?:live|test)_\w{12}|whsec_\w{20}|sk-(?=[a-z-]{0,40}[A-Z\d])[\w-]{20}"
    r"|gh[pousr]_\w{20}|github_pat_\w{20}|glpat-[\w-]{20}|xox[abeprs]-[\w-]{10}|AIza[\w-]{30}"
    r"|(?:AKIA|ASIA)[A-Z\d]{16}|(?:npm|hf)_[A-Za-z\d]{30}|pypi-AgE[\w-]{30}"
    r"|SG\.[\w-]{20,}+\.[\w-]{20}|eyJ[\w-]{8,}+\.eyJ[\w-]{8,}+\.)[\w-]*+"
)
_PRIVATE_KEY = re.compile(
    r"""-----BEGIN [A-Z ]{0,30}PRIVATE KEY[A-Z ]{0,9}-----((?:[\w\s+/=:,\\|"']|-(?!----)|(?!))*+)"""
    r"(-{5,6}END)?"
)
_BASE64_LINE = re.compile(r"[A-Za-z\d][A-Za-z\d+/=]{31,}")
_ASSIGNMENT = re.compile(r"""(?<!\w)([A-Z][A-Z0-9_]{2,80})=(["']?)""")
_ASSIGNED = re.compile(r"""[^\s"'`]{6,8000}""")
# In escaped or coloured text, a word may follow a letter or a digit.
_WORD_START = re.compile(r"(?<!\w)|(?<=\\[nrt])|(?<=%[0-9A-F]{2})|(?<=[\d\[]m)")
_WORD_END = re.compile(r"(?!\w)")
_NAME_END = re.compile(r"(?![\w/]|\.\w)")

_Span = tuple[int, int]


class Masker:
    """Knows the values of secret-named variables, and learns those of secret files."""

    def __init__(self) -> None:
        self._reach: dict[str, Reach] = {}
        self._pairs: set[tuple[str, str]] = set()
        # Text is looked up by slices, so the time does not grow with the number of values.
        self._lengths_by_start: dict[str, frozenset[int]] = {}
        self._lengths_by_key: dict[str, frozenset[int]] = {}
        for name, value in os.environ.items():
            if is_secret_name(name) and name != "PWD":
                self._add(secrets_of(name, value))

    def learn(self, path: str, content: bytes) -> None:
        if b"\0" not in content:
            self._add(secrets_in(path, content.decode("utf-8-sig", "replace")))

    def learn_folder(self, folder: Path) -> None:
        """An ignored folder may be huge, so only its own files that are named like secrets."""
        with suppress(OSError), os.scandir(folder) as entries:
            for entry in islice(entries, _MOST_NAMES):
                with suppress(OSError):
                    is_worth_it = is_named_secret(folder.name, entry.name) and entry.is_file()
                    if is_worth_it and entry.stat().st_size <= LARGEST_FILE:
                        self.learn(entry.name, Path(entry).read_bytes())

    def __call__(self, text: str) -> str:
        parts, shown = [], 0
        for start, end in sorted({*self._values_in(text), *self._pairs_in(text), *_shapes(text)}):
            if start >= shown:
                parts += [text[shown:start], MASK]
            shown = max(shown, end)
        return "".join(parts) + text[shown:]

    def _add(self, secrets: Iterable[Secret]) -> None:
        for key, value, reach in secrets:
            if key:
                self._pairs.add((key.lower(), value))
                _note_length(self._lengths_by_key, key.lower(), value)
            if reach > self._reach.get(value, Reach.PAIR):
                self._reach[value] = reach
                _note_length(self._lengths_by_start, value[:SHORTEST], value)

    def _values_in(self, text: str) -> Iterator[_Span]:
        lengths = self._lengths_by_start
        for at in range(len(text) if lengths else 0):
            for length in lengths.get(text[at : at + SHORTEST], ()):
                value = text[at : at + length]
                reach = self._reach.get(value)
                if reach and len(value) == length and _stands(text, at, at + length, reach):
                    yield at, at + length

    def _pairs_in(self, text: str) -> Iterator[_Span]:
        for match in KEY.finditer(text) if self._pairs else ():
            key, at = match["key"].lower(), match.end()
            at += text.startswith(("'", '"'), at)
            for length in self._lengths_by_key.get(key, ()):
                value = text[at : at + length]
                if (key, value) in self._pairs and _WORD_END.match(text, at + len(value)):
                    yield at, at + len(value)


def _note_length(lengths: dict[str, frozenset[int]], head: str, value: str) -> None:
    """Another thread may be masking, so a set is replaced and never changed."""
    known = lengths.get(head, frozenset())
    if len(value) not in known:
        lengths[head] = known | {len(value)}


def _stands(text: str, start: int, end: int, reach: Reach) -> bool:
    ending = _NAME_END if reach is Reach.NAME else _WORD_END
    return reach is Reach.ANYWHERE or bool(
        _WORD_START.match(text, start) and ending.match(text, end)
    )


def _shapes(text: str) -> Iterator[_Span]:
    """What looks like a secret, wherever it came from."""
    yield from (match.span() for match in _TOKEN.finditer(text))
    yield from (match.span(1) for match in URL_PASSWORD.finditer(text))
    for block in _PRIVATE_KEY.finditer(text):
        lines = [line.span() for line in _BASE64_LINE.finditer(text, *block.span(1))]
        if lines and block[2]:
            lines = [(lines[0][0], block.start(1) + len(block[1].rstrip("\r\n +|")))]
        yield from lines
    seen = 0
    for match in _ASSIGNMENT.finditer(text):
        is_new = match.start() >= seen and is_secret_name(match[1]) and match[1] != "PWD"
        if is_new and (value := _ASSIGNED.match(text, match.end())):
            seen = value.end()
            if not (value[0].isdecimal() or is_common(value[0]) or is_code(value[0], match[2])):
                yield value.span()
