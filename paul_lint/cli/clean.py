"""`paul-lint clean`."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from paul_lint.errors import EXIT_OK
from paul_lint.plugins import Plugins
from paul_lint.project import Project
from paul_lint.run.records import Records


def configure(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--keep", metavar="N", type=int, default=1, help="how many finished runs stay undoable (1)"
    )


def run(args: Namespace, plugins: Plugins) -> int:
    records = Records(Project.enclosing(Path.cwd(), plugins))
    with records.locked():
        cleaned = records.clean(max(args.keep, 0))
    print(f"Deleted the snapshots of {len(cleaned)} finished run(s). Unfinished runs always stay.")
    return EXIT_OK
