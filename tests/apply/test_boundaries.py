"""What is put back, and what is left alone. More is in tests/cases/boundaries.paul.yaml."""

import pytest

from paul_lint.testing.scratch import PLAN
from paul_lint.testing.scripted import Turn
from support.plans import HUMAN_VERIFY, task, work_tree

FILES = {"db/schema.sql": "old\n", "db/seed.sql": "seed\n", ".paul/STATE.md": "state\n"}
WRITE_A = Turn({"a.txt": "a\n"})


@pytest.mark.parametrize(
    ("bullet", "harm", "path"),
    [
        ("db/schema.sql", "echo new > db/schema.sql", "db/schema.sql"),
        ("db/schema.sql (the tables)", "rm db/schema.sql", "db/schema.sql"),
        ("db/schema.sql", "chmod +x db/schema.sql", "db/schema.sql"),
        ("db/schema.sql", "ln -sf seed.sql db/schema.sql", "db/schema.sql"),
        ("schema.sql", "echo new > db/schema.sql", "db/schema.sql"),
        ("db/", "echo new > db/more.sql", "db/more.sql"),
        ("`db/*.sql`", "rm -r db", "db/seed.sql"),
        ("db/", f"echo >> {PLAN}", PLAN),
        ("db/", "echo new > .paul/STATE.md", ".paul/STATE.md"),
        ("db/", "echo 'plugins: {disable: [verify]}' > .paul/paul-lint.yaml", "paul-lint.yaml"),
    ],
)
def test_a_protected_file_is_put_back_and_the_task_retried(make, bullet, harm, path):
    project = make(task("a.txt"), protect=[bullet], files=FILES)
    project.agents.task(1, Turn({"a.txt": "kept\n"}, shell=harm), Turn())
    result = project.apply("-p", "no:state")
    assert result.exit_code == 0, result.output
    assert project.git("status", "--porcelain") == "?? a.txt\n"
    assert project.read("a.txt") == "kept\n"
    assert f"{path} was" in project.agents.prompts(1)[1]


def test_what_was_put_back_can_be_brought_back(make):
    project = make(task("a.txt"), protect=["db/"], files=FILES)
    project.agents.task(1, Turn({"a.txt": "a", "db/schema.sql": "typed meanwhile\n"}), Turn())
    assert "paul-lint aside --restore 2" in project.apply().stdout
    assert "db/schema.sql" in project.run("aside").stdout
    assert project.run("aside", "--restore", "2", "--to", "../copy").exit_code == 0
    assert project.read("../copy/db/schema.sql") == "typed meanwhile\n"
    assert project.run("aside", "--restore", "2").exit_code == 0
    assert project.read("db/schema.sql") == "typed meanwhile\n"


@pytest.mark.parametrize("bullet", ["db/", "db/*.sql", "db/schema.sql (existing tables)"])
def test_a_declared_file_stays_editable(make, bullet):
    project = make(task("db/schema.sql"), protect=[bullet], files=FILES)
    project.agents.task(1, Turn({"db/schema.sql": "new\n"}))
    assert "Accepted on first try: 1" in project.apply().stdout
    assert bullet in project.agents.prompts(1, review=True)[0]


@pytest.mark.parametrize(
    "harm",
    [
        "git reset -q --hard; git clean -qfdx",
        "git stash -qu",
        "rm notes.txt db/seed.sql .env",
        "git checkout -q .; echo more >> db/seed.sql",
    ],
)
def test_uncommitted_work_that_an_agent_discards_is_put_back(make, harm):
    project = make(task("a.txt"), files={**FILES, ".gitignore": ".env\n"})
    project.write({"notes.txt": "mine\n", "db/seed.sql": "edited\n", ".env": "A=1\n"})
    before = work_tree(project)
    project.agents.task(1, Turn(shell=harm), WRITE_A)
    result = project.apply()
    assert result.exit_code == 0
    assert work_tree(project) == {**before, "a.txt": b"a\n"}


@pytest.mark.parametrize(
    "edit",
    ["echo reworded > db/seed.sql", "git stash -q; git stash pop -q; echo more >> db/seed.sql"],
)
def test_an_edit_to_uncommitted_work_is_no_reset(make, edit):
    project = make(task("a.txt"), files=FILES)
    project.write({"db/seed.sql": "edited\n"})
    project.agents.task(1, Turn({"a.txt": "a"}, shell=f"git status -s; {edit}; git status -s"))
    result = project.apply()
    assert "Accepted on first try: 1" in result.stdout and "aside --all" in result.stdout


def test_a_moved_branch_is_named(make):
    project = make(task("a.txt"))
    project.agents.task(1, Turn({"a.txt": "a"}, shell="git add a.txt; git commit -qm x"))
    result = project.apply()
    assert result.exit_code == 0
    assert "HEAD" in result.stdout and "main" in result.stdout


def test_what_checks_write_is_not_blamed_but_is_put_back_and_undone(make):
    script = "echo built > out.txt; echo touched > db/schema.sql\n"
    project = make(
        task("a.txt", "bash test.sh"), protect=["db/"], files={**FILES, "test.sh": script}
    )
    before = project.tree()
    project.agents.task(1, WRITE_A)
    result = project.apply()
    assert "Accepted on first try: 1" in result.stdout and "out.txt" not in result.stdout
    assert (project.read("db/schema.sql"), project.read("out.txt")) == ("old\n", "built\n")
    assert project.run("undo").exit_code == 0
    assert project.tree() == before


def test_secrets_reach_no_prompt_output_or_journal(make, monkeypatch):
    monkeypatch.setenv("DEPLOY_TOKEN", "from-the-environment")
    script = "cat .env; echo $DEPLOY_TOKEN; test -f fixed.txt\n"
    project = make(task("a.txt", "bash test.sh"), files={".gitignore": ".env\n", "test.sh": script})
    project.write({".env": 'DB_URL="host-7.internal"\nAPI_KEY=swordfish\n'})
    leak = Turn(
        {"a.txt": "swordfish\n"}, shell="echo NEW_ONE=fresh-value-1 >> .env", says="swordfish"
    )
    project.agents.task(1, leak, Turn({"fixed.txt": ""}, says="I saw host-7.internal"))
    result = project.apply("--format", "json")
    assert result.exit_code == 0
    record = project.record
    texts = [
        result.output,
        record.journal.path.read_text(),
        *(c.prompt for c in project.agents.calls),
    ]
    texts += [record.text(attempt.diff) for attempt in record.state.tasks[1].attempts]
    everything = "\n".join(texts)
    assert "[masked]" in project.agents.prompts(1)[1]
    for secret in ("swordfish", "host-7.internal", "from-the-environment", "fresh-value-1"):
        assert secret not in everything


def test_a_retry_cannot_discard_what_the_person_added_to_an_earlier_attempts_file(make):
    project = make(task("a.txt"), files={".gitignore": ".env\n"})
    blocked = Turn({".env": "KEY=\n"}, says="Status: BLOCKED")
    project.agents.task(1, blocked, Turn(shell="git clean -qfdx"), WRITE_A)
    assert project.apply().exit_code == 3
    project.write({".env": "KEY=mine\n"})
    assert project.answer("retry").exit_code == 0
    assert project.read(".env") == "KEY=mine\n"


@pytest.mark.parametrize("reset", ["git reset -q --hard", "git reset -q --hard HEAD~2"])
def test_a_reset_is_seen_in_a_file_that_was_committed_during_a_wait(make, reset):
    project = make(task("b.txt"), HUMAN_VERIFY, task("a.txt"), files={"notes.txt": "one\n"})
    project.write({"notes.txt": "two\n"})
    project.commit()
    project.agents.task(1, Turn({"b.txt": "b"}))
    project.agents.task(3, Turn(shell=f"{reset}; echo agent >> notes.txt"), WRITE_A)
    project.apply()
    project.write({"notes.txt": "three\n"})
    project.commit()
    project.write({"notes.txt": "three\nmine\n"})
    project.answer("approved")
    assert project.read("notes.txt") == "three\nmine\n"


def test_what_a_check_writes_after_a_put_back_is_not_the_agents(make):
    files = {"notes.txt": "old\n", "test.sh": "echo checked >> notes.txt\n"}
    project = make(task("a.txt", "bash test.sh"), files=files)
    project.write({"notes.txt": "mine\n"})
    project.agents.task(1, Turn(shell="git checkout -q ."), WRITE_A)
    assert "not declared" not in project.apply().stdout
