"""Put slips into real plans, one at a time, and print how many of each kind lint reports.

    python tests/benchmarks/mutation_score.py CORPUS [--seed N] [--each N] [--misses]

CORPUS holds projects, each with its `.paul/` folder. It is only read.
"""

import argparse
import random
import re
import shutil
import tempfile
from collections import Counter
from pathlib import Path

from slips import SLIPS

from paul_lint import Plugins, Project, find_plans, lint_plan, parse_plan, summary_of

NEAR = 3
"""Lines between a finding and the slip."""
NEEDS_UNFINISHED_PLAN = {"dead-reference"}
"""In a finished plan this is no slip, since files move later. Its SUMMARY is hidden meanwhile."""


def findings(text, path, project):
    return [d for d in lint_plan(parse_plan(text.encode(), path), project) if d.severity != "info"]


def added(before, after):
    """Findings that are new, and not just renumbered or moved."""

    def identity(finding):
        return finding.rule, re.sub(r"(?i)(line|task|checkpoint) \d+", "", finding.message)

    old = Counter(map(identity, before))
    new = Counter(map(identity, after)) - old
    return [finding for finding in after if identity(finding) in new], new.total()


def is_near(finding, mutant):
    lines = ([mutant.text.count("\n", 0, at) + 1 for at in place] for place in mutant.places)
    return any(first - NEAR <= finding.line <= last + NEAR for first, last in lines)


def trials(kind, plans, plugins, seed):
    """For each plan with a place for the slip: its path, the mutant, new findings, their count."""
    rng = random.Random(f"{seed} {kind}")
    for path in rng.sample(plans, len(plans)):
        text = path.read_text(encoding="utf-8-sig")
        if not (mutant := SLIPS[kind](text, rng)):
            continue
        summary = summary_of(path) if kind in NEEDS_UNFINISHED_PLAN else None
        hidden = summary and summary.rename(summary.with_suffix(".hidden"))
        project = Project.enclosing(path, plugins)
        result = added(findings(text, path, project), findings(mutant.text, path, project))
        if hidden:
            hidden.rename(summary)
        yield path, mutant, *result


def score(corpus, args):
    plans, plugins, total = find_plans(corpus), Plugins.load(), Counter()
    print(
        "| Slip | Tried | Caught near it | Over three findings | Mostly by |\n|---|---|---|---|---|"
    )
    for kind in args.kind or SLIPS:
        row, rules = Counter(), Counter()
        for path, mutant, new, count in trials(kind, plans, plugins, args.seed):
            near = {finding.rule for finding in new if is_near(finding, mutant)}
            row.update(tried=1, caught=bool(near), noisy=count > 3, findings=count)
            rules.update(sorted(near))
            if args.misses and (not near or count > 3):
                line = mutant.text.count("\n", 0, mutant.places[0][0]) + 1
                print(f"  {path.relative_to(corpus)}:{line}", [(f.line, f.rule) for f in new])
            if row["tried"] == args.each:
                break
        usual = f"`{rules.most_common(1)[0][0]}`" if rules else ""
        print(f"| {kind} | {row['tried']} | {row['caught']} | {row['noisy']} | {usual} |")
        total += row
    print(
        f"\n{total['caught']} of {total['tried']} slips caught "
        f"({total['caught'] / total['tried']:.1%}); {total['noisy']} brought over three findings; "
        f"{total['findings'] / total['tried']:.2f} findings a slip."
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--seed", type=int, default=4)
    parser.add_argument("--each", type=int, default=40, help="plans for each kind of slip")
    parser.add_argument("--kind", action="append", choices=SLIPS, metavar="SLIP")
    parser.add_argument("--misses", action="store_true", help="list missed and noisy slips")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        copy = Path(shutil.copytree(args.corpus, Path(scratch, "corpus")))
        for path in (copy, *copy.rglob("*")):
            path.chmod(0o700)
        score(copy, args)


if __name__ == "__main__":
    main()
