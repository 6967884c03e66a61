"""Links resolve, and the generated pages are current."""

import runpy
from pathlib import Path
from urllib.parse import unquote

import pytest

import paul_lint
import paul_lint.testing
from paul_lint import hookspecs
from support.manual import DOCS, PAGES, anchors, links

REFERENCE = runpy.run_path(str(Path(__file__).with_name("reference.py")))


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_relative_links_resolve(page):
    broken = []
    for link in links(page):
        path, _, anchor = unquote(link).partition("#")
        target = page.parent / path if path else page
        if not target.exists() or (anchor and anchor not in anchors(target)):
            broken.append(link)
    assert broken == []


@pytest.mark.parametrize("name", REFERENCE["PAGES"])
def test_a_generated_page_is_up_to_date(name):
    is_current = REFERENCE["PAGES"][name]() == (DOCS / name).read_text(encoding="utf-8")
    assert is_current, f"Run: {REFERENCE['COMMAND']}"


@pytest.mark.parametrize(
    ("page", "heading", "names"),
    [
        ("hooks.md", "##", [name for name in vars(hookspecs) if name.startswith("paul_")]),
        ("api.md", "###", [*paul_lint.__all__, *paul_lint.testing.__all__]),
    ],
)
def test_the_reference_leaves_out_no_name(page, heading, names):
    lines = REFERENCE["PAGES"][page]().splitlines()
    assert names and [name for name in names if f"{heading} {name}" not in lines] == []
