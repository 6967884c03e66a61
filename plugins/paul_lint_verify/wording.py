"""What the sentences around a command say. Wording that is not recognised goes to the judge."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING, Literal

from paul_lint_verify.effects import words

if TYPE_CHECKING:
    from paul_lint import Task

MAX_SENTENCE = 400

# Words that begin or continue a sentence, and are hardly ever a command's argument.
PROSE_WORDS = words(
    """a after again against all also an and are as at be before both but by can clean cleanly
    compile compiles complete completes configures confirm confirms contain contains correctly does
    each every exist exists exit exits expect expected fail fails find finds for from give gives
    green has have if in inside is it its list lists locally looks manually match matches must no
    not of ok on once only or output outputs pass passed passes passing print prints produce
    produces render renders report reports return returns runs seems should show shows so start
    starts still succeed succeeds successful successfully suite sure that the then there these they
    this to unchanged verifies verify via was when where whether which while will with without work
    works yields zero bez daje działa kończy nie oraz pokazuje powinien powinno przechodzi
    przechodzą się zawiera zwraca ainda cobre com compila confirma deve em limpo mostra nos passa
    passam retorna sem verde con debe devuelve muestra pasa sin avec doit passe retourne réussit
    sans läuft liefert mit ohne und zeigt
    ist erfolgreich sauber grün exitoso vert czysto zielone"""
)
_SUCCESS_FILLER = words(
    """0 a all and are be both build builds clean cleanly code command compile compiles completes
    error errors existing exit exits expect expected failures green is it locally must no now ok
    pass passed passes passing regressions returns runs should status still succeed succeeds
    success successful successfully suite test tests the they to ts type typescript with without
    zero compila passa passam verde przechodzi przechodzą kończy się kodem kod wyjścia sukcesem
    powodzeniem zwraca z"""
)
_STATUS_ZERO = (
    r"\b(?:pass(?:es|ed|ing|am?)?|succe(?:eds?|ss|ssful|ssfully)|przechodz[ią]"
    r"|exits?(?: with)?(?: code| status)?[ :=]*(?:0|zero)"
    r"|kod(?:em)?(?: wyjścia)? 0|sukcesem|powodzeniem)\b"
)
_EXISTS = r"(?:(?:the|file|folder|it|plik|must|should|musi|powinien) )*(?:exists?|istnie(?:je|ć))"
_NO_FAULTS = (
    r"\b(?:no|zero|0|without|sem|bez) (?:\w+ ){0,2}?"
    r"(?:errors?|erros|failures?|failed|warnings?|regressions?|issues|błędów)\b"
)
_CLEAN = r"\b(?:green|verdes?|clean(?:ly)?|compiles?|compila|builds|ok)\b"
_FAILURE = (
    r"\b(?:fail\w*|errors?|red|non-?zero|rejects?|crash\w*|raises?|throws?|not|never|longer|nie|não"
    r"|falha\w*|exits?(?: with)?(?: code| status)?[ :=]*[1-9])\b|n't\b"
)
_HEDGE = (
    r"\b(?:except|unless|if|or|when|once|after|until|against|from|pre-?existing|known|baseline"
    r"|no new (?!warn)\w+|optional(?:ly)?|may|might|apart|besides|ignor\w+)\b"
)
_ABSENCE = r"\b(?:no|none|nothing|zero|without|gone|absent|removed|deleted|empty|brak)\b"
_EXPECTING = (
    r"(?i)\W*+(?:expect|should|must|returns?\b|prints?\b|output|result|exits?\b"
    r"|(?:plik )?(?:musi|powin|oczekiw))|\s*(?:→|[-=]>)"
)
RUN_VERBS = "run|execute|uruchom|uruchomić|ejecutar?|exécuter|lancer|rodar|executar|führe"
_BARE_LEAD = (
    rf"(?:(?:then|and|also|now|first|finally|next|re-?run|running|{RUN_VERBS}|verify|check|confirm"
    r"|ensure|that|with|via|command|sprawdź)\b|\W|(?!))*+"
)
_WAIVER = (
    r"(?i)\W*+(?:(?:is |should be )?skip(?:ped)?(?: this| it| here)?(?! (?!because)\w|\w)"
    r"|(?:must|should) not be run"
    r"|(?:do not|don't|never) run\b(?! (?:the|with|in))|nie uruchamia|nicht ausführen)"
)

Expectation = Literal["success", "success and more", "other"]


def expectation(remark: str, *, of_checker: bool) -> Expectation:
    """What a remark expects of the status. "No errors" is success for a build, not for `grep`."""
    text = " ".join(remark[:MAX_SENTENCE].lower().split())
    tokens = re.findall(r"\w+", text)
    if not tokens:
        return "other" if re.search("[✗✘❌]", text) else "success"
    if re.fullmatch(_EXISTS, " ".join(tokens)):
        return "success"
    first = re.split(r"[.;] ", text)[0]
    wanted = f"{_STATUS_ZERO}|{_NO_FAULTS}|{_CLEAN}" if of_checker else _STATUS_ZERO
    if not re.search(wanted, first) or re.search(_HEDGE, first) or _speaks_of_failure(first):
        return "other"
    if re.search(r"pre-?existing|known fail|(?:should|must|to|will) fail", text):
        return "other"
    return "success" if _SUCCESS_FILLER.issuperset(tokens) else "success and more"


def _speaks_of_failure(text: str) -> bool:
    return bool(re.search(_FAILURE, re.sub(_NO_FAULTS, "", re.sub(r"errors? or ", "", text))))


def waives(lead: str, remark: str) -> bool:
    """Whether the words around a command say that it is not to be run."""
    label = r"(?i)(?:(?:do not|don't|never) run(?: \w+){0,2}|^\W*skip(?:ped)?|nie uruchamia\w+)\**:"
    return bool(re.match(_WAIVER, remark) or re.search(label, lead[:MAX_SENTENCE]))


def states_result(text: str) -> bool:
    return bool(re.match(_EXPECTING, text))


def expects_of_a_list(label: str) -> bool:
    """Whether a label, such as "Expect no matches from:", turns the meaning of every bullet."""
    text = label[-MAX_SENTENCE:].lower()
    return bool(re.search(_ABSENCE, re.sub(_NO_FAULTS, "", text)) or _speaks_of_failure(text))


def is_bare_lead(lead: str) -> bool:
    """Whether the words before a command say no more than "run"."""
    return bool(re.fullmatch(_BARE_LEAD, lead.lower()))


def lead_changes_meaning(lead: str, *, of_checker: bool) -> bool:
    text = lead[-MAX_SENTENCE:].lower()
    foreign = re.search(r"[^\W\x00-\x7f]", text) and not is_bare_lead(text)
    absence = re.search(_ABSENCE, text)
    hedged = re.search(_HEDGE, text) or prepares(text)
    return bool(foreign or hedged or _speaks_of_failure(text) or (absence and not of_checker))


def prepares(text: str) -> bool:
    """Whether a sentence tells the reader to set something up, which paul-lint does not do."""
    verbs = "(?:re)?start|create|set|launch|install|apply|seed|add|delete|remove|edit|temporarily"
    needs = r"\b(?:server|backend|stack|database|db|app) (?:\w+ ){0,4}(?:running|up)\b"
    return bool(re.search(rf"^\W*+(?:{verbs})\b|{needs}", text[:MAX_SENTENCE].lower()))


def asks_to_run(lead: str, remark: str) -> bool:
    """Whether a command in backticks is to be run, rather than spoken of."""
    clause = re.split(r"[.;] ", lead[-MAX_SENTENCE:].lower())[-1].rstrip(" *_")
    if re.search(r"(?:\bnot|n't|\bnever|\bwithout|\bavoid|\bskip|\bnie)(?: \w+){0,2}:?$", clause):
        return False
    if re.search(r"\b(?:or|mentions?|documents?|contains?|includes?|lists?|says|runs):?$", clause):
        return False
    if is_bare_lead(clause) or re.search(r"(?:\b(?:run|running|execute|via)|[:(—→|])$", clause):
        return not re.match(r"(?i)\s*(?:is|are) (?:not |documented|mentioned|listed)", remark)
    results = "pass|succe|exit|return|show|print|report|still|must|should|fail|green|clean|compil"
    return bool(re.match(rf"(?i)\s*(?:[—→]|{results})", remark))


def wants_failing_test(task: Task) -> bool:
    """Whether the task is the first half of test-driven work."""
    name, done = task.name, task.text("done")
    fails = (
        r"(?i)(?<!no )\b(?:tests?|specs?|suite) (?:\w+ ){0,3}?"
        r"(?:should|must|will|to|and|currently|all) fail\b"
        r"|\bfail(?:s|ing)? (?:as expected|for the (?:right|expected) reason)"
    )
    ends_red = r"(?i)\b(?:tests?|specs?) (?:(?:is|are) (?:failing|red)|fails?)\b(?! (?:if|when|on))"
    if re.search(fails, done) or re.search(ends_red, done):
        return True
    if re.search(r"\bGREEN\b|(?i:\b(?:fix|implement|pass)\b)", name):
        return False
    if re.search(r"\bRED\b|(?i:\bfailing (?:\w+ ){0,2}(?:tests?|specs?)\b|\bred phase\b)", name):
        return True
    ends_green = re.search(r"(?i)\b(?:pass(?:es|ing)?|green)\b", done)
    writes_red = r"\b(?:write|add|create) (?:\w+ ){0,2}failing (?:\w+ ){0,2}(?:tests?|specs?)\b"
    return not ends_green and bool(re.search(f"{fails}|{writes_red}", task.text("action")))
