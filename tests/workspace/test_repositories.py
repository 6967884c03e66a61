"""Whatever shape the repository has and whatever an agent does to it, the files come back."""

import pytest

from support.trees import tree

EDITS = """
echo more >> a.txt; rm b.txt; chmod 600 src/app.py; mkdir -p new/sub; echo n > new/sub/n.txt
ln -s a.txt link; rm -r src/deep
"""
COMMIT = "git add -A; git commit -qm more"
DIRTY = """
echo stashed >> a.txt; git stash -q; echo staged >> a.txt; git add a.txt; echo unstaged >> a.txt
echo unstaged >> b.txt; echo mine > untracked.txt; echo KEY=1 > .env; echo log > src/x.log
"""
OTHER = "git init -q -b main ../other; echo lib > ../other/lib.txt; (cd ../other; " + COMMIT + ")"
CRLF = r"printf 'x\r\ny\r\n' > b.txt"

SHAPES = {
    "clean": "",
    "dirty": DIRTY,
    "private-files": "chmod 600 b.txt src/deep/core.py; chmod 664 a.txt; git status -s",
    "private-umask": "chmod -R go-rwx .; git status -s",
    "autocrlf": "git config core.autocrlf true; rm a.txt b.txt; git checkout -q .",
    "autocrlf-since-unset": f"{CRLF}; git -c core.autocrlf=true add -A; git commit -qm crlf",
    "eol-attribute": f"echo '* text=auto' > .gitattributes; {CRLF}; {COMMIT}",
    "ident": f"echo 'b.txt ident' > .gitattributes; echo '$Id$' > b.txt; {COMMIT}; rm b.txt;"
    "git checkout -q .",
    "same-size-filter": "git config filter.r.clean 'tr a-z n-za-m'; git config filter.r.smudge "
    f"'tr a-z n-za-m'; echo '*.txt filter=r' > .gitattributes; git add --renormalize .; {COMMIT}",
    "utf-16": "echo 'b.txt working-tree-encoding=UTF-16LE' > .gitattributes;"
    rf"printf 'x\0\n\0' > b.txt; {COMMIT}",
    "assume-unchanged": "git update-index --assume-unchanged a.txt b.txt; echo TWO > b.txt",
    "skip-worktree": "git update-index --skip-worktree a.txt b.txt; echo TWO > b.txt",
    "sparse-index": f"mkdir new; echo k > new/k; {COMMIT};"
    "git sparse-checkout set --sparse-index src",
    "split-index": "git update-index --split-index; echo x >> b.txt; git add b.txt",
    "index-version-4": "git update-index --index-version 4 --untracked-cache; git status -s",
    "intent-to-add": "echo soon > soon.txt; : > empty.txt; git add -N soon.txt empty.txt",
    "merge-conflict": f"git switch -qc side; echo s > b.txt; {COMMIT}; git switch -q main;"
    f"echo m > b.txt; {COMMIT}; ! git merge side",
    "lax-settings": "git config core.trustctime false; git config core.filemode false;"
    "git config core.checkStat minimal; git config status.showUntrackedFiles no",
    "detached": "git switch -q --detach",
    "unborn": "rm -rf .git; git init -q; git add a.txt src",
    "unborn-without-index": "rm -rf .git; git init -q",
    "sha-256": f"rm -rf .git; git init -q --object-format=sha256; {COMMIT}",
    "linked-worktree": "git worktree add -q ../linked; cd ../linked",
    "shared-clone": "git clone -q --shared . ../clone; cd ../clone",
    "partial-clone": "git config uploadpack.allowFilter true;"
    "git clone -q --filter=blob:none file://$PWD ../clone; cd ../clone",
    "lost-object": "o=$(git rev-parse :b.txt); rm -f .git/objects/${o:0:2}/${o:2}",
    "many-loose-objects": f"{CRLF}; git -c core.autocrlf=true add -A; git commit -qm crlf;"
    "o=$(git rev-parse :a.txt); rm -f .git/objects/${o:0:2}/${o:2};"
    "mkdir -p .git/objects/17; touch .git/objects/17/$(printf %036d 0){10..40}",
    "copied-and-stale": f"mkdir m; for i in $(seq 250); do echo $i > m/$i; done; {COMMIT};"
    "cp -r . ../copy; cd ../copy",
    "subfolder": f"mkdir app; git mv a.txt b.txt src app; {COMMIT}; cd app",
    "untracked-subfolder": "mkdir app; cp -r a.txt b.txt src app; cd app",
    "ignored-subfolder": "mkdir build; cp -r a.txt b.txt src build; cd build",
    "new-line-in-the-root": "mv ../project $'../pro\\nject'; cd $'../pro\\nject'",
    "no-git": "rm -rf .git",
}
AGENTS = {
    "clean": "git clean -fdxq",
    "reset": "git reset -q --hard",
    "stash": "git stash -q --all",
    "commit": f"{EDITS}\n{COMMIT}",
    "switch": "git switch -q --orphan empty --discard-changes",
    "gc": f"{EDITS}\nrm -r .git/refs/* .git/logs .git/index; git gc -q --prune=now",
    "remove-git": f"{EDITS}\nrm -rf .git",
    "new-git": f"{EDITS}\nrm -rf .git; git init -q; {COMMIT}",
    "break-git": f"{EDITS}\necho junk > .git/index; echo junk > .git/HEAD",
    "leave-a-lock": f"{EDITS}\ntouch .git/index.lock",
    "ignore-all": f"echo '*' > .gitignore; echo '*' > src/.gitignore\n{EDITS}",
    "exclude-all": f"echo '*' > .git/info/exclude\n{EDITS}",
    "assume-unchanged": f"git update-index --assume-unchanged src/app.py\n{EDITS}",
    "nested-init": "git init -q src/inner; echo x > src/inner/x; git init -q src/deep",
    "remove-all": "find . -mindepth 1 -delete",
}
NESTED = {
    "submodule": f"{OTHER}; git -c protocol.file.allow=always submodule add -q ../other lib;"
    + COMMIT,
    "untracked": f"{OTHER}; mv ../other lib",
    "ignored": f"{OTHER}; mv ../other lib; echo lib/ >> .gitignore; {COMMIT}",
    "inside-no-git": f"{OTHER}; mv ../other lib; rm -rf .git",
    "other-hash": "git init -q --object-format=sha256 lib; echo lib > lib/lib.txt;"
    f"(cd lib; {COMMIT})",
}


@pytest.fixture(scope="module")
def old(old_projects):
    scripts = {f"shape {name}": script for name, script in SHAPES.items()}
    scripts |= {f"agent {name}": DIRTY for name in AGENTS}
    scripts |= {f"nested {name}": script for name, script in NESTED.items()}
    return old_projects(scripts | {"quiet": DIRTY, "forged": "", "beside": f"{DIRTY}cd src"})


@pytest.mark.parametrize("shape", SHAPES)
def test_edits_are_seen_and_taken_back_in_any_repository(old, shape):
    bench = old[f"shape {shape}"]
    changes = bench.round_trip(EDITS)
    assert {"a.txt", "b.txt", "new/sub/n.txt", "link", "src/deep/core.py"} <= set(changes)
    assert bench.round_trip(":") == {}
    assert len(bench.round_trip("find . -name .git -prune -o -type f -exec rm {} +")) >= 4


@pytest.mark.parametrize("agent", AGENTS)
def test_a_dirty_tree_survives_what_an_agent_does_with_git(old, agent):
    assert old[f"agent {agent}"].round_trip(AGENTS[agent])


@pytest.mark.parametrize("kind", NESTED)
def test_nested_repositories_are_covered_and_judged_by_their_own_head(old, kind):
    bench = old[f"nested {kind}"]
    bench.sh("echo mine > lib/mine.txt; echo own.txt > lib/.gitignore; echo o > lib/own.txt")
    changes = bench.round_trip("echo x >> lib/lib.txt; rm lib/mine.txt lib/own.txt; : > lib/a.log")
    # Blobs named by another hash cannot be compared, so they count as work.
    assert changes["lib/lib.txt"].dirty == (kind == "other-hash")
    assert changes["lib/mine.txt"].discarded
    assert changes["lib/own.txt"].ignored
    assert not changes["lib/a.log"].ignored
    assert "lib/lib.txt" in bench.round_trip("rm -rf lib")


def test_the_repository_is_not_written_to_and_its_programs_are_not_run(old):
    bench = old["quiet"]
    bench.sh(
        """
        printf '#!/bin/sh\\ntouch "%s/../ran"\\n' "$PWD" > .git/spy; chmod +x .git/spy
        for hook in post-index-change reference-transaction; do cp .git/spy .git/hooks/$hook; done
        echo '* filter=spy' > .git/info/attributes
        for key in core.fsmonitor filter.spy.clean diff.external; do
            git config $key "$PWD/.git/spy"; git config --global $key "$PWD/.git/spy"
        done
        git config --global core.hooksPath "$PWD/.git/hooks"
        """
    )
    start = tree(bench.root / ".git")
    bench.round_trip(EDITS)
    assert bench.workspace.git_refs()
    assert tree(bench.root / ".git") == start
    assert not (bench.root.parent / "ran").exists()


SAME_SIZE = "cp -p a.txt ../was; echo ONE > a.txt; touch -r ../was a.txt"


def test_an_edit_that_keeps_size_and_time_is_seen_in_an_old_file(old):
    assert list(old["forged"].round_trip(SAME_SIZE)) == ["a.txt"]


def test_edits_within_the_second_of_the_last_are_each_seen(bench):
    for text in ("ONE", "uno", "UNO"):
        change = bench.act(SAME_SIZE.replace("ONE", text))["a.txt"]
        assert bench.workspace.read(change.after) == f"{text}\n".encode()
    assert bench.act("chmod 600 b.txt")["b.txt"].after.mode == 0o600


def test_variables_inherited_from_a_hook_are_not_followed(bench, tmp_path, monkeypatch):
    bench.sh(OTHER)
    other = tmp_path / "other"
    start = tree(other, git=True)
    monkeypatch.setenv("GIT_DIR", str(other / ".git"))
    monkeypatch.setenv("GIT_WORK_TREE", str(other))
    monkeypatch.setenv("GIT_INDEX_FILE", str(other / ".git/index"))
    monkeypatch.setenv("GIT_OBJECT_DIRECTORY", str(other / ".git/objects"))
    monkeypatch.setenv("GIT_LITERAL_PATHSPECS", "1")
    monkeypatch.setenv("GIT_CONFIG_PARAMETERS", "'core.trustctime'='false'")
    assert not bench.round_trip(EDITS)["a.txt"].dirty
    assert tree(other, git=True) == start


def test_snapshots_outlive_the_users_garbage_collection(bench):
    bench.sh("echo staged > b.txt; git add b.txt")
    start = tree(bench.root)
    changes = bench.act(EDITS)
    bench.sh("git add -A; git commit -q --amend -m new; git reflog expire --expire=now --all")
    bench.sh("git gc -q --prune=now")
    bench.undo(changes)
    assert tree(bench.root) == start


def test_beside_a_subfolder_only_discarded_work_is_a_change(old):
    bench = old["beside"]
    top = bench.root.parent
    assert bench.act("echo x >> ../b.txt; echo x >> ../.gitignore; echo x > ../new.txt") == {}
    start = tree(top)
    changes = bench.act("git stash -q --all; echo x >> app.py")
    lost = (".env", ".gitignore", "a.txt", "b.txt", "new.txt", "untracked.txt")
    assert set(changes) == {"app.py", "x.log", *(f"{top}/{name}" for name in lost)}
    bench.undo(changes)
    assert tree(top) == start


def test_a_subfolder_has_its_repositorys_rules_and_head(bench, bench_at):
    inner = bench_at(bench.root / "src")
    changes = inner.act("echo x >> ../a.txt; echo x >> app.py; echo x > y.log")
    assert {path: change.ignored for path, change in changes.items()} == {
        "app.py": False,
        "y.log": True,
    }
    assert not changes["app.py"].dirty
