"""Reads lists of files, and the `@path` references of a context."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence

from paul_lint.plan.code import within
from paul_lint.plan.filenames import has_extension, is_path, reference, runaway
from paul_lint.plan.model import FileRef, Problem, Span, as_file, as_span
from paul_lint.plan.parser import Token, grammar

_BRACKETED = r"""\[\s*+(["']?[\w.~@-]++[./](?:[^\[\]]++|\[[^\[\]]*+\]|(?!))*+)\]"""
_REFERENCE = re.compile(r"@(?<![^\s>]@)((?:[^\s,;`<{]++|\{[^\s{}]*+\}|(?!))++)")
_NOTHING = (
    *("none", "no", "n/a", "na", "nothing", "tbd", "todo", "null", "various", "etc"),
    *("brak", "żadne", "keine", "ninguno", "aucun", "nenhum"),
)
_LEAD_INS = (
    "a add all and any create delete edit every existing in modify new or remove the to update "
    "uses imports reads from"
)


def read_files(text: str, start: int, end: int, problems: list[Problem]) -> list[FileRef]:
    """The paths of a list. Words such as `none (verification only)` give no path."""
    refs: list[FileRef] = []
    if text.startswith("[", start) and (
        listed := re.compile(_BRACKETED).fullmatch(text, start, end)
    ):
        start, end = listed.start(1), listed.start(1) + len(listed[1].rstrip())
    if grammar("files").terminal("PLAIN_LIST").match(text, start, end):
        for name in text[start:end].replace(",", " ").split():
            at = text.index(name, start)
            refs.append(as_file((name, as_span((at, start := at + len(name))), "")))
        return refs
    doubtful: set[FileRef] = set()
    has_prose = False
    for entry in grammar("files").parse(text, start, end) or ():
        if entry[0] != "entry":
            continue
        tokens = entry[1]
        words = [token for token in tokens if token[0] in ("WORD", "QUOTED", "SPACED")]
        if not words:
            continue
        found = _single(text, words[0], doubtful) if len(words) == 1 else _several(text, words)
        has_prose = has_prose or not found
        if found and len(tokens) > len(words):
            found[-1] = found[-1]._replace(note=_note(text, tokens, found[-1]))
        refs += found
    if has_prose and doubtful:
        spans = {ref.span for ref in doubtful}
        refs = [ref for ref in refs if ref.span not in spans]
    return expanded(_within_folders(text, refs), problems)


def _within_folders(text: str, refs: list[FileRef]) -> list[FileRef]:
    """In a tree or a nested list, a name stands for a file of the folder above it."""
    placed: list[FileRef] = []
    folders: list[tuple[int, str]] = []
    for ref in refs:
        start = ref.span.start
        _, line_feed, margin = text[max(start - 40, 0) : start].rpartition("\n")
        opens_line = line_feed and not margin.strip(" \t-*+`│├└─|")
        column = len(margin.rstrip("`*")) if opens_line else -1
        while folders and column <= folders[-1][0]:
            folders.pop()
        if not folders and "─" in margin and placed and placed[-1].path.endswith("/"):
            folders.append((-1, placed[-1].path))  # The root of the tree follows `<files>`.
        if folders and not ref.path.startswith(folders[-1][1]):
            if placed[-1].path == folders[-1][1]:
                placed.pop()
            ref = ref._replace(path=folders[-1][1] + ref.path)
        if opens_line and ref.path.endswith("/"):
            folders.append((column, ref.path))
        placed.append(ref)
    return placed


def expanded(refs: list[FileRef], problems: list[Problem]) -> list[FileRef]:
    """With `pool.h/.cpp` as two files, and without the globs that run away."""
    kept = []
    for ref in refs:
        if "{" in ref.path and (problem := runaway(ref)):
            problems.append(problem)
        elif "/." in ref.path and (twins := re.search(r"(?<=\w)(?:\.\w+/)+\.\w{1,4}$", ref.path)):
            stem = ref.path[: twins.start()]
            kept += [ref._replace(path=stem + extension) for extension in twins[0].split("/")]
        else:
            kept.append(ref)
    return kept


def read_references(text: str, first: int, last: int, fences: Sequence[Span]) -> Iterator[FileRef]:
    for match in _REFERENCE.finditer(text, first, last):
        start, end = match.span(1)
        if text[end - 1] == ")" and "(" not in match[1] and end - start > 1:
            end -= 1
        ref = reference(text, ("WORD", start, end))
        starts_line = text[start - 2] == "\n" or (
            text[max(start - 9, 0) : start - 1].rstrip(" \t-*+")[-1:] in "\n>"
        )
        if starts_line:
            is_file = "/" in ref.path or is_path(ref.path, stands_alone=True, is_quoted=False)
        else:
            # Further on in a line, `@scope/package` is likelier than a folder.
            is_file = is_path(ref.path, stands_alone=False, is_quoted=False)
            is_file = is_file and (has_extension(ref.path) or ref.path.endswith("/"))
        if is_file and not within(fences, start):
            yield ref


def _single(text: str, word: Token, doubtful: set[FileRef]) -> list[FileRef]:
    """An entry of one word is a file, even with no extension, unless the list is prose."""
    ref = reference(text, word)
    path = ref.path
    if path.lower() in _NOTHING or "://" in path or not any(map(str.isalnum, path)):
        return [ref] if path == "." or "*/*" in path else []
    is_label = path.isalpha() and text[word[1] : word[2]].rstrip("*").endswith(":")
    if path.isdigit() or (is_label and not is_path(path, stands_alone=True, is_quoted=False)):
        return []
    if path[0] in "[{" and path[-1] in "]}" and "." not in path and "/" not in path:
        return []
    is_sure = "/" in path or "." in path or word[0] == "QUOTED"
    if not (is_sure or is_path(path, stands_alone=True, is_quoted=False)):
        doubtful.add(ref)
    return [ref]


def _several(text: str, words: list[Token]) -> list[FileRef]:
    """The paths among other words; or one path with spaces, such as `Release Notes.md`."""
    refs = [reference(text, word) for word in words]
    if refs[0].path.lower() in _NOTHING:
        return []
    paths = [
        ref
        for ref, (kind, _, _) in zip(refs, words, strict=True)
        if is_path(ref.path, stands_alone=kind != "WORD", is_quoted=kind == "QUOTED")
    ]
    whole = "WORD", words[0][1], words[-1][2]
    if (
        paths == refs[-1:]
        and len(refs) <= 4
        and has_extension(paths[0].path)
        and re.fullmatch(r"\w[\w ./\\-]*", text[whole[1] : whole[2]])
        and paths[0].path.partition("/")[0] not in ("src", "lib", "tests", "test", "docs")
        and not {ref.path.lower() for ref in refs} & set(_LEAD_INS.split())
    ):
        return [reference(text, whole)]
    return paths


def _note(text: str, tokens: list[Token], ref: FileRef) -> str:
    after = next((token[1] for token in tokens if token[1] >= ref.span.end and _is_note(token)), 0)
    return tidy_note(text[after : tokens[-1][2]]) if after else ""


def _is_note(token: Token) -> bool:
    return token[0] in ("NOTE", "REMARK")


def tidy_note(note: str) -> str:
    """Without the dash that leads it in, or the parentheses around all of it."""
    note = note.strip(" \t\r—–-:,;.|#")
    is_wrapped = note[:1] == "(" and note.find(")") == len(note) - 1
    return note[1:-1].strip() if is_wrapped else note
