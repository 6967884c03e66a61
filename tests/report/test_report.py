"""The HTML report."""

import os
import re
import shutil
import subprocess
from html.parser import HTMLParser

import pytest

from paul_lint.testing.scripted import Turn, verdict
from support.plans import HUMAN_VERIFY, project_with, task

MARKUP = "</pre></title><script>document.title='run'</script><img src=x onerror=alert(1)>"


class Page(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags, self.text = [], ""
        self.feed(html)

    def handle_starttag(self, tag, attrs):
        self.tags.append((tag, dict(attrs)))

    def handle_data(self, data):
        self.text += data


@pytest.fixture
def waiting(tmp_path):
    """An unfinished run with a fallback and a retry, and markup wherever text comes from."""
    tasks = task("a.txt", action=f"Show {MARKUP}", name="Make <b>bold</b>"), HUMAN_VERIFY
    project = project_with(tmp_path / "project", *tasks)
    project.agents.task(1, Turn(fails="quota"), Turn({"a.txt": f"{MARKUP}\n"}, says=MARKUP))
    project.agents.review(1, verdict("gap", MARKUP), verdict("unverified", "Needs a browser."))
    assert project.apply().exit_code == 3
    assert project.run("report", "-o", "../report.html").exit_code == 0
    return project


def test_an_unfinished_run_has_each_attempt_with_its_prompt_diff_checks_and_decision(waiting):
    page = Page(waiting.read("../report.html"))
    attempts = [attributes["class"] for tag, attributes in page.tags if tag == "article"]
    assert attempts == ["redo", "retry", "accept"]
    for part in ("Waiting:", "## Instructions", f"+{MARKUP}", "test -f a.txt", "(fallback)"):
        assert part in page.text
    assert re.search(r"Task 1 is unverified: .*Needs a browser", page.text)


def test_the_page_needs_nothing_else_and_its_links_lead_somewhere(waiting):
    tags = Page(waiting.read("../report.html")).tags
    anchors = {f"#{attributes['id']}" for _, attributes in tags if "id" in attributes}
    links = {value for _, a in tags for name, value in a.items() if name in ("href", "src")}
    assert links and links <= anchors


def test_by_default_nothing_is_written_in_the_project(waiting):
    before = waiting.tree()
    assert str(waiting.record.folder / "report.html") in waiting.run("report").stdout
    assert waiting.tree() == before


def test_a_cleaned_run_still_has_a_report(waiting):
    waiting.answer("approved")
    waiting.run("clean", "--keep", "0")
    assert "cleaned away" in waiting.run("report", "-o", "-").stdout


def test_in_a_browser_markup_stays_text(waiting, tmp_path):
    browser = shutil.which("chromium") or shutil.which("google-chrome")
    if not browser:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("chromium is not on PATH")
    flags = ["--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync"]
    flags += ["--disable-background-networking", "--disable-component-update"]
    flags += ["--no-sandbox"] if hasattr(os, "geteuid") and os.geteuid() == 0 else []
    flags += [f"--user-data-dir={tmp_path / 'profile'}", "--dump-dom"]
    url = (tmp_path / "report.html").as_uri()
    dom = subprocess.run([browser, *flags, url], capture_output=True, timeout=120, check=True)
    page = Page(dom.stdout.decode())
    assert not {"script", "img"} & {tag for tag, _ in page.tags}
    assert "Make <b>bold</b>" in page.text
    assert all(text in page.text for text in (f"Show {MARKUP}", f"+{MARKUP}", f"gap: {MARKUP}"))


@pytest.mark.parametrize(
    ("target", "exit_code", "message"),
    [
        (".paul/phases/01-example/01-01-PLAN.md", 2, "is not an HTML page"),
        (".paul", 2, "is a folder"),
        ("new/", 2, "is a folder"),
        ("a.txt/report.html", 1, "part of its path is not a folder"),
        ("n" * 300, 1, "Cannot write"),
    ],
    ids=["plan", "folder", "new-folder", "below-a-file", "too-long"],
)
def test_nothing_else_is_overwritten(waiting, target, exit_code, message):
    before = waiting.tree()
    result = waiting.run("report", "-o", target)
    assert result.exit_code == exit_code and message in result.stderr
    assert waiting.tree() == before


def test_an_empty_file_and_an_earlier_report_are_replaced(waiting):
    waiting.write({"made-by-mktemp": ""})
    for _ in range(2):
        assert waiting.run("report", "-o", "made-by-mktemp").exit_code == 0
    assert "</html>" in waiting.read("made-by-mktemp")
