"""Prints every speed target with what it measures, as a Markdown table.

Usage: python tests/benchmarks/targets.py --program PAUL_LINT --gsd FOLDER --corpus FOLDER
                                          [--only lint|apply] [--quick] [--keep FOLDER]
                                          [--agents FOLDER]
"""

import argparse
from pathlib import Path

import apply_targets
import lint_targets


def rows(args):
    if args.only != "apply":
        yield from lint_targets.rows(args.program, args.gsd, args.corpus, quick=args.quick)
    if args.only != "lint":
        options = {"quick": args.quick, "keep": args.keep, "agents": args.agents}
        yield from apply_targets.rows(args.program, **options)


def main():
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("--program", default="paul-lint", help="the installed paul-lint[lsp]")
    parser.add_argument("--gsd", type=Path, help="the npm package @opengsd/gsd-core")
    parser.add_argument("--corpus", type=Path, help="a folder of projects with plans")
    parser.add_argument("--only", choices=("lint", "apply"), help="leave out the other rows")
    parser.add_argument("--quick", action="store_true", help="fewer rounds, no 200,000 files")
    parser.add_argument("--keep", type=Path, help="keep the repositories here, and reuse them")
    parser.add_argument("--agents", type=Path, help="the folder that holds claude and codex")
    args = parser.parse_args()
    if args.only != "apply" and not (args.gsd and args.corpus):
        parser.error("the lint rows need --gsd and --corpus")
    apply_targets.print_table(rows(args))


if __name__ == "__main__":
    main()
