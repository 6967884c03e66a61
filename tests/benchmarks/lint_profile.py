"""Prints where the time of linting a corpus goes, by stage and for the dearest rules.

Usage: python tests/benchmarks/lint_profile.py CORPUS
"""

import gc
import sys
import time
from collections import Counter
from pathlib import Path

from paul_lint import Plugins, find_plans
from paul_lint.lint.batch import Checker, Options
from paul_lint.plan import reader

ROUNDS = 5
STAGES = {
    "Frontmatter": ("read_frontmatter", "read_files_modified"),
    "Finding tags, fences and comments": ("find_tags", "Quoting"),
    "Parsing and recovery": ("parse_structure",),
    "Criteria": ("read_criteria",),
    "Boundaries": ("read_boundaries",),
}
spent = Counter()


def timed(stage, function):
    def measure(*args):
        start = time.perf_counter()
        result = function(*args)
        spent[stage] += time.perf_counter() - start
        return result

    return measure


def findings(rule, plan, project):
    return list(rule.check(plan, project))


def main(corpus):
    paths, checker = find_plans(corpus), Checker(Plugins.load(), Options())
    for stage, names in STAGES.items():
        for name in names:
            setattr(reader, name, timed(stage, getattr(reader, name)))
    reader.TaskReader.read = timed("Tasks", reader.TaskReader.read)
    checker.check = timed("Rules", checker.check)
    check_file = timed("All", checker.check_file)
    gc.disable()
    for number in range(ROUNDS + 1):
        if number == 1:
            spent.clear()  # The first round has loaded the modules.
        for path in paths:
            check_file(path)
    whole = spent.pop("All")
    spent["Opening the file, and the rest"] = whole - spent.total()
    print(f"{whole / ROUNDS / len(paths) * 1000:.2f} ms a plan")
    for stage, seconds in spent.most_common():
        print(f"{seconds / whole:4.0%}  {stage}")

    plans = [reader.read_plan(path) for path in paths]
    spent.clear()
    for plan in plans:
        linter = checker.linter(plan.path)
        for name, choice in linter.selection.choose(plan.path).items():
            timed(name, findings)(choice.rule, plan, linter.project)
    for name, seconds in spent.most_common(8):
        print(f"{seconds / len(paths) * 1e6:4.0f} µs  {name}")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
