"""Counts the pairs of tasks in a corpus that the mode `parallel` would run together.

    python tests/benchmarks/parallel_pairs.py CORPUS [--sample N] [--seed N]

With --sample, it prints that many of those pairs, for labelling.
"""

import argparse
import random
from itertools import combinations
from pathlib import Path

from paul_lint import Job, Plugins, Project, find_plans, read_plan
from paul_lint.run.stages import Options


def pairs(corpus):
    plugins = Plugins.load()
    for path in find_plans(corpus):
        job = Job(read_plan(path), Project.enclosing(path, plugins), Options("parallel"))
        slots = job.project.hook.paul_schedule(job=job, assignments={})
        for a, b in combinations([task for task in job.plan.tasks if not task.is_checkpoint], 2):
            yield path, a, b, slots[a.number].wave == slots[b.number].wave


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--sample", type=int, default=0)
    parser.add_argument("--seed", type=int, default=0)
    args = parser.parse_args()
    every = list(pairs(args.corpus))
    together = [pair for pair in every if pair[3]]
    for path, *tasks, _ in random.Random(args.seed).sample(together, args.sample):
        print(f"\n===== {path}")
        for task in tasks:
            print(f"--- {task.number}. {task.name}: {', '.join(ref.path for ref in task.files)}")
            print(task.text("action"), task.text("verify"), sep="\n")
    print(f"{len(together)} of {len(every)} pairs share a wave ({len(together) / len(every):.1%})")


if __name__ == "__main__":
    main()
