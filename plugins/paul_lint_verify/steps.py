"""Splits a verify block into commands and prose."""

from __future__ import annotations

import re
import textwrap
from dataclasses import dataclass, replace

from paul_lint_verify import wording
from paul_lint_verify.policy import Policy
from paul_lint_verify.sentences import is_command, prose_begins, stray_words
from paul_lint_verify.shell import Reader, ShellError, parse
from paul_lint_verify.syntax import Chain

MAX_LONG_FAILURES = 8
"""After this many commands that never close, none may span lines: time stays linear."""

_BULLET = re.compile(r"[ \t]*+(?:> )?(?:(?:[-*+•–]|\d{1,3}[.)])[ \t]+)?(?:\[[ xX✓]\][ \t]+(?!\]))?")
_LABEL = re.compile(
    r"(?:\*\*)?[^\W\d_][\w ()/+-]{0,60}(?::\*\*|\*\*:|:)[ \t]+(?:[Rr]un )?"
    r"|(?i:(?:then |also )?(?:re-?)?(?:run|execute|uruchom) )"
)
_FENCE = re.compile(r"(?m)^[ \t]*+(?:[-*] )?(?:`{3,}+|~{3,}+)[ \t]*+([\w+-]*+)[^`\n]*+$")
_SHELL_LANGUAGES = frozenset({"bash", "sh", "shell", "zsh"})
_CODE_SPAN = re.compile(r"(?<!`)(`{1,3})(?!`)((?:[^`]|(?!\1)`)++)\1")
_SPACE = re.compile(r"[ \t]*+(?:\$ )?")
_NEXT_COMMAND = re.compile(r"[ \t]*+(?:;|,? ?(?:and then|and|then) )[ \t]*+")
_FOLDER = re.compile(
    r"\s*\(?(?:from|in|inside) (?:the )?(?:`([\w./-]+/|[\w/-]+)`|([\w./-]+/)(?!\w))\)?"
)
_LIST_GLUE = re.compile(r"[\s,+&/]*+(?:and|then|oraz|e)?\s*+")
_ESCAPED_SHELL = re.compile(r"&amp;&amp;|&gt;&amp;|2&gt;")
_ENTITIES = {"&lt;": "<", "&gt;": ">", "&quot;": '"', "&apos;": "'", "&amp;": "&"}


@dataclass(frozen=True)
class Step:
    text: str
    chain: Chain | None
    """None when it is meant as shell but cannot be read."""
    lead: str = ""
    """What the plan says before it."""
    remark: str = ""
    """What the plan says after it."""
    listed: bool = False
    """Whether it is the first command of a bullet or of backticks."""
    folder: str = ""
    """Where the prose says to run it."""


@dataclass(frozen=True)
class Prose:
    text: str
    listed: bool = False
    comment: bool = False


Item = Step | Prose


def read_items(text: str, policy: Policy) -> list[Item]:
    text = text.replace("\r\n", "\n").replace("\xa0", " ")
    if _ESCAPED_SHELL.search(text):
        text = re.sub("|".join(_ENTITIES), lambda entity: _ENTITIES[entity[0]], text)
    scanner = _Scanner(policy)
    pieces = _FENCE.split(text)
    language: str | None = None
    for piece, opening in zip(pieces[::2], [*pieces[1::2], ""], strict=True):
        if language is None or language in {"", "console", *_SHELL_LANGUAGES}:
            body = piece if language is None else textwrap.dedent(piece)
            scanner.scan(body, shell=language in _SHELL_LANGUAGES)
        elif piece.strip():
            scanner.items.append(Prose(piece.strip()))
        language = opening.lower() if language is None or opening else None
    return _attached(scanner.items)


class _Scanner:
    def __init__(self, policy: Policy) -> None:
        self.items: list[Item] = []
        self._policy = policy
        self._long_failures = 0

    def scan(self, text: str, *, shell: bool) -> None:
        at = 0
        while at < len(text):
            at = self._line(text, at, shell) + 1

    def _line(self, text: str, at: int, shell: bool) -> int:
        """Read what starts on this line, and return the end of its last line."""
        bullet = _matched(_BULLET, text, at)
        start, end = _matched(_SPACE, text, bullet), _line_end(text, at)
        listed = bool(text[at:bullet].strip())
        if text.startswith("#", start):
            self.items.append(Prose(text[start:end].strip("# \t"), comment=True))
            return end
        if text.startswith("<!--", start) and text[start:end].rstrip().endswith("-->"):
            return end
        prompted = shell or "$" in text[bullet:start]
        found, lead = self._bare(text, start, prompted), ""
        if not found and (after := _matched(_LABEL, text, start)) > start:
            lead = text[start:after]
            found = self._bare(text, after, False) if wording.asks_to_run(lead, "") else None
        if not found:
            end = _paragraph_end(text, start, end)
            self._sentence(text[start:end], listed)
            return end
        step, at = found
        return self._rest_of_line(text, replace(step, lead=lead, listed=listed), at)

    def _rest_of_line(self, text: str, step: Step, at: int) -> int:
        steps, end = [step], _line_end(text, at)
        while True:
            after = _matched(_SPACE if steps[-1].text.endswith("&") else _NEXT_COMMAND, text, at)
            found = self._bare(text, after, False) if at <= after < end and (after > at) else None
            if not found and (semicolon := text.find("; ", at + 1, min(end, at + 200))) > 0:
                found = (
                    self._bare(text, semicolon + 2, False)
                    if "`" not in text[at:semicolon]
                    else None
                )
                if found:
                    self._close(steps, text[at:semicolon])
                    steps = []
            if not found:
                self._close(steps, text[at:end])
                return end
            steps.append(replace(found[0], lead=step.lead))
            at = found[1]
            end = end if at <= end else _line_end(text, at)

    def _close(self, steps: list[Step], rest: str) -> None:
        later = self._quoted_steps(rest)
        remark = rest[: later[0][0]] if later else rest
        self.items += [_with_remark(step, remark) for step in steps]
        self._add_quoted(rest, later, len(remark))

    def _bare(self, text: str, start: int, prompted: bool) -> tuple[Step, int] | None:
        """The command that starts here, and where it ends."""
        head = _HEAD.match(text, start)
        if not head or not (prompted or head[0].islower() or not head[0].isalpha()):
            return None
        confined = self._long_failures >= MAX_LONG_FAILURES
        source, offset = (text[start : _line_end(text, start)], start) if confined else (text, 0)
        reader = Reader(source, start - offset, prose_begins)
        try:
            chain = reader.chain()
            command = source[start - offset : reader.at].rstrip()
            if stray := stray_words(chain):
                command = command.rsplit(None, stray)[0]
            command = re.sub(
                r"(?<=[\w'\"\]])[,.:]$|(?<=[ /]\.)[,:]$|(?<=\s)\\$", "", command
            ).rstrip()
            (chain,) = parse(command)
        except (ShellError, ValueError):
            return self._unreadable(text, start, prompted)
        end = start + len(command)
        rest = _REST.match(text, end)
        followed = bool(
            rest and rest[0].strip(" \t.,;")[:1] not in ("", "#") and ";" not in rest[0][:2]
        )
        if rest and (re.match(r" *+\)", rest[0]) or _is_advice(command, rest[0])):
            return None
        if is_command(chain, self._policy, followed=followed, quoted=False) or (
            prompted and not followed
        ):
            return Step(command, chain), end
        self._long_failures += "\n" in command
        return None

    def _unreadable(self, text: str, start: int, prompted: bool) -> tuple[Step, int] | None:
        self._long_failures += 1
        line = text[start : _line_end(text, start)].rstrip()
        first = line.split(None, 1)[0]
        structure = re.match(
            r"(?:case .* in|\w+ ?\(\) ?\{|(?:for|while|if) .*; *(?:do|then)\b)", line[:200]
        )
        known = self._policy.knows(first) and re.search(r" -|&&|\||<", line)
        return (Step(line, None), start + len(line)) if prompted or known or structure else None

    def _sentence(self, text: str, listed: bool) -> None:
        found = self._quoted_steps(text)
        self._add_quoted(text, found, 0)
        if not found and re.search(r"\w", text):
            self.items.append(Prose(text.strip(), listed))

    def _quoted_steps(self, text: str) -> list[tuple[int, int, list[Step]]]:
        """The spans in backticks that are commands to run."""
        found: list[tuple[int, int, list[Step]]] = []
        for span in _CODE_SPAN.finditer(text):
            since = max(found[-1][1] if found else 0, span.start() - wording.MAX_SENTENCE)
            lead, remark = text[since : span.start()], text[span.end() : span.end() + 80]
            steps = self._steps_in(span[2].strip().removeprefix("$ "))
            if steps and wording.asks_to_run(lead, remark) and not _is_named_only(steps, remark):
                found.append((span.start(), span.end(), steps))
        return found

    def _steps_in(self, code: str) -> list[Step]:
        try:
            script = parse(code)
        except ShellError:
            first, _, rest = code.partition(" ")
            return [Step(code, None)] if rest and self._policy.knows(first) else []
        if not script or not is_command(script[0], self._policy, followed=False, quoted=True):
            return []
        if len(script) == 1:
            return [Step(code, script[0])]
        texts = [
            code[c.pipelines[0].start : c.pipelines[-1].end].strip() + " &" * c.background
            for c in script
        ]
        return [step_of(text) for text in texts]

    def _add_quoted(self, text: str, found: list[tuple[int, int, list[Step]]], since: int) -> None:
        leads, remarks = [text[since : found[0][0]]] if found else [], []
        for (_, end, _), (start, _, _) in zip(found, found[1:], strict=False):
            remark, stop, lead = text[end:start].rpartition(". ")
            remarks.append(remark if stop else lead)
            leads.append(lead if stop else "")
        remarks += [text[found[-1][1] :]] if found else []
        # In "`a` and `b` pass", the remark is about both.
        for index in reversed(range(len(remarks) - 1)):
            if _LIST_GLUE.fullmatch(remarks[index]):
                remarks[index] = remarks[index + 1]
        for (_, _, steps), lead, remark in zip(found, leads, remarks, strict=True):
            self.items += [
                _with_remark(replace(step, lead=lead, listed=step is steps[0]), remark)
                for step in steps
            ]


_HEAD = re.compile(r"[\w./~$\[({!\"-]++")
_REST = re.compile(r"[^\n]{0,80}")


def step_of(text: str) -> Step:
    try:
        (chain,) = parse(text)
    except (ShellError, ValueError):
        return Step(text, None)
    return Step(text, chain)


def _is_advice(command: str, rest: str) -> bool:
    """Whether it is "make tests pass" or "make build output smaller"."""
    plain = command.startswith("make ") and command.replace(" ", "").isalpha()
    return plain and bool(
        re.match(r" +(?:pass|work|fail|compile|succeed|output|the|a|for|to)\b", rest)
    )


def _is_named_only(steps: list[Step], remark: str) -> bool:
    """A lone word in backticks, such as `true` or `./check.sh`, is often just a name."""
    if " " in steps[0].text or not remark.strip(" .\n"):
        return False
    return steps[0].text in ("true", "false", "exit") or bool(
        re.match(r"\s*(?:is|exists|has|contains)\b", remark)
    )


def _with_remark(step: Step, remark: str) -> Step:
    remark = re.sub(r"<!--.{0,200}?-->", "", remark[: 2 * wording.MAX_SENTENCE])
    if folder := _FOLDER.match(remark):
        step, remark = replace(step, folder=folder[1] or folder[2]), remark[folder.end() :]
    remark = remark.strip(" \t\n\\;,.*")
    if remark.startswith("#") and not wording.states_result(remark):
        return replace(step, lead=f"{step.lead} {remark}".strip())
    return replace(step, remark=remark.lstrip("#—–:- "))


def _attached(items: list[Item]) -> list[Item]:
    """Give each line of prose to the commands that it speaks of."""
    result: list[Item] = []
    waiting: list[int] = []
    lead = ""
    for item, following in zip(items, [*items[1:], None], strict=False):
        if isinstance(item, Step):
            waiting = [len(result)] if item.remark or item.listed else [*waiting[-50:], len(result)]
            result.append(replace(item, lead=f"{lead} {item.lead}".strip()))
            lead = ""
            continue
        label = item.text.rstrip("*").endswith(":") and following is not None
        if waiting and _speaks_of(item, result[waiting[-1]], label):
            for index in waiting:
                result[index] = _extended(result[index], item.text)
        elif item.comment or label:
            lead = f"{lead[-wording.MAX_SENTENCE :]} {item.text}"
            result += [] if following or not item.text or len(result) else [item]
        else:
            result.append(item)
            lead = "" if item.listed else item.text[-wording.MAX_SENTENCE :]
        waiting = []
    return result


def _speaks_of(prose: Prose, step: Item, label: bool) -> bool:
    if wording.states_result(prose.text) and not (
        prose.listed and step.listed and prose.text[:6].lower() != "expect"
    ):
        return True
    unexplained = isinstance(step, Step) and not step.remark
    return unexplained and not (label or prose.comment or (prose.listed and step.listed))


def _extended(step: Item, remark: str) -> Item:
    assert isinstance(step, Step)
    remark = remark[: 2 * wording.MAX_SENTENCE]
    return replace(step, remark=f"{step.remark}, {remark}" if step.remark else remark)


def _matched(pattern: re.Pattern[str], text: str, at: int) -> int:
    found = pattern.match(text, at)
    return found.end() if found else at


def _line_end(text: str, at: int) -> int:
    end = text.find("\n", at)
    return len(text) if end < 0 else end


def _paragraph_end(text: str, start: int, end: int) -> int:
    """Backticks that open on this line may close on one of the next few."""
    if text.count("`", start, end) % 2:
        closing = text.find("`", end, end + 2000)
        if closing > 0 and not text.count("`", start, _line_end(text, closing)) % 2:
            return _line_end(text, closing)
    return end
