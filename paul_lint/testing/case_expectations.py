"""Compares what happened with what a case expects. Each difference is a piece of text."""

from __future__ import annotations

import difflib
import textwrap
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from paul_lint.errors import PaulError
from paul_lint.run.state import Attempt
from paul_lint.testing.case_format import Fields, as_list
from paul_lint.testing.scratch import Result, ScratchProject


def run_differences(
    expect: Fields, result: Result, project: ScratchProject, start: Mapping[str, bytes]
) -> Iterator[str]:
    """`start` is the tree before the first command."""
    if result.exit_code != (wanted := expect.get("exit-code", 0)):
        yield f"exit-code: expected {wanted}, got {result.exit_code}"
    yield from _mismatches("output", expect.get("output", {}), result.stdout)
    yield from _mismatches("errors", expect.get("errors", {}), result.stderr)
    yield from _of_tasks(expect, project)
    yield from _of_agents(expect, project)
    for path, text in expect.get("tree", {}).items():
        file = project.root / Path(path).expanduser()
        if text is None and file.exists():
            yield f"tree: {path} should not exist"
        elif text is not None and not file.is_file():
            yield f"tree: {path} is missing"
        elif text is not None:
            yield from text_differences(f"tree: {path}", text.encode(), file.read_bytes())
    if "changed" in expect:
        now = project.tree()
        paths = (path for path in {*start, *now} if start.get(path) != now.get(path))
        changed = sorted(path for path in paths if not path.startswith(".paul/"))
        yield from _diff("changed", sorted(expect["changed"]), changed)


def finding_differences(expected: Sequence[str | Fields], found: Sequence[Fields]) -> Iterator[str]:
    """In any order. An expected finding matches on the keys that it gives."""
    wanted: list[Fields] = [{"rule": each} if isinstance(each, str) else each for each in expected]
    taken_by: dict[int, int] = {}

    def place(index: int, tried: set[int]) -> bool:
        # A loose expectation gives way to one that only the same finding would meet.
        for at, finding in enumerate(found):
            if at not in tried and _fits(wanted[index], finding):
                tried.add(at)
                if at not in taken_by or place(taken_by[at], tried):
                    taken_by[at] = index
                    return True
        return False

    missing = [each for index, each in enumerate(wanted) if not place(index, set())]
    if missing or len(taken_by) < len(found):
        lines = [f"- {_finding(each)}" for each in missing]
        lines += [f"{' ' if at in taken_by else '+'} {_finding(f)}" for at, f in enumerate(found)]
        yield "\n".join(["findings (- expected, + found):", *lines])


def text_differences(what: str, expected: bytes, actual: bytes) -> Iterator[str]:
    return _diff(what, _visible_lines(expected), _visible_lines(actual))


def quoted(text: str) -> str:
    return textwrap.indent(text.rstrip("\n") or "(nothing)", "  | ", lambda _: True)


def _of_tasks(expect: Fields, project: ScratchProject) -> Iterator[str]:
    for number in {**expect.get("decisions", {}), **expect.get("evidence", {})}:
        try:
            attempts: list[Attempt] = project.state.tasks[int(number)].attempts
        except (PaulError, KeyError):
            yield f"task {number}: no run has such a task"
            continue
        if number in expect.get("decisions", {}):
            made: list[str] = [each.decision.action for each in attempts if each.decision]
            yield from _diff(f"decisions of task {number}", expect["decisions"][number], made)
        seen = (f"{e.check}: {e.verdict}: {e.message}" for a in attempts for e in a.evidence)
        match = expect.get("evidence", {}).get(number, {})
        yield from _mismatches(f"evidence of task {number}", match, "\n".join(seen), show=True)


def _of_agents(expect: Fields, project: ScratchProject) -> Iterator[str]:
    for texts, names, review in (("prompts", "executors", False), ("reviews", "judges", True)):
        for number, wanted in expect.get(names, {}).items():
            called = project.agents.executors(int(number), review=review)
            yield from _diff(f"{names} of task {number}", wanted, called)
        for number, matches in expect.get(texts, {}).items():
            prompts = project.agents.prompts(int(number), review=review)
            if len(prompts) != len(matches):
                yield f"{texts} of task {number}: expected {len(matches)}, got {len(prompts)}"
            for count, (match, prompt) in enumerate(zip(matches, prompts, strict=False), 1):
                what = f"{texts[:-1]} {count} of task {number}"
                yield from _mismatches(what, match, prompt, show=True)


def _mismatches(what: str, match: Fields, text: str, show: bool = False) -> Iterator[str]:
    def given(key: str) -> list[Any]:
        return as_list(match.get(key, []))

    faults = [
        *(f"should have {part!r}" for part in given("has") if part not in text),
        *(f"should lack {part!r}" for part in given("lacks") if part in text),
        *(f"should have the line {n!r}" for n in given("lines") if n not in text.splitlines()),
        *(f"should start with {p!r}" for p in given("starts-with") if not text.startswith(p)),
    ]
    if faults:
        yield "\n".join([*(f"{what}: {fault}" for fault in faults), *[quoted(text)] * show])


def _diff(what: str, expected: Sequence[str], actual: Sequence[str]) -> Iterator[str]:
    if lines := list(difflib.unified_diff(expected, actual, lineterm=""))[3:]:
        spaced = (line if line.startswith("@@") else f"{line[0]} {line[1:]}" for line in lines)
        yield "\n".join([f"{what} (- expected, + found):", *spaced])


def _visible_lines(data: bytes) -> list[str]:
    """Lines that differ whenever the bytes do: a BOM, a CR and a missing last line end show."""
    *whole, rest = data.replace(b"\\", b"\\\\").decode(errors="surrogateescape").split("\n")
    lines = ["".join(c if c.isprintable() else ascii(c)[1:-1] for c in n) for n in (*whole, rest)]
    marked = [line[:-1] + r"\x20" if line.endswith(" ") else line for line in lines]
    return [*marked, r"\ No line end"] if rest else marked[:-1]


def _fits(wanted: Fields, finding: Fields) -> bool:
    return all(
        value in finding[key] if key == "message" else value == finding[key]
        for key, value in wanted.items()
    )


def _finding(finding: Fields) -> str:
    keys = ("rule", "line", "column", "severity", "message")
    return ", ".join(f"{key}: {finding[key]}" for key in keys if key in finding)
