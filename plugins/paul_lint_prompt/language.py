"""The prompt's own words, in the plan's language."""

from __future__ import annotations

import re
from dataclasses import dataclass

from paul_lint import Plan


@dataclass(frozen=True)
class Words:
    opening: str
    goal: str
    files: str
    no_files: str
    instructions: str
    boundaries: str
    hands_off: str
    keep_work: str
    alongside: str
    verification: str
    done: str
    objective: str
    context: str
    skills: str
    project: str
    conventions: str
    decisions: str
    earlier: str
    task: str
    feedback: str
    retry: str
    report: str
    escaped: str


ENGLISH = Words(
    opening=(
        "# One task of a PAUL plan\n\n"
        "Do this task and no other. Paths are relative to the working directory. "
        "Nobody can answer questions while you work."
    ),
    goal="Goal",
    files="Files to modify",
    no_files="The task declares no files. Change only what the instructions ask for.",
    instructions="Instructions",
    boundaries="Boundaries — DO NOT CHANGE",
    hands_off="Do not change {files}, and do not create the plan's SUMMARY.",
    keep_work=(
        "The folder may hold uncommitted work: never discard it. "
        "Do not commit, stash or switch branches unless the instructions say so."
    ),
    alongside=(
        "Other agents are working in this folder now. Change only this task's files, "
        "even if another file breaks a check, and run no formatter over the whole project."
    ),
    verification="Verification",
    done="Completion criteria",
    objective="Objective of the whole plan",
    context="Context of the plan",
    skills="Required skills",
    project="Project context (minimum)",
    conventions="Conventions",
    decisions="Decisions made by the user",
    earlier="Already done, as reported",
    task="Task",
    feedback="Feedback to address",
    retry="Look at the files as they are now: an earlier attempt may have changed them.",
    report=(
        "## Your report\n\n"
        "End with a summary of 100–300 words: what you changed, what you checked, and what "
        "later tasks must know. Its first line is `Status: ` and one of:\n\n"
        "- `DONE`: finished and checked\n"
        "- `DONE_WITH_CONCERNS`: finished, with doubts that you name\n"
        "- `NEEDS_CONTEXT`: you lack information; say which\n"
        "- `BLOCKED`: you cannot go on, or would have to cross a boundary; say why"
    ),
    escaped="Read `\\@` as `@`: the backslash only keeps a file from being attached.",
)

POLISH = Words(
    opening=(
        "# Jedno zadanie z planu PAUL\n\n"
        "Wykonaj tylko to zadanie. Ścieżki są względne wobec katalogu roboczego. "
        "W trakcie pracy nikt nie odpowie na pytania."
    ),
    goal="Cel",
    files="Pliki do modyfikacji",
    no_files="Zadanie nie wskazuje plików. Zmień tylko to, czego wymagają instrukcje.",
    instructions="Instrukcje",
    boundaries="Granice — NIE ZMIENIAJ",
    hands_off="Nie zmieniaj {files} i nie twórz pliku SUMMARY tego planu.",
    keep_work=(
        "W katalogu mogą być niezatwierdzone zmiany: nigdy ich nie usuwaj. "
        "Nie rób commitów ani stasha i nie zmieniaj gałęzi, chyba że każą tak instrukcje."
    ),
    alongside=(
        "W tym katalogu pracują teraz inni agenci. Zmieniaj tylko pliki tego zadania, "
        "nawet jeśli inny plik psuje weryfikację, i nie formatuj całego projektu."
    ),
    verification="Weryfikacja",
    done="Kryteria ukończenia",
    objective="Założenia całego planu",
    context="Kontekst planu",
    skills="Wymagane skille",
    project="Kontekst projektu (minimum)",
    conventions="Konwencje",
    decisions="Decyzje użytkownika",
    earlier="Już zrobione, według raportów",
    task="Zadanie",
    feedback="Uwagi do uwzględnienia",
    retry="Sprawdź obecny stan plików: mogła je zmienić wcześniejsza próba.",
    report=(
        "## Twój raport\n\n"
        "Zakończ podsumowaniem na 100–300 słów: co zmieniono, co sprawdzono i co trzeba wiedzieć "
        "przy kolejnych zadaniach. Jego pierwsza linia to `Status: ` i jedno z:\n\n"
        "- `DONE`: zrobione i sprawdzone\n"
        "- `DONE_WITH_CONCERNS`: zrobione, z wątpliwościami, które wymieniasz\n"
        "- `NEEDS_CONTEXT`: brakuje ci informacji; napisz jakich\n"
        "- `BLOCKED`: nie da się kontynuować albo trzeba by przekroczyć granice; napisz dlaczego"
    ),
    escaped="Czytaj `\\@` jako `@`: ukośnik tylko zapobiega dołączeniu pliku.",
)

# Neither list has a word that both languages use, such as "to", "do", "a" or "i".
_ENGLISH = r"""
    the|and|with|for|from|that|is|are|in|of|it|not|add|create|write|update|make|change|use|exists
"""
_POLISH = r"""
    w|z|ze|na|nie|oraz|dla|jest|przez|przy|lub|albo|jak|aby|gdy|po|od|sie|ma|bez|plik\w*|zadani\w
  | dodaj|dopisz|zapisz|napisz|wpisz|popraw|ustaw|uruchom|zaktualizuj|utworz|zmien|zawiera|istnieje
  | \w{0,20}[ąćęłńśźż]\w* | [a-z]{0,20}ó(?:w|rz|b|r[aey])
"""
_QUOTED = r"(?s)```.*?```|`[^`\n]*`|\"[^\"\n]*\"|„[^”\"\n]{0,200}[”\"]|(?<!\w)'[^'\n]*'"


def words_for(plan: Plan) -> Words:
    """Polish when the plan's own prose is. Text that it only quotes does not count."""
    tasks = (f"{t.name}\n{t.text('action')}\n{t.text('done')}" for t in plan.tasks[:20])
    prose = re.sub(_QUOTED, " ", "\n".join((plan.section("objective"), *tasks))).lower()
    words = re.findall(r"(?<![\w./-])[^\W\d]+(?![\w/-]|\.\w)", prose)
    english, polish = (
        sum(re.fullmatch(pattern, word, re.VERBOSE) is not None for word in words)
        for pattern in (_ENGLISH, _POLISH)
    )
    return POLISH if polish > max(english, len(words) / 10) else ENGLISH
