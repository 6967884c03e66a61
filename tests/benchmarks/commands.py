"""Times the commands around `apply`, as whole processes, on an input and on ten times as much.

Usage: python tests/benchmarks/commands.py [--program PATH] [--quick]
"""

import argparse
import os
import shutil
import tempfile
from pathlib import Path

from apply_targets import Bench, print_table, sources, writing

from paul_lint.testing.scratch import PLAN
from support.plans import task
from support.trees import write

GLOBS = ("src/part{}/**/*.py", "**/name{}_*.py", "lib/*/file{}.ts", "docs/*.kind{}")
PREVIEWS = (("apply", PLAN, "--dry-run"), ("prompt", PLAN, "--task", "1"))
AFTERWARDS = (("status",), ("aside",), ("report", "--output", "../report.html"), ("undo",))
APPLY = ("apply", PLAN, "--judge", "off")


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


INPUTS = (
    (many_tasks, 200, "tasks"),
    (many_changes, 5_000, "files changed by one task"),
    (many_globs, 500, "tasks with a glob each"),
    (no_git, 20_000, "files and no git"),
)


def timings(program, set_up, count):
    with tempfile.TemporaryDirectory() as folder:
        bench = Bench(program, Path(folder, "project").resolve())
        return {args: bench.paul_lint(*args).seconds for args in set_up(bench, count)}


def rows(program, *, quick=False):
    """Each row is (work, target, measured, met). `quick` takes a fifth of each input."""
    program = os.path.abspath(shutil.which(program) or program)
    for set_up, count, what in INPUTS:
        count //= 5 if quick else 1
        small, large = (timings(program, set_up, size) for size in (count // 10, count))
        for args in small:
            name = " ".join(word for word in args if word in (args[0], "--dry-run"))
            yield (
                f"`{name}`, {count // 10:,} and {count:,} {what}",
                "at most 11 × the time",
                f"{small[args]:.2f} s and {large[args]:.2f} s",
                large[args] <= 11 * small[args],
            )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--program", default="paul-lint", help="the installed paul-lint")
    parser.add_argument("--quick", action="store_true", help="take a fifth of each input")
    print_table(rows(**vars(parser.parse_args())))


if __name__ == "__main__":
    main()
