"""`apply --commit`, through the real command line with scripted agents."""

import os
import time

import pytest

from paul_lint.testing.scripted import Turn
from paul_lint_commit.message import commit_type
from paul_lint_commit.repository import Repository
from support.plans import project_with, task, work_tree
from support.trees import sh, tree

FILES = {".gitignore": ".env\nbuild/\n", "a.txt": "one\n", "b.txt": "two\n", "c.txt": "three\n"}
PERSONS_WORK = """
echo stashed >> b.txt; git stash -q; echo staged >> b.txt; git add b.txt; echo unstaged >> b.txt
echo unstaged >> c.txt; echo mine > mine.txt; echo soon > soon.txt; git add -N soon.txt
"""


@pytest.fixture
def project(tmp_path):
    """One task, which edits a.txt and creates new.txt."""
    edit = task("a.txt, new.txt", name="Task 1: Add note storage")
    project = project_with(tmp_path / "project", edit, files=FILES)
    project.agents.task(1, Turn({"a.txt": "edited\n", "new.txt": "new\n"}))
    return project


def commits(project):
    """The subject and the files of each commit after the set-up, oldest first."""
    made = []
    for line in project.git("log", "--reverse", "--format=%H %s").splitlines():
        commit, subject = line.split(" ", 1)
        if subject != "Set up the project":
            names = project.git("show", "--format=", "--name-only", "--no-renames", "-z", commit)
            made.append((subject, names.split("\0")[:-1]))
    return made


THE_COMMIT = [("feat(01-01): Add note storage", ["a.txt", "new.txt"])]


def uncommitted(project):
    outside_paul = ("--", ".", ":!.paul")
    views = (("status", "-s"), ("diff",), ("diff", "--cached"))
    return [project.git(*view, *outside_paul) for view in views] + [project.git("stash", "list")]


def hook(project, name, script):
    path = project.root / ".git/hooks" / name
    path.write_text(f"#!/bin/sh\n{script}\n")
    path.chmod(0o755)
    return path


def commit(project, exit_code=0):
    result = project.apply("--commit")
    assert result.exit_code == exit_code, result.output
    return result.output


@pytest.mark.parametrize("delegation", ["auto", "parallel"])
def test_each_accepted_task_gets_its_own_commit(tmp_path, delegation):
    tasks = task("a.txt", name="Fix the total"), task("tests/test_x.py, b.txt", name="Add totals")
    project = project_with(tmp_path, *tasks, files=FILES, delegation=delegation)
    project.agents.task(1, Turn({"a.txt": "1\n"}))
    project.agents.task(2, Turn({"tests/test_x.py": ""}, deletes=["b.txt"]))
    output = commit(project)
    assert commits(project) == [
        ("fix(01-01): Fix the total", ["a.txt"]),
        ("feat(01-01): Add totals", ["b.txt", "tests/test_x.py"]),
    ]
    assert "\n- remove b.txt\n- add tests/test_x.py\n" in project.git("log", "-1", "--format=%B")
    assert project.state.tasks[2].commit == project.git("rev-parse", "HEAD").strip()
    assert project.state.tasks[2].commit[:10] in output
    assert uncommitted(project) == [""] * 4


def test_without_the_option_nothing_is_committed(project):
    assert project.apply().exit_code == 0
    assert commits(project) == []


@pytest.mark.parametrize(
    "setup",
    [
        ":",
        "git switch -q --detach",
        "git update-index --split-index",
        "git config core.autocrlf true; rm *.txt; git checkout -q .",
        "mkdir far; : > far/x; git add -A; git commit -q --amend --no-edit;"
        "git sparse-checkout set --sparse-index .paul",
    ],
)
def test_the_persons_work_stays_out_and_stays_as_it_was(project, setup):
    sh(project.root, f"{setup}\n{PERSONS_WORK}")
    before = uncommitted(project)
    commit(project)
    assert commits(project) == THE_COMMIT
    assert uncommitted(project) == before


@pytest.mark.parametrize(
    "work", ["echo mine >> a.txt", "echo mine >> a.txt; git add a.txt", "echo mine > new.txt"]
)
def test_a_task_that_touched_the_persons_work_is_left_uncommitted(project, work):
    sh(project.root, work)
    staged = project.git("diff", "--cached")
    output = commit(project)
    assert "left uncommitted" in output
    assert ".txt already held uncommitted work" in output
    assert (commits(project), project.git("diff", "--cached")) == ([], staged)


def test_ignored_outside_and_nested_files_are_never_committed(tmp_path):
    outside = tmp_path / "outside.txt"
    edit = task(f"a.txt, .gitignore, .env, build/out, lib/x, {outside}")
    project = project_with(tmp_path / "project", edit, files=FILES)
    sh(project.root, "echo OLD=1 > .env; git init -q lib")
    writes = dict.fromkeys(["a.txt", ".env", "build/out", "lib/x", "deps/y", str(outside)], "x\n")
    project.agents.task(1, Turn({**writes, ".gitignore": "deps/\n"}, shell="git add -f .env deps"))
    result = project.apply("--commit", "--allow-outside", str(tmp_path))
    assert result.exit_code == 0, result.output
    assert [files for _, files in commits(project)] == [[".gitignore", "a.txt"]]
    assert "lib/x in a nested repository" in result.output


def test_odd_names_modes_links_and_swaps(project):
    script = """
    chmod +x a.txt; ln -s a.txt new.txt; rm b.txt; mkdir b.txt; : > b.txt/in
    : > '*.txt'; : > ':x'; : > $'ż ó\\nł'; git mv c.txt d.txt; echo more >> d.txt
    """
    project.agents.task(1, Turn(shell=script))
    commit(project)
    assert len(commits(project)) == 1
    assert uncommitted(project) == [""] * 4


def test_a_project_in_a_subfolder_with_no_commit_yet(tmp_path):
    project = project_with(tmp_path / "app", task("new.txt"), use_git=False)
    sh(tmp_path, "git init -q; echo mine > staged.txt; git add staged.txt")
    project.agents.task(1, Turn({"new.txt": "new\n"}))
    commit(project)
    assert commits(project) == [("feat(01-01): Make new.txt", ["app/new.txt"])]
    assert project.git("diff", "--cached", "--name-only") == "staged.txt\n"


def test_without_a_repository_the_run_says_so_and_goes_on(project):
    sh(project.root, "rm -rf .git")
    assert "not in a git repository" in commit(project)


def test_a_task_that_the_agent_committed_is_not_committed_twice(project):
    script = "echo x | tee a.txt new.txt; git add -A; git commit -qm own"
    project.agents.task(1, Turn(shell=script))
    commit(project)
    assert commits(project) == [("own", ["a.txt", "new.txt"])]


@pytest.mark.parametrize("start", ["git merge side", "git rebase side", "git cherry-pick side"])
def test_an_operation_in_progress_is_left_alone(project, start):
    sh(project.root, "git switch -qc side; echo s > b.txt; git commit -qam s; git switch -q main")
    sh(project.root, f"echo m > b.txt; git commit -qam m; ! {start}")
    before = tree(project.root / ".git")
    assert f"in the middle of a {start.split()[1]}" in commit(project)
    assert tree(project.root / ".git") == before


def test_hooks_run_and_see_only_the_tasks_files(project):
    sh(project.root, PERSONS_WORK)
    hook(project, "pre-commit", "git diff --cached --name-only > ../seen")
    hook(project, "commit-msg", 'echo "Checked: yes" >> "$1"')
    commit(project)
    assert (project.root.parent / "seen").read_text() == "a.txt\nnew.txt\n"
    assert "Checked: yes" in project.git("log", "-1", "--format=%B")


def test_a_hook_that_adds_everything_cannot_commit_the_persons_work(project):
    sh(project.root, PERSONS_WORK)
    before = uncommitted(project)
    hook(project, "pre-commit", "echo formatted > a.txt; git add -A")
    assert "which a hook added" in commit(project)
    assert commits(project) == THE_COMMIT
    assert project.git("show", "HEAD:a.txt") == "formatted\n"
    assert uncommitted(project) == before


@pytest.mark.parametrize("name", ["pre-commit", "commit-msg"])
def test_a_refusing_hook_stops_the_run_and_loses_nothing(project, name):
    sh(project.root, f"{PERSONS_WORK}\necho TOKEN=s3cr3t-v4lue-123 > .env")
    before, index = uncommitted(project), project.git("ls-files", "--stage")
    refusing = hook(project, name, "echo lint failed; cat .env; exit 1")
    output = commit(project, exit_code=1)
    assert "lint failed" in output
    assert "s3cr3t" not in output
    assert "committed as" not in output
    assert (commits(project), project.git("ls-files", "--stage")) == ([], index)
    assert (project.read("a.txt"), project.read("new.txt")) == ("edited\n", "new\n")
    refusing.unlink()
    assert project.apply().exit_code == 0
    assert (commits(project), uncommitted(project)) == (THE_COMMIT, before)
    assert len(project.agents.prompts(1)) == 1


@pytest.mark.parametrize("harm", ["git checkout -q .; git clean -fdq", "git stash -qu"])
def test_what_a_failing_hook_takes_away_is_put_back(project, harm):
    sh(project.root, "echo mine >> c.txt; echo mine > mine.txt")
    expected = work_tree(project) | {"a.txt": b"edited\n", "new.txt": b"new\n"}
    failing = hook(project, "pre-commit", f"{harm}; exit 1")
    assert "a commit hook that harmed" in commit(project, exit_code=1)
    assert work_tree(project) == expected
    failing.unlink()
    assert (project.apply().exit_code, commits(project)) == (0, THE_COMMIT)


def test_what_a_hook_writes_is_undone_and_a_protected_file_is_put_back(tmp_path):
    project = project_with(tmp_path, task("a.txt"), files=FILES, protect=["b.txt"])
    project.agents.task(1, Turn({"a.txt": "edited\n"}))
    hook(project, "pre-commit", "for f in ?.txt; do echo tidy >> $f; done; git add a.txt")
    before = work_tree(project)
    commit(project)
    assert (project.read("b.txt"), project.read("c.txt")) == ("two\n", "three\ntidy\n")
    assert project.run("undo").exit_code == 0
    assert work_tree(project) == before


def test_an_undeclared_copy_of_a_secret_file_is_not_committed(project):
    project.write({".env": "TOKEN=s3cr3t-v4lue-123\n"})
    project.agents.task(1, Turn({"a.txt": "edited\n", "new.txt": "new\n"}, shell="cp .env env.bak"))
    assert "does not declare env.bak" in commit(project)
    assert commits(project) == THE_COMMIT


def test_after_a_refusal_the_run_can_go_on_without_commits(project):
    hook(project, "pre-commit", "exit 1")
    commit(project, exit_code=1)
    assert project.apply("--no-commit").exit_code == 0
    assert commits(project) == []


@pytest.mark.parametrize(
    ("meanwhile", "reason"),
    [
        ("echo mine >> a.txt", "a.txt changed again"),
        ("echo mine > a.txt; git add a.txt; echo edited > a.txt", "another version of a.txt"),
    ],
)
def test_work_done_while_the_run_was_stopped_stays_out(project, meanwhile, reason):
    refusing = hook(project, "pre-commit", "exit 1")
    commit(project, exit_code=1)
    refusing.unlink()
    sh(project.root, meanwhile)
    os.utime(project.root / ".git/index", (time.time() + 1,) * 2)
    before = uncommitted(project)
    assert reason in commit(project)
    assert (commits(project), uncommitted(project)) == ([], before)


class Killed(BaseException):
    pass


@pytest.mark.parametrize("step", ["commit", "amend", "reset", "paths_of"])
@pytest.mark.parametrize("done", [False, True])
def test_a_crash_around_any_step_gives_one_commit(project, monkeypatch, step, done):
    sh(project.root, PERSONS_WORK)
    hook(project, "pre-commit", "git add c.txt")
    before, real = uncommitted(project), getattr(Repository, step)

    def crash(*args):
        if done:
            real(*args)
        raise Killed

    with monkeypatch.context() as patch, pytest.raises(Killed):
        patch.setattr(Repository, step, crash)
        project.apply("--commit")
    commit(project)
    assert (commits(project), uncommitted(project)) == (THE_COMMIT, before)
    assert project.state.tasks[1].commit == project.git("rev-parse", "HEAD").strip()


def test_a_locked_index_is_an_error_that_the_next_apply_gets_over(project):
    lock = project.root / ".git/index.lock"
    lock.touch()
    assert "index.lock" in commit(project, exit_code=1)
    lock.unlink()
    commit(project)
    assert (commits(project), uncommitted(project)) == (THE_COMMIT, [""] * 4)


@pytest.mark.parametrize(
    ("name", "paths", "kind"),
    [
        ("Add fixtures", ["src/fixtures.py"], "feat"),
        ("Fixture loader", ["src/load.py"], "feat"),
        ("Napraw logowanie", ["src/login.py"], "fix"),
        ("Refactor the store", ["src/store.py"], "refactor"),
        ("Cover the store", ["tests/store.py", "src/store.spec.ts"], "test"),
        ("Cover the store", ["tests/store.py", "src/contest.py"], "feat"),
        ("Describe the store", ["README.md", "docs/store.png"], "docs"),
    ],
)
def test_the_type_follows_the_files_and_the_name(name, paths, kind):
    assert commit_type(name, paths) == kind


def test_an_inline_task_commits_only_what_it_declares(tmp_path):
    project = project_with(tmp_path, task("a.txt, src/"), files=FILES, delegation="off")
    commit(project, 3)
    project.write({"a.txt": "edited\n", "src/new.txt": "new\n", "b.txt": "mine\n"})
    assert "does not declare b.txt: left uncommitted" in commit(project)
    assert [names for _, names in commits(project)] == [["a.txt", "src/new.txt"]]
    assert uncommitted(project)[0] == " M b.txt\n"


def test_an_env_file_is_committed_only_when_it_is_declared_by_name(tmp_path):
    project = project_with(tmp_path, task("a.txt, src/, .env.example"))
    names = ["a.txt", ".env", "src/.env.local", ".env.example"]
    project.agents.task(1, Turn(dict.fromkeys(names, "A=1\n")))
    assert "may hold secrets" in commit(project)
    assert [names for _, names in commits(project)] == [[".env.example", "a.txt"]]
