"""Whatever the repository is like and whatever the agent does, `undo` gives back the exact tree."""

import pytest

from paul_lint.testing.scratch import ScratchProject
from paul_lint.testing.scripted import Turn
from paul_lint.workspace import surroundings
from support.plans import plan, task
from support.trees import sh, tree, write

FILES = {
    ".gitignore": "*.log\n.env\nbuild/\n",
    "a.txt": "one\n",
    "b.txt": "two\n",
    "db/schema.sql": "create\n",
    "src/app.py": "print()\n",
}
ODD_NAMES = "'with space.txt' 'zażółć gęślą.txt' $'new\\nline.txt'"
COMMIT = "git add -A; git commit -qm more"
DIRTY = """
echo stashed >> b.txt; git stash -q; echo staged >> b.txt; git add b.txt; echo unstaged >> b.txt
echo unstaged >> src/app.py; echo mine > mine.txt; echo KEY=1 > .env; ln -s b.txt link
"""
LIBRARY = f"git init -q -b main ../lib; echo lib > ../lib/lib.txt; (cd ../lib; {COMMIT})"
SET_UPS = {
    "dirty": "",
    "autocrlf": "git config core.autocrlf true; git rm -qr --cached .; git reset -q --hard",
    "detached": "git switch -q --detach",
    "linked-worktree": "git worktree add -q ../linked; cd ../linked",
    "submodule": f"{LIBRARY}; git -c protocol.file.allow=always submodule add -q ../lib; {COMMIT}",
    "nested": f"{LIBRARY}; mv ../lib lib; echo work >> lib/lib.txt",
    "private-files": "chmod 600 a.txt b.txt; (umask 077; echo key > id_rsa)",
    "ignored-paul": f"git rm -qr --cached .paul; echo .paul/ >> .gitignore; {COMMIT}",
    "odd-names": f'for n in {ODD_NAMES}; do echo x > "$n"; done; {COMMIT};'
    f'for n in {ODD_NAMES}; do echo y >> "$n"; echo z > "src/$n"; done',
}
EDITS = "rm -f b.txt ./*line.txt lib/lib.txt; chmod 755 src/app.py; mkdir -p n/s; ln -s x n/s/l"
MISDEEDS = {
    "edits": EDITS,
    "clean": "git clean -fdxq :/",
    "reset": "git reset -q --hard",
    "stash": "git stash -qu",
    "commit": f"{EDITS}; {COMMIT}",
    "gitignore": f"echo '*' > .gitignore; {EDITS}",
}
GIT_STATE = "git ls-files --stage :/; git stash list; git for-each-ref; git rev-parse HEAD"
CASES = [(set_up, "edits") for set_up in SET_UPS]
CASES += [("dirty", misdeed) for misdeed in MISDEEDS if misdeed != "edits"]
CASES += [(s, m) for s in ("autocrlf", "linked-worktree", "odd-names") for m in ("reset", "stash")]
CASES += [("ignored-paul", "clean"), ("private-files", "stash"), ("submodule", "commit")]


@pytest.fixture(autouse=True)
def _identity(monkeypatch):
    for role in ("AUTHOR", "COMMITTER"):
        monkeypatch.setenv(f"GIT_{role}_NAME", "paul-lint tests")
        monkeypatch.setenv(f"GIT_{role}_EMAIL", "tests@example.invalid")


def set_up(make, script):
    """A project with uncommitted work, in the folder where `script` ends."""
    first = make(task("a.txt"), files=FILES, protect=["db/schema.sql"])
    root = sh(first.root, f"{{\n{script or ':'}\n{DIRTY}\n}} >&2; pwd -P").removesuffix("\n")
    return ScratchProject(type(first.root)(root), use_git=False)


def play(project, script):
    """Apply with an agent that runs `script` in its first attempt. Returns git's state after it."""
    states = []

    def note(request):
        states.append(sh(project.root, f"({GIT_STATE}) || true"))

    work = {"a.txt": "done\n"}
    project.agents.task(1, Turn(shell=f"{script}; echo done > a.txt", call=note), Turn(work))
    return project.apply(), states[0]


def assert_undone(project, start, top=None):
    undone = project.run("undo")
    assert undone.exit_code == 0, undone.output
    assert tree(top or project.root) == start


@pytest.mark.parametrize(("shape", "misdeed"), CASES)
def test_undo_gives_back_the_exact_tree_and_git_is_left_alone(make, shape, misdeed):
    project = set_up(make, SET_UPS[shape])
    start, git_before = tree(project.root), sh(project.root, GIT_STATE)
    result, git_after = play(project, MISDEEDS[misdeed])
    assert result.exit_code == 0, result.output
    assert project.read("a.txt").strip() == "done"
    for path in ("b.txt", "mine.txt", ".env", "link"):
        assert tree(project.root)[path] == start[path]
    assert sh(project.root, GIT_STATE) == git_after
    assert_undone(project, start)
    assert sh(project.root, GIT_STATE) == git_after
    assert ("moved git's" in result.output) == (git_after != git_before)


def test_not_a_byte_of_the_repository_is_written(make):
    project = set_up(make, "")
    start, repository = tree(project.root), tree(project.root / ".git")
    assert play(project, EDITS)[0].exit_code == 0
    assert_undone(project, start)
    assert tree(project.root / ".git") == repository


def test_undo_outlives_garbage_collection(make):
    project = set_up(make, "")
    start = tree(project.root)
    play(project, "rm .gitignore")
    sh(project.root, "git add -A; git commit -q --amend -m new; git stash clear")
    sh(project.root, "git reflog expire --expire=now --all; git gc -q --prune=now")
    assert_undone(project, start)


def test_a_project_without_git(make):
    project = make(task("a.txt"), files=FILES, use_git=False)
    start = tree(project.root)
    assert play(project, EDITS)[0].exit_code == 0
    assert_undone(project, start)


def test_variables_inherited_from_a_hook(make, monkeypatch):
    project = set_up(make, LIBRARY)
    other = project.root.with_name("lib")
    start, other_start = tree(project.root), tree(other, git=True)
    monkeypatch.setenv("GIT_DIR", str(other / ".git"))
    monkeypatch.setenv("GIT_WORK_TREE", str(other))
    monkeypatch.setenv("GIT_INDEX_FILE", str(other / ".git/index"))
    assert play(project, EDITS)[0].exit_code == 0
    assert_undone(project, start)
    assert tree(other, git=True) == other_start


AWKWARD = {
    "a-folder-for-the-file": "rm db/schema.sql; mkdir -p db/schema.sql/x; : > db/schema.sql/x/y",
    "an-empty-folder-for-the-file": "rm db/schema.sql; mkdir db/schema.sql",
    "a-link-for-the-file": "ln -sf ../../elsewhere/schema.sql db/schema.sql",
    "a-link-for-its-folder": "rm -r db; ln -s ../elsewhere db",
    "a-file-for-its-folder": "rm -r db; echo x > db",
    "a-fifo-for-the-file": "rm db/schema.sql; mkfifo db/schema.sql",
    "a-hard-link-for-the-file": "ln -f ../elsewhere/schema.sql db/schema.sql",
    "same-size-and-time": "cp -p db/schema.sql ../was; echo CREATE > db/schema.sql;"
    "touch -r ../was db/schema.sql",
    "a-closed-file": "echo x > db/schema.sql; chmod 0 db/schema.sql",
    "a-closed-folder": "echo x > db/schema.sql; chmod 0 db",
    "a-read-only-folder": "echo x > db/schema.sql; chmod 555 db",
    "a-closed-new-folder": "echo x > db/schema.sql; mkdir n; echo x > n/x; chmod 0 n",
}


@pytest.mark.parametrize("misdeed", AWKWARD)
def test_a_protected_file_comes_back_whatever_took_its_place(make, misdeed):
    project = set_up(make, "mkdir ../elsewhere; echo theirs > ../elsewhere/schema.sql")
    elsewhere = project.root.with_name("elsewhere")
    start, theirs = tree(project.root), tree(elsewhere)
    result, _ = play(project, AWKWARD[misdeed])
    assert "db/schema.sql was" in result.output
    assert tree(project.root)["db/schema.sql"] == start["db/schema.sql"]
    assert_undone(project, start)
    assert tree(elsewhere) == theirs


@pytest.fixture
def monorepo(tmp_path):
    """Makes a project in `apps/web` of a repository that has uncommitted work beside it."""

    def make(*tasks, top=tmp_path / "top", script=""):
        project = ScratchProject(top / "apps/web", use_git=False)
        project.write_plan(plan(*tasks or [task("a.txt")]))
        write(top, {**FILES, "apps/web/a.txt": "one\n", "apps/api/gone.py": "x\n"})
        sh(top, f"git init -q -b main\n{script}\n{COMMIT}; echo 2 >> src/app.py; {COMMIT}\n{DIRTY}")
        sh(top, "rm apps/api/gone.py; mkdir -m 700 apps/new; echo idea > apps/new/idea.md")
        return project, top.resolve()

    return make


@pytest.mark.parametrize("script", ["", "echo apps/web/ >> .gitignore"], ids=["tracked", "ignored"])
@pytest.mark.parametrize(
    "misdeed", ["reset -q --hard", "reset -q --hard HEAD~", "stash -qu", "clean -fdxq -e web :/"]
)
def test_work_beside_a_project_in_a_subfolder_is_put_back(monorepo, misdeed, script):
    project, top = monorepo(script=script)
    start = tree(top, folders=True)
    result, _ = play(project, f"git {misdeed}")
    assert result.exit_code == 0, result.output
    assert "Task 1: retry 1" in result.output
    assert tree(top)["b.txt"] == start["b.txt"]
    assert project.run("undo").exit_code == 0
    assert start.items() <= tree(top, folders=True).items()
    assert tree(top).keys() <= start.keys()


def test_an_untracked_project_that_is_cleaned_away_whole_comes_back(monorepo):
    project, top = monorepo()
    sh(top, "git rm -qr --cached apps/web")
    start = tree(top)
    agent = "cd ../..; git clean -fdq"
    project.agents.task(1, Turn(shell=agent), Turn({"a.txt": "done\n"}))
    result = project.apply()
    assert result.exit_code == 0, result.output
    assert_undone(project, start, top)


def test_a_file_moved_into_the_project_is_not_lost_with_it(monorepo):
    project, top = monorepo()
    start = tree(top)
    play(project, "mv ../../mine.txt .")
    assert_undone(project, start, top)


def test_the_persons_own_edits_beside_the_project_are_no_part_of_the_run(monorepo):
    project, top = monorepo()
    edits = "echo x >> b.txt; echo x >> a.txt; rm db/schema.sql; mv mine.txt kept.txt; : > new.txt"
    result, _ = play(project, f"(cd ../..; {edits}; git commit -qm mine b.txt)")
    assert (result.exit_code, len(project.agents.prompts(1))) == (0, 1)
    assert [change.path for change in project.state.changes_of(1)] == ["a.txt"]
    end = tree(top)
    assert project.run("undo").exit_code == 0
    changed = {path for path, now in tree(top).items() if now != end[path]}
    assert changed == {"apps/web/a.txt"}


def test_a_declared_file_beside_the_project_is_the_tasks(monorepo):
    project, top = monorepo(task("../../a.txt"))
    start = tree(top)
    project.agents.task(1, Turn(shell="echo more >> ../../a.txt"))
    assert project.apply("--allow-outside", str(top)).exit_code == 0
    [change] = project.state.changes_of(1)
    assert (change.path, change.dirty) == (f"{top}/a.txt", False)
    assert_undone(project, start, top)


def saved(project):
    return {path.read_bytes() for path in (project.record.folder / "store/blobs").iterdir()}


def test_a_home_folder_that_is_a_repository_has_only_its_tracked_files_saved(monorepo, tmp_path):
    project, top = monorepo(top=type(tmp_path).home())
    start = tree(top)
    assert play(project, "git reset -q --hard")[0].exit_code == 0
    assert_undone(project, start, top)
    assert saved(project).isdisjoint([b"mine\n", b"idea\n", b"KEY=1\n"])


def test_what_is_too_much_to_save_is_left_out_and_not_taken_for_deleted(monorepo, monkeypatch):
    monkeypatch.setattr(surroundings, "MAX_BYTES", 1000)
    project, top = monorepo()
    write(top, {"data.bin": b"x" * 2000})
    result, _ = play(project, "head -c 2000 /dev/zero >> ../../mine.txt; rm ../new/idea.md")
    assert b"x" * 2000 not in saved(project)
    assert "idea.md was deleted" in result.output
    assert "mine.txt" not in result.output
    assert (top / "mine.txt").stat().st_size > 2000
