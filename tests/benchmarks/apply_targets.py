"""Measures what `paul-lint apply` costs beyond its agents, as whole processes.

It is a part of targets.py.
"""

import contextlib
import json
import os
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import median
from typing import NamedTuple

sys.path.insert(0, str(Path(__file__).parents[1]))

from paul_lint.testing.mock_model import MockModel
from paul_lint.testing.scratch import PLAN
from support.plans import plan, task
from support.trees import write

FURTHER_TASKS = 10
SLEEP = 5
PASS = {"verdict": "pass", "reason": "It is there."}
WRITE_ITS_FILE = 'file=$(grep -o -m1 "WRITE [^ ]*"); echo done > "${file#WRITE }"'
PRINT_1_GB = "yes 'a line of output, as a chatty test run prints it' | head -c 1000000000"
NAMES = ("apples", "bridges", "clouds", "drums")
# A process inherits its parent's peak memory, so a small one starts and measures each command.
LAUNCHER = """
import os, sys, time
start = time.perf_counter()
_, status, usage = os.wait4(os.posix_spawnp(sys.argv[1], sys.argv[1:], os.environ), 0)
print(f"\\n{time.perf_counter() - start} {usage.ru_maxrss}", end="")
sys.exit(status != 0)
"""


class Timing(NamedTuple):
    seconds: float
    megabytes: float
    """The peak memory of the process, or of its largest descendant."""
    stdout: str


class Bench:
    """A project whose commands run with a scratch HOME and state folder."""

    def __init__(self, program, root):
        self.program, self.root = program, root
        self.state = root.with_name(f"{root.name}-state")
        home = root.with_name("home")
        for folder in (root, home):
            folder.mkdir(parents=True, exist_ok=True)
        kept = {name: value for name, value in os.environ.items() if name.startswith("PYTHON")}
        self.env = kept | {
            "PATH": os.environ["PATH"],
            "HOME": str(home),
            "GIT_CONFIG_NOSYSTEM": "1",
            "PAUL_LINT_STATE_DIR": str(self.state),
        }

    def time(self, *argv):
        launcher = (sys.executable, "-I", "-S", "-c", LAUNCHER)
        with tempfile.TemporaryFile() as output:
            streams = {"stdin": subprocess.DEVNULL, "stdout": output}
            done = subprocess.run([*launcher, *argv], cwd=self.root, env=self.env, **streams)
            output.seek(0)
            stdout, _, figures = output.read().decode(errors="replace").rpartition("\n")
        if done.returncode:
            raise SystemExit(f"{argv} failed in {self.root}:\n{stdout[-3000:]}")
        seconds, peak = map(float, figures.split())
        return Timing(seconds, peak / (2**20 if sys.platform == "darwin" else 2**10), stdout)

    def git(self, *args):
        identity = ("-c", "user.name=bench", "-c", "user.email=bench@example.invalid")
        return self.time("git", *identity, "-c", "gc.auto=0", *args)

    def paul_lint(self, *args):
        return self.time(self.program, *args)

    def prepare(self, tasks, agent=WRITE_ITS_FILE, delegation="claude"):
        """A plan with no run yet, for a shell script that stands in for both agents."""
        executor = {"argv": ["sh", "-c", agent], "review-argv": ["echo", json.dumps(PASS)]}
        settings = {"executors": {"claude": executor, "codex": executor}} if agent else {}
        for folder in (self.state, self.root / ".paul", self.root / "out"):
            shutil.rmtree(folder, ignore_errors=True)
        (self.root / "out").mkdir()
        text = plan(*tasks, delegation=delegation)
        write(self.root, {PLAN: text, ".paul/paul-lint.yaml": json.dumps(settings)})

    def apply(self, *args):
        return self.paul_lint("apply", PLAN, *args)


def writing(count):
    paths = (f"out/note{number}.txt" for number in range(count))
    return [task(path, action=f"WRITE {path} now.") for path in paths]


def sources(count):
    """Small files that all differ, fifty to a folder."""
    return {f"src/p{n // 2000}/m{n // 50}/f{n}.py": f"value = {n}\n" * 20 for n in range(count)}


def repository(program, folder, files, objects):
    """It is made by `git add -A; git commit`, or is there from an earlier call."""
    bench = Bench(program, folder / f"{objects}-{files}")
    if not (done := bench.root / ".git/done").exists():
        write(bench.root, sources(files))
        bench.git("init", "-q", "-b", "main")
        bench.git("add", "-A")
        bench.git("commit", "-q", "--allow-empty", "-m", "Start")
        if objects == "packed":
            bench.git("gc", "-q")
        done.touch()
    return bench


def settle(bench):
    """Let the files grow old, and git note that they have."""
    time.sleep(2)
    bench.git("status")


def further_task(bench, files, rounds):
    """The difference between a long plan and one of a single task, less the bare commands."""
    status, each = [], []
    for _ in range(rounds):
        status.append(bench.git("status").seconds)
        bench.prepare(writing(1))
        one = bench.apply("--judge", "off").seconds
        bench.prepare(writing(1 + FURTHER_TASKS))
        many = bench.apply("--judge", "off").seconds
        agent = bench.time("sh", "-c", f"echo WRITE out/x | {{ {WRITE_ITS_FILE}; }}").seconds
        check = bench.time("bash", "-c", "test -f out/x").seconds
        each.append((many - one) / FURTHER_TASKS - agent - check)
    ours, git = median(each) * 1000, median(status) * 1000
    return (
        f"Each further task, {files:,} files",
        f"at most 4 × `git status` + 30 ms = {4 * git + 30:.0f} ms",
        f"{ours:.0f} ms",
        ours <= 4 * git + 30,
    )


def first_snapshot(bench, what, rounds, spoil=lambda: None):
    """From the run's first event to the one that follows its first snapshot."""
    ratios = []
    for _ in range(rounds):
        bench.prepare(writing(1))
        spoil()
        status = bench.git("--no-optional-locks", "status").seconds
        bench.apply("--judge", "off")
        [journal] = bench.state.rglob("journal.jsonl")
        events = map(json.loads, reversed(journal.read_text().splitlines()))
        first = {event["event"]: event["at"] for event in events}
        ratios.append((first["window_opened"] - first["run_started"]) / status)
    stored = (path.stat() for path in bench.state.rglob("*") if path.is_file())
    disk = sum(status.st_size for status in stored if status.st_nlink == 1)
    indexes, ratio = disk / (bench.root / ".git/index").stat().st_size, median(ratios)
    return (
        f"First snapshot, {what}",
        "at most 6 × `git status`; new disk of one index",
        f"{ratio:.1f} ×; {indexes:.2f} indexes",
        ratio <= 6 and indexes < 1.25,
    )


def just_written(bench, files, rounds):
    def spoil():
        write(bench.root, sources(files))
        bench.git("add", "src")

    return first_snapshot(bench, f"{files:,} files just written", rounds, spoil)


def loud(bench):
    for who, agent, verify in (
        ("An agent", f"{WRITE_ITS_FILE}; sh out/test.sh", None),
        ("A verify command", WRITE_ITS_FILE, "sh out/test.sh"),
    ):
        bench.prepare([task("out/a.txt", verify, "WRITE out/a.txt now.")], agent)
        write(bench.root, {"out/test.sh": f"{PRINT_1_GB} && : > out/printed"})
        peak = bench.apply("--judge", "off").megabytes
        assert (bench.root / "out/printed").exists(), f"{who} did not print it all."
        yield f"{who} that prints 1 GB", "under 150 MB", f"{peak:.0f} MB", peak < 150


def parallel(bench, who, agent):
    seconds = {}
    for mode in ("auto", "parallel"):
        paths = (f"out/{name}.txt" for name in NAMES)
        bench.prepare([task(path, action=f"WRITE {path} now.") for path in paths], agent, mode)
        seconds[mode] = bench.apply().seconds
    gain = seconds["auto"] / seconds["parallel"]
    return (
        f"Four independent {SLEEP}-second tasks in parallel, {who}",
        "at least 3.3 × sooner",
        f"{gain:.2f} × ({seconds['auto']:.1f} s to {seconds['parallel']:.1f} s)",
        gain >= 3.3,
    )


def parallel_with_real_agents(bench, agents):
    with MockModel(Path(bench.env["HOME"])) as model:
        model.on("# Review:", {"json": PASS})
        for path in (f"out/{name}.txt" for name in NAMES):
            model.on(f"WRITE {path}", {"sleep": SLEEP}, {"write": path, "text": "done\n"})
        bench.env |= model.env | {"PATH": f"{agents.resolve()}{os.pathsep}{bench.env['PATH']}"}
        return parallel(bench, "real CLIs and the mock model", None)


def rows(program, *, quick=False, keep=None, agents=None, rounds=5):
    """Each row is (work, target, measured, met). `keep` holds the repositories between calls."""
    program = os.path.abspath(shutil.which(program) or program)
    with contextlib.nullcontext(keep) if keep else tempfile.TemporaryDirectory() as name:
        folder = Path(name).resolve()
        settle(small := repository(program, folder, 100, "loose"))
        yield further_task(small, 100, rounds)
        for files in (20_000,) if quick else (20_000, 200_000):
            for objects in ("packed", "loose"):
                settle(bench := repository(program, folder, files, objects))
                yield first_snapshot(bench, f"{files:,} files, {objects} objects", rounds)
                if objects == "packed":
                    yield further_task(bench, files, rounds)
            if files == 20_000:
                yield just_written(bench, files, rounds)
        yield from loud(small)
        yield parallel(small, "a script as the agent", f"sleep {SLEEP}; {WRITE_ITS_FILE}")
        if agents:
            yield parallel_with_real_agents(small, Path(agents))


def print_table(rows):
    print("| Work | Target | Measured | Met |\n|---|---|---|---|")
    for work, target, measured, met in rows:
        print(f"| {work} | {target} | {measured} | {'yes' if met else 'NO'} |", flush=True)
