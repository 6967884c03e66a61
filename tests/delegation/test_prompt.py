import pytest

from paul_lint import INLINE, Brief
from support.delegation import job, task

SECTIONS = """<objective>
## Goal
Keep notes in the browser.
</objective>

<context>
## Project
@.paul/PROJECT.md
@.paul/STATE.md
- @src/notes.py (the store)
Mail ada@example.com about `@scope/pkg`.
</context>

<execution_notes>
The tests are slow.
</execution_notes>

<skills>
| Skill | Priority | When to Invoke | Loaded? |
|---|---|---|---|
| /tidy | required | Before each edit | ✓ |
| /paint | optional | For pictures | ○ |
</skills>

<acceptance_criteria>
## AC-1: Saves
Given a note, it is kept
## AC-2: Lists
Given notes, they are shown
## AC-3: Sorts
Given notes, the newest is first
</acceptance_criteria>

<boundaries>
## DO NOT CHANGE
- db/schema.sql
## SCOPE LIMITS
- No sharing
</boundaries>

<output>
Create the-summary.md
</output>"""
SAVE = task("src/a.py", "Save as AC-3 says.\n## Steps\nx < y", "Save", "pytest -q", "AC-1 holds")
LIST = task("src/b.py", "List every note.", "List")


def prompt(root, *tasks, executor="claude", sections="", **run):
    made = job(root, *tasks, sections=sections)
    return made.project.hook.paul_prompt(brief=Brief(made, made.plan.tasks[0], executor, **run))


def write(root, files):
    for name, text in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_bytes(text.encode())


def test_text_between_the_tags_of_a_task_reaches_the_agent(tmp_path):
    assert "Keep the order." in prompt(tmp_path, LIST.replace("</task>", "Keep the order.</task>"))


def test_it_holds_what_the_task_needs_and_no_more(tmp_path):
    text = prompt(tmp_path, SAVE, LIST, sections=SECTIONS)
    assert text.startswith("# One task of a PAUL plan\n")
    for part in (
        "## Goal\nSave\n",
        "- src/a.py",
        "Save as AC-3 says.\n## Steps\nx < y",
        "pytest -q",
        "Given a note, it is kept",
        "the newest is first",
        "### Goal\nKeep notes in the browser.",
        "- db/schema.sql",
        "- No sharing",
        "The tests are slow.",
        "- /tidy: Before each edit",
        "Do not change `.paul/phases/01-x/01-01-PLAN.md`, `.paul/STATE.md`",
        "100–300 words",
        "`Status: `",
    ):
        assert part in text
    for part in ("List every note", "they are shown", "/paint", "the-summary.md"):
        assert part not in text


def test_context_names_its_files_and_leaves_out_the_state(tmp_path):
    assert (
        "### Project\n.paul/PROJECT.md\n- src/notes.py (the store)\n"
        "Mail ada@example.com about `@scope/pkg`."
    ) in prompt(tmp_path, SAVE, sections=SECTIONS)


def test_a_polish_plan_gets_polish_headings(tmp_path):
    write(tmp_path, {"CLAUDE.md": "- Tabulatory\n"})
    text = prompt(tmp_path, task("a.txt", "Dodaj powitanie do pliku.", "Powitanie", done="Gotowe"))
    assert [line[3:] for line in text.splitlines() if line.startswith("## ")] == [
        "Cel",
        "Pliki do modyfikacji",
        "Instrukcje",
        "Granice — NIE ZMIENIAJ",
        "Weryfikacja",
        "Kryteria ukończenia",
        "Kontekst projektu (minimum)",
        "Twój raport",
    ]


@pytest.mark.parametrize(
    "action",
    [
        'Write "Zażółć gęślą jaźń, nie od razu, bez błędów i w całości" to it.',
        "Write zażółć gęślą jaźń to the file.",
        "Añade la función de búsqueda y también su documentación.",
    ],
)
def test_other_plans_get_english_headings(tmp_path, action):
    assert "## Instructions" in prompt(tmp_path, task("a.txt", action))


def test_the_project_gives_its_stack_and_five_conventions(tmp_path):
    table = "| Layer | Technology | Notes |\n|---|---|---|\n| UI | Vue | Why |\n| DB | SQLite | |\n"
    table += "\n---\n*Last updated: today*\n"
    rules = "".join(f"- **Rule** {n}\r\n" for n in range(9))
    files = {
        ".paul/PROJECT.md": f"# Full stack notes app\n\nA pitch.\n\n## Tech Stack\n\n{table}",
        "CLAUDE.md": f"\ufeff# App\r\n- Trivia\r\n## Style\r\n```\r\n- code\r\n```\r\n{rules}",
    }
    write(tmp_path, files)
    assert (
        "## Project context (minimum)\n- Stack: UI: Vue; DB: SQLite\n"
        "- Conventions: Rule 0\n  Rule 1\n  Rule 2\n  Rule 3\n  Rule 4\n\n"
    ) in prompt(tmp_path, SAVE)


def test_the_run_gives_decisions_feedback_and_neighbours(tmp_path):
    beside = job(tmp_path, LIST).plan.tasks
    run = {"decisions": ("Use SQLite",), "feedback": ("pytest failed:\nE 1",), "alongside": beside}
    text = prompt(tmp_path, SAVE, **run)
    assert "- Use SQLite" in text
    assert "- pytest failed:\n  E 1" in text
    assert "Other agents are working" in text
    assert "List every note" not in text


def test_a_summary_has_the_label_that_actions_use(tmp_path):
    labelled = task("c.py", name="Task 7: Sort")
    text = prompt(tmp_path, SAVE, LIST, labelled, earlier=(("List", ""), ("Sort", "It sorts.")))
    assert "- Task 2: List\n- Task 7: It sorts.\n" in text


def test_a_feature_and_unknown_tags_are_given_once(tmp_path):
    feature = "<feature><name>F</name><files>a.py</files><behavior>Be kind.</behavior></feature>"
    assert prompt(tmp_path, feature).count("Be kind.") == 1
    assert "Mind X." in prompt(tmp_path, LIST.replace("<done>", "<notes>Mind X.</notes>\n<done>"))


def test_earlier_summaries_are_bounded(tmp_path):
    earlier = tuple((f"T{n}", f"Status: DONE\nMade part {n}. " + "word " * 900) for n in range(200))
    text = prompt(tmp_path, SAVE, earlier=earlier)
    assert "- T199: Made part 199." in text
    assert len(text) < 9000


@pytest.mark.parametrize(
    "mention",
    ["@key.txt", "@key.txt).", "@key.txt#L1", '@"a b"', "@lib", "@x/../key.txt", "@.env", "@~/x"],
)
def test_no_part_can_attach_a_file(tmp_path, mention):
    write(tmp_path, {"key.txt": "", "a b": "", "lib/x": "", "CLAUDE.md": f"- See {mention}"})
    said = f"see {mention}"
    run = {"decisions": (said,), "feedback": (said,), "earlier": (("A", said),)}
    text = prompt(tmp_path, task("a.txt", f"```\n{mention}\n```", said, said, said), **run)
    assert text.count(mention) == text.count(f"\\{mention}") == 8
    assert "Read `\\@` as `@`" in text


def test_code_with_an_at_sign_stays_as_written(tmp_path):
    action = "@Override\n@app.route('/')\nnpm i @scope/pkg @/ui a@b.c\n@@ -1 +1 @@ x @ y @..."
    text = prompt(tmp_path, task("a.txt", action))
    assert action in text
    assert "\\@" not in text


def test_an_inline_task_is_compact(tmp_path):
    text = prompt(tmp_path, SAVE, sections=SECTIONS, executor=INLINE, feedback=("Try again",))
    for part in ("Save as AC-3 says.", "db/schema.sql", "pytest -q", "it is kept", "Try again"):
        assert part in text
    for part in ("Status", "Nobody can answer", "PROJECT.md"):
        assert part not in text


def test_an_inline_task_may_change_the_state_that_it_declares(tmp_path):
    text = prompt(tmp_path, task(".paul/STATE.md"), executor=INLINE)
    assert "Do not change `.paul/phases/01-x/01-01-PLAN.md`, and" in text


def test_claude_attaches_no_file_that_the_prompt_mentions(agents, tmp_path):
    forms = ["@F", "@F).", "@F#L1", '@"F"', "。@F", "\ufeff@F", "```\n@F\n```", "@no/../F", "@Fł"]
    write(tmp_path, {f"f{n}.txt": f"content-{n}!" for n in range(len(forms))})
    action = "\n".join(form.replace("F", f"f{n}.txt") for n, form in enumerate(forms))
    for text in action, prompt(tmp_path, task("a.txt", action)):
        assert agents.run("claude", "-p", cwd=tmp_path, stdin=text).returncode == 0
    as_written, as_prompted = (c.request for c in agents.model.conversations)
    assert all(f"content-{n}!" in as_written for n in range(len(forms)))
    assert not any(f"content-{n}!" in as_prompted for n in range(len(forms)))
