"""`paul-lint aside`."""

import json
from argparse import ArgumentParser, Namespace
from contextlib import nullcontext
from pathlib import Path
from typing import Any

from paul_lint.cli.targets import add_run_arguments, locked_run, named_run
from paul_lint.errors import EXIT_OK, UsageError
from paul_lint.plugins import Plugins
from paul_lint.run.history import Step
from paul_lint.run.questions import names
from paul_lint.run.records import Record
from paul_lint.run.undo import bring_back, copy_out
from paul_lint.terminal import one_line, printable


def configure(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add_run_arguments(parser)
    add("--all", action="store_true", help="also list files as they were before each edit")
    add("--restore", metavar="N", type=int, help="bring entry N back, saving what it replaces")
    add("--file", metavar="PATH", action="append", help="only this file of the entry; repeatable")
    add("--to", metavar="DIR", type=Path, help="copy the entry to this folder instead")
    add("--format", choices=("text", "json"), default="text")


def run(args: Namespace, plugins: Plugins) -> int:
    if args.restore is None:
        if args.to or args.file:
            raise UsageError("--to and --file go with --restore N.")
        record = named_run(args, plugins)[1]
        # What a killed run's agent replaced is known only once the run has been tidied.
        is_untidy = record.state.window and not record.alive
        with locked_run(args, plugins) if is_untidy else nullcontext(record) as tidy:
            _list(tidy, everything=args.all, as_json=args.format == "json")
        return EXIT_OK
    with locked_run(args, plugins) as record:
        if not 1 <= args.restore <= len(record.state.history):
            raise UsageError(f"Run {record.id} has no entry {args.restore}. See `paul-lint aside`.")
        saved = record.state.history[args.restore - 1].changes
        if unknown := set(args.file or ()) - {change.path for change in saved}:
            raise UsageError(f"Entry {args.restore} has no {min(unknown)}, only {names(saved)}.")
        changes = [change for change in saved if change.path in (args.file or [change.path])]
        if args.to:
            print(
                printable(f"Copied {len(copy_out(record, changes, args.to))} files to {args.to}.")
            )
        else:
            bring_back(record, changes)
            print(printable(f"Brought back {names(changes)}. What that replaced is saved too."))
    return EXIT_OK


def _list(record: Record, *, everything: bool, as_json: bool) -> None:
    entries: list[dict[str, Any]] = [
        {"entry": number, "task": step.task, "why": _why(step), "files": files}
        for number, step in enumerate(record.state.history, 1)
        for files in [[change.path for change in step.changes if change.before or step.why]]
        if files and (step.why or everything)
    ]
    if as_json:
        print(json.dumps(entries))
        return
    for entry in entries:
        task = f"task {entry['task']}: " if entry["task"] else ""
        print(f"{entry['entry']}  {task}{one_line(entry['why'])}")
        print(*(f"     {one_line(path, 500)}" for path in entry["files"]), sep="\n")
    if entries and record.cleaned:
        print(f"Run {record.id} has been cleaned, so these cannot be brought back.")
    elif entries:
        print(f"Bring one back with `paul-lint aside --run {record.id} --restore N [--to DIR]`.")
    else:
        print(f"Run {record.id} set nothing aside.")


def _why(step: Step) -> str:
    return f"set aside: {step.why}" if step.why else f"the version before an edit ({step.author})"
