"""Times the other commands, as whole processes, on an input and on ten times as much.

Usage: python tests/benchmarks/commands.py [--program PATH] [--quick] [--only lint|apply]
"""

import argparse
import os
import shutil
import tempfile
from pathlib import Path

from apply_targets import Bench, print_table, sources, writing
from lint_targets import MAY_FAIL, plan_of

from paul_lint.testing.scratch import PLAN
from support.plans import plan, task
from support.trees import write

GLOBS = ("src/part{}/**/*.py", "**/name{}_*.py", "lib/*/file{}.ts", "docs/*.kind{}")
PREVIEWS = (("apply", PLAN, "--dry-run"), ("prompt", PLAN, "--task", "1"))
AFTERWARDS = (("status",), ("aside",), ("report", "--output", "../report.html"), ("undo",))
APPLY = ("apply", PLAN, "--judge", "off")
SHOW, FIX, PYTEST = ("show", ".paul"), ("--fix",), ("pytest", "--paul", "-q", ".paul")
DIFF = ("--diff", "--unsafe-fixes")
NAMING_OPTIONS = ("--dry-run", "--paul", "--unsafe-fixes")


def with_slips(text):
    """Safe and unsafe fixes have work to do in it."""
    return "\ufeff" + text.replace("</verify>", "</verfy>").replace(' type="auto"', "")


def many_plans(bench, count):
    names = (f".paul/phases/{n // 10}-part/{n // 10}-{n % 10}-PLAN.md" for n in range(count))
    yield from reading_and_fixing(bench, dict.fromkeys(names, plan_of(5000)))


def long_plan(bench, count):
    yield from reading_and_fixing(bench, {PLAN: plan(*writing(count))})


def blank_lines(bench, count):
    text = plan(*writing(1)).replace("<objective>", "<objective>" + "\n" * count)
    yield from reading_and_fixing(bench, {PLAN: text})


def reading_and_fixing(bench, plans):
    write(bench.root, plans)
    yield from (SHOW, PYTEST)
    write(bench.root, {name: with_slips(text) for name, text in plans.items()})
    yield from (DIFF, FIX)
    assert not any("verfy" in (bench.root / name).read_text("utf-8") for name in plans)


def many_tasks(bench, count):
    bench.git("init", "-q")
    bench.prepare(writing(count))
    return *PREVIEWS, APPLY, *AFTERWARDS


def many_changes(bench, count):
    write(bench.root, sources(count))
    for command in ("init -q", "add -A", "commit -qm Start"):
        bench.git(*command.split())
    bench.prepare([task("src/", "test -d src")], "find src -type f | xargs perl -pi -e s/value/v/")
    return APPLY, *AFTERWARDS


def many_globs(bench, count):
    patterns = (GLOBS[number % len(GLOBS)].format(number) for number in range(count))
    bench.prepare([task(glob, "test -d out") for glob in patterns], delegation="parallel")
    return PREVIEWS


def no_git(bench, count):
    write(bench.root, sources(count))
    bench.prepare(writing(3))
    return APPLY, *AFTERWARDS


LINT_INPUTS = (
    (many_plans, 1_000, "plans"),
    (long_plan, 3_000, "tasks"),
    (blank_lines, 4_000_000, "blank lines"),
)
APPLY_INPUTS = (
    (many_tasks, 200, "tasks"),
    (many_changes, 5_000, "files changed by one task"),
    (many_globs, 500, "tasks with a glob each"),
    (no_git, 20_000, "files and no git"),
)


def timings(program, set_up, count):
    with tempfile.TemporaryDirectory() as folder:
        bench = Bench(program, Path(folder, "project").resolve())
        return {args: timing(bench, args) for args in set_up(bench, count)}


def timing(bench, args):
    if args == PYTEST:
        return bench.time(Path(bench.program).with_name("pytest"), *args[1:])
    if args in (DIFF, FIX):
        return bench.time("sh", "-c", MAY_FAIL, bench.program, *args)
    return bench.paul_lint(*args)


def rows(program, *, quick=False, only=None):
    """Each row is (work, target, measured, met). `quick` takes a fifth of each input."""
    program = os.path.abspath(shutil.which(program) or program)
    inputs = {"lint": LINT_INPUTS, "apply": APPLY_INPUTS}.get(only, LINT_INPUTS + APPLY_INPUTS)
    for set_up, count, what in inputs:
        count //= 5 if quick else 1
        small, large = (timings(program, set_up, size) for size in (count // 10, count))
        for args in small:
            name = " ".join(word for word in args if word in (args[0], *NAMING_OPTIONS))
            before, after = small[args], large[args]
            yield (
                f"`{name}`, {count // 10:,} and {count:,} {what}",
                "at most 11 × the time",
                f"{before.seconds:.2f} s and {after.seconds:.2f} s, {after.megabytes:.0f} MB",
                after.seconds <= 11 * before.seconds,
            )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--program", default="paul-lint", help="the installed paul-lint")
    parser.add_argument("--quick", action="store_true", help="take a fifth of each input")
    parser.add_argument("--only", choices=("lint", "apply"), help="leave out the other rows")
    print_table(rows(**vars(parser.parse_args())))


if __name__ == "__main__":
    main()
