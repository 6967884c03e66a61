"""Completes a run in a copy of each corpus project, and checks which lines of PAUL's files changed.

    python tests/benchmarks/state_corpus.py CORPUS [--diffs]

The plan is this script's own: one scripted task and a decision. No command of the corpus is run.
Each project is tried twice: as it is, and with every plan of its own given a SUMMARY.
"""

import argparse
import difflib
import os
import re
import shutil
import sys
import tempfile
from collections import Counter
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1]))

from paul_lint import find_plans, plan_id, summary_of
from paul_lint.testing.scratch import ScratchProject
from paul_lint.testing.scripted import Turn
from support.plans import DECISION, plan, task

PLAN = ".paul/phases/99-example/99-01-PLAN.md"
# For each file, the lines that may go and the lines that may come.
INTENDED = {
    "STATE.md": (
        r"Status:|Last activity:|\s+\S(\s+\S){2,3}\s+\[",
        r"Status: APPLY|Last activity: .*99-01-APPLY.md|\s+✓.*✓\s+○\s+\[APPLY|.*SQLite \(sqlite\)"
        r"|$|### Decisions$|\| Decision \||\|-",
    ),
    "paul.toml": (r"(position|last_activity|plan|plan_path) =",) * 2,
    "paul.json": (r'\s*"(position|updated_at|plan)":',) * 2,
    "ledger.toml": (r"(?!)", r"$|\[\[entry|(action|phase|plan|at) ="),
}


def complete_a_run(source, root, close_others):
    shutil.copytree(source / ".paul", root / ".paul")
    for path in find_plans(root / ".paul") if close_others else ():
        if not summary_of(path):
            path.with_name(f"{plan_id(path)}-SUMMARY.md").touch()
    project = ScratchProject(root)
    project.write_plan(plan(DECISION, task("a.txt")).replace("01-example", "99-example"), PLAN)
    project.agents.task(2, Turn({"a.txt": "a\n"}))
    before = project.tree()
    project.run("apply", PLAN)
    result = project.run("apply", PLAN, "--answer", "sqlite")
    assert result.exit_code == 0, result.output
    return before, project.tree(), project.state.warnings


def changed_lines(before, after):
    lines = (data.decode().splitlines(keepends=True) for data in (before, after))
    return [line for line in list(difflib.unified_diff(*lines, n=0))[2:] if line[0] in "+-"]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--diffs", action="store_true")
    args = parser.parse_args()
    for close_others in (False, True):
        counts = Counter()
        for source in sorted(home.parent for home in args.corpus.glob("*/.paul")):
            with tempfile.TemporaryDirectory() as scratch:
                os.environ["PAUL_LINT_STATE_DIR"] = f"{scratch}/state"
                before, after, warnings = complete_a_run(source, Path(scratch, "p"), close_others)
            changed = {path for path in after if before.get(path) != after[path]}
            stray = changed - {"a.txt", PLAN.replace("PLAN", "APPLY")}
            report = [f"== {source.name}", *warnings]
            for name, patterns in INTENDED.items():
                if (path := f".paul/{name}") in changed:
                    lines = changed_lines(before.get(path, b""), after[path])
                    report += [f"{name} {line.rstrip()[:150]}" for line in lines]
                    counts[name] += 1
                    counts["loop row"] += any(re.match(r"\+\s+✓", line) for line in lines)
                    counts["decision"] += any("SQLite" in line for line in lines)
                    if all(re.match(patterns[line[0] == "+"], line[1:]) for line in lines):
                        stray.remove(path)
            counts["projects"] += 1
            counts["only intended lines"] += not stray
            counts["loop on another plan"] += any("loop is on" in text for text in warnings)
            if args.diffs or stray:
                print(*report, *(f"UNINTENDED: {path}" for path in stray), sep="\n")
        print("Other plans closed:" if close_others else "As they are:", dict(counts))


if __name__ == "__main__":
    main()
