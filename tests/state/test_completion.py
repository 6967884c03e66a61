"""What a completed run leaves in `.paul/`."""

import tomllib

import pytest

from paul_lint import PaulError, find_plans, hookimpl
from paul_lint.testing.scratch import PLAN
from paul_lint.testing.scripted import Turn, verdict
from support.paul_files import MANIFEST, STATE
from support.plans import DECISION, HUMAN_VERIFY, plan, project_with, task

LOG = PLAN.replace("PLAN", "APPLY")
FILES = {".paul/STATE.md": STATE, ".paul/paul.toml": MANIFEST}


def make(root, *tasks, files=FILES):
    project = project_with(root, *tasks, task("a.txt"), files=files)
    project.agents.task(len(tasks) + 1, Turn({"a.txt": "a\n"}))
    return project


def test_the_files_change_once_at_the_end_and_undo_takes_them_back(tmp_path):
    project = make(tmp_path, DECISION)
    before = project.tree()
    assert project.apply().exit_code == 3
    assert project.tree() == before
    assert project.answer("sqlite").exit_code == 0
    after = project.tree()
    assert after.keys() - before.keys() == {"a.txt", LOG, ".paul/ledger.toml"}
    state = project.read(".paul/STATE.md")
    assert f"Applied 01-01, 2 of 2 tasks; log: {LOG}\n" in state
    assert "Where notes are kept → SQLite (sqlite) | Phase 1 |" in state
    assert tomllib.loads(project.read(".paul/paul.toml"))["loop"]["position"] == "APPLY"
    assert project.state.warnings == []
    assert find_plans(project.root / ".paul") == [project.root / PLAN]
    assert project.apply().exit_code == 0
    assert project.tree() == after
    assert project.run("undo").exit_code == 0
    assert project.tree() == before


class FailsOnce:
    PAUL_ORDER = 99
    failed = False

    @hookimpl
    def paul_conclude(self, conclusion):
        if conclusion.task is None and not self.failed:
            self.failed = True
            raise PaulError("Not this time.")


def test_concluding_again_adds_nothing(tmp_path):
    project = make(tmp_path, DECISION)
    project.plugins["fails-once"] = FailsOnce()
    project.apply()
    assert project.answer("files").exit_code == 1
    first = project.tree()
    assert LOG in first
    assert project.apply().exit_code == 0
    assert project.tree() == first


def test_the_log_tells_unify_what_happened(tmp_path):
    tasks = (
        task("a.txt", name="Make a | b"),
        task("b.txt", verify="cat b.txt missing"),
        HUMAN_VERIFY,
    )
    project = project_with(tmp_path, *tasks, files=FILES)
    doubts = "Status: DONE_WITH_CONCERNS\nDid it.\n```\nPASTED\n```\nConcern: <b>slow</b> | big"
    project.agents.task(1, Turn({"a.txt": "CONTENT", "extra.txt": "x"}, says=doubts))
    project.agents.review(1, verdict("gap", "No greeting."), verdict("pass"))
    project.agents.task(2, Turn({"b.txt": "OUTPUT"}))
    project.agents.task(4, Turn({"a.txt": "CONTENT, mended"}))
    assert project.apply("--commit").exit_code == 3
    for answer in ("skip", "It is too dark"):
        assert project.answer(answer).exit_code == 3
    assert project.answer("approved").exit_code == 0
    log = project.read(LOG)
    commit = project.state.tasks[1].commit[:12]
    for expected in (
        "- Tasks done: 2 of 3",
        f"| 1 | Make a \\| b | DONE_WITH_CONCERNS | PASS | claude | 2 | {commit} |",
        "| 2 | Make b.txt | SKIPPED | — | claude | 4 | — |",
        "- Files: `a.txt` (created), `extra.txt` (created)",
        "DONE_WITH_CONCERNS: Concern: \\<b>slow\\</b> | big",
        "- Failure: attempt 1: ",
        "No greeting.",
        "- Deviation: the person skipped it.",
        "- Answer: It is too dark\n- Answer: approved",
        "- Deviation: not in the plan; added to mend what task 3 found.",
    ):
        assert expected in log, log
    assert not [text for text in ("CONTENT", "OUTPUT", "PASTED") if text in log]


def test_without_a_judge_the_score_is_not_a_pass(tmp_path):
    project = make(tmp_path)
    project.apply("--judge", "off")
    assert "| DONE | checks passed, not judged |" in project.read(LOG)


def test_work_accepted_against_the_judge_keeps_its_score(tmp_path):
    project = make(tmp_path)
    project.agents.review(1, verdict("drift"))
    assert project.apply().exit_code == 3
    project.answer("accept")
    assert "| DONE | DRIFT, accepted by the person |" in project.read(LOG)


def test_unknown_shapes_are_left_alone_with_a_message(tmp_path):
    files = {".paul/STATE.md": "# Notes\n", ".paul/paul.json": "{", ".paul/ledger.toml": "["}
    project = make(tmp_path, files=files)
    result = project.apply()
    assert result.exit_code == 0
    for name, content in files.items():
        assert project.read(name) == content
        assert f"{name} was left alone" in result.output


def test_the_loop_stays_on_another_open_plan(tmp_path):
    files = {name: text.replace("01-01", "01-02") for name, text in FILES.items()}
    other = {PLAN.replace("01-01", "01-02"): plan(task("b.txt"), number="02")}
    project = make(tmp_path, files=files | other)
    assert f"/paul:unify {PLAN}" in project.apply().output
    assert "Status: PLAN created" in project.read(".paul/STATE.md")
    assert LOG in project.read(".paul/STATE.md")
    loop = tomllib.loads(project.read(".paul/paul.toml"))["loop"]
    assert (loop["position"], loop["plan"]) == ("PLAN", "01-02")


def test_somebody_elses_log_is_not_overwritten(tmp_path):
    project = make(tmp_path, files=FILES | {LOG: "My notes.\n"})
    project.apply()
    second = LOG.replace(".md", "-2.md")
    assert project.read(LOG) == "My notes.\n"
    assert project.read(second) and second in project.read(".paul/STATE.md")


def test_nothing_is_written_through_a_link(tmp_path):
    project = make(tmp_path / "project")
    target = tmp_path / "elsewhere.toml"
    target.write_text("")
    for name in (LOG, ".paul/ledger.toml"):
        (project.root / name).symlink_to(target)
    assert "ledger.toml was left alone: it is a symbolic link" in project.apply().output
    assert target.read_text() == ""


@pytest.mark.parametrize(
    ("answer", "words"), [("skip", "skipped"), ("accept", "accepted against the evidence")]
)
def test_a_final_verification_that_did_not_pass_is_on_record(tmp_path, answer, words):
    project = project_with(tmp_path, task("a.txt"), files=FILES, verification="- `test -f b.txt`")
    project.agents.task(1, Turn({"a.txt": "a\n"}))
    assert project.apply().exit_code == 3
    assert project.answer("fix").exit_code == 3
    project.answer(answer)
    assert f"ready for UNIFY (final verification {words})\n" in project.read(".paul/STATE.md")
    log = project.read(LOG)
    assert f"- Final verification: NOT PASSED, {words}\n" in log
    assert "| GAP, the final verification did not pass |" in log and "Files: none changed" in log
