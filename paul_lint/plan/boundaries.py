"""Reads the DO NOT CHANGE entries of a plan's boundaries."""

from __future__ import annotations

from paul_lint.plan.filenames import anchored, is_path, reference
from paul_lint.plan.files import expanded, tidy_note
from paul_lint.plan.model import Boundary, FileRef, Problem, Span, as_span
from paul_lint.plan.parser import Token, grammar
from paul_lint.plan.wording import forbids, frees, frees_list, has_condition

_NO_HASHES = 7
_PARTS_OF = (" in:", " of:", " inside:", " within:", " w:")
"""How a bullet ends that protects only a part of the files under it."""


class _Entry:
    def __init__(self, span: Span, indent: int, is_bullet: bool) -> None:
        self.span, self.indent, self.is_bullet = span, indent, is_bullet
        self.paths: list[FileRef] = []
        self.notes: list[str] = []
        self.wants_more = False
        """Whether its list of paths goes on in the next line, or it leads in to bullets."""
        self.is_conditional = False


def read_boundaries(text: str, start: int, end: int, problems: list[Problem]) -> list[Boundary]:
    entries: list[_Entry] = []
    for title, lines in _parts(text, start, end):
        found = _entries(text, lines)
        is_conditional = bool(found) and has_condition(title or "")
        for entry in found:
            entry.is_conditional |= is_conditional
            if title is None and not _is_plain_list_item(text, entry):
                entry.paths = []
        entries += found
    return [_boundary(text, entry, problems) for entry in entries]


def _parts(text: str, start: int, end: int) -> list[tuple[str | None, list[list[Token]]]]:
    """The lines under each DO NOT CHANGE title, and those before any title."""
    written = text[start:end]
    start, end = end - len(written.lstrip()), start + len(written.rstrip())
    parts: list[tuple[str | None, list[list[Token]]]] = [(None, [])]
    level, is_on = _NO_HASHES, True
    for line in grammar("boundaries").parse(text, start, end) or ():
        if line[0] == "entry":
            tokens = line[1]
            label = "LABEL" in (tokens[0][0], tokens[len(tokens) > 1][0])
            if tokens[-1][0] == "LABEL":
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
            elif not title or depth <= level:
                level, is_on = _NO_HASHES, False
            else:
                is_on = not frees_list(title)
            parts.append((title, []))
    return parts


def _entries(text: str, lines: list[list[Token]]) -> list[_Entry]:
    """Joins wrapped lines and sub-bullets to the entry that they continue or qualify."""
    entries: list[_Entry] = []
    parents: list[tuple[_Entry, bool, bool]] = []
    # The entry that the line above went into, and that entry only if the line began it.
    previous: _Entry | None = None
    latest: _Entry | None = None
    for tokens in lines:
        line = _line(text, tokens)
        if line is None:
            continue
        if previous and _continues(text, previous, line):
            _join(text, previous, line, with_paths=previous.wants_more and previous is latest)
            continue
        if latest and _is_under(line, latest):
            words = text[slice(*latest.span)]
            parents.append((latest, frees_list(words), has_condition(words)))
        while parents and not _is_under(line, parents[-1][0]):
            parents.pop()
        if parents and (parents[-1][1] or (parents[-1][0].paths and not line.paths)):
            previous, latest = parents[-1][0], None
            _join(text, previous, line, with_paths=False)
        else:
            line.is_conditional = bool(parents) and parents[-1][2]
            if parents:
                _inherit(text, line, parents[-1][0])
            entries.append(line)
            previous = latest = line
    return entries


def _inherit(text: str, line: _Entry, parent: _Entry) -> None:
    if (lead_in := text[slice(*parent.span)]).endswith(_PARTS_OF):
        line.notes.append(lead_in)
    if len(parent.paths) == 1 and (folder := parent.paths[0].path).endswith("/"):
        line.paths = [
            ref if "/" in ref.path else ref._replace(path=folder + ref.path) for ref in line.paths
        ]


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
    before = "" if text[first - 1] == "\n" else text[max(first - 80, 0) : first]
    indent = len(before[len(before.rstrip(" \t")) :].expandtabs(4)) if before else 0
    claim = [token for token in tokens if token[0] not in ("BULLET", "LABEL")]
    written = text[claim[0][1] : claim[-1][2]].rstrip() if claim else ""
    if not any(map(str.isalnum, written)) or written.startswith(("```", "~~~")):
        return None
    start = claim[0][1]
    entry = _Entry(as_span((start, start + len(written))), indent, len(claim) < len(tokens))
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
            elif ref.path[0] == "/":
                ref = ref._replace(path=anchored(ref.path))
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
    return entry.is_bullet and reasons_only and not frees(" ".join(entry.notes))


def _boundary(text: str, entry: _Entry, problems: list[Problem]) -> Boundary:
    words = " ".join(text[slice(*entry.span)].split())
    note = tidy_note(" ".join(" ".join(entry.notes).split())) if entry.paths else words
    paths = tuple(expanded(entry.paths, problems))
    return Boundary(words, entry.span, paths, note, entry.is_conditional)
