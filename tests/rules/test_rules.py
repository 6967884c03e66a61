"""The rules together. Each rule's own examples are run by tests/lint/test_rule_examples.py."""

import random
import re

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from benchmarks.slips import SLIPS
from paul_lint import Plugins, Project, read_plan
from paul_lint.cli.main import main
from paul_lint_rules.disk import Disk
from paul_lint_rules.samples import CHECKPOINT, TASK, TASKS, front, task, tasks
from paul_lint_rules.spelling import one_edit_apart

SOUND = """\
---
phase: 01-example
plan: 01
plan_type: execute
wave: 1
depends_on: []
files_modified:
  - src/login.py
  - web/login.html
autonomous: false
---

<objective>
Let people sign in.
</objective>

<context>
@.paul/PROJECT.md
</context>

<acceptance_criteria>
## AC-1: Right password
Given a user
When they give their password
Then they are signed in

## AC-2: Form
Given a visitor
Then they see a form
</acceptance_criteria>

<tasks>
<task type="auto">
  <name>Task 1: Check passwords</name>
  <files>src/login.py</files>
  <action>Compare hashes in constant time.</action>
  <verify>pytest -q</verify>
  <done>AC-1 satisfied</done>
</task>
<task type="auto">
  <name>Task 2: Add the form</name>
  <files>web/login.html</files>
  <action>Ask for a name and a password.</action>
  <verify>grep -q password web/login.html</verify>
  <done>AC-2 satisfied</done>
</task>
<task type="checkpoint:human-verify" gate="blocking">
  <what-built>A page to sign in on</what-built>
  <how-to-verify>Open it and try.</how-to-verify>
</task>
</tasks>

<boundaries>
## DO NOT CHANGE
- db/schema.sql
</boundaries>

<verification>
- [ ] pytest -q
</verification>

<success_criteria>
- Everything passes
</success_criteria>

<output>
Create `.paul/phases/01-example/01-01-SUMMARY.md`
</output>
"""
SAVED_AS = {
    "crlf": lambda text: text.replace("\n", "\r\n"),
    "leading-blank-lines": lambda text: "\n\n" + text,
    "trailing-spaces": lambda text: text.replace("\n", "  \n"),
    "letter-case": lambda text: re.sub(
        r'DO NOT CHANGE|"auto"|: (?:true|false|execute)$', lambda m: m[0].title(), text, flags=re.M
    ),
    "star-bullets": lambda text: re.sub(r"(?m)^- ", "* ", text),
}


def with_slip(kind):
    mutant = SLIPS[kind](SOUND, random.Random(kind))
    return mutant.text if mutant else None


OWN_SLIPS = [kind for kind in SLIPS if not kind.startswith(("verify-", "mojibake"))]
SLIPPED = {kind: text for kind in OWN_SLIPS if (text := with_slip(kind)) is not None}


@pytest.fixture(autouse=True)
def project_file(project):
    (project.root / ".paul/PROJECT.md").touch()


def verdicts(findings):
    return [(finding.rule, finding.severity) for finding in findings]


def test_a_sound_plan_has_no_finding(lint):
    assert lint(SOUND) == []


@pytest.mark.parametrize("kind", SLIPPED)
def test_one_slip_gives_few_findings(lint, kind):
    assert 1 <= len(lint(SLIPPED[kind])) <= 2


@pytest.mark.parametrize("save", SAVED_AS.values(), ids=SAVED_AS)
def test_how_a_plan_is_saved_changes_no_finding(lint, save):
    for kind, text in {"sound": SOUND, **SLIPPED}.items():
        assert verdicts(lint(save(text))) == verdicts(lint(text)), kind


@pytest.mark.parametrize(
    "text",
    [
        TASKS,
        TASK,
        front("delegation: auto") + TASKS,
        front("phase: 1", "plan: 1", "autonomous: true") + tasks(TASK, CHECKPOINT),
        front("delegation: codex") + tasks(task(files=None, done=None, name=None)),
        front("delegation: parallel") + tasks(task(done="AC-1 satisfied")),
        front("phase: 07-other", 'depends_on: ["06-01"]') + TASKS,
        "# Notes\n\nA plan in prose.\n",
    ],
)
def test_a_minimal_plan_has_no_error(lint, text):
    assert [str(finding) for finding in lint(text) if finding.severity == "error"] == []


@pytest.mark.parametrize(
    ("text", "rule", "severity", "words"),
    [
        (front("delegation: paralel") + TASKS, "unknown-delegation", "error", "mean 'parallel'"),
        (front("delegation: codx") + TASKS, "unknown-delegation", "error", "mean 'codex'"),
        (front("delegaton: auto") + TASKS, "misspelt-key", "error", "mean 'delegation'"),
        (front("delagaton: auto") + TASKS, "misspelt-key", "error", "mean 'delegation'"),
        (front("delegate: auto") + TASKS, "misspelt-key", "error", "nothing is delegated"),
        (front("dependsOn: [01-02]") + TASKS, "misspelt-key", "error", "mean 'depends_on'"),
        (front("autonomus: true") + TASKS, "misspelt-key", "warning", "mean 'autonomous'"),
        (front("delegation: auto") + "Prose.\n", "no-tasks", "error", "'delegation: auto'"),
        (front("delegation: off") + "Prose.\n", "no-tasks", "warning", "no <task>"),
        (tasks(task(verify=None)), "missing-field", "error", "no <verify>"),
        (tasks(task(done=None)), "missing-field", "warning", "no <done>"),
        (tasks(task("manual")), "unknown-task-type", "error", "'manual'"),
        (tasks(task("tdd")), "unknown-task-type", "warning", "mean 'auto'"),
        (SOUND.replace("db/schema.sql", "src/login.py"), "boundary-conflict", "error", "task 1"),
    ],
)
def test_severity_and_advice(lint, text, rule, severity, words):
    (finding,) = [finding for finding in lint(text) if finding.rule == rule]
    assert finding.severity == severity
    assert words in finding.message


@pytest.mark.parametrize(
    ("title", "is_reported"),
    [("Errors are logged", True), ("All tests pass", False), ("Looks right in a browser", False)],
)
def test_a_criterion_that_closing_checks_cover_needs_no_citation(lint, title, is_reported):
    text = SOUND.replace("</acceptance", f"## AC-3: {title}\nThen it holds\n</acceptance")
    found = lint(text.replace("- [ ] pytest -q", "- [ ] Run the tests"))
    assert verdicts(found) == [("uncited-criterion", "warning")] * is_reported


def test_a_plan_with_no_tasks_has_one_finding(lint):
    text = re.sub(r"(?s)<tasks>.*</tasks>", "Check passwords, then add the form.", SOUND)
    assert verdicts(lint(text)) == [("no-tasks", "warning")]


def test_a_syntax_slip_hides_no_other(lint):
    text = SOUND.replace("time.</action>", "time.").replace("  <done>AC-2 satisfied</done>\n", "")
    found = lint(text.replace("autonomous: false", "autonomous: true"))
    assert [f.rule for f in found] == ["autonomous-mismatch", "unclosed-tag", "missing-field"]


@pytest.mark.parametrize("encoding", ["utf-16", "utf-16-le", "utf-16-be"])
def test_utf_16_is_one_finding_and_not_nul_bytes(lint, encoding):
    (finding,) = lint(SOUND.encode(encoding))
    assert finding.rule != "nul-bytes"


@pytest.mark.parametrize("raw", [bytes(4096), SOUND.encode()[:700] + bytes(4096)])
def test_a_zeroed_file_is_one_finding(lint, raw):
    assert verdicts(lint(raw)) == [("nul-bytes", "error")]


def test_a_plan_over_the_limit_is_one_finding(lint):
    assert verdicts(lint(SOUND + "x" * (4 << 20))) == [("over-limit", "error")]


def test_known_modes_do_not_load_the_executors(lint, project):
    lint(front("delegation: auto") + TASKS)
    assert "executors" not in vars(project)


def test_a_long_cycle_is_found_from_the_plan_that_looks_ahead(lint, project):
    for number in range(2, 12):
        path = project.root / f".paul/phases/01-example/01-{number:02}-PLAN.md"
        path.write_text(front(f'depends_on: ["01-{number - 1:02}"]'))
    text = SOUND.replace("depends_on: []", 'depends_on: ["01-11"]')
    (project.root / ".paul/phases/01-example/01-01-PLAN.md").write_text(text)
    (finding,) = lint(text)
    assert "(01-01 → 01-11 → 01-10 → " in finding.message
    assert " → 01-02 → 01-01)" in finding.message


def test_a_cycle_is_found_from_its_later_plan_and_forgotten_once_mended(lint, project):
    first = project.root / ".paul/phases/01-example/01-01-PLAN.md"
    second = first.with_name("01-02-PLAN.md")
    second.write_text(text := front("phase: 01-example", "plan: 02", "depends_on: [01-01]") + TASKS)
    first.write_text(front("depends_on: [01-02]"))
    assert verdicts(lint(text, second)) == [("dependency-cycle", "error")]
    first.write_text(front("depends_on: []"))
    assert lint(text, second) == []


def test_what_an_unfinished_dependency_may_write_is_no_dead_reference(lint, project):
    folder = project.root / ".paul/phases/01-example"
    (folder / "01-00-PLAN.md").write_text(TASKS)
    text = SOUND.replace("[]", '["01-00"]').replace("@.paul/PROJECT.md", "@src/users.py")
    assert lint(text) == []
    (folder / "01-00-SUMMARY.md").touch()
    assert verdicts(lint(text)) == [("dead-reference", "warning")]


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize(
    ("sound", "slipped", "is_safe"),
    [
        ("time.</action>", "time.", True),
        ("<verify>pytest -q</verify>", "<verfy>pytest -q</verfy>", True),
        ("wave: 1\n", "wave: 1\nwave: 1\n", True),
        ("</output>\n", "</output>\n</content>\n</invoke>\n", True),
        ("\n</output>", "", False),
        ("  - web/login.html\n", "", False),
        ("files_modified", "files_modifed", False),
        ("plan: 01", "plan: 04", False),
        ("autonomous: false", "autonomous: true", False),
        ("DO NOT CHANGE", "DO NOT CHNAGE", False),
        ('"checkpoint:human-verify"', '"human-verify"', False),
        ("01-01-SUMMARY", "01-07-SUMMARY", False),
        ("@.paul/PROJECT.md", "@.paul/project.md", False),
    ],
)
def test_a_fix_restores_the_plan(project, sound, slipped, is_safe, newline):
    path = project.root / ".paul/phases/01-example/01-01-PLAN.md"
    original = SOUND.replace("\n", newline).encode()
    damaged = SOUND.replace(sound, slipped).replace("\n", newline).encode()
    path.write_bytes(damaged)
    if "project.md" in slipped and (project.root / ".paul/project.md").exists():
        pytest.skip("this file system ignores letter case")
    main(["check", "--fix", str(path)])
    assert path.read_bytes() == (original if is_safe else damaged)
    assert main(["check", "--fix", "--unsafe-fixes", str(path)]) == 0
    assert path.read_bytes() == original


@pytest.mark.parametrize("listed", ["[]", "[a.py]", "[a.py]  # so far", "\n- a.py  # so far"])
def test_a_file_is_added_to_any_style_of_list(project, listed):
    path = project.root / ".paul/phases/01-example/01-01-PLAN.md"
    files = "a.py, app/[id]/page.tsx, *.md"
    path.write_text(front(f"files_modified: {listed}", "wave: 1") + tasks(task(files=files)))
    main(["check", "--fix", "--unsafe-fixes", str(path)])
    plan = read_plan(path)
    assert plan.frontmatter_state == "valid"
    assert {ref.path for ref in plan.files_modified} == set(files.split(", "))


@settings(max_examples=150, suppress_health_check=list(HealthCheck))
@given(st.lists(st.sampled_from(list(SLIPS)), min_size=2, max_size=5), st.integers(0, 999))
def test_no_mix_of_slips_crashes_a_rule(lint, kinds, seed):
    text, rng = SOUND, random.Random(seed)
    for kind in kinds:
        if text and (mutant := SLIPS[kind](text, rng)):
            text = mutant.text
    assert [str(finding) for finding in lint(text) if finding.rule == "rule-crashed"] == []


@given(st.text("abc", max_size=7), st.text("abc", max_size=7))
def test_one_edit_apart_agrees_with_trying_every_edit(a, b):
    cuts = [(a[:at], a[at:]) for at in range(len(a) + 1)]
    edits = {head + new + tail[n:] for head, tail in cuts for new in ("", *"abc") for n in (0, 1)}
    edits |= {head + tail[1::-1] + tail[2:] for head, tail in cuts}
    assert all(one_edit_apart(a, edit) for edit in edits - {a})
    assert one_edit_apart(a, b) == (b in edits - {a})


def test_letter_case_is_mended_at_every_level_of_a_path(tmp_path):
    (tmp_path / "db").mkdir()
    (tmp_path / "db/schema.sql").touch()
    disk = Disk(Project(tmp_path, Plugins({})))
    if disk.has("DB"):
        pytest.skip("this disk ignores letter case")
    assert disk.lookalike("DB/Schema.sql", "DB") == "db/schema.sql"
