"""Two versions of a text, and which of their lines and words differ."""

import re
from collections import Counter
from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

from paul_lint import one_line
from paul_lint_encoding.policy import Policy
from paul_lint_encoding.words import WORD, words_in

_FENCE = re.compile(r"\s*(?:> ?)*(`{3,}|~{3,})")
_CODE_SPAN = re.compile(r"`[^`]*`")
# One damaged character, as code that looks for damage spells it.
_LONE_LITERAL = re.compile(r"""["'/(\[](?:\ufffd|[ÂÃÄÅĂĹâï][^ -~]{1,2})["'/)\]]""")
_ABOUT_DAMAGE = re.compile(
    r"(?i)mojibake|krzaki|krzaczk|garbled|double-encoded|mis-?decoded|u\+?fffd"
)


class Fault(NamedTuple):
    """Damage that cannot be repaired with certainty."""

    line: int
    problem: str
    """It holds none of the file's content."""
    found: str = ""
    original: str = ""
    """What `found` was before, if that is known."""

    @property
    def quote(self) -> str:
        """The content that it is about, with bytes that are not text spelt out."""
        found, original = (
            one_line(
                text[:500].encode(errors="surrogateescape").decode(errors="backslashreplace"), 60
            )
            for text in (self.found, self.original)
        )
        return f"'{original}' became '{found}'" if original else f"'{found}'" * bool(found)


class Line(NamedTuple):
    number: int
    text: str
    fenced: bool = False
    """Whether it is in a Markdown code block."""


class Edit:
    def __init__(self, before: str, after: str, policy: Policy, markdown: bool) -> None:
        self.before, self.after, self.policy, self.markdown = before, after, policy, markdown

    @cached_property
    def added(self) -> list[Line]:
        """The new and changed lines."""
        return list(_only_in(self.after, self.before, self.markdown))

    @cached_property
    def removed(self) -> list[str]:
        """The earlier lines with more than ASCII that no longer stand."""
        if self.before.isascii():
            return []
        lines = _only_in(self.before, self.after, markdown=False)
        return [line.text for line in lines if not line.text.isascii()]

    @cached_property
    def known(self) -> set[str]:
        """Words that stood in the file or that the task spells, so they are no new damage."""
        return words_in(self.before) | words_in(self.policy.action)

    @cached_property
    def vanished(self) -> set[str]:
        """Words that occur less often than they did."""
        gone = Counter(word for line in self.removed for word in WORD.findall(line))
        if gone:
            gone.subtract(word for line in self.added for word in WORD.findall(line.text))
        return set(+gone)

    @cached_property
    def after_characters(self) -> set[str]:
        return set(self.after)

    @cached_property
    def shows_damage(self) -> bool:
        """Whether the text, or the task, is about damaged text and so likely to show some."""
        return self.policy.wants_samples or bool(_ABOUT_DAMAGE.search(self.after))

    def unquoted(self, line: Line) -> str:
        """The line with what it quotes as code blanked out."""
        if line.fenced:
            return ""

        def blank(span: re.Match[str]) -> str:
            # Outside Markdown, backticks around several words are a template string.
            return " " * len(span[0]) if self.markdown or " " not in span[0] else span[0]

        text = _CODE_SPAN.sub(blank, line.text) if "`" in line.text else line.text
        return _LONE_LITERAL.sub(blank, text)


def _only_in(text: str, other: str, markdown: bool) -> Iterator[Line]:
    unmatched = Counter(line.rstrip("\r") for line in other.split("\n"))
    fence = ""
    for number, line in enumerate(text.split("\n"), 1):
        if markdown and (marker := _FENCE.match(line)):
            fence = "" if fence and marker[1].startswith(fence) else fence or marker[1]
        if unmatched.get(bare := line.rstrip("\r")):
            unmatched[bare] -= 1
        else:
            yield Line(number, line, bool(fence))
