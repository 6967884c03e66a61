"""`paul-lint undo`."""

from argparse import ArgumentParser, Namespace

from paul_lint.cli.targets import add_run_arguments, locked_run
from paul_lint.errors import EXIT_OK
from paul_lint.plugins import Plugins
from paul_lint.project import Project
from paul_lint.run.questions import names
from paul_lint.run.records import Record, Records
from paul_lint.run.recovery import awaits_caller
from paul_lint.run.undo import left_to_caller, undo_run, undo_task
from paul_lint.terminal import list_paths, printable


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
        was_inline = awaits_caller(record.state)
        if args.task is None:
            what, changes = f"Run {record.id}", undo_run(record, force=args.force)
        else:
            what, changes = f"Task {args.task}", undo_task(record, args.task, force=args.force)
        left = [] if args.force else left_to_caller(record, args.task)
    restored = f"Restored {names(changes)}." if changes else "No file needed restoring."
    print(printable(f"{what} of {record.state.plan} is undone. {restored}"))
    if changes:
        print("What it replaced is saved: `paul-lint aside` lists it.")
    if left:
        print(
            printable(f"Left {list_paths(left)}, which no inline task declares; --force undoes it.")
        )
    if was_inline:
        print("An inline task was waiting. What was done for it stays.")
    for earlier in Records(Project(record.root, plugins)).all():
        if earlier.plan == record.plan and earlier.id < record.id and _was_replaced(earlier):
            print(f"Run {earlier.id} came before --restart: `paul-lint undo --run {earlier.id}`")
    if commits:
        print(f"Its commits stay in git: {', '.join(commits)}.")
    return EXIT_OK


def _was_replaced(record: Record) -> bool:
    return not (record.cleaned or record.damaged) and record.state.status == "replaced"
