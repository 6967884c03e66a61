"""Texts in several languages, and the ways in which tools damage them."""

import codecs
import unicodedata
from typing import NamedTuple

SENTENCES = {
    "pl": [
        "Nie udało się zapisać pliku, spróbuj ponownie później.",
        "Hasło musi mieć co najmniej dwanaście znaków.",
        "Łódź odpływa o świcie z północnego nabrzeża.",
        "Zamówienie zostało złożone i czeka na płatność.",
        "Użytkownik może zmienić język w ustawieniach.",
        "Źródło danych nie odpowiada od pięciu minut.",
        "Środek ciężkości leży bliżej przedniej osi.",
        "Żaden z załączników nie przeszedł sprawdzenia.",
        "UWAGA: RÓŻNE CZĘŚCI MAJĄ RÓŻNE CENY",
        "Koń ciągnął wóz pełen dojrzałych śliwek.",
    ],
    "cs": [
        "Soubor se nepodařilo uložit, zkuste to později.",
        "Heslo musí mít alespoň dvanáct znaků.",
        "Objednávka byla přijata a čeká na platbu.",
        "Uživatel může změnit jazyk v nastavení.",
        "Žádná z příloh neprošla kontrolou.",
        "Šťastný řidič přivezl čerstvý chléb.",
    ],
    "de": [
        "Die Größe der Datei überschreitet das Limit.",
        "Bitte wählen Sie eine gültige Straße aus.",
        "Änderungen können später zurückgenommen werden.",
        "Für diese Übersicht fehlen noch Einträge.",
        "Öffnen Sie das Menü und bestätigen Sie.",
    ],
    "ru": [
        "Не удалось сохранить файл, попробуйте позже.",
        "Пароль должен быть длиннее двенадцати знаков.",
        "Заказ принят и ожидает оплаты.",
        "Ни одно из вложений не прошло проверку.",
        "Язык можно сменить в настройках.",
    ],
}
CODE_PAGES = {
    "pl": ("cp1250", "iso8859-2"),
    "cs": ("cp1250", "iso8859-2"),
    "de": ("cp1252",),
    "ru": ("cp1251",),
}


def misread(text, codec):
    """UTF-8 as Windows reads it in a code page, passing undefined bytes through."""
    return "".join(bytes([byte]).decode(codec, "ignore") or chr(byte) for byte in text.encode())


def strip_diacritics(text):
    apart = unicodedata.normalize("NFD", text.replace("ł", "l").replace("Ł", "L"))
    return "".join(char for char in apart if not unicodedata.combining(char))


def _second_half(text, damage):
    lines = text.splitlines(keepends=True)
    middle = len(lines) // 2
    return "".join(lines[:middle]).encode() + damage("".join(lines[middle:]))


def reversible_damages(language):
    """By name: from the intended text to the damaged bytes."""
    page = CODE_PAGES[language][0]
    return {
        "bom": lambda text: codecs.BOM_UTF8 + text.encode(),
        "utf-16": lambda text: text.encode("utf-16"),
        "utf-16-be": lambda text: codecs.BOM_UTF16_BE + text.encode("utf-16-be"),
        "utf-16-unmarked": lambda text: text.encode("utf-16-le"),
        **{codec: lambda text, codec=codec: text.encode(codec) for codec in CODE_PAGES[language]},
        "mojibake-cp1250": lambda text: misread(text, "cp1250").encode(),
        "mojibake-cp1252": lambda text: misread(text, "cp1252").encode(),
        "mojibake-twice": lambda text: misread(misread(text, "cp1252"), "cp1252").encode(),
        "mojibake-with-bom": lambda text: misread(text, "cp1250").encode("utf-8-sig"),
        "partly-legacy": lambda text: _second_half(text, lambda half: half.encode(page)),
        "partly-mojibake": lambda text: _second_half(text, lambda h: misread(h, "cp1252").encode()),
    }


def line_end_damages(language):
    page = CODE_PAGES[language][0]
    return {
        "crlf": lambda text: text.replace("\n", "\r\n").encode(),
        "partly-crlf": lambda text: _second_half(text, lambda h: h.replace("\n", "\r\n").encode()),
        "crlf-and-legacy": lambda text: text.replace("\n", "\r\n").encode(page),
    }


def lossy_damages(language):
    page = CODE_PAGES[language][0]
    damages = {
        "question-marks": lambda text: text.encode("ascii", "replace"),
        "question-mark-a-byte": lambda text: bytes(b if b < 128 else 63 for b in text.encode()),
        "replacement": lambda text: text.encode(page).decode("utf-8", "replace").encode(),
        "replacement-a-byte": lambda text: text.encode().decode("ascii", "replace").encode(),
    }
    if language != "ru":
        damages["stripped"] = lambda text: strip_diacritics(text).encode()
    if language != "de":
        damages["narrow-code-page"] = lambda text: text.encode("cp1252", "replace")
    return damages


class Case(NamedTuple):
    name: str
    before: bytes | None
    damaged: bytes
    intended: bytes
    reversible: bool


def damaged_files():
    """Each kind of damage to a short and a long file in each language, edited and new."""
    for language, sentences in SENTENCES.items():
        long = [f'MESSAGE_{n} = "{text}"' for n, text in enumerate(sentences * 20)]
        for size, lines in {"short": sentences[:2], "long": long}.items():
            # The edit adds the last line; in the long file its words are new too.
            lines = [line for line in lines if sentences[-1] not in line] + [sentences[-1]]
            before, text = ("".join(f"{line}\n" for line in part) for part in (lines[:-1], lines))
            reversible = reversible_damages(language) | line_end_damages(language)
            for kind, damage in (reversible | lossy_damages(language)).items():
                name = f"{language}-{size}-{kind}"
                yield Case(name, before.encode(), damage(text), text.encode(), kind in reversible)
                # A new file has no line ends to keep, and stripped letters leave no trace.
                if kind != "stripped" and "crlf" not in kind:
                    yield Case(f"{name}-new", None, damage(text), text.encode(), kind in reversible)
