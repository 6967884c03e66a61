"""Adds decisions to STATE.md, as rows of its own table or items of its own list."""

import re
from itertools import takewhile

from paul_lint_state.facts import Applied, Choice
from paul_lint_state.markup import cell
from paul_lint_state.outline import Outline

_TITLES = (r"^\W*(?:decisions|decyzje)\b", r"^\W*(?:key|recent|kluczowe) (?:decisions|decyzje)")
_RULE = re.compile(r"(?=.*\|)(?=.*-)[\s|:-]+")
_ITEM = re.compile(r"([-*+]|(\d{1,6})([.)]))[ \t]+\S")
_NEW_TABLE = ("| Decision | Phase | Impact |", "|----------|-------|--------|")
_COLUMNS = {
    "number": r"#|no\.?|nr|id",
    "decision": r".*(?:decision|decyzja).*",
    "date": r"date|when|data",
    "phase": r"(?:phase|faza).*",
    "plan": r"plan",
}


def with_decisions(outline: Outline, applied: Applied, end: str) -> bool:
    """Add those that are not there yet. False when the file has no place for them."""
    section = next((section for title in _TITLES for section in outline.sections(title)), None)
    lines = outline.lines
    if section is None:
        context = next(outline.sections("accumulated context"), None)
        if context is not None:
            table = _new_table(list(applied.choices), applied)
            _add_block(lines, context, ["### Decisions", "", *table], end)
        return context is not None
    prose = [at for at in section if outline.is_prose(at)]
    choices = [
        choice
        for choice in applied.choices
        if not any(_records(lines[at], choice, applied) for at in prose)
    ]
    rule = next((at for at in prose if _RULE.fullmatch(lines[at]) and "|" in lines[at - 1]), None)
    items = [at for at in prose if _ITEM.match(lines[at])]
    if not choices:
        return True
    if rule is not None:
        rows = list(takewhile(lambda at: "|" in lines[at], range(rule, section.stop)))
        _add(lines, rows[-1], _rows(lines[rule - 1], lines[rows[-1]], choices, applied), end)
    elif items:
        wrapped = takewhile(lambda at: _continues(lines[at]), range(items[-1] + 1, section.stop))
        _add(
            lines, max(wrapped, default=items[-1]), _items(lines[items[-1]], choices, applied), end
        )
    else:
        _add_block(lines, section, _new_table(choices, applied), end)
    return True


def _new_table(choices: list[Choice], applied: Applied) -> list[str]:
    return [*_NEW_TABLE, *_rows(_NEW_TABLE[0], "", choices, applied)]


def _add_block(lines: list[str], section: range, block: list[str], end: str) -> None:
    """Add it at the end of the section, between blank lines."""
    filled = (at for at in section if lines[at].strip() not in ("", "---"))
    after = max(filled, default=section.start - 1)
    crowded = after + 1 < len(lines) and bool(lines[after + 1].strip())
    _add(lines, after, ["", *block, *[""] * crowded], end)


def _add(lines: list[str], after: int, new: list[str], end: str) -> None:
    if lines[after].endswith("\n"):
        lines[after] += "".join(line + end for line in new)
    else:
        lines[after] += "".join(end + line for line in new)


def _records(line: str, choice: Choice, applied: Applied) -> bool:
    return applied.day in line and _impact(choice, applied) in line and _decision(choice) in line


def _continues(line: str) -> bool:
    return bool(line.strip()) and not line.startswith(("---", "```", "<!--", "**"))


def _decision(choice: Choice) -> str:
    return f"{cell(choice.question, 160)} → {cell(choice.answer)}"


def _impact(choice: Choice, applied: Applied) -> str:
    return f"Chosen at task {choice.task} of {cell(applied.plan)}"


def _cells(row: str) -> list[str]:
    return [text.strip(" \t*_") for text in re.split(r"(?<!\\)\|", row.strip().strip("|"))]


def _rows(header: str, last_row: str, choices: list[Choice], applied: Applied) -> list[str]:
    """Each column gets what its title asks for; the first of the others says where it came from."""
    kinds = [
        next((kind for kind, title in _COLUMNS.items() if re.fullmatch(title, name.lower())), "")
        for name in _cells(header)
    ]
    for needed in ("decision", "impact"):
        if needed not in kinds and "" in kinds:
            kinds[kinds.index("")] = needed
    if "decision" not in kinds:
        kinds[-1] = "decision"
    last = dict(zip(kinds, _cells(last_row), strict=False)).get("number", "")
    numbered = re.fullmatch(r"(\D{0,9})(\d{1,6})", last)
    prefix, digits = numbered.groups() if numbered else ("", "0")
    rows = []
    for number, choice in enumerate(choices, int(digits) + 1):
        decision = _decision(choice) if "date" in kinds else f"{applied.day}: {_decision(choice)}"
        impact = _impact(choice, applied)
        values = {
            "number": f"{prefix}{number:0{len(digits)}}",
            "decision": decision if "impact" in kinds else f"{decision} ({impact})",
            "date": applied.day,
            "phase": f"Phase {applied.phase}" if applied.phase else cell(applied.plan),
            "plan": cell(applied.plan),
            "impact": impact,
        }
        rows.append("| " + " | ".join(values.pop(kind, "—") for kind in kinds) + " |")
    return rows


def _items(last_item: str, choices: list[Choice], applied: Applied) -> list[str]:
    marker = _ITEM.match(last_item)
    assert marker
    return [
        f"{f'{int(marker[2]) + count}{marker[3]}' if marker[2] else marker[1]} "
        f"{applied.day}: {_decision(choice)} ({_impact(choice, applied)})"
        for count, choice in enumerate(choices, 1)
    ]
