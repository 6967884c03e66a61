from itertools import combinations

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from paul_lint import covers, is_glob, overlap
from paul_lint.paths import overlapping


@pytest.mark.parametrize("path", ["*.py", "a/**", "a?.c", "a.{h,cpp}", "v{1..3}", "m/[0-9]_a.sql"])
def test_globs(path):
    assert is_glob(path)


@pytest.mark.parametrize(
    "path", ["a.py", "app/[id]/page.tsx", "[user-id]", "[...slug]", "(group)/a", "{name}/a", "{a,"]
)
def test_plain_names(path):
    assert not is_glob(path)


@pytest.mark.parametrize(
    ("pattern", "path"),
    [
        ("a.py", "a.py"),
        ("src", "src/deep/a.py"),
        ("src/", "src/a.py"),
        (".", "src/a.py"),
        ("app/[id]/page.tsx", "app/[id]/page.tsx"),
        ("app/(shop)/[id]/*.tsx", "app/(shop)/[id]/page.tsx"),
        ("app/[id]*", "app/[id].test.ts"),
        ("src/*", "src/deep/er/a.py"),
        ("src/*", "src/.env"),
        ("src/**/*.py", "src/a.py"),
        ("src/**/*.py", "src/.hidden/deep/a.py"),
        ("src/**.py", "src/deep/a.py"),
        ("*.lock", "deep/er/yarn.lock"),
        ("src/a.{h,cpp}", "src/a.cpp"),
        ("{src/a,lib}/x", "src/a/x/y"),
        ("src/*.[ch]", "src/a.h"),
        ("m/00[1-3]_a.sql", "m/002_a.sql"),
        ("/home/me/.claude/**/*.md", "/home/me/.claude/a/b.md"),
        ("C:/me/*", "C:/me/a"),
    ],
)
def test_covered(pattern, path):
    assert covers(pattern, path)
    assert overlap(pattern, path)


@pytest.mark.parametrize(
    ("pattern", "path"),
    [
        ("src", "src2/a.py"),
        ("src/a.py", "src"),
        ("a.py", "src/a.py"),
        ("A.py", "a.py"),
        ("app/[id]/page.tsx", "app/i/page.tsx"),
        ("src/*.py", "src/deep/a.py"),
        ("src/*.py", "lib/src/a.py"),
        ("*.md", "/home/me/a.md"),
        ("**/*.md", "~/a.md"),
        (".", "/etc/a"),
        ("", "/etc/a"),
        ("src/a.{h,cpp}", "src/a.c"),
    ],
)
def test_not_covered(pattern, path):
    assert not covers(pattern, path)


@pytest.mark.parametrize(
    ("a", "b", "expected"),
    [
        ("README.md", "readme.MD", True),
        ("src/*.py", "src/test_*", True),
        ("src/**/*.py", "src/pkg", True),
        ("*.yml", ".github", True),
        ("*.conf", "etc/conf.d", True),
        ("*.md", "next.js/", True),
        ("a/*/x.py", "*/b/x.py", True),
        ("a.txt", "b.txt", False),
        ("*.md", "src/a.py", False),
        ("src/*.py", "src/*.md", False),
        ("src/a_*.py", "src/b_*.py", False),
        ("src/**", "tests/**", False),
        ("src/{a,b}.py", "src/{c,d}.py", False),
    ],
)
def test_overlap(a, b, expected):
    assert overlap(a, b) == overlap(b, a) == expected


def test_runaway_patterns_get_an_answer():
    assert covers("d/" + "{a,b}" * 30 + ".py", "d/" + "ab" * 15 + ".py")
    assert covers("d/f{1..999999999}", "d/f77")
    assert not covers("d/" + "{a," * 2000 + "}" * 2000, "e/a")
    assert not covers("*a" * 60 + "b", "a" * 200)
    assert not covers("**/a/" * 60 + "b", "a/" * 200)


def _paths(names):
    return st.lists(st.sampled_from(names), min_size=1, max_size=3).map("/".join)


PATTERNS = _paths(["a", "b", "*", "**", "a*", "*b", "{a,ab}", "[id]", "?"])


@settings(derandomize=True, max_examples=300, deadline=None)
@given(PATTERNS, PATTERNS, _paths(["a", "b", "ab", "[id]"]))
def test_patterns_that_cover_one_file_overlap(a, b, path):
    assert overlap(a, b) == overlap(b, a)
    if covers(a, path) and covers(b, path):
        assert overlap(a, b)


@settings(derandomize=True, max_examples=200, deadline=None)
@given(st.lists(PATTERNS | _paths(["A", "{a/b,b}"]), max_size=6, unique=True))
def test_overlapping_finds_exactly_the_pairs_that_overlap(paths):
    expected = [sorted(pair) for pair in combinations(paths, 2) if overlap(*pair)]
    assert sorted(map(sorted, overlapping(paths))) == sorted(expected)
