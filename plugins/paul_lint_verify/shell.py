"""Reads the part of bash that checks are written in. Any other syntax is an error, so never runs.

A general parser would not do: in a plan, a command runs straight on into a sentence.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence

from paul_lint_verify.syntax import Chain, Compound, Pipeline, Redirect, Script, Simple, Word

MAX_DEPTH = 20

_BLANKS = re.compile(r"(?:[ \t]|\\\n|(?!))*+")
_COMMENT = re.compile(r"#[^\n]*")
_PLAIN = re.compile(r"[^ \t\n;&|()<>'\"\\$`]+")
_IN_QUOTES = re.compile(r'[^"\\$`]+')
_SINGLE_QUOTED = re.compile(r"'([^']*)'")
_BACKTICKED = re.compile(r"`([^`\\]*)`")
_ANSI_QUOTED = re.compile(r"\$'(?:[^'\\]|\\.|(?!))*+'")
_VARIABLE = re.compile(
    r"\$(?:\w+|[?$!#@*-]|\(\([\w\s$+*/%<>=!-]*\)\)"
    r"|\{#?\w+(?:\[[\d@*]\])?(?:(?::?[-+]|[#%/^,])[^{}$`'\"\\\n()]*)?\})"
)
_REDIRECT = re.compile(r"\d*+(<<<|<<-|<<|&>>|&>|>>|>&|<&|>\||<>|[<>](?!\())")
_ASSIGNMENT = re.compile(r"[A-Za-z_]\w*+\+?=")
_KEYWORD = re.compile(
    r"(?:if|then|elif|else|fi|for|while|until|do|done|case|esac|select|function|coproc"
    r"|\{|\}|\[\[|!)(?![^\s;&|()<>])"
)
_CLOSERS = frozenset({"then", "elif", "else", "fi", "do", "done", "}"})
_JOINER = re.compile(r"&&|\|\|")
_PIPE = re.compile(r"\|(?!\|)&?")
_BACKGROUND = re.compile(r"&(?![&>])")
_TEST_OPERATOR = re.compile(r"&&|\|\||[()|]|[<>](?!\()")

EndsHere = Callable[[Sequence[Word], str, int], bool]
"""Given a command's words so far, the text and a position: whether prose begins there."""


class ShellError(Exception):
    """The text is not shell, or not the part of it that is understood."""


def parse(text: str, depth: int = 0) -> Script:
    reader = Reader(text, depth=depth)
    script = reader.script()
    if reader.at < len(text) or "\0" in text:
        raise ShellError
    return script


class Reader:
    def __init__(
        self, text: str, at: int = 0, ends_here: EndsHere | None = None, depth: int = 0
    ) -> None:
        self.text = text
        self.at = at
        self._ends_here = ends_here
        self._depth = depth
        self._heredoc: tuple[int, int] | None = None
        """The end of the line that opened a here-document, and the end of its body."""

    def script(self) -> Script:
        self._depth += 1
        if self._depth > MAX_DEPTH:
            raise ShellError
        chains = []
        while self._skip_lines() not in ("", ")") and self._keyword() not in _CLOSERS:
            chains.append(self.chain())
            if self._peek() == ";":
                self.at += 1
            elif not chains[-1].background and self._peek() not in ("", "\n", "#", ")"):
                break
        self._depth -= 1
        return tuple(chains)

    def chain(self) -> Chain:
        pipelines = [self._pipeline("")]
        while joiner := self._take(_JOINER):
            self._skip_lines()
            pipelines.append(self._pipeline(joiner))
        background = bool(self._take(_BACKGROUND))
        if self._heredoc:
            if self._peek() != "\n" or self.at != self._heredoc[0]:
                raise ShellError
            self.at, self._heredoc = self._heredoc[1], None
        return Chain(tuple(pipelines), background)

    def _pipeline(self, joiner: str) -> Pipeline:
        negated = self._keyword() == "!"
        start = self.at
        self.at += negated
        commands = [self._command()]
        while self._take(_PIPE):
            self._skip_lines()
            commands.append(self._command())
        return Pipeline(joiner, negated, tuple(commands), start, self.at)

    def _command(self) -> Simple | Compound:
        keyword = self._keyword() or ("(" if self._peek() == "(" else "")
        if not keyword:
            return self._simple()
        if self.text.startswith("((", self.at):
            raise ShellError
        self.at += len(keyword)
        command = self._test() if keyword == "[[" else self._compound(keyword)
        redirects = []
        while redirect := self._redirect():
            redirects.append(redirect)
        return command._replace(redirects=tuple(redirects))

    def _compound(self, keyword: str) -> Compound:
        if keyword in ("(", "{"):
            return Compound(keyword, (), (), (self._until(")" if keyword == "(" else "}"),))
        if keyword in ("while", "until"):
            return Compound(keyword, (), (self._until("do"),), (self._until("done"),))
        if keyword == "for":
            words = []
            while word := self._word():
                words.append(word)
            self.at += self._peek() == ";"
            if len(words) < 2 or words[1].raw != "in" or self._until("do"):
                raise ShellError
            return Compound(keyword, tuple(words), (), (self._until("done"),))
        if keyword != "if":
            raise ShellError
        conditions, bodies = [self._until("then")], [self.script()]
        while (branch := self._keyword()) in ("elif", "else"):
            self.at += len(branch)
            conditions += [self._until("then")] if branch == "elif" else []
            bodies.append(self.script())
        self._until("fi")
        return Compound(keyword, (), tuple(conditions), tuple(bodies))

    def _until(self, closer: str) -> Script:
        script = self.script()
        if (self._keyword() or self._peek()) != closer:
            raise ShellError
        self.at += len(closer)
        return script

    def _test(self) -> Simple:
        words = [Word("[[", "[[")]
        while words[-1].raw != "]]":
            operator = self._take(_TEST_OPERATOR)
            word = Word(operator, operator) if operator else self._word()
            if not word:
                raise ShellError
            words.append(word)
        return Simple((), tuple(words), ())

    def _simple(self) -> Simple:
        assignments: list[Word] = []
        words: list[Word] = []
        redirects = []
        while self._peek():
            if self._ends_here and not self._depth and self._ends_here(words, self.text, self.at):
                break
            if redirect := self._redirect():
                redirects.append(redirect)
            elif word := self._word():
                (words if words or not _ASSIGNMENT.match(word.raw) else assignments).append(word)
            else:
                break
        if not (assignments or words):
            raise ShellError
        return Simple(tuple(assignments), tuple(words), tuple(redirects))

    def _redirect(self) -> Redirect | None:
        operator = self._take(_REDIRECT).lstrip("0123456789")
        if not operator:
            return None
        target = self._word()
        if not target:
            raise ShellError
        heredoc = operator in ("<<", "<<-")
        return Redirect(operator, self._body(target, operator) if heredoc else target)

    def _body(self, delimiter: Word, operator: str) -> Word:
        opened = self.text.find("\n", self.at)
        if opened < 0 or self._heredoc or delimiter.expands:
            raise ShellError
        tabs = r"\t*" if operator == "<<-" else ""
        last = re.compile(rf"\n{tabs}{re.escape(delimiter.text)}(?![^\n])").search(
            self.text, opened
        )
        if not last:
            raise ShellError
        body = self.text[opened + 1 : last.start() + 1]
        live = delimiter.raw == delimiter.text
        if live and re.search(r"`|\$[({\[]|\\\n", body):
            raise ShellError
        self._heredoc = (opened, last.end())
        text = re.sub(r"(?m)^\t+", "", body) if tabs else body
        return Word(text, body, expands=live and "$" in body)

    def _word(self) -> Word | None:
        if self._peek() == "#":
            return None
        start, parts = self.at, []
        while part := self._part():
            parts.append(part)
        return _joined(parts, self.text[start : self.at]) if parts else None

    def _part(self) -> Word | None:
        char = self.text[self.at : self.at + 1]
        if plain := self._match(_PLAIN):
            return Word(plain, "", expands="{" in plain and plain != "{}")
        if char == "'":
            return Word(self._require(_SINGLE_QUOTED)[1:-1], "")
        if char == '"':
            return self._double_quoted()
        if char == "\\":
            return self._escaped()
        if self.text.startswith("$'", self.at):
            return Word(self._require(_ANSI_QUOTED), "", expands=True)
        if char in ("$", "`") or self.text.startswith(("<(", ">("), self.at):
            return self._expansion()
        return None

    def _double_quoted(self) -> Word:
        self.at += 1
        parts = []
        while (char := self.text[self.at : self.at + 1]) != '"':
            if char == "\\":
                escaped = self._escaped()
                parts.append(escaped if escaped.text in '$`"\\' else Word(f"\\{escaped.text}", ""))
            elif char in ("$", "`"):
                parts.append(self._expansion())
            else:
                parts.append(Word(self._require(_IN_QUOTES), ""))
        self.at += 1
        return _joined(parts, "")

    def _escaped(self) -> Word:
        self.at += 2
        if self.at > len(self.text):
            raise ShellError
        return Word(self.text[self.at - 1].strip("\n"), "")

    def _expansion(self) -> Word:
        start = self.at
        if variable := self._match(_VARIABLE):
            return Word(variable, "", expands=True)
        if self.text[start] == "`":
            script = parse(self._require(_BACKTICKED)[1:-1], self._depth + 1)
        elif self.text.startswith(("${", "$[", "$((", "$\\\n"), start):
            raise ShellError
        elif self.text.startswith("(", start + 1):
            self.at += 2
            script = self._until(")")
        else:
            self.at += 1
            return Word("$", "")
        return Word(self.text[start : self.at], "", expands=True, scripts=(script,))

    def _skip_lines(self) -> str:
        while (char := self._peek()) in ("\n", "#"):
            if self._heredoc:
                raise ShellError
            if not self._match(_COMMENT):
                self.at += 1
        return char

    def _peek(self) -> str:
        self._match(_BLANKS)
        return self.text[self.at : self.at + 1]

    def _keyword(self) -> str:
        self._peek()
        found = _KEYWORD.match(self.text, self.at)
        return found[0] if found else ""

    def _take(self, pattern: re.Pattern[str]) -> str:
        self._peek()
        return self._match(pattern)

    def _require(self, pattern: re.Pattern[str]) -> str:
        if found := self._match(pattern):
            return found
        raise ShellError

    def _match(self, pattern: re.Pattern[str]) -> str:
        found = pattern.match(self.text, self.at)
        if not found:
            return ""
        self.at = found.end()
        return found[0]


def _joined(parts: Sequence[Word], raw: str) -> Word:
    return Word(
        "".join(part.text for part in parts),
        raw,
        any(part.expands for part in parts),
        tuple(script for part in parts for script in part.scripts),
    )
