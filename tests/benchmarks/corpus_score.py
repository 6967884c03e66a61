"""Lint a corpus of real plans, and print how often each rule speaks.

    python tests/benchmarks/corpus_score.py CORPUS                  the table
    python tests/benchmarks/corpus_score.py CORPUS --sample RULE    findings to read and label
    python tests/benchmarks/corpus_score.py CORPUS --fix            what --fix does to a copy

CORPUS holds projects, each with its `.paul/` folder. It is only read.
"""

import argparse
import json
import random
import shutil
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path

from paul_lint import find_plans

SAMPLE_SIZE = 20


def lint(corpus, *flags):
    command = [sys.executable, "-m", "paul_lint", "check", "--format", "json", *flags, corpus]
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    if done.returncode not in (0, 1):
        sys.exit(done.stderr)
    return json.loads(done.stdout)


def print_table(corpus):
    total = len(find_plans(corpus))
    findings = lint(corpus)
    print("| Rule | Severity | Findings | Plans |\n|---|---|---|---|")
    for severity, rule in sorted({(f["severity"], f["rule"]) for f in findings}):
        paths = [f["path"] for f in findings if (f["severity"], f["rule"]) == (severity, rule)]
        print(f"| `{rule}` | {severity} | {len(paths)} | {len(set(paths))} |")
    failing = len({f["path"] for f in findings if f["severity"] == "error"})
    warnings = sum(f["severity"] == "warning" for f in findings)
    print(f"\n{failing} of {total} plans have an error ({failing / total:.1%}).")
    print(f"{warnings} warnings, {warnings / total:.2f} a plan.")


def print_sample(corpus, rule):
    """Every error of the rule, and a seeded sample of its warnings."""
    findings = [f for f in lint(corpus) if rule in (f["rule"], "all")]
    for name in sorted({f["rule"] for f in findings}):
        errors = [f for f in findings if f["rule"] == name and f["severity"] == "error"]
        warnings = [f for f in findings if f["rule"] == name and f["severity"] == "warning"]
        for f in errors + random.Random(name).sample(warnings, min(SAMPLE_SIZE, len(warnings))):
            print(f"{f['path']}:{f['line']}: {f['severity']}: {f['message']} [{name}]")


def print_fixes(corpus):
    for flags in (["--fix"], ["--fix", "--unsafe-fixes"]):
        with tempfile.TemporaryDirectory() as scratch:
            copy = Path(shutil.copytree(corpus, Path(scratch, "corpus")))
            for path in (copy, *copy.rglob("*")):
                path.chmod(0o700)
            before, original = tally(copy), contents(copy)
            lint(copy, *flags)
            after, fixed = tally(copy), contents(copy)
            lint(copy, *flags)
            print(
                f"{' '.join(flags)}: {differing(original, fixed)} plans changed, "
                f"{(before - after).total()} findings gone, {(after - before).total()} added; "
                f"a second pass changed {differing(fixed, contents(copy))}."
            )


def tally(corpus):
    return Counter((f["path"], f["rule"]) for f in lint(corpus))


def contents(corpus):
    return [path.read_bytes() for path in find_plans(corpus)]


def differing(old, new):
    return sum(a != b for a, b in zip(old, new, strict=True))


def main():
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--sample", metavar="RULE", help="a rule's name, or 'all'")
    parser.add_argument("--fix", action="store_true")
    args = parser.parse_args()
    if args.sample:
        print_sample(args.corpus, args.sample)
    elif args.fix:
        print_fixes(args.corpus)
    else:
        print_table(args.corpus)


if __name__ == "__main__":
    main()
