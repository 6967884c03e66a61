"""Times snapshots against `git status` in generated repositories.

Usage: python tests/benchmarks/snapshots.py [--keep FOLDER] [--rounds N] [FILES ...]
"""

import argparse
import os
import resource
import shutil
import subprocess
import tempfile
import time
from pathlib import Path
from statistics import median

from paul_lint.workspace.workspace import Workspace


def make_repository(root, files):
    """A packed repository of small files, fifty to a folder."""
    root.mkdir(parents=True)
    stream = [b"commit refs/heads/main\ncommitter bench <bench@example.invalid> 0 +0000\ndata 0\n"]
    for number in range(files):
        path = b"src/p%d/m%d/f%d.py" % (number // 2000, number // 50, number)
        text = b"value = %d\n" % number * 20
        stream.append(b"M 644 inline %s\ndata %d\n%s\n" % (path, len(text), text))
    git(root, "init", "-q", "-b", "main")
    git(root, "fast-import", "--quiet", stdin=b"".join(stream))
    git(root, "reset", "-q", "--hard")


def git(root, *args, stdin=b""):
    subprocess.run(["git", *args], cwd=root, input=stdin, stdout=subprocess.DEVNULL, check=True)


def clocks():
    used = map(resource.getrusage, (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN))
    return time.perf_counter(), sum(usage.ru_utime + usage.ru_stime for usage in used)


def timed(work, *args):
    """Wall and processor milliseconds."""
    start = clocks()
    work(*args)
    return [(end - begin) * 1000 for begin, end in zip(start, clocks(), strict=True)]


def task(workspace):
    """All that the run loop asks of the workspace for a task that changes one file."""
    before = workspace.snapshot(["src/new.py"])
    workspace.git_refs()
    (workspace.root / "src/new.py").write_text("new = 1\n")
    after = workspace.snapshot(["src/new.py"], rules_of=before)
    workspace.git_refs()
    assert len(workspace.changes(before, after)) == 1
    assert not workspace.changes(after, workspace.snapshot(["src/new.py"], rules_of=before))
    (workspace.root / "src/new.py").unlink()


def measure(root, rounds):
    time.sleep(2)
    git(root, "status")
    times = {"git status": [], "first snapshot": [], "later snapshot": [], "task": []}
    store = root.with_name("store")
    for _ in range(rounds):
        shutil.rmtree(store, ignore_errors=True)
        workspace = Workspace(root, store)
        times["git status"].append(timed(git, root, "status"))
        times["first snapshot"].append(timed(workspace.snapshot, ()))
        times["later snapshot"].append(timed(workspace.snapshot, ()))
        times["task"].append(timed(task, workspace))
    for name, runs in times.items():
        wall, cpu = (median(run[clock] for run in runs) for clock in (0, 1))
        pairs = list(zip(runs, times["git status"], strict=True))
        ratios = [median(ours[clock] / theirs[clock] for ours, theirs in pairs) for clock in (0, 1)]
        print(
            f"  {name:15}{wall:7.0f} ms {ratios[0]:5.1f} ×   CPU {cpu:6.0f} ms {ratios[1]:5.1f} ×"
        )
    own = [os.stat(path) for path in store.rglob("*") if path.is_file()]
    disk = sum(status.st_size for status in own if status.st_nlink == 1)
    print(f"  new disk: {disk / (root / '.git/index').stat().st_size:.2f} × the index")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="*", type=int, default=[20_000, 200_000])
    parser.add_argument("--keep", type=Path, help="keep the repositories here, and reuse them")
    parser.add_argument("--rounds", type=int, default=7)
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        for files in args.files:
            root = (args.keep or Path(scratch)) / f"r{files}"
            if not root.exists():
                make_repository(root, files)
            print(f"{files:,} files")
            measure(root, args.rounds)


if __name__ == "__main__":
    main()
