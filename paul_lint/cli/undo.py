"""`paul-lint undo`."""

from argparse import ArgumentParser, Namespace

from paul_lint.cli.targets import add_run_arguments, locked_run
from paul_lint.errors import EXIT_OK
from paul_lint.plugins import Plugins
from paul_lint.run.questions import names
from paul_lint.run.undo import undo_run, undo_task
from paul_lint.terminal import printable


def configure(parser: ArgumentParser) -> None:
    add_run_arguments(parser)
    parser.add_argument("--task", metavar="N", type=int, help="only this task; `apply` redoes it")
    parser.add_argument(
        "--force", action="store_true", help="also over files edited since, which are saved first"
    )


def run(args: Namespace, plugins: Plugins) -> int:
    with locked_run(args, plugins) as record:
        tasks = [t for t in record.state.tasks.values() if args.task in (None, t.number)]
        commits = [task.commit[:10] for task in tasks if task.commit]
        if args.task is None:
            what, changes = f"Run {record.id}", undo_run(record, force=args.force)
        else:
            what, changes = f"Task {args.task}", undo_task(record, args.task, force=args.force)
    restored = f"Restored {names(changes)}." if changes else "No file needed restoring."
    print(printable(f"{what} of {record.state.plan} is undone. {restored}"))
    if changes:
        print("What it replaced is saved: `paul-lint aside` lists it.")
    if commits:
        print(f"Its commits stay in git: {', '.join(commits)}.")
    return EXIT_OK
