"""The command line of `paul-lint report`."""

import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path

from paul_lint import Plugins, add_run_arguments, named_run, printable, write_atomically


def configure(parser: ArgumentParser) -> None:
    add_run_arguments(parser)
    parser.add_argument(
        "-o",
        "--output",
        metavar="FILE",
        help="where to write it, or - for stdout; by default in the run's own folder",
    )


def run(args: Namespace, plugins: Plugins) -> int:
    from paul_lint_report.page import render

    record = named_run(args, plugins)[1]
    page = render(record)
    if args.output == "-":
        sys.stdout.write(page)
        return 0
    path = Path(args.output or record.folder / "report.html").resolve()
    path.parent.mkdir(parents=True, exist_ok=True)
    write_atomically(path, page.encode(errors="replace"))
    print(printable(f"Wrote {path}"))
    return 0
