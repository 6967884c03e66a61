"""`paul-lint apply`."""

import math
import time
from argparse import ArgumentParser, ArgumentTypeError, BooleanOptionalAction, Namespace
from dataclasses import fields
from pathlib import Path
from typing import Any

from paul_lint.cli.reporters import reporter
from paul_lint.cli.targets import add_plan_argument, named_plan
from paul_lint.errors import EXIT_OK, UsageError, did_you_mean
from paul_lint.plugins import Plugins
from paul_lint.project import Project
from paul_lint.run import preflight, start
from paul_lint.run.itinerary import MODES
from paul_lint.run.journal import Event
from paul_lint.run.scribe import Observer
from paul_lint.run.stages import Options
from paul_lint.run.state import VERIFICATION


def configure(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add_plan_argument(parser, "the project's current plan")
    add_delegation_argument(parser)
    add("--answer", metavar="TEXT", help="answer the question that the run is waiting on")
    add(
        "--allow-outside",
        metavar="DIR",
        action="append",
        type=lambda folder: str(Path(folder).expanduser().resolve()),
        help="consent to the plan's files in this folder outside the project; repeatable",
    )
    add("--timeout", metavar="SECONDS", type=_seconds, help="the limit for each attempt")
    add("--judge", metavar="NAME", type=str.lower, help="the executor that reviews, or off")
    add("--jobs", metavar="N", type=_count, help="the most tasks at a time (4)")
    add("--commit", action=BooleanOptionalAction, help="commit each accepted task")
    add("--wait", action=BooleanOptionalAction, help="sleep until a usage limit resets")
    add("--restart", action="store_true", help="start a new run, from the files as they are")
    add("--dry-run", action="store_true", help="show who does what, when and why; start nothing")
    add("--format", default="text", metavar="NAME", help="text, or json for one event a line")


def add_delegation_argument(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--delegation",
        metavar="MODE",
        type=str.lower,
        help="off, auto, parallel or an executor's name, in place of the plan's",
    )


def given_options(args: Namespace, project: Project) -> dict[str, Any]:
    """The options on this command line, which replace those that the run remembers."""
    given: dict[str, Any] = {
        option.name: getattr(args, option.name, None) for option in fields(Options)
    }
    for flag, words in (("delegation", MODES), ("judge", ("off",))):
        if given[flag] not in (None, *words) and given[flag] not in project.executors:
            known = [*words, *sorted(project.executors)]
            raise UsageError(
                f"--{flag} '{given[flag]}' is none of {', '.join(known)}."
                + did_you_mean(given[flag], known)
            )
    return {name: value for name, value in given.items() if value is not None}


def run(args: Namespace, plugins: Plugins) -> int:
    project, path = named_plan(args.plan, plugins)
    given, report = given_options(args, project), reporter(project.hook, args.format)
    if args.dry_run:
        return _dry_run(project, path, given, report, restart=args.restart)
    return start.apply(project, path, given, report, answer=args.answer, restart=args.restart)


def _dry_run(
    project: Project, path: Path, given: dict[str, Any], report: Observer, *, restart: bool
) -> int:
    job, state = start.preview(project, path, given)
    preflight.require_sound_plan(job)
    tasks = [
        {
            "number": stop.number,
            "type": stop.type,
            "name": stop.name,
            "executor": stop.executor,
            "reason": stop.reason,
            "wave": stop.wave,
            "wave_reason": stop.wave_reason,
        }
        for stop in sorted(state.itinerary.stops, key=lambda stop: stop.number)
        if stop.number != VERIFICATION
    ]
    refusals = [
        *start.refusals(job, state.itinerary, restart=restart),
        *preflight.missing_consent(job, job.plan.tasks),
    ]
    data = {"mode": job.mode, "tasks": tasks, "notes": state.itinerary.notes, "refusals": refusals}
    report(Event("dry_run", time.time(), None, data), state)
    return EXIT_OK


def _seconds(text: str) -> float:
    try:
        if 0 < float(text) < math.inf:
            return float(text)
    except ValueError:
        pass
    raise ArgumentTypeError(f"'{text}' is not a number of seconds above 0")


def _count(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise ArgumentTypeError(f"'{text}' is not a whole number above 0")
    return int(text)
