"""`paul-lint status`."""

import time
from argparse import ArgumentParser, Namespace

from paul_lint.cli.reporters import reporter
from paul_lint.cli.targets import add_run_arguments, named_run, shortest
from paul_lint.errors import EXIT_OK, PaulError
from paul_lint.plugins import Plugins
from paul_lint.run.codec import encode
from paul_lint.run.journal import Event

_START_UP_SECONDS = 3
"""How long --wait allows for an `apply` that was only just put in the background."""


def configure(parser: ArgumentParser) -> None:
    add_run_arguments(parser)
    parser.add_argument("--wait", action="store_true", help="first wait until the run stops")
    parser.add_argument(
        "--timeout", metavar="SECONDS", type=float, default=float("inf"), help="the longest --wait"
    )
    parser.add_argument("--format", default="text", metavar="NAME", help="text or json")


def run(args: Namespace, plugins: Plugins) -> int:
    if args.wait:
        _wait(args, plugins)
    project, record = named_run(args, plugins)
    state = record.state
    tasks = [
        {
            "number": task.number,
            "type": task.stop.type,
            "name": task.stop.name,
            "executor": task.attempts[-1].executor if task.attempts else task.executor,
            "status": task.status,
            "attempts": len(task.attempts),
            "unverified": task.unverified,
            "commit": task.commit,
        }
        for task in state.tasks.values()
    ]
    data = {
        "run": state.id,
        "plan": state.plan,
        "path": str(shortest(project.root / state.plan)),
        "status": record.status,
        "tasks": tasks,
        "question": state.question,
        "folder": str(record.folder),
    }
    reporter(plugins.hook, args.format)(Event("status", time.time(), None, encode(data)), state)
    return EXIT_OK


def _wait(args: Namespace, plugins: Plugins) -> None:
    began, grace = time.monotonic(), _START_UP_SECONDS
    while (waited := time.monotonic() - began) < args.timeout:
        try:
            is_alive = named_run(args, plugins)[1].alive
        except PaulError:
            is_alive = False
        if is_alive:
            grace = 0
        elif waited >= grace:
            return
        time.sleep(0.2)
