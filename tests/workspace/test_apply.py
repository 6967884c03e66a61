"""Putting files back, also over what an agent planted and after a fault."""

import errno
import os
import pathlib
import random
import shutil
import time

import pytest

from paul_lint import Change, PaulError
from support.trees import sh, tree, write

SWAPS = {
    "file-to-folder": "rm a.txt; mkdir -p a.txt/x/empty; echo y > a.txt/x/y",
    "folder-to-file": "rm -r src; echo x > src",
    "file-to-link": "ln -sf ../outside/app.py a.txt",
    "folder-to-link": "rm -r src; ln -s ../outside src",
    "folder-to-looping-link": "rm -r src; ln -s src src",
    "folder-moved-and-linked": "mv src moved; ln -s moved src",
    "hard-link": "ln -f ../outside/app.py a.txt",
    "new-folders": "mkdir -p n/e/w src/n kept/n; : > n/e/w/f; : > src/n/f; : > kept/n/f",
    "private-folder-removed": "rm -r src",
    "special-bits": "chmod 4750 a.txt; chmod 0 b.txt",
}


@pytest.mark.parametrize("script", SWAPS.values(), ids=SWAPS)
def test_swaps_are_taken_back_and_redone_without_touching_the_outside(bench, tmp_path, script):
    write(tmp_path, {"outside/app.py": "theirs"})
    bench.sh("mkdir kept; chmod 700 src/deep")
    start, outside = tree(bench.root, folders=True), tree(tmp_path / "outside", folders=True)
    changes = bench.act(script)
    bench.sh("chmod u+r b.txt")
    for _ in range(2):
        bench.undo(changes)
        assert tree(bench.root, folders=True) == start
    bench.workspace.apply(list(changes.values()))
    assert {path: bench.workspace.capture(path) for path in changes} == {
        path: change.after for path, change in changes.items()
    }
    assert tree(tmp_path / "outside", folders=True) == outside


def displaced(bench):
    found = tree(bench.store / "displaced")
    return {path.partition("/")[2]: content for path, (_, content) in found.items()}


def test_one_file_is_put_back_through_a_planted_link_without_following_it(bench, tmp_path):
    write(tmp_path, {"outside/app.py": "theirs"})
    changes = bench.act("rm -r src; ln -s ../outside src")
    assert bench.workspace.capture("src/app.py") is None
    bench.workspace.apply([changes["src/app.py"].reversed()])
    assert not (bench.root / "src").is_symlink()
    assert (bench.root / "src/app.py").read_text() == "print()\n"
    assert (tmp_path / "outside/app.py").read_text() == "theirs"
    assert displaced(bench) == {"src": "../outside"}


def test_a_removal_does_not_follow_a_link_planted_later(bench, tmp_path):
    write(tmp_path, {"outside/f": "x\n"})
    changes = bench.act("mkdir n; echo x > n/f")
    bench.sh("rm -r n; ln -s ../outside n")
    bench.undo(changes)
    assert (tmp_path / "outside/f").exists()


def test_bytes_in_the_way_are_saved_under_their_names(bench):
    start = tree(bench.root)
    changes = bench.act("echo x >> a.txt; rm b.txt; echo n > n.txt")
    bench.sh("echo later > a.txt; mkdir b.txt; echo inner > b.txt/i; echo also > n.txt")
    bench.undo(changes)
    assert tree(bench.root) == start
    assert displaced(bench) == {"a.txt": b"later\n", "b.txt/i": b"inner\n", "n.txt": b"also\n"}


def test_stored_bytes_take_the_mode_of_their_model_or_of_a_new_file(bench):
    bench.sh("chmod 640 a.txt; : > reference")
    workspace = bench.workspace
    old = workspace.capture("a.txt")
    assert workspace.store(b"one\n", old) == old
    new = workspace.store(b"new", None)
    workspace.apply([Change("a.txt", old, workspace.store(b"x", old)), Change("d/n", None, new)])
    found = tree(bench.root)
    assert (found["a.txt"], found["d/n"]) == (("0o640", b"x"), (found["reference"][0], b"new"))
    assert workspace.size(new) == 3


class Killed(BaseException):
    pass


@pytest.mark.parametrize("fault", [OSError(errno.ENOSPC, "No space left on device"), Killed()])
def test_a_fault_at_any_write_is_mended_by_doing_the_step_again(bench, monkeypatch, fault):
    bench.sh("echo mine >> b.txt; git update-index --assume-unchanged a.txt; echo u > u.txt")
    start, replace, countdown = tree(bench.root), pathlib.Path.replace, 0

    def failing(path, target):
        nonlocal countdown
        if (countdown := countdown - 1) == 0:
            if isinstance(fault, Killed):  # A killed process tidies nothing up.
                patch.setattr(pathlib.Path, "unlink", lambda *_, **__: None)
                for index in bench.store.glob("git/*.index"):
                    index.with_suffix(".index.lock").touch()
            raise fault
        return replace(path, target)

    def persistently(step):
        try:
            return step()
        except (PaulError, Killed) as error:
            assert isinstance(error, Killed) or "No space left" in str(error)
            patch.undo()
            return step()

    for point in range(1, 100):
        shutil.rmtree(bench.store, ignore_errors=True)
        with monkeypatch.context() as patch:
            countdown = point
            patch.setattr(pathlib.Path, "replace", failing)
            before = persistently(lambda: bench.workspace.snapshot(()))
            bench.sh("rm -r src/deep u.txt; echo x > src/deep; git checkout -q b.txt")
            after = persistently(lambda b=before: bench.workspace.snapshot((), rules_of=b))
            changes = persistently(lambda b=before, a=after: bench.workspace.changes(b, a))
            persistently(lambda c=changes: bench.workspace.apply([x.reversed() for x in c]))
        assert tree(bench.root) == start
        if countdown > 0:
            break
    assert 10 < point < 99


def test_a_staging_file_left_by_a_kill_is_no_change(bench):
    assert bench.act("echo half > src/.app.py.paul-lint-tmp") == {}


@pytest.mark.parametrize("damage", ["rm", "truncate -s 0"])
def test_a_damaged_store_is_an_error_and_changes_nothing(bench, damage):
    bench.sh("echo mine >> a.txt")
    changes = bench.act("echo x >> a.txt; echo n > new.txt")
    end = tree(bench.root)
    sh(bench.store / "blobs", f"{damage} {changes['a.txt'].before.blob}")
    with pytest.raises(PaulError, match="damaged"):
        bench.undo(changes)
    assert tree(bench.root) == end


def test_objects_are_copied_where_they_cannot_be_linked(bench, monkeypatch):
    def refuse(*_):
        raise OSError(errno.EXDEV, "Invalid cross-device link")

    monkeypatch.setattr(os, "link", refuse)
    bench.sh("git gc -q; echo x >> b.txt; git commit -qam loose")
    assert len(bench.round_trip("rm -rf .git a.txt b.txt")) == 2


NAMES = ["a.txt", "b.txt", "src", "deep", "app.py", "x.log", "ż ó", "n\nl"]
GIT = [
    "add -A",
    "commit -qam x",
    "reset -q --hard",
    "stash -qu",
    "clean -fdxq",
    "gc -q --prune=now",
]


def mutate(root, rng):
    """One random edit. Whatever is in its way is removed, so kinds of files get swapped."""
    path = root.joinpath(
        *rng.choices(NAMES[:-3] + NAMES[-2:], k=rng.randint(0, 2)), rng.choice(NAMES)
    )
    action = rng.choice(["write", "write", "link", "remove", "chmod", "git"])
    if action == "git":
        sh(root, f"git {rng.choice(GIT)} || true")
        return
    for folder in reversed(path.relative_to(root).parents[:-1]):
        if (root / folder).is_symlink() or not (root / folder).is_dir():
            (root / folder).unlink(missing_ok=True)
            (root / folder).mkdir()
    if action == "chmod":
        if path.is_file() and not path.is_symlink():
            path.chmod(rng.choice([0o600, 0o644, 0o755, 0o640]))
        return
    if path.is_dir() and not path.is_symlink():
        shutil.rmtree(path)
    elif action != "write" or path.is_symlink():
        path.unlink(missing_ok=True)
    if action == "write":
        path.write_bytes(rng.choice([b"", b"one\n", b"two\n", b"one\r\n", rng.randbytes(4)]))
    elif action == "link":
        path.symlink_to(rng.choice(["..", "src", "a.txt", "nowhere"]))


STARTS = ["", "git config core.autocrlf true", "rm -rf .git", "git update-index --split-index"]
SEEDS = range(int(os.environ.get("SNAPSHOT_SEEDS", "12")))


@pytest.fixture(scope="module")
def old(old_projects):
    start = "echo 'x.log' > .gitignore; git commit -qam rules;"
    return old_projects({seed: start + STARTS[seed % len(STARTS)] for seed in SEEDS})


@pytest.mark.parametrize("seed", SEEDS)
def test_any_two_snapshots_of_random_edits_lead_to_each_other(old, seed):
    bench, rng, history = old[seed], random.Random(seed), []
    workspace, rules = bench.workspace, None
    for _ in range(4):
        for _ in range(rng.randint(0, 8)):
            mutate(bench.root, rng)
        time.sleep(rng.choice([0, 0.03]))  # Young and settled timestamps take different paths.
        workspace = rng.choice([workspace, workspace, bench.workspace])
        history.append((workspace.snapshot((), rules_of=rules), tree(bench.root)))
        rules = history[0][0]
    here = history[-1]
    for there in rng.sample(history, len(history)):
        changes = workspace.changes(there[0], here[0])
        differing = {p for p in here[1] | there[1] if here[1].get(p) != there[1].get(p)}
        assert [change.path for change in changes] == sorted(differing)
        workspace.apply([change.reversed() for change in changes])
        assert tree(bench.root) == there[1]
        here = there
