"""Reads the DO NOT CHANGE entries of a plan's boundaries."""

from __future__ import annotations

import re
from dataclasses import dataclass, field

from paul_lint.plan.filenames import is_path, reference
from paul_lint.plan.files import expanded, tidy_note
from paul_lint.plan.model import Boundary, FileRef, Problem, Span
from paul_lint.plan.parser import Node, Token, grammar

_FORBIDDING = (
    "do not change", "do not modify", "do not touch", "do not edit", "don't change",
    "don't modify", "don't touch", "never change", "never modify", "must not", "not be changed",
    "not be modified", "not touch", "not to change", "protected", "frozen", "off limits",
    "nie zmienia", "nie rusza", "nie modyfik", "não alter", "não modifi", "não mud", "no cambi",
    "no modifi", "ne pas modifi", "nicht ändern",
)  # fmt: skip
_CONDITIONS = (
    "unless ",
    "only if ",
    "only when ",
    "without approval",
    "without asking",
    "chyba że",
)
_EXCLUSIONS = (
    "except", "other than", "apart from", "aside from", "besides", "excluding", "but not ",
    "outside", "oprócz", "z wyjątkiem", "exceto", "sauf ", "außer",
)  # fmt: skip
_PERMISSIONS = (
    "only add", "add only", "only append", "append only", "only extend", "extend only", "additive",
    "additions only", "may ", "allowed", "permitted", "editable", "is fine", "are fine", "is ok",
    "can change", "can be changed", "can be edited", "can be modified", "beyond",
)  # fmt: skip
_DENIALS = r"\b(?:exception\w*|(?:no|not|never|nothing|none)\b[\w ]{0,25}?(?:allowed|permitted|editable|may )|may not)"  # noqa: E501
_NO_HASHES = 7


@dataclass
class _Entry:
    span: Span
    indent: int
    is_bullet: bool
    paths: list[FileRef] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    wants_more: bool = False
    """Whether its list of paths goes on in the next line."""
    is_conditional: bool = False


def read_boundaries(text: str, span: Span, problems: list[Problem]) -> list[Boundary]:
    entries: list[_Entry] = []
    for title, lines in _parts(text, span):
        found = _entries(text, lines)
        for entry in found:
            entry.is_conditional |= title is not None and _says(title, _CONDITIONS)
            if title is None and not _is_plain_list_item(text, entry):
                entry.paths = []
        entries += found
    return [_boundary(text, entry, problems) for entry in entries]


def forbids(title: str) -> bool:
    """Whether a heading means DO NOT CHANGE."""
    title = title.lower().replace("-", " ").replace("_", " ").replace("’", "'")
    return any(words in title for words in _FORBIDDING) and "unprotected" not in title


def _parts(text: str, span: Span) -> list[tuple[str | None, list[list[Token]]]]:
    """The lines under each DO NOT CHANGE title, and those before any title."""
    written = text[span.start : span.end]
    start, end = span.end - len(written.lstrip()), span.start + len(written.rstrip())
    parts: list[tuple[str | None, list[list[Token]]]] = [(None, [])]
    level, is_on = _NO_HASHES, True
    for line in grammar("boundaries").parse(text, start, end) or ():
        if type(line) is Node:
            tokens = line.children
            label = next((token for token in tokens[:2] if token[0] == "LABEL"), None)
            if label is tokens[-1]:
                parts.append(("", []))
                is_on = True
            elif label and not (is_on and parts[-1][0] is not None):
                parts += [("", [tokens]), (parts[-1][0], [])]
            elif is_on:
                parts[-1][1].append(tokens)
        elif line[0] != "NEWLINE":
            title = text[line[1] : line[2]] if line[0] == "HEADING" else ""
            depth = len(title) - len(title.lstrip("#")) or _NO_HASHES
            if title and forbids(title):
                level, is_on = depth, True
            elif not title or depth <= level or _says(title, (*_EXCLUSIONS, *_PERMISSIONS), True):
                level, is_on = _NO_HASHES, False
            parts.append((title, []))
    return parts


def _entries(text: str, lines: list[list[Token]]) -> list[_Entry]:
    """Joins wrapped lines and sub-bullets to the entry that they continue or qualify."""
    entries: list[_Entry] = []
    parents: list[tuple[_Entry, bool, bool]] = []
    for tokens in lines:
        line = _line(text, tokens)
        if line is None:
            continue
        if entries and _continues(text, entries[-1], line):
            _join(text, entries[-1], line, with_paths=entries[-1].wants_more)
            continue
        if entries and _is_under(line, entries[-1]):
            words = text[slice(*entries[-1].span)]
            if not parents or parents[-1][0] is not entries[-1]:
                carves = _says(words, _EXCLUSIONS + _PERMISSIONS, True)
                parents.append((entries[-1], carves, _says(words, _CONDITIONS)))
        while parents and not _is_under(line, parents[-1][0]):
            parents.pop()
        if parents and (parents[-1][1] or (parents[-1][0].paths and not line.paths)):
            _join(text, parents[-1][0], line, with_paths=False)
        else:
            line.is_conditional = bool(parents) and parents[-1][2]
            entries.append(line)
    return entries


def _is_under(line: _Entry, parent: _Entry) -> bool:
    is_lead_in = not parent.is_bullet and not parent.paths and parent.wants_more
    return line.is_bullet and (line.indent > parent.indent + 1 or is_lead_in)


def _continues(text: str, entry: _Entry, line: _Entry) -> bool:
    if line.is_bullet or text.count("\n", entry.span.end, line.span.start) > 1:
        return False
    return entry.is_bullet or entry.wants_more or line.indent > entry.indent or not entry.paths


def _join(text: str, entry: _Entry, line: _Entry, *, with_paths: bool) -> None:
    if with_paths and entry.paths:
        entry.paths += line.paths
        entry.notes += line.notes
    else:
        entry.notes.append(text[slice(*line.span)])
    entry.span = Span(entry.span.start, max(entry.span.end, line.span.end))
    if not line.is_bullet:
        entry.wants_more = line.wants_more and (with_paths or not entry.paths)


def _line(text: str, tokens: list[Token]) -> _Entry | None:
    first = tokens[0][1]
    before = text[max(first - 80, 0) : first]
    indent = len(before[len(before.rstrip(" \t")) :].expandtabs(4))
    claim = [token for token in tokens if token[0] not in ("BULLET", "LABEL")]
    written = text[claim[0][1] : claim[-1][2]].rstrip() if claim else ""
    if not any(map(str.isalnum, written)) or written.startswith(("```", "~~~")):
        return None
    start = claim[0][1]
    entry = _Entry(Span(start, start + len(written)), indent, len(claim) < len(tokens))
    rest = _take_paths(text, claim, entry)
    if rest < entry.span.end:
        entry.notes.append(text[rest : entry.span.end])
    entry.wants_more = claim[-1][0] == "AND" and rest >= entry.span.end
    entry.wants_more |= not entry.paths and written.rstrip("*").endswith(":")
    return entry


def _take_paths(text: str, claim: list[Token], entry: _Entry) -> int:
    """Add the paths that the line starts with, and return where the rest of it begins."""
    rest, joiner = claim[0][1], ""
    for index, token in enumerate(claim):
        kind, start, end = token
        if kind == "PROSE":
            break
        if kind == "AND":
            joiner = text[start:end].strip()
        elif kind == "NOTE":
            entry.notes.append(text[start:end].strip())
            entry.paths[-1] = entry.paths[-1]._replace(note=tidy_note(text[start:end]))
        else:
            ref = reference(text, token)
            if not _is_protected(text, ref, token, claim[index + 1 : index + 2]):
                break
            if joiner == "/" and "/" not in ref.path:
                folder, slash, _ = entry.paths[-1].path.rpartition("/")
                ref = ref._replace(path=folder + slash + ref.path)
            entry.paths.append(ref)
            if part := text[ref.span.end : end].strip("`*\"”'):."):
                entry.notes.append(part)
        rest = end
    return rest


def _is_protected(text: str, ref: FileRef, token: Token, following: list[Token]) -> bool:
    is_quoted = token[0] == "QUOTED"
    next_word = ""
    if following and following[0][0] == "PROSE" and text[token[2] - 1] != ":":
        _, start, end = following[0]
        next_word = text[start : min(end, start + 40)].lstrip().partition(" ")[0]
    if next_word.rstrip(".,:\r") in ("folder", "directory", "dir") and is_quoted:
        return " " not in ref.path
    stands_alone = next_word[:1] in "—–-:.|#(\r"
    return is_path(ref.path, stands_alone=stands_alone, is_quoted=is_quoted)


def _is_plain_list_item(text: str, entry: _Entry) -> bool:
    """With no title above it, only a bullet of nothing but paths and reasons protects them."""
    reasons_only = all(note.startswith("(") and note.endswith(")") for note in entry.notes)
    return entry.is_bullet and reasons_only and not _says(" ".join(entry.notes), ("only",))


def _boundary(text: str, entry: _Entry, problems: list[Problem]) -> Boundary:
    words = " ".join(text[slice(*entry.span)].split())
    note = tidy_note(" ".join(" ".join(entry.notes).split())) if entry.paths else words
    allows = entry.is_conditional or _says(note, _CONDITIONS + _EXCLUSIONS + _PERMISSIONS, True)
    return Boundary(words, entry.span, tuple(expanded(entry.paths, problems)), note, allows)


def _says(words: str, phrases: tuple[str, ...], mind_denials: bool = False) -> bool:
    words = words.lower().replace("*", "").replace("-", " ") + " "
    if not any(phrase in words for phrase in phrases):
        return False
    words = re.sub(_DENIALS, "", words) if mind_denials else words
    return any(re.search(rf"(?<![\w/.`]){phrase}", words) for phrase in phrases if phrase in words)
