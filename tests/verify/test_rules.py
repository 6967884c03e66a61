"""Where the lint rules point, and how loudly."""

import pytest

from paul_lint import Plugins, Project, parse_plan
from paul_lint_verify.rules import RULES
from support.plans import plan, task


@pytest.fixture
def lint(tmp_path):
    def findings(verify, line_end="\n"):
        text = plan(task("a.txt", verify)).replace("\n", line_end)
        parsed = parse_plan(text.encode(), tmp_path / "01-01-PLAN.md")
        return [
            (rule.name, found.severity or rule.severity, parsed.text[slice(*found.span)])
            for rule in RULES
            for found in rule.check(parsed, Project(tmp_path, Plugins({})))
        ]

    return findings


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_each_finding_is_at_its_command(lint, line_end):
    verify = "\n    pytest || true\n    npm run dev\n    make &amp;&amp; git push\n  "
    assert lint(verify, line_end) == [
        ("verify-cannot-fail", "warning", "pytest || true"),
        ("verify-never-ends", "warning", "npm run dev"),
        ("verify-destructive", "warning", "git push"),
    ]


@pytest.mark.parametrize(
    "server",
    [
        *("npm start", "pnpm dev", "python -m http.server", "uvicorn app:app", "flask run"),
        *("docker compose up", "npx jest --watch", "tail -f app.log", "mkdocs serve", "npx vite"),
    ],
)
def test_servers_get_past_the_quick_filter(lint, server):
    assert lint(server) == [("verify-never-ends", "warning", server)]


@pytest.mark.parametrize(
    "command",
    ["rm data.db", "rm -rf src", "git clean -fd", "npm run db:reset", "docker compose down -v"],
)
def test_destructive_commands_get_past_the_quick_filter(lint, command):
    assert lint(command) == [("verify-destructive", "warning", command)]


def test_a_server_with_something_to_look_at_is_only_advice(lint):
    assert lint("npm run dev shows the page") == [("verify-never-ends", "info", "npm run dev")]


@pytest.mark.parametrize(
    "verify",
    [
        "grep -q 'npm run deploy' README.md",
        "The README explains `git push`",
        "Never run `git reset --hard`",
        "grep -n TODO a.txt || true",
        "test -f a || { echo missing; exit 1; }",
        "docker compose up -d",
        "npm run dev &\ncurl -f localhost:3000\nkill %1",
        "rm -rf /tmp/scratch",
        "make clean && make",
        "git clean -n",
        "git push --dry-run",
    ],
)
def test_sound_blocks_get_no_finding(lint, verify):
    assert lint(verify) == []
