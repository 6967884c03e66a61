import contextlib

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from paul_lint import UsageError
from paul_lint.typed_yaml import load_yaml

SCHEMA = {
    "type": "object",
    "properties": {
        "text": {"type": "string"},
        "flag": {"type": "boolean"},
        "count": {"type": "integer", "minimum": 1, "maximum": 9},
        "ratio": {"type": "number"},
        "mode": {"type": "string", "enum": ["off", "auto"]},
        "pattern": {"type": "string", "format": "regex"},
        "names": {"type": "array", "items": {"type": "string"}},
        "either": {"type": ["integer", "string", "array", "null"], "items": {"type": "string"}},
        "files": {"type": "object", "additionalProperties": {"type": "string"}},
        "inner": {"type": "object", "properties": {"id": {"type": "string"}}, "required": ["id"]},
        "anything": {},
    },
}


def load(text):
    return load_yaml(text if isinstance(text, bytes) else text.encode(), "f.yaml", SCHEMA)


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("text: off", "off"),
        ("text: 08", "08"),
        ("text: 02.10", "02.10"),
        ("text: null", "null"),
        ("text: !!python/name:os.system ''", ""),
        ("flag: Off", False),
        ("FLAG: 'yes'", True),
        ("count: 08", 8),
        ("ratio: .5", 0.5),
        ("mode: OFF", "off"),
        ("names:", []),
        ("names: [no, 1]", ["no", "1"]),
        ("either: 3", 3),
        ("either: '3'", "3"),
        ("either: three", "three"),
        ("either: [3]", ["3"]),
        ("either: ~", None),
        ("files: {A.txt: , a.txt: on}", {"A.txt": "", "a.txt": "on"}),
        ("files: {<<: {a: x, b: x}, b: y}", {"a": "x", "b": "y"}),
        ("anything: [1, 08, off, true, '2']", [1, "08", "off", True, "2"]),
    ],
)
def test_the_schema_says_what_a_scalar_is(text, value):
    (loaded,) = load(text).values()
    assert (loaded, type(loaded)) == (value, type(value))


@pytest.mark.parametrize(
    "data",
    [
        b"text: \xc5\xbc\r\nnames:\r\n  - a\r\n",
        b"\xef\xbb\xbftext: \xc5\xbc\nnames: [a]",
        "\n\n---\nText: ż  \nNAMES: [a]\n---\n".encode(),
        "text: ż\nnames: [a]".encode("utf-16"),
    ],
    ids=["crlf", "bom", "blank-lines-case-and-markers", "utf-16"],
)
def test_files_as_people_save_them(data):
    assert load(data) == {"text": "ż", "names": ["a"]}


@pytest.mark.parametrize("text", ["", "\n", "# nothing\n", "---\n", "\ufeff", "~"])
def test_an_empty_file_says_nothing(text):
    assert load(text) == {}


@pytest.mark.parametrize(
    ("text", "place", "words"),
    [
        ("flag: on\ntxet: a", "2:1", "Unknown key 'txet'. Did you mean 'text'?"),
        ("id: a", "1:1", "under 'inner'"),
        ("inner:\n  id: a\n  zzz: b", "3:3", "in 'inner'. The keys are: id."),
        ("inner: {}", "1:8", "needs the key 'id'"),
        ("mode: atuo", "1:7", "not 'atuo'. Did you mean 'auto'?"),
        ("flag: maybe", "1:7", "true or false"),
        ("count: 0", "1:8", "at least 1"),
        ("count: 10", "1:8", "at most 9"),
        ("count: 1.5", "1:8", "whole number"),
        ("count:", "1:7", "not empty"),
        ("ratio: nan", "1:8", "a number"),
        ("pattern: '('", "1:10", "regular expression"),
        ("names: a, b", "1:8", "must be a list"),
        ("names:\n- a\n- {b: c}", "3:3", "'names[1]' must be text"),
        ("text: a\ntext: b", "2:1", "twice"),
        ("text: a\nTEXT: b", "2:1", "twice"),
        ("- a", "1:1", "The file must be a mapping"),
        ("[a]: b", "1:1", "key must be text"),
        ("text: a\n---\ntext: b", "3:1", "second document"),
        ("inner:\n\tid: a", "2:1", "not tabs"),
        ("names: [*.md]", "1:10", "in quotes"),
        ('pattern: "\\d"', "1:11", "single quotes"),
        ("```yaml\ntext: a\n```", "1:1", "Markdown fence"),
        ("text:\u00a0a\nflag: on", "2:5", "Line 1 has a no-break space"),
        ("names: [a", "2:1", "Invalid YAML"),
        (b"flag: on\ntext: \xbf\xf3", "2:7", "UTF-8"),
        ("anything: &a [*a]", "1:15", "no earlier value"),
    ],
)
def test_an_error_has_a_place_and_advice(text, place, words):
    with pytest.raises(UsageError) as caught:
        load(text)
    assert str(caught.value).startswith(f"f.yaml:{place}: ")
    assert words in str(caught.value)


def chain(width, length):
    levels = (f"- &a{n + 1} [{f'*a{n},' * width}]\n" for n in range(length))
    return "anything:\n- &a0 x\n" + "".join(levels)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (chain(9, 20), "50,000 values"),
        (chain(1, 5000), "32 deep"),
        ("anything: " + "[" * 500_000, "32 deep|nesting depth"),
        ("anything:\n" + "- " * 100_000, "32 deep|nesting depth"),
        ("#" * 2**21, "larger than 1 MB"),
    ],
    ids=["aliases", "nesting-through-aliases", "brackets", "dashes", "size"],
)
def test_a_bomb_is_refused(text, words):
    with pytest.raises(UsageError, match=words):
        load(text)


@settings(derandomize=True, max_examples=300, deadline=None)
@given(st.lists(st.sampled_from([*SCHEMA["properties"], *"[]{},\n\t'\"|?1~", ": ", "- ", "<<"])))
def test_any_text_loads_or_is_a_usage_error(words):
    with contextlib.suppress(UsageError):
        assert load("".join(words)).keys() <= SCHEMA["properties"].keys()
