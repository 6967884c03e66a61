"""Times the parser on a corpus, and on hostile plans of 100 KB and 1 MB under a 1 GB memory cap.

python tests/benchmarks/parser_scaling.py [CORPUS]
"""

import resource
import sys
import time
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1]))

from paul_lint import find_plans, parse_plan
from support.sample_plan import PLAN

TASK = PLAN[PLAN.index("<task ") : PLAN.index("</task>")] + "</task>\n"
BOUNDARIES = "<boundaries>\n## DO NOT CHANGE\n"
FILES = "<task><files>", "</files></task>"

# What comes first, what is repeated to fill the size, and what comes last.
SHAPES = {
    "tasks": ("<tasks>\n", TASK, "</tasks>"),
    "one long action": ("<task><action>\n", "  Some words.\n", "</action></task>"),
    "unclosed tasks": ("<tasks>\n", '<task type="auto">\n<name>x\n', ""),
    "unclosed fields": ("<task>\n", "<action>x\n", ""),
    "unclosed on one line": ("", "<task><action>", ""),
    "unknown tags": ("", "<a>\n", ""),
    "near misses": ("<task>\n", "<acton>\n", ""),
    "nested near misses": ("<tasks>\n", "<taks>\n<name>x</name>\n", "</taks>\n" * 1000),
    "stray tags": ("<task>\n", "x</action>\n</tasks>\n", ""),
    "half tags": ("", '<task a="', ""),
    "nested wrappers": ("", "<a>\n<b>\n</b>\n", "<tasks>\n</a>\n"),
    "backticks": ("", "`", ""),
    "backticks and tags": ("", "`` <task> ` ", ""),
    "open fences": ("<task><action>\n", "```py\n</action>\n<action>\n", "```\n"),
    "bare fences": ("", "```\n<task>\n", ""),
    "open comments": ("", "<!--\n</task>\n", "-->"),
    "spaces": (BOUNDARIES + "- a.py", " ", "x</boundaries>"),
    "blank lines": (BOUNDARIES + "- a.py", "\n", "x</boundaries>"),
    "boundaries": (BOUNDARIES, "- src/a.py (old)\n", "</boundaries>"),
    "sub-bullets": (BOUNDARIES + "- src/\n", "  - not this one\n  so\n", "</boundaries>"),
    "one long bullet": (BOUNDARIES + "- ", "a.py, ", "</boundaries>"),
    "one long word": (BOUNDARIES + "- ", "**.a/.b:1#c-", "</boundaries>"),
    "files": (FILES[0], "a.py (new), ", FILES[1]),
    "files with spaces": (FILES[0], "a/b c ", FILES[1]),
    "open brackets": (FILES[0], "({[`“", FILES[1]),
    "open parentheses": (FILES[0], "(() ", FILES[1]),
    "extensions": (FILES[0] + "a", ".h/", FILES[1]),
    "braces": (FILES[0], "{a,b}", FILES[1]),
    "brace ranges": (FILES[0], "a{1..200}{1..9},", FILES[1]),
    "criteria": ("<acceptance_criteria>\n", "## AC-1: x\n", "</acceptance_criteria>"),
    "citations": ("<task><done>", "AC-1..AC-999999, ", "</done></task>"),
    "references": ("<context>\n", "@a/b.md @{", "</context>"),
    "headings": ("", "## Boundaries\nDO NOT CHANGE: a.py\n", ""),
    "frontmatter": ("---\n", "key: 'value'\n", "---\n"),
    "broken frontmatter": ("---\n", "key: [a: b\n", "---\n"),
    "nested frontmatter": ("---\nkey: ", "[", "\n---\n"),
    "comments first": ("", "<!-- - -->\n", ""),
}


def seconds(inputs, repeats):
    def once():
        started = time.process_time()
        for raw in inputs:
            parse_plan(raw)
        return time.process_time() - started

    return min(once() for _ in range(repeats))


def main():
    resource.setrlimit(resource.RLIMIT_AS, (1 << 30, 1 << 30))
    if sys.argv[1:]:
        plans = [path.read_bytes() for path in find_plans(Path(sys.argv[1]))]
        each = seconds(plans, 5) / len(plans) * 1000
        print(f"{len(plans)} plans, {each:.2f} ms of CPU each")
    print(f"{'Shape':24}{'1 MB, s':>8}{'× 100 KB':>10}")
    for name, (first, middle, last) in SHAPES.items():
        small, large = (
            seconds([first + middle * (size // len(middle)) + last], repeats)
            for size, repeats in ((100_000, 2), (1_000_000, 1))
        )
        print(f"{name:24}{large:8.2f}{large / small:10.1f}", flush=True)
    print(f"Peak memory: {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss >> 10} MB")


if __name__ == "__main__":
    main()
