"""The letters of each language, and the legacy code pages that it is saved in."""

from typing import NamedTuple

from paul_lint import Project


class Language(NamedTuple):
    letters: str
    """Its lower-case letters beyond ASCII."""
    code_pages: tuple[str, ...]
    misspelt: str = ""
    """A pattern that no lower-case word of the language matches."""


_CENTRAL = ("cp1250", "iso8859-2", "cp852")
_WESTERN = ("cp1252", "cp850")
_CYRILLIC = ("cp1251", "koi8-u", "cp866")
_BALTIC = ("cp1257",)

# Other languages' bytes often read as Polish letters ("mañana" as "mańana"), but seldom spell it.
_NOT_POLISH = (
    r"[ćńśź][aąeęioóuy]|[aąeęoóuy][ąę]|[ąę][aąeęioóuyjrnmńhf]|^[ąęń]|[^aąeęioóuyrśź]ń|[qvx]"
    r"|^(?!zł$|św$|śr$|płn$|płd$|pł$|dł$)[^aąeęioóuy]+$"
)

LANGUAGES = {
    "pl": Language("ąćęłńóśźż", _CENTRAL, _NOT_POLISH),
    "cs": Language("áčďéěíňóřšťúůýž", _CENTRAL),
    "sk": Language("áäčďéíĺľňóôŕšťúýž", _CENTRAL, "[aáeéiíoóuúy][ĺŕ]|[ĺŕ][aeiouy]|^[ĺŕ]"),
    "hu": Language("áéíóöőúüű", _CENTRAL),
    "hr": Language("čćđšž", _CENTRAL),
    "ro": Language("ăâîşșţț", _CENTRAL, "^ăş(?!t)"),
    "de": Language("äöüßé", _WESTERN),
    "fr": Language("àâæçéèêëîïôœùûüÿ", _WESTERN, "ê$|iê|ê[dkz]"),
    "es": Language("áéíñóúü", _WESTERN, "ñ(?![aeiouáéíóú])"),
    "ca": Language("àçéèíïóòúü", _WESTERN),
    "pt": Language("áàâãçéêíóôõúü", _WESTERN, "iê(?!nc)|[kwyjz]ê|ê[dkt]"),
    "it": Language("àèéìíòóù", _WESTERN),
    "nl": Language("áéèëíïóöü", _WESTERN),
    "sv": Language("åäöé", _WESTERN),
    "da": Language("æøåéòô", _WESTERN),
    "sq": Language("çë", _WESTERN),
    "is": Language("áðéíóúýþæö", _WESTERN),
    "et": Language("äõöüšž", (*_WESTERN, *_BALTIC)),
    "lt": Language("ąčęėįšųūž", _BALTIC),
    "lv": Language("āčēģīķļņšūž", _BALTIC),
    "tr": Language("çğıöşüâîû\u0307", ("cp1254",)),
    "vi": Language("àáâãèéêìíòóôõùúýăđĩũơư" + "".join(map(chr, range(0x1EA1, 0x1EFA, 2))), ()),
    "ru": Language("абвгдеёжзийклмнопрстуфхцчшщъыьэюя", _CYRILLIC),
    "uk": Language("абвгґдеєжзиіїйклмнопрстуфхцчшщьюя", _CYRILLIC),
    "be": Language("абвгдеёжзійклмнопрстуўфхцчшыьэюя", _CYRILLIC),
    "sr": Language("абвгдђѓежзѕијклљмнњопрстћќуфхцчџш", _CYRILLIC),
    "el": Language("αβγδεζηθικλμνξοπρσςτυφχψωάέήίόύώϊϋΐΰ", ("cp1253",)),
}
DEFAULT_LANGUAGE = "pl"


def language_of(project: Project) -> str:
    """The configured language."""
    return str(project.config.get("encoding", {}).get("language", DEFAULT_LANGUAGE))
