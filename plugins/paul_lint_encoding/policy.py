"""What a task, or the project's conventions, allow to happen to a file."""

import re
from dataclasses import dataclass

from paul_lint_encoding.languages import DEFAULT_LANGUAGE

UTF8, UTF8_BOM = "utf-8", "utf-8-sig"
LF, CRLF, CR = "\n", "\r\n", "\r"


@dataclass(frozen=True)
class Policy:
    language: str = DEFAULT_LANGUAGE
    """It decides between readings that are equally good."""
    encodings: frozenset[str] = frozenset()
    """Codecs that a file may be converted to."""
    line_ends: frozenset[str] = frozenset()
    """Line ends that a file may be converted to."""
    may_strip: bool = False
    """Whether diacritics may be removed."""
    wants_samples: bool = False
    """Whether damaged text is wanted, as in a test's fixtures."""
    action: str = ""
    """The task's words. What they spell is taken as meant."""


_NAMED_ENCODING = re.compile(
    r"(?P<bom>(?<![\w./])bom(?:s|u|em|-\w+)?\b(?!\.\w)"
    r"|byte[- ]order[- ]marks?|utf-?8[-_]?(?:sig|bom))"
    r"|\butf[-_ ]?(?P<utf>8|16|32)"
    r"|\b(?:cp|windows|win|ibm)[-_ ]?(?P<page>125\d|85[02]|866|437)\b"
    r"|\b(?:iso[-_ ]?8859[-_ ]|latin[-_ ]?)(?P<iso>[12])\b"
    r"|\b(?P<other>shift[-_]jis|gbk|big5|euc[-_]kr|euc[-_]jp|koi8-[ru])\b"
)
_STYLE = r"(?:[- ]style)? (?:line[- ]?(?:end|break|feed|separator)|new[- ]?line|eol)"
_NAMED_LINE_END = re.compile(
    rf"(?P<crlf>\bcr[-+/]?lf\b|\\r\\n|unix2dos|\b(?:windows|dos){_STYLE})"
    rf"|\blf\b|dos2unix|\bunix{_STYLE}"
)
_ENCODINGS = re.compile(
    r"(?<!url[ -])(?<!uri[ -])(?<!64[ -])(?<!json[ -])(?<!html[ -])(?<!hex[ -])(?<!percent[ -])"
    r"(?<!content-)(?<!accept-)(?<!transfer-)(?<!hot[ -])(?<!video )(?<!audio )"
    r"\b(?:encodings?\b|re-?encod|charset|code ?page|(?:prze)?kodowa[nć]|przekoduj|stron\w+ kodow)"
    r"(?!\w* (?:url|base64))"
)
_LINE_ENDS = re.compile(
    r"line[- ]?(?:end|terminator)|end[-_ ]of[-_ ]line|\beols?\b|newline (?:style|convention)"
    r"|(?:końc|zakończe|koniec|końcówk)\w* (?:linii|wiersz)|znak\w* nowej linii"
)
_LETTERS = (
    r"diacritic|accent(?:s|ed)\b(?! colou?r)|umlaut|non-ascii|polish (?:char|letter)"
    r"|diakryty|ogonk|polski\w* (?:znak|liter)"
)
_STRIPPING = re.compile(
    rf"\b(?:strip|remov|drop|replac|fold|without|no\b|usu[nńw]|zamie[nń]|zastąp|bez\b)"
    rf"\w* (?:(?:the|all|any|its|their|polish|wszystki\w+|polski\w+|znak\w+) ){{0,3}}(?:{_LETTERS})"
    r"|transliter|unidecode|ascii[- ]only|\b(?:to|into|only|pure|plain|na|do|tylko) ascii\b"
    r"|\bmake (?:\w+ ){1,3}ascii\b"
)
_SAMPLES = re.compile(
    r"mojibake|garbled|krzak|krzacz|mis-?(?:en|de)coded|double-encoded|u\+fffd"
    r"|(?:invalid|malformed|broken|not|non)[- ](?:valid )?(?:utf-?8|encod)|błędn\w+ kodowa"
)
_TESTING = re.compile(r"\btest|fixture|example|sample|document|przykład|próbk")
_CLAUSE_END = re.compile(r"[.;!?](?:\s|$)|\n\s*(?:\n|[-*+] |\d+[.)] )|\bbut\b|\bale\b")
_FORBIDDING = re.compile(r"\b(?:not|never|avoid\w*|nie|nigdy|unikaj)\b|n['’]t\b")
_KEEPING = re.compile(
    r"\b(?:keep|preserv|remain|retain|stay|leav|unchanged|maintain|zachow|pozost|zostaw|pilnuj)"
    r"|\bbez zmian"
)
_AWAY_FROM = re.compile(
    r"\b(?:without|no|from|instead of|remov\w+|strip\w*|drop\w*|delet\w+|replac\w+|rid of"
    r"|bez|zamiast|usu[nńw]\w*)(?: (?!to |with |na |do |and |i )\S+){0,3} $"
)
_POLISH_FROM = re.compile(r"\bze? (?:kodowania )?$")
_AFTERWARDS = re.compile(r"\W{0,3}(?:(?:to|na|do|with) (?:utf|lf)|->|→|-?free|-?less)")


def policy_for(action: str, language: str = DEFAULT_LANGUAGE) -> Policy:
    """Read what an action, in English or Polish, asks of encodings, line ends and letters."""
    encodings: set[str] = set()
    line_ends: set[str] = set()
    may_strip = wants_samples = False
    for piece in _CLAUSE_END.split(action.lower()):
        clause = " ".join(piece.replace("`", "").replace("*", "").split())
        conserving = bool(_KEEPING.search(clause) or _FORBIDDING.search(clause))
        for match in _NAMED_ENCODING.finditer(clause):
            encodings |= _allowed(match, _codec(match), UTF8, conserving)
        for match in _NAMED_LINE_END.finditer(clause):
            named, other = (CRLF, LF) if match["crlf"] else (LF, CRLF)
            line_ends |= _allowed(match, named, other, conserving=True)
        if not conserving and _ENCODINGS.search(clause):
            encodings.add(UTF8)
        if not conserving and _LINE_ENDS.search(clause) and not _NAMED_LINE_END.search(clause):
            line_ends |= {LF, CRLF}
        may_strip |= any(not _is_forbidden(match) for match in _STRIPPING.finditer(clause))
        wants_samples |= bool(_SAMPLES.search(clause) and _TESTING.search(clause))
    return Policy(
        language, frozenset(encodings), frozenset(line_ends), may_strip, wants_samples, action
    )


def _lead_in(match: re.Match[str]) -> str:
    return match.string[max(0, match.start() - 60) : match.start()]


def _is_forbidden(match: re.Match[str]) -> bool:
    lead_in = _lead_in(match).rpartition(",")[2]
    return bool(_FORBIDDING.search(lead_in) or re.search(r"\b(?:without|no|bez) $", lead_in))


def _allowed(match: re.Match[str], named: str, other: str, conserving: bool) -> set[str]:
    """What a mention allows: the form that it names, or `other` when it leads away from it."""
    lead_in = _lead_in(match)
    leads_away = bool(
        _AWAY_FROM.search(lead_in)
        or _AFTERWARDS.match(match.string, match.end())
        or (named != UTF8_BOM and named != CRLF and _POLISH_FROM.search(lead_in))
    )
    if _FORBIDDING.search(lead_in.rpartition(",")[2]):
        return (
            {named} if leads_away and not re.search(r"\b(?:without|no|bez) $", lead_in) else set()
        )
    if leads_away:
        return {other} - {named}
    if named == UTF8 and re.match(r" (?:with|z|\+) (?:\w+ )?bom", match.string[match.end() :][:20]):
        return set()
    return {named} if conserving else {named, other}


def _codec(match: re.Match[str]) -> str:
    if match["bom"]:
        return UTF8_BOM
    if match["utf"]:
        return f"utf-{match['utf']}"
    if match["page"]:
        return f"cp{match['page']}"
    if match["iso"]:
        return {"1": "cp1252", "2": "iso8859-2"}[match["iso"]]
    return {"shift-jis": "cp932", "euc-kr": "cp949", "koi8-r": "koi8-u"}.get(
        name := match["other"].replace("_", "-"), name
    )
