import difflib
import re

from hypothesis import given, settings
from hypothesis import strategies as st

from paul_lint.lint.diff import unified_diff

TEXTS = st.lists(st.sampled_from(["a\n", "b\n", "\n", "c\r\n"]), max_size=40).map("".join)


def diff(old, new):
    return unified_diff("PLAN.md", old.encode(), new.encode())


def patched(old, patch):
    lines, result, position = old.splitlines(keepends=True), [], 0
    for line in patch.splitlines(keepends=True)[2:]:
        if hunk := re.match(r"@@ -(\d+)(,0 )?", line):
            start = int(hunk[1]) - (not hunk[2])
            result += lines[position:start]
            position = start
            continue
        if line[0] != "+":
            assert lines[position] == line[1:]
            position += 1
        if line[0] != "-":
            result.append(line[1:])
    return "".join(result + lines[position:])


@settings(derandomize=True, deadline=None, max_examples=300)
@given(TEXTS, TEXTS)
def test_the_patch_makes_the_new_text_of_the_old(old, new):
    assert patched(old, diff(old, new)) == new


def test_an_ordinary_patch_is_what_difflib_writes():
    old = [f"line {number}\n" for number in range(40)]
    new = ["first\n", *old[:9], "x\n", old[10], "y\n", *old[12:30], *old[32:]]
    expected = difflib.unified_diff(old, new, "PLAN.md", "PLAN.md")
    assert diff("".join(old), "".join(new)) == "".join(expected)


def test_among_repeated_lines_only_the_changed_ones_are_shown():
    old = "".join(f"<task>\n<name>{n}</name>\n</verfy>\n</task>\n\n" for n in range(3000))
    changed = re.findall(r"(?m)^[-+]<.*", diff(old, old.replace("verfy", "verify")))
    assert changed == ["-</verfy>", "+</verify>"] * 3000
