"""Feeds the parser damaged plans, and reports any that make it raise or take long.

python tests/benchmarks/fuzz_parser.py [CORPUS] [--seconds 600] [--seed 1]
"""

import argparse
import sys
import tempfile
import time
import traceback
from pathlib import Path
from random import Random

sys.path.insert(0, str(Path(__file__).parents[1]))

from paul_lint import find_plans, parse_plan
from support.sample_plan import FRAGMENTS, PLAN, check_places, damage

SLOW_SECONDS = 0.5


def make_input(random, plans):
    soup = "".join(random.choices(FRAGMENTS, k=random.choice((3, 10, 60))))
    inside = random.choice(
        (
            "{}",
            "---\n{}\n---\n",
            "<boundaries>\n## DO NOT CHANGE\n- {}\n</boundaries>",
            "<task><files>{0}</files><done>{0}</done></task>",
            "<context>@{0}</context>\n<acceptance_criteria>{0}</acceptance_criteria>",
        )
    )
    choice = random.random()
    if choice < 0.02:
        return random.randbytes(200)
    if choice < 0.4:
        return inside.format(soup).encode()
    return damage(PLAN if choice < 0.8 else random.choice(plans), random).encode()


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", nargs="?", type=Path)
    parser.add_argument("--seconds", type=float, default=600)
    parser.add_argument("--seed", type=int, default=1)
    args = parser.parse_args()
    paths = find_plans(args.corpus) if args.corpus else []
    plans = [path.read_text("utf-8", "replace") for path in paths] or [PLAN]
    random, deadline = Random(args.seed), time.monotonic() + args.seconds
    faults, count, slowest = {}, 0, 0.0
    while time.monotonic() < deadline:
        raw, fault = make_input(random, plans), None
        started = time.process_time()
        try:
            check_places(parse_plan(raw))
        except Exception as error:
            place = traceback.extract_tb(error.__traceback__)[-1]
            fault = f"{type(error).__name__} at {Path(place.filename).name}:{place.lineno}"
        elapsed = time.process_time() - started
        count, slowest = count + 1, max(slowest, elapsed)
        fault = fault or ("slow" if elapsed > SLOW_SECONDS else None)
        if fault and len(raw) < len(faults.get(fault, raw + b" ")):
            faults[fault] = raw
    print(f"{count} inputs, {len(faults)} kinds of fault, slowest {slowest * 1000:.0f} ms of CPU")
    for fault, raw in faults.items():
        with tempfile.NamedTemporaryFile(suffix="-PLAN.md", delete=False) as file:
            file.write(raw)
        print(f"{fault}: {file.name}")
    return bool(faults)


if __name__ == "__main__":
    sys.exit(main())
