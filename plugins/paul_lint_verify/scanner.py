"""Splits a verify block into commands and prose."""

from __future__ import annotations

import re
import textwrap
from dataclasses import replace

from paul_lint_verify.backticks import quoted_steps
from paul_lint_verify.items import Item, Prose, Step, attach_prose
from paul_lint_verify.policy import Policy
from paul_lint_verify.sentences import is_command, prose_begins, starts_a_sentence, stray_words
from paul_lint_verify.shell import Reader, ShellError
from paul_lint_verify.wording import RUN_VERBS, asks_to_run, is_bare_lead

MAX_BLOCK = 100_000
MAX_OVERRUNS = 8
"""After this many failed readings that ran far ahead, a command must fit on its line."""

_BULLET = re.compile(r"[ \t]*+(?:> )?(?:(?:[-*+•–]|\d{1,3}[.)])[ \t]+)?(?:\[[ xX✓]\][ \t]+)?")
_PROMPT = re.compile(r"[ \t]*+(?:\$ )?")
_LABEL = re.compile(
    r"(?:\*\*)?[^\W\d_][\w ()/+-]{0,60}(?::\*\*|\*\*:|:)[ \t]+(?:[Rr]un )?"
    rf"|(?i:(?:then |also )?(?:re-?)?(?:{RUN_VERBS}) )"
)
_FIRST_WORD = re.compile(r"[a-z./~$\[({!\"]|[A-Z_][A-Z_\d]*+=")
_FENCE = re.compile(r"(?m)^[ \t]*+(?:[-*] )?(?:`{3,}+|~{3,}+)[ \t]*+([\w+-]*+)[^`\n]*+$")
_SHELL_LANGUAGES = frozenset({"bash", "sh", "shell", "zsh"})
_NEXT_COMMAND = re.compile(r"[ \t]*+(?:;|,? ?(?:and then|and|then|[+/]) )[ \t]*+|(?<=&)[ \t]++")
_CLAUSE = re.compile(r"([^`]{0,200}?)[;.] ")
_TRAILING_PUNCTUATION = re.compile(r"(?<=[\w'\"\]])[,.:]\Z|(?<=[ /.]\.)[,:]\Z|(?<=\s)\\\Z")
_STRUCTURE = re.compile(r"case .* in$|\w+ ?\(\) ?\{|(?:for|while|if) .*; *(?:do|then)\b")
_TABLE_ROW = re.compile(r"(?m)^[ \t]*+\| .* \|$")
_WRAPPER = re.compile(
    r"(?m)^[ \t]*+(?:<(?:automated|manual|command|cmd)>|<!\[CDATA\[)"
    r"|(?:</(?:automated|manual|command|cmd)>|\]\]>)(?=[ \t]*+(?:$|<))"
)
_ESCAPED_SHELL = re.compile(r"&amp;&amp;|&gt;&amp;|2&gt;")
_ENTITIES = {"&lt;": "<", "&gt;": ">", "&quot;": '"', "&apos;": "'", "&amp;": "&"}

_Found = tuple[Step, int]
"""A command, and where it ends."""


def read_items(text: str, policy: Policy) -> list[Item]:
    text = text.replace("\r\n", "\n").replace("\xa0", " ")
    text = _WRAPPER.sub("\n", text)
    text = _TABLE_ROW.sub(lambda row: row[0].replace("\\|", "|"), text)
    if _ESCAPED_SHELL.search(text):
        text = re.sub("|".join(_ENTITIES), lambda entity: _ENTITIES[entity[0]], text)
    scanner = _Scanner(policy)
    pieces = _FENCE.split(text)
    language: str | None = None
    for piece, opening in zip(pieces[::2], [*pieces[1::2], ""], strict=True):
        if language is None:
            scanner.scan(piece, shell=False)
        elif language in {"", "console", *_SHELL_LANGUAGES}:
            scanner.scan(textwrap.dedent(piece), shell=language in _SHELL_LANGUAGES)
        elif piece.strip():
            scanner.items.append(Prose(piece.strip()))
        language = opening.lower() if language is None or opening else None
    return attach_prose(scanner.items)


class _Scanner:
    def __init__(self, policy: Policy) -> None:
        self.items: list[Item] = []
        self._policy = policy
        self._overruns = 0

    def scan(self, text: str, *, shell: bool) -> None:
        at = 0
        while at < len(text):
            at = self._line(text, at, shell) + 1

    def _line(self, text: str, at: int, shell: bool) -> int:
        """Read what starts on this line, and return the end of its last line."""
        bullet = _after(_BULLET, text, at)
        start, end = _after(_PROMPT, text, bullet), _line_end(text, at)
        listed = bool(text[at:bullet].strip())
        if text.startswith("#", start):
            self.items.append(Prose(text[start:end].strip("# \t"), comment=True))
            return end
        if text.startswith("<!--", start) and text[start:end].rstrip().endswith("-->"):
            return end
        found, lead = self._bare(text, start, shell or "$" in text[bullet:start]), ""
        if not found and (after := _after(_LABEL, text, start)) > start:
            lead = text[start:after]
            is_value = text[after:end].strip(" .") in ("true", "false") and not is_bare_lead(lead)
            found = self._bare(text, after) if asks_to_run(lead, "") and not is_value else None
        if found:
            return self._rest_of_line(text, replace(found[0], lead=lead, listed=listed), found[1])
        clause = _CLAUSE.match(text, start, end)
        if clause and text[clause.end(1)] == ";" and (found := self._bare(text, clause.end())):
            self.items.append(Prose(clause[1], listed))
            return self._rest_of_line(text, *found)
        end = _paragraph_end(text, start, end)
        lead, steps = quoted_steps(text[start:end], self._policy)
        if steps:
            self.items += [replace(steps[0], lead=f"{lead}{steps[0].lead}"), *steps[1:]]
        elif re.search(r"\w", lead):
            self.items.append(Prose(lead.strip(), listed))
        return end

    def _rest_of_line(self, text: str, first: Step, at: int) -> int:
        steps, end = [first], _line_end(text, at)
        while True:
            after = _after(_NEXT_COMMAND, text, at)
            found = self._bare(text, after) if at < after < end else None
            if not found:
                # As in "make test passes; make lint is clean".
                clause = _CLAUSE.match(text, at, end)
                if not clause or not (found := self._bare(text, clause.end())):
                    break
                self.items += [step.followed_by(clause[1]) for step in steps]
                steps = []
            steps.append(replace(found[0], lead=first.lead))
            at = found[1]
            end = end if at <= end else _line_end(text, at)
        remark, quoted = quoted_steps(text[at:end], self._policy)
        self.items += [step.followed_by(remark) for step in steps] + quoted
        return end

    def _bare(self, text: str, start: int, prompted: bool = False) -> _Found | None:
        """The command that starts here. `prompted`: a fence or a `$` says that it is one."""
        if text[start : start + 1] in "\n" or not (prompted or _FIRST_WORD.match(text, start)):
            return None
        confined = self._overruns >= MAX_OVERRUNS
        source, offset = (text[start : _line_end(text, start)], start) if confined else (text, 0)
        reader = Reader(source, start - offset, prose_begins)
        try:
            stray = stray_words(reader.chain())
        except ShellError:
            line = text[start : _line_end(text, start)]
            self._overruns += reader.at + offset > start + len(line) or "<<" in line
            return self._unreadable(text, start, prompted)
        command = source[start - offset : reader.at].rsplit(None, stray)[0]
        # What is judged must be exactly what is run, so it is read again on its own.
        step = Step.of(_TRAILING_PUNCTUATION.sub("", command.rstrip()).rstrip())
        end = start + len(step.text)
        if self._is_meant(step, text[end : end + 80].partition("\n")[0], prompted):
            return step, end
        self._overruns += "\n" in command
        return None

    def _is_meant(self, step: Step, rest: str, prompted: bool) -> bool:
        if not step.chain or starts_a_sentence(step.text, rest):
            return False
        # In "pytest `tests/api` passes", the backticks are Markdown's.
        quote = None if prompted else re.match(r"[\w -]+ `([^` ]*)(`?)", step.text)
        if quote and (quote[2] or not self._policy.knows(quote[1])):
            return False
        followed = rest.strip(" \t.,")[:1] not in ("", "#", ";")
        known = is_command(step.chain, self._policy, followed=followed, quoted=False)
        return known or (prompted and not followed)

    def _unreadable(self, text: str, start: int, prompted: bool) -> _Found | None:
        line = text[start : _line_end(text, start)].rstrip()
        if not line.strip():
            return None
        known = self._policy.knows(line.split(None, 1)[0]) and re.search(r" -|&&|\||<", line)
        meant = prompted or known or _STRUCTURE.match(line[:200])
        return (Step(line, None), start + len(line)) if meant else None


def _after(pattern: re.Pattern[str], text: str, at: int) -> int:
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
