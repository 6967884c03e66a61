import io
import json

import pytest

from paul_lint import Finding, Plugins, Project, Span, lint_plan, parse_plan, rule
from paul_lint_formats import text


class Terminal(io.StringIO):
    def isatty(self):
        return True


@pytest.fixture
def on_terminal(site, monkeypatch):
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.setenv("NO_COLOR", "1")

    def show(source):
        terminal = Terminal()
        text.write(lint_plan(parse_plan(source), Project(site.root, Plugins.load())), terminal)
        return terminal.getvalue()

    return show


def test_a_terminal_gets_an_excerpt_with_carets_under_the_value(on_terminal):
    assert on_terminal("\n\tżółć 🙂 TEH end\r\n").splitlines() == [
        "error[toy-typo]: 'TEH' is not welcome.",
        " --> PLAN.md:2:9",
        "  |",
        "2 |     żółć 🙂 TEH end",
        "  |             ^^^",
        "  = fix: Replace it (--fix)",
        "",
    ]


def test_a_long_line_is_cut_around_the_value(on_terminal):
    source, carets = on_terminal("x" * 5000 + "BAD" + "y" * 5000).splitlines()[3:5]
    assert len(source) <= 80
    assert source.index("BAD") == carets.index("^^^")


def test_colour_is_ours_alone_and_obeys_no_color(on_terminal, monkeypatch):
    hostile = "\x1b[2J\x1b]0;title\x07 BAD \x9b\r"
    assert all(line.isprintable() for line in on_terminal(hostile).split("\n"))
    monkeypatch.delenv("NO_COLOR")
    assert "\x1b[1;31merror" in on_terminal(hostile)
    assert "\x1b[2J" not in on_terminal(hostile)


def test_json(site):
    site.write("a")
    assert site.run("--format", "json").out == "[]\n"
    site.write("a TEH")
    assert site.json() == [
        {
            "path": site.PLAN,
            "line": 1,
            "column": 3,
            "end_line": 1,
            "end_column": 6,
            "rule": "toy-typo",
            "severity": "error",
            "message": "'TEH' is not welcome.",
            "fix": {"title": "Replace it", "safe": True},
        }
    ]


def test_sarif_paths_start_at_the_repository(site, monkeypatch):
    (site.root / ".git").mkdir()
    monkeypatch.chdir(site.write("HMM BAD", ".paul/ż #1/01-01-PLAN.md").parent)
    log = json.loads(site.run("--format", "sarif", "--info").out)
    (run,) = log["runs"]
    assert log["version"] == "2.1.0"
    assert [result["level"] for result in run["results"]] == ["note", "error"]
    for result in run["results"]:
        assert run["tool"]["driver"]["rules"][result["ruleIndex"]]["id"] == result["ruleId"]
    assert result["locations"][0]["physicalLocation"] == {
        "artifactLocation": {"uri": ".paul/%C5%BC%20%231/01-01-PLAN.md"},
        "region": {"startLine": 1, "startColumn": 5, "endLine": 1, "endColumn": 8},
    }


def test_text_from_a_plan_cannot_start_a_line_of_its_own(site):
    site.add_rules(rule("echo")(lambda plan, project: [Finding(Span(0, 4), plan.text)]))
    path = site.write("100%0A\n::error::forged", "a,b:\n::c.md").name
    assert site.run("--format", "github", path).out == (
        "::warning file=a%2Cb%3A%0A%3A%3Ac.md,line=1,endLine=1,col=1,endColumn=5,"
        "title=paul-lint (echo)::100%250A ::error::forged\n"
    )
    assert len(site.run(path).out.splitlines()) == 1
