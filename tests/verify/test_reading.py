"""Finding commands among prose."""

import pytest


@pytest.mark.parametrize(
    ("text", "commands"),
    [
        ("pytest -q\r\nmypy .\r\n", ["pytest -q", "mypy ."]),
        ("- pytest\n* mypy .\n2. ruff check .", ["pytest", "mypy .", "ruff check ."]),
        ("- [ ] `make test` passes\n- [x] The page is blue", ["make test"]),
        ("- [ -f a.txt ]", ["[ -f a.txt ]"]),
        ("Run: pytest -q", ["pytest -q"]),
        ("Run pytest -q and read the output", ["pytest -q"]),
        ("**Types:** npx tsc --noEmit", ["npx tsc --noEmit"]),
        ("$ go vet ./...", ["go vet ./..."]),
        ("  ```sh\n  pytest\n  ```\n```json\ntrue\n```", ["pytest"]),
        ("pytest -q passes with no errors", ["pytest -q"]),
        ("pnpm lint — zero errors", ["pnpm lint"]),
        ("cargo test (all crates)", ["cargo test"]),
        ("pytest tests/a.py. Then look at the page", ["pytest tests/a.py"]),
        ("pytest 12/12 green", ["pytest"]),
        ("grep -r old src doesn't match\nls it's.txt", ["grep -r old src"]),
        ("grep -q passes notes.txt", ["grep -q passes notes.txt"]),
        ("test -d output", ["test -d output"]),
        ("pytest -q przechodzi bez błędów", ["pytest -q"]),
        ("pytest -q 所有 测试 通过", ["pytest -q"]),
        ("pytest  # the unit tests", ["pytest"]),
        ("pytest <!-- added later -->", ["pytest"]),
        ("make lint; make test", ["make lint", "make test"]),
        ("make lint passes; make test is green; the page loads", ["make lint", "make test"]),
        (
            "pnpm lint — exits 0. pnpm build + pnpm test pass.",
            ["pnpm lint", "pnpm build", "pnpm test"],
        ),
        ("cargo build and cargo test pass", ["cargo build", "cargo test"]),
        ("`make lint` and `make test` pass", ["make lint", "make test"]),
        ("Run `npm test` from `web/`", ["cd web/ && npm test"]),
        ("npm test &amp;&amp; npm run build 2&gt;&amp;1", ["npm test && npm run build 2>&1"]),
        ("./mvnw -pl api verify", ["./mvnw -pl api verify"]),
        ("mvn -P ci verify -q\nmake test all", ["mvn -P ci verify -q", "make test all"]),
        ("npm run build / npm test", ["npm run build", "npm test"]),
        ("cargo test ist erfolgreich", ["cargo test"]),
        ("wc -l src/a.py < 300", ["wc -l src/a.py"]),
        ("<automated>pytest -q</automated>\n<manual>Look at it</manual>", ["pytest -q"]),
        ("<![CDATA[\npytest -q && mypy .\n]]>", ["pytest -q && mypy ."]),
        ("| Build | `make test` | passes |", ["make test"]),
        ("Do not run:\n- `npm run test:e2e`\n- `make test-prod`\nThen:\n- `pytest`", ["pytest"]),
        ("Skipped: `make test`\n\n`make lint` is skipped because it is slow", []),
        ("npm test (skip e2e)\n`pytest` — skipped tests are fine", ["npm test", "pytest"]),
        ("| `pytest -q \\| tail -5` | passes |", ["pytest -q | tail -5"]),
        ("Ejecutar `pytest -q`", ["pytest -q"]),
        ("`npm run test:e2e` must not be run here\n`npm test` (skip if offline)", ["npm test"]),
        ("`npm run test:e2e` (skip — hits production)", []),
        ("grep -q '&amp;' a.html", ["grep -q '&amp;' a.html"]),
    ],
)
def test_commands_are_found(bench, text, commands):
    assert bench.read(text).commands == commands


@pytest.mark.parametrize(
    "command",
    [
        "pytest \\\n  -q tests",
        "test -f a &&\n  test -f b",
        'python -c "\nimport app\nassert app.READY\n"',
        "python - <<'END'\nimport app\nassert app.READY\nEND",
        "for f in a b; do\n  test -f $f\ndone",
        "if test -f a; then\n  pytest\nelse\n  false\nfi",
    ],
)
def test_a_command_may_span_lines(bench, command):
    assert bench.read(f"{command}\nmypy .").commands == [command, "mypy ."]


@pytest.mark.parametrize(
    "text",
    [
        "test that it works",
        "test coverage above 80%",
        "make sure the page loads",
        "make tests pass",
        "file exists",
        "file src/a.py exists",
        "find the button",
        "find button in src/app",
        "sort order is stable",
        "head over to the page",
        "diff shows only comments",
        "grep confirms the constant",
        "grep for `TODO` in src",
        "go to /settings",
        "true when the flag is set",
        "if the page loads, it works",
        "for each row, the total is right",
        "(checked by hand)",
        "cd into the folder",
        "cmake configure succeeds",
        "pytest `tests/test_a.py` is green",
        "src/app.py has a main function",
        "scripts/check.sh exists",
        "`./check.sh` is executable",
        "The flag is `true`",
        "The report shows all_correct: true",
        "The README mentions `npm test`",
        "Do not run `make test`",
        "Uses `pytest` fixtures",
        "`wc -l` shows 3",
        "Plik zawiera sekcję z regułą",
        "# Checked later",
    ],
)
def test_prose_is_left_to_the_judge(bench, text):
    assert bench.read(text).commands == []
    assert bench.verdicts(text) == "open"


def test_prose_that_is_broken_shell_does_not_hide_a_long_command(bench):
    command = "pytest \\\n  -q"
    assert bench.read("(a) it loads\nif so (twice)\n" * 10 + command).commands == [command]


def test_the_body_of_a_refused_command_is_not_taken_for_commands(bench):
    assert bench.read("cat > run.sh <<END\npytest\nEND\nmypy .").commands == ["mypy ."]


def test_only_commands_that_decide_leave_nothing_undecided(bench):
    assert bench.read("pytest\n`mypy .` passes").undecided is None
    assert bench.read("- pytest\n- It is fast").undecided == "part of it is prose"
    assert "masked" in bench.read("pytest || true").undecided
    assert "deploys" in bench.read("pytest && git push").undecided
    assert bench.read("").undecided == "it has no command"


def test_a_huge_block_is_refused(bench):
    (evidence,) = bench.run("true\n" * 30_000)
    assert (evidence.verdict, "too long" in evidence.message) == ("unverified", True)
