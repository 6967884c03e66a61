"""The manual's pages, with their code blocks, links and headings."""

import functools
import itertools
import re
from pathlib import Path
from typing import NamedTuple

from markdown_it import MarkdownIt

ROOT = Path(__file__).parents[2]
DOCS = ROOT / "docs"
EXAMPLES = DOCS / "examples"
PAGES = [ROOT / "README.md", *sorted(DOCS.glob("*.md"))]


class Block(NamedTuple):
    page: Path
    line: int
    language: str
    text: str

    def __str__(self):
        return f"{self.page.name}:{self.line}"


def blocks(page):
    fences = (token for token in _tokens(page) if token.type == "fence")
    return [Block(page, fence.map[0] + 1, fence.info.strip(), fence.content) for fence in fences]


def links(page):
    inline = (child for token in _tokens(page) for child in token.children or ())
    targets = (token.attrs.get("href") or token.attrs.get("src") for token in inline)
    return [target for target in targets if target and not re.match(r"[a-z]+:", target)]


@functools.cache
def anchors(page):
    """As GitHub names headings."""
    slugs, tokens = [], _tokens(page)
    for opening, heading in itertools.pairwise(tokens):
        if opening.type == "heading_open":
            text = "".join(child.content for child in heading.children)
            slugs.append(re.sub(r"[^\w -]", "", text.lower()).replace(" ", "-"))
    return {
        f"{slug}-{count}" if (count := slugs[:at].count(slug)) else slug
        for at, slug in enumerate(slugs)
    }


@functools.cache
def _tokens(page):
    return MarkdownIt().enable("table").parse(page.read_text(encoding="utf-8"))
