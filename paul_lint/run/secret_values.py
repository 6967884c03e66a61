"""Whether a value is a secret, and how widely it can be masked without garbling other text."""

import re
from collections.abc import Iterator
from enum import IntEnum
from typing import NamedTuple

SHORTEST = 4
"""A shorter value is masked only after its key."""


class Reach(IntEnum):
    PAIR = 0
    """Only after its key."""
    NAME = 1
    """As a whole word, but not as the start of a path or of a dotted name."""
    WORD = 2
    ANYWHERE = 3


class Secret(NamedTuple):
    key: str
    value: str
    reach: Reach


_SECRET_NAME = re.compile(
    r"secret|token(?!s|iz)|pass_?w(?:or)?d|pass_?(?:phrase|code)|credential|has[lł]o"
    r"|(?:api|private|access|signing|encryption|master|licen[cs]e)_?key|(?<![a-z])(?:pwd?|psk)(?!"
    r"[a-z])|(?<![a-z])(?:key|pass|auth|authorization|bearer|dsn|salt|pat|pin|otp|pepper)[_\d]*$"
)
_ABOUT_A_SECRET = re.compile(
    r"(?<![a-z])(?:(?:max|min)_|(?:file|path|dir|ttl|timeout|limit|length|size|count|type|port"
    r"|expiry|expires_in|expiration|lifetime|seconds|minutes|ms|bytes|rounds|enabled|header)$)"
)
_SWITCH = re.compile(r"(?i)true|false|yes|no|on|off|null|nil|none|undefined|[01~|>]?|[|>]-|masked")
_ORDINARY = re.compile(
    r"(?i:dev|development|prod|production|stage|staging|test|testing|local|preview|sandbox|ci"
    r"|trace|debug|verbose|info|notice|warn|warning|error|critical|fatal|silent"
    r"|enabled|disabled|auto|default|always|never|utf-?8|utc|json|text|https?)"
    r"|-?\d{1,5}(?:\.\d{1,3}){0,2}(?:[a-z]|ms|[kmgKMG][bB])?|\d{1,4}0{3,6}"
    r"|(?:[a-z+]{2,20}://)?(?:localhost|127\.0\.0\.1|0\.0\.0\.0|\[::1\])(?::\d{1,5})?"
    r"(?:/[a-z_-]{0,20}\d?){0,5}"
    r"|(?:sqlite:///|file:)?(?:\.{1,2}/[a-z_./-]{0,80}|[a-z_./-]{1,80}/"
    r"|[a-z_./-]{1,80}\.(?:py|[jt]s|json|ya?ml|toml|ini|txt|log|db|sqlite3?|pem|crt|csv|html))"
)
# Stock passwords and the names of common software: code is full of them.
_COMMON = re.compile(
    r"(?i)postgres(?:ql)?|mysql|mariadb|sqlite3?|redis|mongo(?:db)?|smtp|docker|node|python"
    r"|root|admin|user|guest|test|testing|dummy|example|secret|pass|password|token|localhost"
    r"|file|database|sync|stack|array|memory|cookie|public|private|main|master|server|client"
    r"|change[_-]?(?:me|it)|your[_-][a-z_-]{1,40}|x{3,40}|\*{3,40}|\.\.\.|\[masked\]"
)
_REFERENCE = re.compile(r"\$\{\w+\}|\$[A-Z_]+|<[a-z _-]+>|\{\{.*\}\}")
_EXPRESSION = re.compile(
    r"[A-Za-z_.]{1,80}[(\[]|[a-z_]{1,40}(?:\.[A-Za-z_]{1,40}){1,5}[,;)]*$|[A-Z]+_[A-Z_]+[,;)]*$"
    r"|[\d_]+[,;)]*$|[a-z_]{1,40}[,)]+$|\["
)


def is_secret_name(name: str) -> bool:
    words = _words(name)
    return bool(_SECRET_NAME.search(words)) and not _ABOUT_A_SECRET.search(words)


def is_common(value: str) -> bool:
    return bool(_COMMON.fullmatch(value))


def is_code(value: str, quote: str = "") -> bool:
    """Whether it says where the value comes from, as `$KEY` or `environ["KEY"]` does."""
    return value.startswith(tuple("$<{(")) or (not quote and bool(_EXPRESSION.match(value)))


def secrets_of(key: str, value: str, widest: Reach = Reach.ANYWHERE) -> Iterator[Secret]:
    """Nothing for a plainly ordinary value. `widest` binds only a key that names no secret."""
    if _SWITCH.fullmatch(value) or _REFERENCE.fullmatch(value):
        return
    is_named = is_secret_name(key)
    is_quantity = value.isdecimal() and _ABOUT_A_SECRET.search(_words(key))
    is_ordinary = is_quantity or _ORDINARY.fullmatch(value)
    if is_ordinary and not is_named:
        return
    is_pin = value.isdecimal() and not value.endswith("00")
    if len(value) < SHORTEST or is_common(value) or (is_ordinary and not is_pin):
        reach = Reach.PAIR
    elif is_named:
        reach = Reach.WORD if len(value) < 8 or value.isdecimal() else Reach.ANYWHERE
    elif len(value) < 12:
        reach = min(widest, Reach.NAME if value.isidentifier() else Reach.WORD)
    else:
        reach = widest
    yield Secret(key, value, reach)
    if reach is Reach.ANYWHERE and "\n" in value:
        lines = (line.strip() for line in value.splitlines())
        yield from (Secret("", line, reach) for line in lines if len(line) >= 8 and line[0] != "-")


def _words(name: str) -> str:
    return re.sub(r"(?<=[a-z])(?=[A-Z])|[.-]", "_", name).lower()
