"""File lists, boundaries and references."""

import pytest

from paul_lint import parse_plan

FILES = {
    "a.py, src/b.py": ["a.py", "src/b.py"],
    "\n  a.py,\n  b.py\n  c.py\n": ["a.py", "b.py", "c.py"],
    "\n- `a.py`\n* **b.py**\n1. c.py; d.py": ["a.py", "b.py", "c.py", "d.py"],
    "- a.py": ["a.py"],
    "a.py (new, see b.py), c.py — edit, lightly, d.py # why": ["a.py", "c.py", "d.py"],
    "a.py <!-- b.py -->, c.py": ["a.py", "c.py"],
    "a.py and b.py c.py": ["a.py", "b.py", "c.py"],
    "src/**/*.py, **/x/**, *.md, src/": ["src/**/*.py", "**/x/**", "*.md", "src/"],
    "a.{h,cpp}, b/{c, d}.py, e.h/.cpp": ["a.{h,cpp}", "b/{c,d}.py", "e.h", "e.cpp"],
    "app/(shop)/[id]/page.tsx, (auth)/[...all].ts": [
        "app/(shop)/[id]/page.tsx",
        "(auth)/[...all].ts",
    ],
    r".\src\a.py, C:\b\c.py, src/\_\_init\_\_.py": ["src/a.py", "C:/b/c.py", "src/__init__.py"],
    "./a.py, ../b.py, ~/.claude/c.md, /etc/hosts": [
        "a.py",
        "../b.py",
        "~/.claude/c.md",
        "/etc/hosts",
    ],
    "docs/User Guide.md, `a b/c d`, My Notes.txt": [
        "docs/User Guide.md",
        "a b/c d",
        "My Notes.txt",
    ],
    "Makefile, .env, bin/run, mytool": ["Makefile", ".env", "bin/run", "mytool"],
    "src/żółw.py, a.py:10-20, b.py::test_b": ["src/żółw.py", "a.py", "b.py"],
    "Create: a.py\nmodify src/b.py": ["a.py", "src/b.py"],
    "<file>a.py</file>\n<file>b.py</file>": ["a.py", "b.py"],
    "[a](src/a.py)": ["src/a.py"],
    "[src/a.py, app/[id]/b.ts]": ["src/a.py", "app/[id]/b.ts"],
    '["src/a.ts", "src/b.ts"]': ["src/a.ts", "src/b.ts"],
    '<file path="src/a.ts"/>\n<file path="b.ts" action="create" />': ["src/a.ts", "b.ts"],
    "src/a.ts: add foo, bar": ["src/a.ts"],
    "\n- src/ui/\n  - A.tsx\n  - B.tsx\n- docs/\n- c.py": [
        "src/ui/A.tsx",
        "src/ui/B.tsx",
        "docs/",
        "c.py",
    ],
    "\n```text\nsrc/\n├── a.ts\n└── lib/\n    └── b.ts\n```": ["src/a.ts", "src/lib/b.ts"],
    "src/\n    tests/a.py": ["src/", "tests/a.py"],
    "@types/global.d.ts, @src/a.py": ["@types/global.d.ts", "src/a.py"],
    "src/a.ts、src/b.ts，src/c.ts（新建）": ["src/a.ts", "src/b.ts", "src/c.ts"],
    "[ src/a.py, src/b.py ]": ["src/a.py", "src/b.py"],
    "src/\n    ├── a.py\n    └── b.py": ["src/a.py", "src/b.py"],
    "Create:\n- src/a.py\n**Modify:**\n- src/b.py:30,45": ["src/a.py", "src/b.py"],
    "- `src/a.py`: mirrors `db/schema.sql`": ["src/a.py"],
    "Keine (nur Prüfung)": [],
    "the migration, database, a.py": ["a.py"],
    "none (verification only)": [],
    "N/A": [],
    "(no file changes — only a.py is read)": [],
    "[file paths]": [],
    "—": [],
    "https://example.org/a.py": [],
}

BULLETS = {
    "db/a.sql und db/b.sql": ["db/a.sql", "db/b.sql"],
    "[db/a.sql](../../db/a.sql)": ["db/a.sql"],
    "`db/a.sql": ["db/a.sql"],
    "db/a.sql（禁止修改）": ["db/a.sql"],
    "Everything but the following:\n  - src/a.py": [],
    "src/core/\n  - config.py": ["src/core/", "src/core/config.py"],
    "Wszystko poza:\n  - src/a.py": [],
    "src/a.py": ["src/a.py"],
    "`src/a.py`, **b.py** and **`c.py`**; d.py.": ["src/a.py", "b.py", "c.py", "d.py"],
    "a.py (old), b.py (older) — keep c.py too": ["a.py", "b.py"],
    "**src/a.py:** stable": ["src/a.py"],
    "[ ] src/a.py: stable": ["src/a.py"],
    "Makefile, LICENSE, .env, src/, db/migrations": [
        "Makefile",
        "LICENSE",
        ".env",
        "src/",
        "db/migrations",
    ],
    "*.lock, **/vendor/**, src/**": ["*.lock", "**/vendor/**", "src/**"],
    "`deploy` folder": ["deploy"],
    "`my old notes.txt`, `notes/my file`": ["my old notes.txt", "notes/my file"],
    "/src/legacy/, /etc/hosts": ["src/legacy/", "/etc/hosts"],
    "_src/a.py_, Assets/Plugins": ["src/a.py", "Assets/Plugins"],
    "`python a.py` output": [],
    "src/auth module": ["src/auth"],
    "src/a.h / b.h": ["src/a.h", "src/b.h"],
    "app/(shop)/[id]/page.tsx": ["app/(shop)/[id]/page.tsx"],
    "docs/User Guide.md (final)": ["docs/User Guide.md"],
    "`My Docs/a b.md`": ["My Docs/a b.md"],
    "src/auth and config.py": ["src/auth", "config.py"],
    "src\\legacy\\": ["src/legacy/"],
    "a.py,\n  b.py": ["a.py", "b.py"],
    "a.py is shared with\n  b.py": ["a.py"],
    "Frozen modules:\n  - a.py\n  - b.py": ["a.py", "b.py"],
    "src/ except src/a.py": ["src/"],
    "src/\n  - except src/a.py": ["src/"],
    "src/, except:\n  - src/a.py\n- b.py": ["src/", "b.py"],
    "Everything except src/a.py": [],
    "Everything except:\n  - src/a.py": [],
    "Any file outside `src/`": [],
    "Next.js config": [],
    "Node.js": [],
    "and/or the rest": [],
    "CI/CD": [],
    "Login/logout flow": [],
    "request/response shapes": [],
    "e.g. the tests": [],
    "v1.2 of the protocol": [],
    "`Store.save()` and `config.enabled` flags": [],
    "`/api/users` responses": [],
    "`GET /users/a.json`": [],
    "`@scope/package` version": [],
    "tests that pass today": [],
    "**Existing** behaviour": [],
    "https://example.org/a.py": [],
}


def boundaries(body, files=""):
    return parse_plan(f"<task><files>{files}</files></task>\n<boundaries>\n{body}\n</boundaries>")


def files(listing):
    return boundaries("", listing).tasks[0].files


@pytest.mark.parametrize("listing", FILES)
def test_file_lists(listing):
    assert [ref.path for ref in files(listing)] == FILES[listing]


def test_a_file_keeps_its_note():
    assert [ref.note for ref in files("a.py (new), b.py — the API, c.py")] == ["new", "the API", ""]


@pytest.mark.parametrize("glob", ["{a,b}" * 9 + ".py", "a{1..99999999}.py", "{a,b}" * 200])
def test_a_runaway_glob_is_reported_and_dropped(glob):
    plan = boundaries(f"## DO NOT CHANGE\n- src/{glob}", f"a.py, {glob}x")
    assert [problem.kind for problem in plan.problems] == ["runaway-glob"] * 2
    assert ([ref.path for ref in plan.tasks[0].files], plan.protected) == (["a.py"], ())


@pytest.mark.parametrize("bullet", BULLETS)
@pytest.mark.parametrize("newline", ["\n", " \r\n"], ids=["lf", "crlf"])
def test_a_bullet_protects_the_paths_that_it_starts_with(bullet, newline):
    body = f"## DO NOT CHANGE\n- {bullet}\n\n## SCOPE LIMITS\n- later.py"
    assert list(boundaries(body.replace("\n", newline)).protected) == BULLETS[bullet]


@pytest.mark.parametrize(
    "body",
    [
        "### do not modify (audit)\n* a.py\n### Notes\n* b.py",
        "## DO NOT CHANGE\n### Backend\n1. a.py\n## Allowed\n1. b.py",
        "## DO NOT CHANGE\n- a.py\n### Scope limits\n- b.py",
        "## SCOPE LIMITS\n- b.py\n- Do not change: c.py\n## DO NOT CHANGE\n• a.py",
        "**DO NOT CHANGE:**\n- a.py\n\n**Scope limits:**\n- b.py",
        "DO NOT CHANGE:\n- a.py\nSCOPE LIMITS:\n- b.py",
        "DO NOT CHANGE: a.py\nSCOPE LIMITS: b.py",
        "- **DO NOT CHANGE:**\n  - a.py\n- **Scope limits:**\n  - b.py",
        "    ## DO NOT CHANGE\n    - a.py\n    ## SCOPE LIMITS\n    - b.py",
        "## DO NOT CHANGE\n```\na.py\n```",
        "## DO NOT CHANGE\n| File | Why |\n|---|---|\n| a.py | old |",
        "## DO NOT CHANGE\n- a.py\n<!-- - b.py -->\n\nYou may edit:\n- c.py",
        "## DO NOT CHANGE\n- a.py\n### Exceptions\n- b.py",
        "## DO NOT CHANGE\n> - a.py\n### Safe to modify\n- b.py",
        "<do_not_change>\n- a.py — old\n</do_not_change>\n<scope_limits>\n- b.py\n</scope_limits>",
        "## DO NOT CHANGE\nThese are outside the scope of this plan:\n- a.py",
        "## DO NOT CHANGE\nYou may read but not modify:\n- a.py\n\nFiles in scope:\n- b.py",
        "## DO NOT CHANGE\nNot these, except with approval:\n- a.py\n\n**OK to change:**\n- b.py",
        "## DO NOT CHANGE\n### Allowed\n- b.py\n### Frontend\n- a.py",
        "## NIE ZMIENIAJ\n- a.py",
        "- a.py (old)\n- b.py is the only file to edit",
    ],
)
def test_only_what_stands_under_do_not_change_is_protected(body):
    assert boundaries(body).protected == ("a.py",)


@pytest.mark.parametrize(
    ("bullet", "allows"),
    [
        ("a.py unless a test needs it", True),
        ("src/ except src/a.py", True),
        ("src/\n  - except a.py", True),
        ("a.py (append-only)", True),
        ("These, unless asked:\n  - a.py", True),
        ("a.py (stable)", False),
        ("a.py — no exceptions", False),
        ("a.py (no changes allowed)", False),
        ("a.py (exception handling is final)", False),
        ("src/except.py (read-only)", False),
    ],
)
def test_exceptions(bullet, allows):
    boundary = boundaries(f"## DO NOT CHANGE\n- {bullet}").boundaries[-1]
    assert boundary.paths
    assert boundary.has_exception is allows


@pytest.mark.parametrize(
    ("bullet", "note", "protected"),
    [
        ("src/api.py (existing routes)", "existing routes", ()),
        ("`src/api.py` — the old routes", "the old routes", ()),
        ("src/api.py::create", "create", ()),
        ("**`src/api.py`**.", "", ("src/api.py",)),
        ("src/ (all of it)", "all of it", ("src/",)),
    ],
)
def test_only_a_note_frees_a_declared_file(bullet, note, protected):
    plan = boundaries(f"## DO NOT CHANGE\n- {bullet}", "src/api.py")
    assert (plan.boundaries[0].note, plan.protected) == (note, protected)


def test_references_are_files_and_not_packages_or_decorators():
    plan = parse_plan(
        "<context>\n@a.md\n- @src/[id]/b.ts:10 — why\nSee @docs/c.md, or @scope/pkg, a@b.org\n"
        "```\n@app/d.py\n```\n@pytest.fixture\n</context>"
    )
    assert [ref.path for ref in plan.references] == ["a.md", "src/[id]/b.ts", "docs/c.md"]


def test_a_lead_in_that_names_a_part_frees_a_declared_file():
    body = "## DO NOT CHANGE\n- Existing functions in:\n  - a.py\n  - b.py"
    assert boundaries(body, "a.py").protected == ("b.py",)
