"""Measures lint against GSD's plan validator: whole processes, run in turn, medians.

It is a part of targets.py.
"""

import json
import os
import re
import shutil
import subprocess
import tempfile
import time
from pathlib import Path
from statistics import median

from apply_targets import Bench

from paul_lint import find_plans
from paul_lint.testing.scratch import PLAN
from support.plans import plan, task
from support.trees import write

BATCH = 1000
MAY_FAIL = '"$0" "$@" 2>&1; test $? -le 1'
GSD_LOOP = """
const [library, list] = process.argv.slice(1);
const { cmdVerifyPlanStructure } = require(library);
for (const file of JSON.parse(require("fs").readFileSync(list, "utf8")))
  cmdVerifyPlanStructure(process.cwd(), file, false);
"""
ACTION = "Round each price of part {0} to whole cents in `round_{0}`.\n" + (
    "    - Keep the order of the lines, and say in the log what was left out and why.\n" * 8
)


def plan_of(size):
    """A plan of about `size` bytes, in which each task has its own files and its own check."""

    def numbered(n):
        files = f"shop/part{n}/price.py, tests/test_part{n}.py"
        return task(files, f"pytest -q tests/test_part{n}.py", ACTION.format(n))

    count = size // len(numbered(100))
    return plan(*map(numbered, range(count)), protect=("db/schema.sql", "vendor/**"))


def copies(corpus, folder, count):
    """Whole projects, so that dependencies and paths are looked up as they are in the corpus."""
    for number in range(count):
        if not (folder / str(number)).exists():
            shutil.copytree(corpus, folder / str(number))
    return [str(folder / str(number)) for number in range(count)]


def in_turn(rounds, *commands):
    """Each command's timings. A first round, which is not counted, warms the caches."""
    timings = [[command() for command in commands] for _ in range(rounds + 1)]
    return list(zip(*timings[1:], strict=True))


def milliseconds(timings):
    return median(timing.seconds for timing in timings) * 1000


def ratio_row(work, limit, unit, ours, theirs):
    ratio = ours / theirs
    measured = f"{ratio:.2f} × ({ours:,.0f} ms to {theirs:,.0f} ms)"
    return work, f"at most {limit} × {unit}", measured, ratio <= limit


class LintBench(Bench):
    def __init__(self, program, root, gsd):
        super().__init__(program, root)
        self.gsd = Path(gsd).resolve() / "gsd-core/bin"

    def lint(self, *paths, plans=1):
        """Findings may fail the command, but it must have checked every plan."""
        timing = self.time("sh", "-c", MAY_FAIL, self.program, *paths)
        assert re.search(rf"(?m)^Checked {plans} plans?:", timing.stdout), timing.stdout[-2000:]
        return timing

    def gsd_one(self, path):
        timing = self.time("node", self.gsd / "gsd-tools.cjs", "verify", "plan-structure", path)
        assert '"task_count"' in timing.stdout, timing.stdout
        return timing

    def gsd_many(self, listing, plans):
        timing = self.time("node", "-e", GSD_LOOP, self.gsd / "lib/verify.cjs", listing)
        assert timing.stdout.count('"valid":') >= plans, timing.stdout[-2000:]
        return timing


def one_plan(bench, plans, rounds):
    """Another plan in each round, spread evenly from the smallest to the largest."""
    plans = sorted(plans, key=os.path.getsize)
    chosen = [plans[len(plans) * (2 * n + 1) // (2 * rounds + 2)] for n in range(rounds + 1)]
    ours, theirs = iter(chosen), iter(chosen)
    timings = in_turn(rounds, lambda: bench.lint(next(ours)), lambda: bench.gsd_one(next(theirs)))
    return ratio_row("Lint one plan", 0.5, "GSD", *map(milliseconds, timings))


def many_plans(bench, folders, rounds):
    plans = [str(path) for folder in folders for path in find_plans(Path(folder))]
    (listing := bench.root / "plans.json").write_text(json.dumps(plans))
    ours, theirs = in_turn(
        rounds,
        lambda: bench.lint(*folders, plans=len(plans)),
        lambda: bench.gsd_many(listing, len(plans)),
    )
    work = f"Lint {len(plans):,} plans"
    yield ratio_row(work, 0.5, "GSD in one process", milliseconds(ours), milliseconds(theirs))
    peak = max(timing.megabytes for timing in ours)
    yield f"{work}, memory", "under 100 MB a process", f"{peak:.0f} MB", peak < 100


def more_plans(bench, folders, each, rounds):
    tenth, count = folders[: len(folders) // 10], each * len(folders)
    large, small = in_turn(
        rounds,
        lambda: bench.lint(*folders, plans=count),
        lambda: bench.lint(*tenth, plans=count // 10),
    )
    work = f"Ten times the plans, {count:,} to {count // 10:,}"
    yield ratio_row(work, 11, "the time", milliseconds(large), milliseconds(small))
    peak = max(timing.megabytes for timing in large)
    yield f"Lint {count:,} plans, memory", "under 100 MB a process", f"{peak:.0f} MB", peak < 100


def larger_plan(bench, rounds):
    large, small = (PLAN.replace("01-01", name) for name in ("01-02", "01-03"))
    write(bench.root, {large: plan_of(3_000_000), small: plan_of(300_000)})
    timings = in_turn(rounds, lambda: bench.lint(large), lambda: bench.lint(small))
    work = "A plan ten times the size, 3 MB to 300 KB"
    return ratio_row(work, 11, "the time", *map(milliseconds, timings))


class Editor:
    """As much of a language client as it takes to edit one plan."""

    def __init__(self, server, path, text):
        self.server, self.uri, self.text, self.version = server, path.as_uri(), text, 0
        self.send("initialize", {"processId": None, "rootUri": None, "capabilities": {}}, id=1)
        self.receive()
        self.send("initialized", {})
        document = {"uri": self.uri, "languageId": "markdown", "version": 0, "text": text}
        self.send("textDocument/didOpen", {"textDocument": document})
        self.diagnostics()

    def edit(self):
        """Seconds from sending a text with a new slip in it to reading the finding."""
        self.version += 1
        text = self.text.replace("</verify>", f" -k case{self.version}</verfy>", 1)
        document = {"uri": self.uri, "version": self.version}
        start = time.perf_counter()
        change = {"textDocument": document, "contentChanges": [{"text": text}]}
        self.send("textDocument/didChange", change)
        found = self.diagnostics()
        seconds = time.perf_counter() - start
        assert any("verfy" in each["message"] for each in found), found
        return seconds

    def diagnostics(self):
        while (message := self.receive()).get("method") != "textDocument/publishDiagnostics":
            pass
        assert message["params"]["version"] == self.version
        return message["params"]["diagnostics"]

    def send(self, method, params, **more):
        body = json.dumps({"jsonrpc": "2.0", "method": method, "params": params, **more}).encode()
        self.server.stdin.write(b"Content-Length: %d\r\n\r\n%b" % (len(body), body))
        self.server.stdin.flush()

    def receive(self):
        headers = b"".join(iter(lambda: self.server.stdout.readline().strip(), b""))
        length = re.search(rb"Content-Length: (\d+)", headers)
        assert length, "The language server ended. Is paul-lint[lsp] installed?"
        return json.loads(self.server.stdout.read(int(length[1])))


def language_server(bench, typical, rounds):
    write(bench.root, {PLAN: (text := plan_of(100_000))})
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([bench.program, "lsp"], cwd=bench.root, env=bench.env, **pipes) as server:
        editor = Editor(server, bench.root / PLAN, text)
        ours, theirs = in_turn(rounds, editor.edit, lambda: bench.gsd_one(typical))
    work = "Language server, edit to diagnostics, 100 KB plan"
    return ratio_row(work, 0.25, "GSD's one plan", median(ours) * 1000, milliseconds(theirs))


def rows(program, gsd, corpus, *, quick=False):
    """Each row is (work, target, measured, met). `quick` takes a third of the rounds."""
    program = os.path.abspath(shutil.which(program) or program)
    rounds = 3 if quick else 9
    if not (each := len(find_plans(Path(corpus)))):
        raise SystemExit(f"There is no plan under {corpus}.")
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name).resolve()
        bench = LintBench(program, folder / "project", gsd)
        batch = copies(corpus, folder / "corpus", -(-BATCH // each))
        plans = sorted(find_plans(Path(batch[0])), key=os.path.getsize)
        yield one_plan(bench, plans, 3 * rounds)
        yield from many_plans(bench, batch, rounds)
        yield from more_plans(bench, copies(corpus, folder / "corpus", 10), each, rounds // 3)
        yield larger_plan(bench, rounds // 3)
        yield language_server(bench, plans[each // 2], 3 * rounds)
