"""Finds out how bytes were saved, and whether only one reading of them makes sense."""

import codecs
import re
from collections import Counter
from collections.abc import Collection, Iterable, Set
from dataclasses import dataclass

from paul_lint_encoding.languages import LANGUAGES
from paul_lint_encoding.policy import UTF8, UTF8_BOM, Policy
from paul_lint_encoding.words import WORD, is_plausible, is_well_formed, languages_of, words_in

CODE_PAGES = tuple(dict.fromkeys(p for language in LANGUAGES.values() for p in language.code_pages))
# Almost any bytes are letters in these, so only a file's earlier words can vouch for them.
_OTHER_CODE_PAGES = ("cp932", "euc-jp", "gbk", "big5", "cp949", "cp1255", "cp1256", "cp874")
_WIDE_BOMS = {
    codecs.BOM_UTF32_LE: "utf-32-le",
    codecs.BOM_UTF32_BE: "utf-32-be",
    codecs.BOM_UTF16_LE: "utf-16-le",
    codecs.BOM_UTF16_BE: "utf-16-be",
}
_CONTROL = re.compile(r"[\x00-\x06\x0e-\x19\x1c-\x1f]")
_BINARY_BYTES = re.compile(_CONTROL.pattern.encode())
# The second byte of a two-byte character can be anything from "@" up.
_CHUNK = re.compile(rb"(?<![@-\x7f])[@-\x7f]*+[\x80-\xff][@-\xff]*")
_WINDOWS_SIGNS = frozenset("€„…‘’“”•–—™\xa0§©«®°·»")
_USUAL = ("cp1250", "cp1252", "iso8859-2")
_ENOUGH_WORDS = 5
_CLEAR_LEAD = 1.3
"""How far ahead chardet must put a language other than the default, when another one fits too."""
_FOREIGN_SHARE = 0.1
"""How many of a text's words may belong to other languages."""


@dataclass(frozen=True)
class Form:
    """One way of saving text."""

    codec: str = UTF8
    bom: bool = False
    partly_utf8: bool = False
    """Whether some words are in `codec` and others in UTF-8."""

    @property
    def is_legacy(self) -> bool:
        return not self.codec.startswith("utf")

    @property
    def name(self) -> str:
        """As `Policy.encodings` spells it."""
        if self.is_legacy:
            return self.codec
        return UTF8_BOM if self == Form(UTF8, bom=True) else self.codec.removesuffix("-le")[:6]

    def __str__(self) -> str:
        if self.is_legacy:
            return f"partly {self.codec}" if self.partly_utf8 else self.codec
        return "UTF-8 with a BOM" if self.name == UTF8_BOM else self.name.upper()

    def encode(self, text: str) -> bytes:
        return ("\ufeff" * self.bom + text).encode(self.codec)

    def decode(self, data: bytes) -> str:
        if self.is_legacy and self.bom:
            data = data.removeprefix(codecs.BOM_UTF8)
        if self.partly_utf8:
            return WORD.sub(lambda m: self._decode_word(m[0]), data.decode("latin-1"))
        text = data.decode(self.codec)
        return text.removeprefix("\ufeff") if self.bom else text

    def _decode_word(self, word: str) -> str:
        data = word.encode("latin-1")
        try:
            text = data.decode(UTF8)
        except UnicodeDecodeError:
            return data.decode(self.codec)
        # "RÓŻNE" in cp1250 happens to be valid UTF-8 too.
        if not is_plausible(text) and is_plausible(legacy := data.decode(self.codec, "replace")):
            return legacy
        return text


@dataclass(frozen=True)
class Reading:
    text: str
    """When the reading is not certain, bytes that are not UTF-8 stand as lone surrogates."""
    forms: tuple[Form, ...]
    """The forms that the file may be in, likeliest first."""
    certain: bool = True

    @property
    def is_sound(self) -> bool:
        """Whether the file is in one known encoding."""
        return self.certain and not self.forms[0].partly_utf8


def undecoded(data: bytes, forms: tuple[Form, ...]) -> Reading:
    """The reading that takes no guess."""
    return Reading(data.decode(UTF8_BOM, "surrogateescape"), forms, certain=False)


def read(data: bytes, policy: Policy, expected: str = "") -> Reading | None:
    """Read `data`, which likely shares words with `expected`. None means that it is binary."""
    wide = next((Form(c, True) for bom, c in _WIDE_BOMS.items() if data.startswith(bom)), None)
    if wide or b"\0" in data:
        return _read_wide(data, wide)
    form = Form(bom=data.startswith(codecs.BOM_UTF8))
    try:
        return Reading(form.decode(data), (form,))
    except UnicodeDecodeError:
        if _BINARY_BYTES.search(data):
            return _read_wide(data, None)
    chunks = dict.fromkeys(m[0] for m in _CHUNK.finditer(data.removeprefix(codecs.BOM_UTF8)))
    # People test with the bare alphabet, which is spelt like no word.
    letters = LANGUAGES[policy.language].letters
    known = words_in(f"{expected} {letters} {letters.upper()} {letters}{letters.upper()}")
    forms, certain = _legacy_forms(data, b" ".join(chunks), policy, known, form.bom)
    if certain and not _rests_on_stray_signs(forms[0], chunks, known):
        return Reading(forms[0].decode(data), forms)
    return undecoded(data, forms)


def _rests_on_stray_signs(form: Form, chunks: Iterable[bytes], known: Set[str]) -> bool:
    """A lone `ż` spells no word, but `┐` is no likelier for that."""
    words = words_in(form.decode(b" ".join(chunk for chunk in chunks if not _is_utf8(chunk))))
    signs = {char for word in words - known for char in word if not char.isascii()}
    if not signs or _count_letters("".join(words)):
        return False
    return not (form.codec.startswith("cp125") and signs <= _WINDOWS_SIGNS)


def _read_wide(data: bytes, marked: Form | None) -> Reading | None:
    """UTF-16 or UTF-32. Without a BOM, its spaces and line ends give it away."""
    for form in [marked] if marked else [Form("utf-16-le"), Form("utf-16-be")]:
        try:
            text = form.decode(data)
        except UnicodeDecodeError:
            continue
        if _CONTROL.search(text):
            continue
        if marked:
            # Text that was appended in UTF-8 reads as Chinese, with its last line end inside.
            appended = data.endswith(b"\n") and not text.endswith("\n")
            return None if appended else Reading(text, (form,))
        mostly_ascii = len(text.encode("ascii", "ignore")) * 2 > len(text) > 3
        alphabetic = max(text) < "\u0600" and (" " in text or "\n" in text)
        if (mostly_ascii or alphabetic) and all(map(is_well_formed, WORD.findall(text, 0, 200))):
            return Reading(text, (form,))
    return None


def _legacy_forms(
    data: bytes, sample: bytes, policy: Policy, known: Set[str], bom: bool
) -> tuple[tuple[Form, ...], bool]:
    """The forms that `sample`, the distinct words of `data`, may be in; and whether they agree."""
    texts = _readings(sample, bom)
    words = {form: set(WORD.findall(text)) for form, text in texts.items()}
    matched = {form: len(found & known) for form, found in words.items()}
    most = max(matched.values(), default=0)
    forms = [form for form in texts if matched[form] == most]
    if not any(char.isalpha() for form in forms for word in words[form] & known for char in word):
        forms = [form for form in forms if form.codec in CODE_PAGES or _is_named(form, policy)]
    sound = [form for form in forms if all(map(is_well_formed, words[form] - known))]
    named = [form for form in sound if _is_named(form, policy)]
    if most and _agree(sound, texts):
        return tuple(named or sound), True
    fitting = _fitting_languages({form: words[form] for form in sound})
    if _agree(named, texts) and (named[0] in fitting or not fitting):
        return tuple(named), True
    if signs := _only_signs(sound, texts):
        return signs, True
    lettered = (form for form in fitting if _count_letters(texts[form]))
    preferred = [form for form in lettered if policy.language in fitting[form]]
    if _agree(preferred, texts) and _agree(fitting, texts):
        return tuple(preferred), True
    chosen = _second_opinion(data, fitting, preferred, texts) if fitting else []
    return (tuple(chosen), True) if chosen else (tuple(preferred or fitting or forms), False)


def _readings(sample: bytes, bom: bool) -> dict[Form, str]:
    candidates = [Form(page, bom) for page in (*CODE_PAGES, *_OTHER_CODE_PAGES)]
    if _holds_utf8(sample):
        candidates += [Form(page, bom, partly_utf8=True) for page in CODE_PAGES]
    texts: dict[Form, str] = {}
    for form in candidates:
        try:
            text = form.decode(sample)
        except UnicodeDecodeError:
            continue
        if text != texts.get(Form(form.codec, bom)):
            texts[form] = text
    return texts


def _only_signs(forms: Collection[Form], texts: dict[Form, str]) -> tuple[Form, ...]:
    """The forms of a text that has dashes or quotes, as all Windows pages have, and no letters."""
    for form in forms:
        if form.codec == "cp1252" and _is_punctuation(texts[form]):
            return tuple(other for other in forms if texts[other] == texts[form])
    return ()


def _is_punctuation(text: str) -> bool:
    # In the DOS pages these bytes are letters, so one that touches a letter must be a quote.
    rest = re.sub(r"[“„«]([^“”„«»]*)[”“»]|’", r" \1 ", text)
    return all(set(word) <= _WINDOWS_SIGNS for word in WORD.findall(rest))


def _holds_utf8(sample: bytes) -> bool:
    words = WORD.findall(sample.decode(UTF8, "replace"))
    return any("\ufffd" not in word for word in words)


def _is_named(form: Form, policy: Policy) -> bool:
    return form.codec in policy.encodings and not form.partly_utf8


def _agree(forms: Iterable[Form], texts: dict[Form, str]) -> bool:
    return len({texts[form] for form in forms}) == 1


def _fitting_languages(words: dict[Form, set[str]]) -> dict[Form, set[str]]:
    """The forms in which the text is closest to one language, with the languages that it fits."""
    misfits: dict[tuple[Form, str], int] = {}
    for form, found in words.items():
        fits = Counter(code for word in found for code in languages_of(word))
        for code, language in LANGUAGES.items():
            foreign = len(found) - fits[code]
            if form.codec in language.code_pages and foreign <= len(found) * _FOREIGN_SHARE:
                misfits[form, code] = foreign
    fitting: dict[Form, set[str]] = {}
    for (form, code), foreign in misfits.items():
        if foreign == min(misfits.values()):
            fitting.setdefault(form, set()).add(code)
    return fitting


def _second_opinion(
    data: bytes, fitting: Collection[Form], preferred: Collection[Form], texts: dict[Form, str]
) -> list[Form]:
    """The fitting forms that chardet's statistics bear out."""
    import chardet

    lines = [line for line in data.splitlines() if not _is_utf8(line)]
    guesses = chardet.detect_all(
        b"\n".join(lines),
        ignore_threshold=True,
        compat_names=False,
        include_encodings=(*CODE_PAGES, *_OTHER_CODE_PAGES),
        no_match_encoding=None,
    )
    scores = {guess["encoding"]: guess["confidence"] for guess in guesses}
    best = max(fitting, key=lambda form: scores.get(form.codec, 0))
    same = [form for form in fitting if texts[form] == texts[best]]
    rivals = scores.keys() - {form.codec for form in texts if texts[form] == texts[best]}
    lead = scores.get(best.codec, 0) / max([scores[codec] for codec in rivals] + [1e-9])
    letters = _count_letters(texts[best])
    is_long = len(texts[best].split()) >= _ENOUGH_WORDS
    if liked := [form for form in same if form in preferred]:
        # One letter is no evidence against a rival's: "tręs" is "três" too.
        contested = any(_count_letters(texts[form]) for form in fitting if form not in same)
        is_enough = is_long or (best.codec in _USUAL and (letters > 1 or not contested))
        return liked if lead >= 1 and is_enough else []
    if len(same) == len(fitting):
        return same if lead >= 1 and (best.codec in _USUAL or letters >= _ENOUGH_WORDS) else []
    overrules_usual = best.codec not in _USUAL and any(form.codec in _USUAL for form in fitting)
    return same if lead >= _CLEAR_LEAD and is_long and not overrules_usual else []


def _count_letters(text: str) -> int:
    return sum(char.isalpha() and not char.isascii() and char != "ˇ" for char in text)


def _is_utf8(line: bytes) -> bool:
    return "\ufffd" not in line.decode(UTF8, "replace")
