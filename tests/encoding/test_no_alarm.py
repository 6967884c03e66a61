"""What people and agents do on purpose raises no alarm."""

import pytest

from paul_lint_encoding.diagnosis import diagnose
from paul_lint_encoding.policy import Policy, policy_for
from support.damage import SENTENCES

POLISH = "".join(f"{sentence}\n" for sentence in SENTENCES["pl"])
CODE = """\
const a = b?c:d, e = f ?? g, h = i?.j;
function k() { return l??m; }
function n() { return o??p; }
fetch("/search?q=1"); fetch("/list?page"); /colou?r|behaviou?r|https?/.test(s);
db.run("INSERT INTO t VALUES (?, ?, ?)"); // Why??? What is this???
ls file??.txt ???-???
"""
EDITS = {
    "question-marks-in-code": (POLISH, POLISH + CODE),
    "question-marks-in-new-code": (None, CODE),
    "rewritten": ("Nie udało się zapisać pliku.\n", "Zapis pliku zawiódł.\n"),
    "translated": ("Błąd: hasło jest za krótkie\n", "Error: the password is too short\n"),
    "translated-from-russian": ("# Заказ принят\nx = 1\n", "# Order taken\nx = 1\n"),
    "made-a-question": ("Zapisać plik.\n", "Zapisać plik?\n"),
    "ellipsis-made-a-question": ("Gotowe…\n", "Gotowe?\n"),
    "one-tick-made-doubtful": ("| a | ✓ |\n| b | ✓ |\n", "| a | ✓ |\n| b | ? |\n"),
    "box-redrawn": ("┌────┐\n", "└────?\n"),
    "rule-shortened": ("─────\n", "────?\n"),
    "spelling": ("Trzeba wziąść tą książkę\n", "Trzeba wziąć tę książkę\n"),
    "inflection": ("Zajmij się tą pracą\n", "Zajmij się tą praca\n"),
    "german-spelling": ("Ich weiß, daß es geht\n", "Ich weiß, dass es geht\n"),
    "diacritics-added": ("Zazolc gesla jazn\n", "Zażółć gęślą jaźń\n"),
    "deleted-lines": (POLISH + "end\n", "end\n"),
    "deleted-comment": ("x = 1  # проверка ввода\n", "x = 1  #\n"),
    "emptied": (POLISH, ""),
    "plain-punctuation": ("„Cytat” — to już…\n", '"Cytat" - to już...\n'),
    "emoji-removed": ("## ✅ Done 🎉\n", "## Done\n"),
    "slug-beside-its-title": ("Zażółć gęślą jaźń\n", "Zażółć gęślą jaźń\nZazolc gesla jazn\n"),
    "other-languages": (
        None,
        "São Paulo, Größe, Âge, Ångström, NÃO, PÓŁ, VÝŠE, HYVÄ…, «café\xa0»\n",
    ),
    "czech": (None, "\n".join(SENTENCES["cs"] + [s.upper() for s in SENTENCES["cs"]])),
    "far-scripts": (None, "Tiếng Việt, שלום, مرحبا, 日本語のAPI, 한국어, ไทย, Ні, Ελλάδα\n"),
    "science": (None, "5 µs, 3×4, 20 °C, Δt, m², ±1, x≥y, /ʃəˈkɑːɡoʊ/\n"),
    "box-drawing": (None, "├── src\n│   └── a.py\n├│┼┤ ─┐\n"),
    "table-of-letters": (None, 'FROM = "ÀÁÂÃÄÅàáâãäåĂăĄąĹĺĽľŚśŻż"\n'),
    "table-of-repairs": (None, 'FIXES = {"Ã³": "ó", "Å¼": "ż"}\n'),
    "list-of-signs": (None, 'SUSPECT = ["Ã©", "â€™", "Å‚"]\n'),
    "shown-in-quotes": (None, 'Nagłówek wygląda jak "zaÅ¼Ã³Å‚Ä‡".\n'),
    "about-mojibake": (None, 'def test_mojibake():\n    assert fix("zaÅ¼Ã³Å‚Ä‡")\n'),
    "replacement-literal": (None, 'if "\ufffd" in text:\n    raise ValueError\n'),
    "older-mojibake": ("zaÅ¼Ã³Å‚Ä‡\n", "zaÅ¼Ã³Å‚Ä‡ again\nżółw\n"),
    "older-mojibake-mended": ("zaÅ¼Ã³Å‚Ä‡\n", "zażółć\n"),
    "older-loss": ("b\ufffd\ufffdd i g??l? ja?n\n", "b\ufffd\ufffdd i g??l? ja?n tu\nnew\n"),
    "older-stray-byte": (POLISH.encode() + b"\x81\n", POLISH.encode() + b"\x81\n" + "żuk".encode()),
    "older-mixture": (
        POLISH.encode() + "część\n".encode("cp1250"),
        POLISH.encode() + "część\n".encode("cp1250") + "żuk\n".encode(),
    ),
    "older-mixture-mended": (POLISH.encode() + "część\n".encode("cp1250"), POLISH + "część\n"),
    "legacy-file-edited": ("# 設定\n".encode("cp932"), "# 設定\n# 保存\n".encode("cp932")),
    "legacy-letters-deleted": ("część\nend\n".encode("cp1250"), "end\n"),
    "mixed-line-ends": ("a\r\nb\n", "a\r\nb\nc\r\n"),
    "first-line-end": ("a", "a\r\nb\r\n"),
    "new-file-with-crlf": (None, "@echo off\r\n"),
    "binary": (b"\x89PNG\r\n\x1a\n\0\0\xff", b"\x89PNG\r\n\x1a\n\0\1\xfe\n"),
    "new-binary": (None, bytes(range(256))),
    "binary-that-starts-like-utf-16": (None, b"\xff\xfe\x01\x00\x02\x00"),
}


@pytest.mark.parametrize(("before", "after"), EDITS.values(), ids=EDITS)
def test_an_ordinary_edit_is_clean(before, after):
    before, after = (text.encode() if isinstance(text, str) else text for text in (before, after))
    diagnosis = diagnose(before, after, Policy())
    assert diagnosis.clean, diagnosis


def test_a_document_may_quote_damage_as_code():
    before = "Słowo zażółć.\n"
    after = (
        before + "Widać `zaÅ¼Ã³Å‚Ä‡` lub `za\ufffd\ufffd`.\n\n```\nZa???? g??l? ja?n w??e\n```\n"
    )
    assert diagnose(before.encode(), after.encode(), Policy(), markdown=True).clean
    assert not diagnose(before.encode(), after.replace("`", "").encode(), Policy(), True).clean


TEXT = "Zażółć gęślą jaźń\nend\n"
CHANGES = {
    "bom-added": (TEXT.encode(), TEXT.encode("utf-8-sig")),
    "bom-removed": (TEXT.encode("utf-8-sig"), TEXT.encode()),
    "to-legacy": (TEXT.encode(), TEXT.encode("cp1250")),
    "from-legacy": (TEXT.encode("cp1250"), TEXT.encode()),
    "to-crlf": (TEXT.encode(), TEXT.replace("\n", "\r\n").encode()),
    "to-lf": (TEXT.replace("\n", "\r\n").encode(), TEXT.encode()),
    "stripped": (TEXT.encode(), b"Zazolc gesla jazn\nend\n"),
    "lost": (TEXT.encode(), TEXT.encode("ascii", "replace")),
    "garbled-sample": (None, TEXT.encode().decode("cp1252").encode()),
}
TO_UTF8 = "bom-removed from-legacy"
ACTIONS = {
    "Add a greeting.": "",
    "Use URL encoding for the query; fix the accent colour; update bom.xml and the SBOM.": "",
    "Keep UTF-8 without BOM. Preserve Polish characters.": TO_UTF8,
    "Pilnuj UTF-8 bez BOM, zachowaj polskie znaki.": TO_UTF8,
    "Do NOT add BOM markers. Do not convert file encoding.": "",
    "Keep the encoding and the line endings as they are.": "",
    "Nie zmieniaj kodowania ani końców linii.": "",
    "Do not remove the BOM.": "bom-added",
    "Convert the file from cp1250 to UTF-8.": TO_UTF8,
    "Przekoduj plik z Windows-1250 na UTF-8.": TO_UTF8,
    "Fix the file's encoding.": TO_UTF8,
    "Remove the BOM.": TO_UTF8,
    "Save the export as UTF-8 with a BOM, for Excel.": f"bom-added {TO_UTF8}",
    "Zapisz plik w UTF-8 z BOM.": f"bom-added {TO_UTF8}",
    "Zapisz plik w kodowaniu Windows-1250.": f"to-legacy {TO_UTF8}",
    "Keep the file in cp1250.": "to-legacy",
    "Normalise the line endings.": "to-crlf to-lf",
    "Ujednolić końce linii.": "to-crlf to-lf",
    "Convert CRLF to LF.": "to-lf",
    "Zamień CRLF na LF.": "to-lf",
    "Keep CRLF.": "to-crlf",
    "Use Windows line endings.": "to-crlf",
    "Strip the diacritics from the titles.": "stripped",
    "Usuń polskie znaki z nazw.": "stripped",
    "Make the file ASCII-only.": "stripped",
    "Rewrite it without losing Polish characters.": "",
    "Przepisz plik bez utraty polskich znaków.": "",
    "Do not strip diacritics.": "",
    "Nie usuwaj polskich znaków.": "",
    "Add a fixture with mojibake.": "garbled-sample",
    "Avoid mojibake.": "",
}


@pytest.mark.parametrize("action", ACTIONS)
def test_an_action_allows_only_what_it_asks_for(action):
    policy = policy_for(action)
    allowed = {name for name, change in CHANGES.items() if diagnose(*change, policy).clean}
    assert allowed == set(ACTIONS[action].split())


def test_a_spelling_that_the_action_gives_is_meant():
    change = ("Menu: café\n".encode(), b"Menu: cafe\n")
    assert diagnose(*change, policy_for('Rename "café" to "cafe".')).clean
    assert diagnose(*change, policy_for("Update the cafe menu.")).faults
