"""Print the CPU time that the built-in rules take on a corpus, without reading and parsing.

python tests/benchmarks/rule_speed.py CORPUS
"""

import statistics
import sys
import time
from pathlib import Path

from paul_lint import Plugins, Project, find_plans, find_root, read_plan


def microseconds(rules, plan, project):
    start = time.thread_time_ns()
    for rule in rules:
        for _ in rule.check(plan, project):
            pass
    return (time.thread_time_ns() - start) / 1000


def main(corpus):
    plugins = Plugins.load()
    start = time.thread_time()
    rules = [rule for rule in plugins.loaded["rules"].paul_rules() if rule.severity != "info"]
    print(f"{len(rules)} rules imported in {(time.thread_time() - start) * 1000:.1f} ms")
    paths = find_plans(corpus)
    projects = {root: Project(root, plugins) for root in map(find_root, paths)}
    work, times = [], []
    for path in paths:
        # As in a real lint, the rules follow the parser at once.
        work.append((read_plan(path), projects[find_root(path)]))
        times.append(microseconds(rules, *work[-1]))
    print(f"median {statistics.median(times):.0f} µs, mean {statistics.mean(times):.0f} µs a plan")
    print("The dearest rules, with warm caches:")
    means = {r.name: statistics.mean(microseconds([r], *each) for each in work) for r in rules}
    for name in sorted(means, key=means.get, reverse=True)[:12]:
        print(f"{means[name]:6.1f} µs  {name}")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
