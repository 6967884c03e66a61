"""Damaged files are repaired to the exact bytes or rejected, and never repaired wrongly."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from paul_lint_encoding.diagnosis import diagnose
from paul_lint_encoding.policy import Policy
from support.damage import SENTENCES, damaged_files, misread, reversible_damages

CASES = list(damaged_files())
POLISH = "".join(f"{sentence}\n" for sentence in SENTENCES["pl"])


def test_there_are_enough_cases():
    assert len({case.damaged for case in CASES}) >= 150 and len(CASES) >= 200


@pytest.mark.parametrize("case", CASES, ids=lambda case: case.name)
def test_damage_is_undone_exactly_or_rejected(case):
    diagnosis = diagnose(case.before, case.damaged, Policy())
    if case.reversible:
        assert diagnosis.repaired == case.intended, diagnosis.faults
        assert diagnose(case.before, diagnosis.repaired, Policy()).clean
    else:
        assert diagnosis.faults and diagnosis.repaired is None


@settings(max_examples=300)
@given(st.data())
def test_a_few_words_are_never_repaired_wrongly(data):
    language = data.draw(st.sampled_from(sorted(SENTENCES)))
    words = st.sampled_from([w for w in " ".join(SENTENCES[language]).split() if not w.isascii()])
    text = " ".join(data.draw(st.lists(words, min_size=1, max_size=4))) + "\n"
    damage = data.draw(st.sampled_from(list(reversible_damages(language).values())))
    before = data.draw(st.none() | words.map(lambda word: f"{word}\n".encode()))
    assert diagnose(before, damage(text), Policy()).repaired in (None, text.encode())


_PIECES = [b"\n", b"\r\n", b"\r", b"\0", b"?", b" ", b"`", b"a", b"\xef\xbb\xbf", b"\xff\xfe"]
_PIECES += [text.encode(codec) for text in ("żółć", "Ăł") for codec in ("utf-8", "cp1250")]
_BYTES = st.lists(st.sampled_from(_PIECES) | st.binary(max_size=3), max_size=12).map(b"".join)


@settings(max_examples=500)
@given(st.none() | _BYTES, _BYTES, st.booleans())
def test_any_bytes_get_a_repair_or_faults_but_not_both(before, after, markdown):
    diagnosis = diagnose(before, after, Policy(), markdown)
    assert not (diagnosis.faults and diagnosis.repaired is not None)
    assert diagnosis.repaired != after
    assert bool(diagnosis.repairs) == (diagnosis.repaired is not None)
    assert all(fault.line > 0 and len(fault.quote.encode()) < 600 for fault in diagnosis.faults)


@pytest.mark.parametrize("codec", ["utf-8-sig", "cp1250", "iso8859-2", "cp852", "utf-16"])
@pytest.mark.parametrize("end", ["\n", "\r\n"])
def test_a_file_keeps_the_encoding_and_line_ends_that_it_had(codec, end):
    edited = POLISH + "Nowa wiadomość: „gęś”.\n".replace("„", '"').replace("”", '"')
    before, intended = (text.replace("\n", end).encode(codec) for text in (POLISH, edited))
    assert diagnose(before, edited.encode(), Policy()).repaired == intended
    assert diagnose(before, intended, Policy()).clean


def test_utf_8_appended_to_a_legacy_file_is_converted():
    before, added = POLISH.encode("cp1250"), "Dopisana część.\n"
    assert diagnose(before, before + added.encode(), Policy()).repaired == (
        before + added.encode("cp1250")
    )


def test_a_short_western_file_goes_back_to_its_code_page():
    before, after = "name=Café\n", "name=Café\ncity=Coruña\n"
    diagnosis = diagnose(before.encode("cp1252"), after.encode(), Policy())
    assert diagnosis.repaired == after.encode("cp1252")


def test_earlier_words_vouch_for_a_two_byte_code_page():
    text = "# 設定を保存しました\nname = 1\n"
    assert diagnose(text.encode(), f"{text}x = 2\n".encode("cp932"), Policy()).repaired == (
        f"{text}x = 2\n".encode()
    )


@pytest.mark.parametrize(
    "word",
    ["błąd", "Zażółć", "wartość", "Usuń", "Śląsk", "10 zł", "Zażółć gęślą jaźń", "ąćęłńóśźż"],
)
@pytest.mark.parametrize("codec", ["cp1250", "iso8859-2"])
def test_polish_decides_a_single_word(word, codec):
    text = f'label = "{word}"\n'
    assert diagnose(None, text.encode(codec), Policy()).repaired == text.encode()


@pytest.mark.parametrize("text", ["Hasta mañana", "la fenêtre", "três", "£5 per m³", "være"])
def test_western_words_are_not_made_polish(text):
    diagnosis = diagnose(None, text.encode("cp1252"), Policy())
    assert diagnosis.faults or diagnosis.repaired == text.encode()


def test_the_configured_language_decides():
    data = "Lunedì più caffè".encode("cp1252")
    assert diagnose(None, data, Policy("it")).repaired == "Lunedì più caffè".encode()
    assert diagnose(None, data, Policy("pl")).faults


def test_a_bom_that_was_read_as_text_goes():
    before = "\ufeffimport łódka\n".encode()
    after = "# new\n\ufeffimport łódka\n".encode()
    assert diagnose(before, after, Policy()).repaired == "\ufeff# new\nimport łódka\n".encode()
    garbled = misread("\ufeffimport łódka\n", "cp1250").encode()
    assert diagnose(before, garbled, Policy()).repaired == before


def test_a_garbled_document_is_repaired_in_its_code_too():
    text = "Użyj `błąd`.\n\n```\nprint('żółw')\n```\n"
    diagnosis = diagnose(None, misread(text, "cp1252").encode(), Policy(), markdown=True)
    assert diagnosis.repaired == text.encode()


REJECTED = {
    "one-letter": ("x = 1\nbłąd = 2\n", "x = 1\nb?ąd = 2\n", 2),
    "one-word-stripped": ("Zażółć gęślą jaźń\n", "Zazolc gęślą jaźń\n", 1),
    "stripped-and-indented": ("# błąd\n", "if x:\n    # blad\n", 2),
    "stripped-and-extended": ("Zażółć gęślą jaźń\n", "Zazolc gesla jazn (v2)\n", 1),
    "best-fit": ("który ma wartość\n", "który ma wartosc\n", 1),
    "dropped": ("Zażółć gęślą jaźń\n", "Za gl ja\n", 1),
    "spelt-out": ("Die Größe ändern\n", "Die Groesse aendern\n", 1),
    "greek-accents": ("Καλημέρα κόσμε\n", "Καλημερα κοσμε\n", 1),
    "chinese": ("# 保存失败\nx = 1\n", "# ????\nx = 2\n", 1),
    "signs": ("a → b\ndone ✓\n", "a ? b\ndone ?\n", 1),
    "on-an-edited-line": ('log("Błąd zapisu")\n', 'logger.error("B??d zapisu", exc)\n', 1),
    "mojibake-that-lost-a-byte": (None, "Miasto Å?Ã³dÅº i Å¼aba\n", 1),
    "half-a-word": (None, "tekst\nzaÅ¼ółć\n", 2),
    "other-code-page": ("Zażółć gęślą jaźń\n", "Za¿ó³æ gêœl¹ jaŸñ\n", 1),
    "other-code-page-new": (None, "B³¹d: plik nie zosta³ za³adowany\n", 1),
    "legacy-that-is-valid-utf-8": (None, "RÓŻNE\n".encode("cp1250"), 1),
    "appended-utf-16": ("a = 1\nb = 2\n", b"a = 1\nb = 2\n" + "ćma = 3\r\n".encode("utf-16-le"), 3),
    "utf-8-after-utf-16": ("a = 1\n".encode("utf-16"), "a = 1\n".encode("utf-16") + b"b = 2\n", 1),
    "legacy-read-as-utf-8": ("błąd\n".encode("cp1250"), "b\ufffd\ufffdd\nnew\n", 1),
    "too-wide-for-the-code-page": (POLISH.encode("cp1250"), POLISH + "a → b\n", 11),
    "cut-inside-a-letter": (POLISH, (POLISH + "Już").encode()[:-1], 11),
}


@pytest.mark.parametrize(("before", "after", "line"), REJECTED.values(), ids=REJECTED)
def test_loss_is_rejected_at_its_line(before, after, line):
    before, after = (text.encode() if isinstance(text, str) else text for text in (before, after))
    diagnosis = diagnose(before, after, Policy())
    assert [fault.line for fault in diagnosis.faults[:1]] == [line], diagnosis


def test_the_task_supplies_the_words_of_a_new_file():
    policy = Policy(action='Set the label to "Błąd".')
    (fault,) = diagnose(None, b'label = "B??d"\n', policy).faults
    assert fault.quote == "'Błąd' became 'B??d'"


@pytest.mark.parametrize("letter", "ąćęłńóśźżĄĆĘŁŃÓŚŹŻ")
@pytest.mark.parametrize("codec", ["cp1250", "iso8859-2"])
def test_a_lone_letter_is_not_taken_for_a_sign(letter, codec):
    before, line = "Zażółć gęślą jaźń.\n", f'letter = "{letter}"\n'
    diagnosis = diagnose(before.encode(), before.encode() + line.encode(codec), Policy())
    assert diagnosis.faults or diagnosis.repaired == (before + line).encode()


def test_twice_garbled_letters_that_the_file_had_come_back():
    text = "ą,ć,ę,ł,ń,ó,ś,ź,ż\n"
    garbled = misread(misread(text, "cp1252"), "cp1252")
    assert diagnose(text.encode(), garbled.encode(), Policy()).repaired == text.encode()


def test_letters_dropped_from_one_word_are_lost():
    assert diagnose('echo "Błąd";\n'.encode(), b'echo "Bd";\n', Policy()).faults
