"""Lint rules for the encoding of plans. Only a plan that looks suspect loads the diagnosis."""

from __future__ import annotations

import codecs
import re
from typing import TYPE_CHECKING

from paul_lint import Finding, Fix, Span, rule

if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator

    from paul_lint import Plan, Project

# Mojibake of Latin, Cyrillic and Greek letters, and of punctuation, holds one of these.
_SIGNS_OF_MOJIBAKE = "ÃÂÄÅĂĹâđðÐÑÎРÇ┼¿³¹"
_TELLING_BYTES = b"\xc2\xc3\xc4\xd0\xbc"
"""In UTF-8 each of those signs has one of these, and bytes are far quicker to search."""
_SIGN_IN_PLACE = rf"[{_SIGNS_OF_MOJIBAKE}][^ -~\s]|[ÃÄÅĂĹ][?\xa0]|[¿³¹][a-z]"
_QUESTION_MARK_IN_WORD = r"\?(?:(?<=[^\W\d_]\?)\?*+[^\W\d_]\w*+(?![=&])|\?\?\?\?)"
_POLISH = "Zażółć gęślą jaźń.\n"


@rule(
    "byte-order-mark",
    passes={"plain-utf-8": "---\nphase: 01-example\n---\n"},
    fails={"saved-with-a-bom": codecs.BOM_UTF8 + b"---\nphase: 01-example\n---\n"},
)
def byte_order_mark(plan: Plan, project: Project) -> Iterator[Finding]:
    """A BOM is invisible, and hides the frontmatter from tools that expect `---` to come first."""
    if plan.raw.startswith(codecs.BOM_UTF8):
        content = re.sub(rb"^(?:\xef\xbb\xbf)+", b"", plan.raw)
        message = "The plan starts with a byte order mark. Save it as UTF-8 without a BOM."
        yield Finding(Span(0, 0), message, Fix("Remove the BOM", content=content))


@rule(
    "not-utf-8",
    "error",
    blocking=True,
    passes={"utf-8": _POLISH},
    fails={
        "windows-1250": b"Za\xbf\xf3\xb3\xe6 g\xea\x9cl\xb9 ja\x9f\xf1.\n",
        "utf-16": _POLISH.encode("utf-16"),
    },
)
def not_utf_8(plan: Plan, project: Project) -> Iterable[Finding]:
    """Agents read a plan as UTF-8. In another encoding its letters, or all of it, are noise."""
    if "\ufffd" not in plan.text and b"\0" not in plan.raw:
        return ()
    from paul_lint_encoding import findings

    return findings.not_utf_8(plan, project)


@rule(
    "mojibake",
    passes={
        "other-languages": "Ship to São Paulo and Ålesund; check the Größe.\n",
        "quoted-as-code": "The importer shows `zaÅ¼Ã³Å‚Ä‡`.\n",
    },
    fails={"read-as-windows-1252": "ZaÅ¼Ã³Å‚Ä‡ gÄ™Å›lÄ… jaÅºÅ„.\n"},
)
def mojibake(plan: Plan, project: Project) -> Iterable[Finding]:
    """UTF-8 that was read in a legacy code page and saved again gets copied into the code."""
    text = plan.text
    signs = _SIGNS_OF_MOJIBAKE if any(map(plan.raw.__contains__, _TELLING_BYTES)) else ""
    places = (found.start() for sign in signs if sign in text for found in re.finditer(sign, text))
    if not any(re.compile(_SIGN_IN_PLACE).match(text, at) for at in places):
        return ()
    from paul_lint_encoding import findings

    return findings.mojibake(plan, project)


@rule(
    "lost-letters",
    passes={"address-and-pattern": "Does /search?q=tea match colou?r? Check it.\n"},
    fails={
        "question-marks": _POLISH.encode("ascii", "replace").decode() + "Popraw b??dy w module.\n",
        "replacement-character": "Popraw b\ufffd\ufffddy w module.\n",
    },
)
def lost_letters(plan: Plan, project: Project) -> Iterable[Finding]:
    """A letter that became `?` or U+FFFD is gone, and an agent can only guess what it was."""
    text = plan.text
    if "\ufffd" not in text and not ("?" in text and re.search(_QUESTION_MARK_IN_WORD, text)):
        return ()
    from paul_lint_encoding import findings

    return findings.lost_letters(plan, project)


RULES = (not_utf_8, byte_order_mark, mojibake, lost_letters)
