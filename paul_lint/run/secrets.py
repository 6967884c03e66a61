"""Keeps secret values out of evidence, output and reports."""

import os
import re
from collections.abc import Iterator

MASK = "[masked]"
LARGEST_FILE = 256 * 1024

_SECRET_NAME = re.compile(
    r"secret|token(?!s|iz)|passw(?:or)?d|passphrase|credential|(?:api|private|access).?key"
    r"|(?:^|[_.-])(?:key|pass|auth|dsn|salt|pat)$",
    re.IGNORECASE,
)
_PAIR = re.compile(
    r"""(?<![\w.-])([\w.-]{1,80})["']?[ \t]{0,9}[=:][ \t]{0,9}"""
    r"""(?:"([^"]{0,8000})"|'([^']{0,8000})'|([^\r\n]{0,8000}))"""
)
_URL_PASSWORD = re.compile(r"(?<=://)([^\s:/@]{0,100}:)([^\s@/]{3,200})(?=@)")
_ASSIGNMENT = re.compile(r"""(?<!\w)([A-Z][A-Z0-9_]{2,80})=(["']?)([^\s"'$<{(][^\s"']{5,})""")
_RANDOM_LOOKING = re.compile(r"(?=.*[A-Za-z])(?=.*\d)[\w+/=-]{16,}")
_ORDINARY = {"true", "false", "null", "none", "test", "dummy", "secret", "password", "token"}


class Masker:
    """Knows the values of secret-named variables, and learns those of secret files."""

    def __init__(self) -> None:
        self._values: list[str] = []
        self._add(value for name, value in os.environ.items() if _is_secret(name, value))

    def learn(self, path: str, content: bytes) -> None:
        name = path.rpartition("/")[2]
        if b"\0" not in content and not name.endswith((".example", ".sample", ".template")):
            self._add(_values_in(content.decode("utf-8-sig", "replace"), ".env" in name))

    def __call__(self, text: str) -> str:
        for value in self._values:
            text = text.replace(value, MASK)
        text = _URL_PASSWORD.sub(rf"\1{MASK}", text)
        return _ASSIGNMENT.sub(
            lambda m: f"{m[1]}={m[2]}{MASK}" if _is_secret(m[1], m[3]) else m[0], text
        )

    def _add(self, values: Iterator[str]) -> None:
        # Longest first, so that no part of a value outlives the masking of another part.
        self._values = sorted({*self._values, *values}, key=len, reverse=True)


def _is_secret(name: str, value: str) -> bool:
    return len(value) >= 4 and value.lower() not in _ORDINARY and bool(_SECRET_NAME.search(name))


def _values_in(text: str, is_env_file: bool) -> Iterator[str]:
    """Values worth hiding. Masking `production` or `3000` everywhere would only garble output."""
    for match in _PAIR.finditer(text):
        value = match[2] or match[3] or (match[4] or "").partition(" #")[0].strip()
        distinctive = len(value) >= 12 or (len(value) >= 6 and not value.isalpha())
        if (
            _is_secret(match[1], value)
            or (is_env_file and distinctive)
            or _RANDOM_LOOKING.fullmatch(value)
        ):
            yield value
    yield from (match[2] for match in _URL_PASSWORD.finditer(text) if len(match[2]) >= 8)
    lines = [line.strip() for line in text.splitlines() if line.strip()]
    yield from (line for line in lines if _RANDOM_LOOKING.fullmatch(line))
    if len(lines) == 1 and len(lines[0]) >= 12 and " " not in lines[0]:
        yield lines[0]
