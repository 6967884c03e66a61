"""Finds the values in an ignored or `.env*` file. Its name says how far to suspect them."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from paul_lint.run.secret_values import (
    Reach,
    Secret,
    is_code,
    is_common,
    is_secret_name,
    secrets_of,
)

KEY = re.compile(
    r"""(?<!\w)(?P<key>\w[\w.-]{0,80}+)["']?[ \t]{0,40}+(?P<sign>=>?|:(?!//))[ \t]{0,40}+"""
)
URL_PASSWORD = re.compile(r"://[^\s:/@]{0,100}+:(?!\$[{A-Z]|[{<]|%s@)([^\s@/]{3,200}+)@")

_SAMPLE = re.compile(r"\.(?:example|sample|template|dist)(?:\.\w+)?$")
_ENV = re.compile(r"^\.env|\.env$|\.env\.|^\.dev\.vars")
_OUTPUT = re.compile(
    r"(?<![a-z])(?:logs?|out|output|results?|reports?|coverage|junit|lock|cache)(?![a-z])"
    r"|\.(?:map|tsbuildinfo|pid|html|css|svg|patch|diff|orig|rej)$"
)
_SOURCE = re.compile(r"\.(?:py|[cm]?[jt]sx?|rb|php|go|rs|java|kt|cs|swift|dart|c|h|cpp)$")
_VAULT = re.compile(
    r"secret|passw|private|(?<![a-z])(?:cred(?:ential)?s?|token|(?:api)?keys?|auth)(?![a-z])"
    r"|\.(?:pem|tfvars|netrc|pgpass)$|^id_[a-z\d]+$"
)
_SETTINGS = re.compile(r"local|conf|settings|rc$|\.(?:ya?ml|toml|ini|cfg|properties)$")

_QUOTED = re.compile(r""""((?:[^"\\]|\\.|(?!)){0,8000}+)"(?!\w)|'([^']{0,8000}+)'(?!\w)""")
# define('DB_PASSWORD', '…'), or setenv("TOKEN", "…")
_DEFINED = re.compile(
    r"""\(\s{0,9}["'](\w{1,80}+)["']\s{0,9},\s{0,9}(["'])(.{1,500}?)\2\s{0,9}\)"""
)
_LINE_OPENING = re.compile(r"[ \t#-]*(?:export +)?")
_REST_OF_LINE = re.compile(r"[^\r\n]*")
_ONE_WORD = re.compile(r"""(?:[^\s,;&{}\["'][^\s,;&}"']*)?""")
_LISTED = re.compile(r"""["']([^\s"',:]{4,8000}+)["'](?=\s{0,40}[,\]])""")
_WITHOUT_SIGN = re.compile(r"(?i)(?:<(?:password|secret|token|apikey)>|\bpassword )([^\s<]++)")
_RANDOM_LOOKING = re.compile(r"(?=.*[A-Za-z])(?=.*\d)[\w+/=-]{16,}")
_PEM = re.compile(r"-----BEGIN [A-Z ]{1,40}-----((?:[^-]|-(?!----)|(?!))*+)")


class _Pair(NamedTuple):
    key: str
    value: str
    is_quoted: bool


def is_named_secret(folder: str, name: str) -> bool:
    """Whether a file's name, or its folder's, says that it holds secrets and not code."""
    path = f"{folder}/{name}".lower()
    is_named = _ENV.search(name.lower()) or _VAULT.search(name.lower()) or _VAULT.search(folder)
    return bool(is_named) and not (_SOURCE.search(path) or _OUTPUT.search(path))


def secrets_in(path: str, text: str) -> Iterator[Secret]:
    name = path.rpartition("/")[2].lower()
    if _SAMPLE.search(name):
        return
    is_env = bool(_ENV.search(name))
    for password in URL_PASSWORD.findall(text):
        yield from secrets_of("password", password)
    for body in _PEM.findall(text):
        lines = re.findall(r"[A-Za-z\d+/=]{4,}", body.replace("\\n", "\n"))
        yield from (Secret("", line, Reach.WORD) for line in lines if not line.isalpha())
    pairs = list(_pairs(text))
    inner = [pair for outer in pairs for pair in _pairs(outer.value, whole_lines=False)]
    defined = [_Pair(key, value, True) for key, _, value in _DEFINED.findall(text)]
    yield from _plainly_secret(inner + defined)
    if not is_env and _OUTPUT.search(name):
        yield from _plainly_secret(pairs)
        return
    if not is_env and _SOURCE.search(name):
        pairs = [pair for pair in pairs if pair.is_quoted]
    is_vault = is_env or bool(_VAULT.search(name))
    for key, value, _ in pairs:
        is_variable = key.isupper() and " " not in value
        if is_vault or _RANDOM_LOOKING.fullmatch(value):
            yield from secrets_of(key, value)
        elif _SETTINGS.search(name) or (is_secret_name(key) and key != "key") or is_variable:
            yield from secrets_of(key, value, Reach.PAIR)
    if not _SOURCE.search(name):
        for value in _without_keys(text, is_vault):
            yield from (secret._replace(key="") for secret in secrets_of("secret", value))


def _plainly_secret(pairs: list[_Pair]) -> Iterator[Secret]:
    """A log also says `PASS: test_login` and `unexpected token: identifier`."""
    for key, value, is_quoted in pairs:
        is_word = (value.isalpha() and key.lower() == "token") or " " in value
        is_vague = key.lower() in ("pass", "key", "auth") or (key, value[:1]) == ("PWD", "/")
        is_literal = not is_common(value) and (is_quoted or not is_code(value))
        if is_secret_name(key) and is_literal and not (is_word or is_vague):
            yield from secrets_of(key, value)


def _pairs(text: str, *, whole_lines: bool = True) -> Iterator[_Pair]:
    at = 0
    while match := KEY.search(text, at):
        key, at = match["key"], match.end()
        before = text[max(match.start() - 80, 0) : match.start()].rpartition("\n")[2]
        is_prose = before.lstrip().startswith("#") and match["sign"] == ":"
        if is_prose and not is_secret_name(key):
            continue
        if quoted := _QUOTED.match(text, at):
            value, at = quoted[1] or quoted[2] or "", quoted.end()
            unescaped = re.sub(r"\\(.)", lambda m: "\n" if m[1] == "n" else m[1], value)
            yield from (_Pair(key, spelling, True) for spelling in {value, unescaped})
            continue
        opens_line = whole_lines and _LINE_OPENING.fullmatch(before)
        if plain := (_REST_OF_LINE if opens_line else _ONE_WORD).match(text, at):
            at = plain.end()
            yield _Pair(key, re.split(r"\s#", plain[0], maxsplit=1)[0].strip(), False)


def _without_keys(text: str, is_vault: bool) -> Iterator[str]:
    lines = [line.strip() for line in text.splitlines() if line.strip()]
    for line in lines:
        is_alone = len(lines) == 1 and len(line) >= 12 and " " not in line
        is_entry = is_vault and line[0] not in "#;[]{}<\"'" and not line.startswith("---")
        is_bare = not KEY.search(line.rstrip("=")) and not line.endswith("=")
        is_padded = line.endswith("=") and not line.isupper() and _RANDOM_LOOKING.fullmatch(line)
        if is_padded or (is_bare and (is_entry or is_alone or _RANDOM_LOOKING.fullmatch(line))):
            yield line.removeprefix("- ")
        elif is_entry and " " not in line and "=" not in line and not line.endswith(":"):
            yield line.rpartition(":")[2]  # user:password
        yield from () if line.startswith("#") or not is_vault else _WITHOUT_SIGN.findall(line)
    yield from _LISTED.findall(text) if is_vault else ()
