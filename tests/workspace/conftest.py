import os
import time

import pytest

from paul_lint.workspace.workspace import Workspace
from support.trees import repository, sh, tree

FILES = {
    ".gitignore": "*.log\n.env\nbuild/\n",
    "a.txt": "one\n",
    "b.txt": "two\n",
    "src/app.py": "print()\n",
    "src/deep/core.py": "CORE = 1\n",
}


class Bench:
    """A project and a store. Each use of `workspace` opens it anew, as a later process would."""

    def __init__(self, root, store):
        self.root, self.store = root, store

    @property
    def workspace(self):
        return Workspace(self.root, self.store)

    def sh(self, script):
        return sh(self.root, script)

    def act(self, script, watch=()):
        """The changes that a script makes, by path."""
        workspace = self.workspace
        before = workspace.snapshot(watch)
        self.sh(script)
        after = workspace.snapshot(watch, rules_of=before)
        return {change.path: change for change in self.workspace.changes(before, after)}

    def undo(self, changes):
        self.workspace.apply([change.reversed() for change in changes.values()])

    def round_trip(self, script, watch=()):
        """Like `act`, and checks that exactly what changed is reported and can be taken back."""
        start = tree(self.root)
        changes = self.act(script, watch)
        end = tree(self.root)
        assert set(changes) == {p for p in start.keys() | end.keys() if start.get(p) != end.get(p)}
        self.undo(changes)
        assert tree(self.root) == start
        return changes


@pytest.fixture
def bench_at(tmp_path):
    return lambda root: Bench(root, tmp_path / "store")


@pytest.fixture
def bench(tmp_path, bench_at):
    return bench_at(repository(tmp_path / "project", FILES))


@pytest.fixture
def plain(tmp_path, bench_at):
    """A project with no repository."""
    (tmp_path / "project").mkdir()
    return bench_at(tmp_path / "project")


@pytest.fixture(scope="session")
def old_projects(tmp_path_factory):
    """Makes projects from shell scripts, and waits once until git alone vouches for their files.

    The first snapshot looks at very young files directly, so a project that was only
    just made would leave the usual path untested.
    """

    def make(scripts):
        benches = {}
        for name, script in scripts.items():
            place = tmp_path_factory.mktemp("old")
            root = repository(place / "project", FILES)
            moved = sh(root, f"{{\n{script or ':'}\n}} >&2; pwd -P").removesuffix("\n")
            benches[name] = Bench(type(root)(moved), place / "store")
        time.sleep(2.1)
        for bench in benches.values():
            for index in bench.store.parent.rglob("index"):
                os.utime(index)
        return benches

    return make
