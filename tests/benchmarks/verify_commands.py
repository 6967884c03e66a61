"""Classifies the verify blocks of a corpus. It never runs their commands.

Usage: verify_commands.py CORPUS [--list commands|refused|findings] [--sample N] [--seed N]
"""

import argparse
import random
from pathlib import Path

from paul_lint import Plugins, Project, find_plans, one_line, read_plan
from paul_lint_verify.checklist import read_checklist
from paul_lint_verify.checks import Check, Refusal
from paul_lint_verify.rules import RULES


def describe(entry):
    if isinstance(entry, Refusal):
        return f"refused ({entry.effect.name.lower()}): {one_line(entry.text, 100)}"
    if not isinstance(entry, Check):
        return f"prose: {one_line(entry.text, 60)}"
    worth = "judge" if entry.doubts.failure else "can reject" if entry.doubts.success else "decides"
    return f"{worth}: {one_line(entry.step.text, 100)}"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--list", choices=("commands", "refused", "findings"))
    parser.add_argument("--sample", type=int, default=0)
    parser.add_argument("--seed", type=int, default=1)
    args = parser.parse_args()

    project = Project(args.corpus, Plugins({}))
    plans = [read_plan(path) for path in sorted(find_plans(args.corpus))]
    tasks = [task for plan in plans for task in plan.tasks if not task.is_checkpoint]
    of_tasks = [read_checklist(task.text("verify"), task, project) for task in tasks]
    of_plans = [read_checklist(plan.section("verification"), None, project) for plan in plans]
    entries = [entry for checklist in of_tasks + of_plans for entry in checklist.entries]
    lists = {
        "commands": {" ".join(e.step.text.split()) for e in entries if isinstance(e, Check)},
        "refused": {describe(entry) for entry in entries if isinstance(entry, Refusal)},
        "findings": {
            f"{rule.name} {finding.severity or rule.severity} "
            f"{plan.path}:{plan.position(finding.span.start)[0]} {finding.message}"
            for plan in plans
            for rule in RULES
            for finding in rule.check(plan, project)
        },
    }
    for line in sorted(lists.get(args.list, ())):
        print(line)
    for at in random.Random(args.seed).sample(range(len(tasks)), args.sample):
        print(f"--- {one_line(tasks[at].name, 70)}\n{tasks[at].text('verify')}")
        for entry in of_tasks[at].entries:
            print(f"  => {describe(entry)}")

    with_command = sum(bool(checklist.commands) for checklist in of_tasks)
    print(f"{len(plans)} plans, {len(tasks)} auto tasks")
    print(f"with a command: {with_command} ({with_command / len(tasks):.0%})")
    print(f"decided by statuses alone: {sum(c.undecided is None for c in of_tasks)}")
    print(", ".join(f"{len(lines)} distinct {name}" for name, lines in lists.items()))


if __name__ == "__main__":
    main()
