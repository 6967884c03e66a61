"""What counts as a change, whose work it touched, and what is covered."""

import os
import socket
import subprocess
import sys
import tracemalloc

import pytest

from paul_lint import PaulError
from paul_lint.workspace import watched
from support.trees import repository, tree, write

EDIT, STAGE = "echo mine >> a.txt", "echo mine >> a.txt; git add a.txt"
CRLF = "git config core.autocrlf true; rm a.txt; git checkout -q a.txt"
ROT13 = (
    "git config filter.r.clean 'tr a-z n-za-m'; echo 'a.txt filter=r' > .gitattributes;"
    "git add --renormalize .; git add -A; git commit -qm filter"
)
WORK = {
    "clean-edited": (":", "echo x >> a.txt", False, False),
    "clean-deleted": (":", "rm a.txt", False, False),
    "private-but-clean": ("chmod 600 a.txt", "rm a.txt", False, False),
    "touched-but-clean": ("touch -d 2001-01-01 a.txt", "rm a.txt", False, False),
    "converted-but-clean": (CRLF, "rm a.txt", False, False),
    "filtered-but-clean": (ROT13, "rm a.txt", False, False),
    "converted-and-reset": (f"{CRLF}; {EDIT}", "git checkout -q a.txt", True, True),
    "unstaged-edited": (EDIT, "echo x >> a.txt", True, False),
    "unstaged-deleted": (EDIT, "rm a.txt", True, True),
    "unstaged-reset": (EDIT, "git checkout -q a.txt", True, True),
    "unstaged-stashed": (EDIT, "git stash -q", True, True),
    "staged-edited": (STAGE, "echo x >> a.txt", True, False),
    "staged-chmod": (STAGE, "chmod 600 a.txt", True, False),
    "staged-reset": (STAGE, "git reset -q --hard", True, True),
    "reset-to-the-index": (f"{STAGE}; {EDIT}", "git checkout -q a.txt", True, True),
    "only-the-index-differs": (f"{STAGE}; echo one > a.txt", "echo x >> a.txt", True, False),
    "deletion-reset": ("rm a.txt", "git checkout -q a.txt", True, True),
    "executable-bit-reset": ("chmod +x a.txt", "chmod -x a.txt", True, True),
    "hidden-from-git": (
        f"git update-index --assume-unchanged a.txt; {EDIT}",
        "rm a.txt",
        True,
        True,
    ),
    "edited-and-committed": (EDIT, "echo x >> a.txt; git commit -qam x", True, False),
    "repository-removed": (":", "rm -rf .git a.txt", False, False),
    "no-repository": ("rm -rf .git", "echo x >> a.txt", True, False),
}


@pytest.mark.parametrize(("person", "agent", "dirty", "discarded"), WORK.values(), ids=WORK)
def test_uncommitted_work_is_told_from_committed(bench, person, agent, dirty, discarded):
    bench.sh(person)
    change = bench.act(agent)["a.txt"]
    assert (change.dirty, change.discarded) == (dirty, discarded)


def test_work_is_judged_by_the_head_of_each_snapshot_not_the_first(bench):
    bench.act("echo x >> a.txt; echo n > new.txt")
    assert bench.act("echo y >> a.txt")["a.txt"].dirty
    bench.sh("git add -A; git commit -qm mine")
    assert not any(change.dirty for change in bench.act("rm a.txt new.txt").values())


def test_a_repository_made_during_the_run_is_believed(plain):
    plain.act("echo x > a.txt; git init -q; git add -A; git commit -qm start")
    assert not plain.act("echo y >> a.txt")["a.txt"].dirty


def test_many_changes_are_judged_like_few(bench):
    bench.sh("for i in $(seq 150); do echo $i > src/$i; done; git add -A; git commit -qm many")
    bench.sh("echo mine > src/7")
    assert [path for path, change in bench.act("rm -r src").items() if change.dirty] == ["src/7"]


def test_untracked_and_loose_ignored_files_are_work(bench):
    bench.sh("echo KEY=1 > .env; echo mine > mine.txt")
    changes = bench.act("git clean -fdxq; echo n > new.txt")
    flags = {path: (c.kind, c.ignored, c.dirty, c.discarded) for path, c in changes.items()}
    assert flags == {
        ".env": ("deleted", True, True, True),
        "mine.txt": ("deleted", False, True, True),
        "new.txt": ("created", False, False, False),
    }


def test_committing_staging_and_touching_change_nothing(bench):
    bench.sh("echo x >> a.txt; echo n > new.txt")
    assert bench.act("touch b.txt; git add a.txt; git rm -q --cached b.txt; git commit -qm x") == {}
    assert bench.act("cp -p b.txt c; mv c b.txt; git add -A; git commit -qm y") == {}


def test_rewritten_rules_do_not_make_old_ignored_files_look_created(bench):
    bench.sh("mkdir build; echo o > build/out; echo l > old.log")
    assert list(bench.round_trip("rm .gitignore")) == [".gitignore"]
    before = bench.workspace.snapshot(())
    bench.sh("rm .gitignore")
    unfixed = bench.workspace.changes(before, bench.workspace.snapshot(()))
    assert [change.path for change in unfixed] == [".gitignore"]


def test_a_newly_ignored_folder_does_not_look_deleted(bench):
    bench.sh("mkdir cache; echo c > cache/c")
    before = bench.workspace.snapshot(())
    bench.sh("echo cache/ >> .gitignore")
    changes = bench.workspace.changes(before, bench.workspace.snapshot(()))
    assert [change.path for change in changes] == [".gitignore"]


def test_ignore_rules_are_read_as_git_reads_them(bench, scratch_home):
    write(scratch_home, {".config/git/ignore": "personal/\n"})
    rules = "\ufeffout/*\r\n!out/keep/\r\n/top\r\n"
    write(bench.root, {"src/.gitignore": rules, ".git/info/exclude": "*.local\n"})
    paths = [
        "personal/x",
        "src/out/drop/x",
        "src/out/keep/x",
        "src/out/y",
        "src/top",
        "top",
        "x.local",
    ]
    changes = bench.act("; ".join(f"mkdir -p $(dirname {p}); echo x > {p}" for p in paths))
    assert {path: change.ignored for path, change in changes.items()} == {
        "src/out/keep/x": False,
        "src/out/y": True,
        "src/top": True,
        "top": False,
        "x.local": True,
    }


def test_caches_are_no_change_even_without_a_rule(plain):
    script = "mkdir -p t/__pycache__ .c; : > t/__pycache__/x.pyc; : > .c/CACHEDIR.TAG"
    assert plain.act(f"{script}; echo '*' > .c/.gitignore") == {}


def test_a_cache_tag_cannot_hide_files_that_were_covered(plain):
    plain.sh("mkdir d; echo x > d/x")
    assert "d/x" in plain.round_trip("echo '*' > d/.gitignore; : > d/CACHEDIR.TAG; rm d/x")


@pytest.mark.parametrize("tracked", [":", "git add -f .paul/STATE.md; git commit -qm state"])
def test_the_paul_folder_is_covered_when_ignored(bench, tracked):
    write(bench.root, {".paul/STATE.md": "s", ".paul/phases/build/P.md": "p", ".paul/.env": "K=1"})
    bench.sh(f"echo .paul/ >> .gitignore; git commit -qam ignore; {tracked}")
    changes = bench.round_trip("git clean -fdxq; mkdir -p .paul/new; echo n > .paul/new/n")
    assert changes[".paul/phases/build/P.md"].ignored
    secrets = bench.workspace.secret_files(bench.workspace.snapshot(()))
    assert [path for path, _ in secrets] == [".paul/.env"]


@pytest.mark.parametrize(
    ("watch", "expected"),
    [
        ([], []),
        (["build/a.js"], ["build/a.js"]),
        (["build/new/n.js"], ["build/new/n.js"]),
        (["build/*.js"], ["build/a.js"]),
        (["build/**/*.js"], ["build/a.js", "build/new/n.js", "build/sub/b.js"]),
        (["build"], ["build/a.js", "build/c.css", "build/new/n.js", "build/sub/b.js"]),
        (["src", "*.js", ".git", "**/.git/*"], []),
    ],
)
def test_watched_paths_are_covered_when_ignored_but_not_folders_below_them(bench, watch, expected):
    names = ["a.js", "c.css", "sub/b.js", "__pycache__/x.js", "build/again.js", ".git/x.js"]
    write(bench.root / "build", dict.fromkeys(names[:-1], "old"))
    write(bench.root, {"src/build/z.js": "old", "build/sub/.git/x.js": "old"})
    script = (
        "find build src/build -type f -exec chmod 600 {} +; mkdir build/new; : > build/new/n.js"
    )
    assert list(bench.act(f"{script}; : > .git/x.js", watch)) == expected


def test_a_path_that_is_watched_only_later_does_not_look_created(bench, tmp_path):
    write(tmp_path, {"project/build/a.js": "a", "project/build/b.css": "b", "out/x": "x"})
    before = bench.workspace.snapshot(["build/*.js"])
    after = bench.workspace.snapshot(["build", f"{tmp_path}/out", "a.txt"], rules_of=before)
    assert bench.workspace.changes(before, after) == []
    assert bench.workspace.changes(after, before) == []


def test_outside_files_folders_and_globs(bench, tmp_path):
    out = tmp_path / "out"
    names = ["f", "other", "d/x", "d/junk/y", "g/1.conf", "g/2.txt", "g/sub/3.conf"]
    write(out, {**dict.fromkeys(names, "old"), "d/.gitignore": "junk/\n"})
    watch = [f"{out}/{name}" for name in ("f", "d", "g/*.conf", "fresh/deep/n")]
    script = f"cd ../out; for f in {' '.join(names)}; do echo new > $f; done"
    changes = bench.act(f"{script}; mkdir -p fresh/deep; : > fresh/deep/n", watch)
    assert list(changes) == [f"{out}/{name}" for name in ("d/x", "f", "fresh/deep/n", "g/1.conf")]
    bench.undo(changes)
    assert (out / "f").read_text() == "old"
    assert not (out / "fresh").exists()


def test_a_folder_around_the_project_leaves_out_the_project_and_the_run(bench, tmp_path):
    bench.store = tmp_path / "run/store"
    script = "echo x | tee a.txt ../sibling ../run/journal"
    assert list(bench.act(script, [str(tmp_path)])) == [f"{tmp_path}/sibling", "a.txt"]


def test_an_outside_folder_that_is_too_large_is_refused(bench, tmp_path, monkeypatch):
    write(tmp_path / "out", dict.fromkeys("abcd", ""))
    monkeypatch.setattr(watched, "MAX_OUTSIDE_FILES", 3)
    with pytest.raises(PaulError, match="more than 3 files"):
        bench.workspace.snapshot([f"{tmp_path}/out"])


ODD = [
    "a b",
    "zażółć.txt",
    "new\nline",
    "tab\t",
    '"q"',
    "-rf",
    ":(x)",
    "*",
    "[id]",
    "b\\s",
    "n" * 255,
]


@pytest.mark.parametrize("commit", [":", "git add -A; git commit -qm odd"])
def test_odd_names(bench, commit):
    names = [*ODD, os.fsdecode(b"caf\xe9")] if sys.platform == "linux" else ODD
    write(bench.root, {path: "x" for name in names for path in (f"src/{name}", f"{name}/{name}")})
    bench.sh(commit)
    changes = bench.round_trip("find . -name .git -prune -o -type f -exec rm {} +")
    assert {changes[f"{name}/{name}"].dirty for name in names} == {commit == ":"}


def test_pipes_and_sockets_are_left_alone_unless_they_took_a_files_place(bench, monkeypatch):
    monkeypatch.chdir(bench.root)
    bench.sh("mkdir u; mkfifo pipe u/pipe u/.gitignore")
    with socket.socket(socket.AF_UNIX) as server:
        server.bind("u/socket")
        assert list(bench.round_trip("rm a.txt; mkfifo a.txt")) == ["a.txt"]
    assert bench.workspace.capture("pipe") is None
    assert (bench.root / "u/pipe").is_fifo()
    assert (bench.root / "u/socket").is_socket()


@pytest.mark.parametrize("commit", [":", "git add big; git commit -qm big"])
def test_a_large_file_is_never_held_in_memory(bench, commit):
    bench.sh(f"truncate -s 24M big; {commit}; cp big ../big")
    tracemalloc.start()
    try:
        bench.undo(bench.act("echo x >> big"))
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    bench.sh("cmp big ../big")
    assert peak < 8 << 20


@pytest.mark.parametrize("folder", ["src", "untracked", "nested"])
def test_only_a_folder_that_was_closed_before_hides_its_files(bench, folder):
    (probe := bench.root.parent / "probe").touch(0)
    if os.access(probe, os.R_OK):
        pytest.skip("This user can read anything.")
    repository(bench.root / "nested", {"n": "n"})
    bench.sh(f"mkdir untracked; echo mine > {folder}/mine")
    assert list(bench.act(f"rm {folder}/mine; chmod 0 {folder}")) == [f"{folder}/mine"]
    bench.sh(f"echo mine > {folder}/mine; chmod 0 {folder}")
    assert list(bench.act("rm a.txt")) == ["a.txt"]
    assert bench.act(f"chmod 755 {folder}") == {}


def test_new_names_are_found_where_an_earlier_snapshot_has_looked(bench):
    workspace = bench.workspace
    last = workspace.snapshot(())
    for script, created in [
        (":", []),
        (": > src/deep/one", ["src/deep/one"]),
        ("mkdir src/sub; : > src/sub/two", ["src/sub/two"]),
        (": > src/sub/three", ["src/sub/three"]),
        ("mv src/deep ../away", []),
        (
            ": > ../away/four; mv ../away src/deep",
            [f"src/deep/{n}" for n in ("core.py", "four", "one")],
        ),
    ]:
        bench.sh(f"{script}; sleep 0.03")
        before, last = last, workspace.snapshot(())
        assert [c.path for c in workspace.changes(before, last) if not c.before] == created


def test_secret_files_are_the_loose_ignored_ones_and_env_files(bench):
    bench.sh("echo A=1 > .env.example; git add -A; git commit -qm example; mkdir build")
    bench.sh("echo K=2 > src/.env; echo t > x.log; echo b > build/b; echo u > u.txt")
    workspace = bench.workspace
    secrets = workspace.secret_files(workspace.snapshot(["build"]))
    assert {path: workspace.read(entry) for path, entry in secrets} == {
        ".env.example": b"A=1\n",
        "src/.env": b"K=2\n",
        "x.log": b"t\n",
    }


def test_the_file_that_the_run_prints_to_is_no_change(bench):
    program = (
        "import sys, pathlib; from paul_lint.workspace.workspace import Workspace;"
        "w = Workspace(*map(pathlib.Path, sys.argv[1:])); a = w.snapshot(());"
        "print('working', flush=True); print(w.changes(a, w.snapshot(())))"
    )
    with (bench.root / "run.txt").open("w") as log:
        subprocess.run(
            [sys.executable, "-c", program, bench.root, bench.store], stdout=log, check=True
        )
    assert tree(bench.root)["run.txt"][1] == b"working\n[]\n"


MOVES = {
    "git status -s; touch a.txt; git status -s; echo x >> b.txt; git tag t; git gc -q": set(),
    "git commit -q --allow-empty -m x": {"HEAD", "main"},
    "git switch -qc side": {"HEAD", "side"},
    "git switch -q --detach": {"HEAD"},
    "git branch index": {"refs/heads/index"},
    "echo x >> a.txt; git add a.txt": {"index"},
    "echo x >> a.txt; git stash -q": {"stash"},
    "git stash drop -q 'stash@{1}'": {"stash"},
    "rm -rf .git": {"HEAD", "main", "stash", "index"},
}


@pytest.mark.parametrize(("script", "moved"), MOVES.items())
def test_git_refs_differ_exactly_where_something_moved(bench, script, moved):
    bench.sh("for i in 1 2; do echo $i >> a.txt; git stash -q; done")
    workspace = bench.workspace
    before = workspace.git_refs()
    bench.sh(script)
    after = workspace.git_refs()
    assert {name for name in before | after if before.get(name) != after.get(name)} == moved
