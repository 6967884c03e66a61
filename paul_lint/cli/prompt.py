"""`paul-lint prompt`."""

import sys
from argparse import ArgumentParser, Namespace

from paul_lint.cli.apply import add_delegation_argument, given_options
from paul_lint.cli.targets import add_plan_argument, named_plan
from paul_lint.errors import EXIT_OK, UsageError
from paul_lint.plugins import Plugins
from paul_lint.run.briefing import prompt_for
from paul_lint.run.start import preview
from paul_lint.terminal import printable


def configure(parser: ArgumentParser) -> None:
    add_plan_argument(parser, "the project's current plan")
    parser.add_argument("--task", metavar="N", type=int, required=True, help="from 1")
    add_delegation_argument(parser)


def run(args: Namespace, plugins: Plugins) -> int:
    project, path = named_plan(args.plan, plugins)
    given = given_options(args, project)
    job, state = preview(project, path, given)
    if job.mode == "off" and not given and not state.id:
        print("The plan does not delegate; this is for --delegation auto.", file=sys.stderr)
        job, state = preview(project, path, {"delegation": "auto"})
    progress = state.tasks.get(args.task)
    if not (progress and progress.is_work):
        work = ", ".join(str(task.number) for task in state.tasks.values() if task.is_work)
        what = "is a checkpoint" if progress and args.task else "is not in the plan"
        raise UsageError(f"Task {args.task} {what}. Tasks with a prompt: {work or 'none'}.")
    wave = [
        task
        for task in state.tasks.values()
        if task.stop.wave == progress.stop.wave and task.is_work and not task.finished
    ]
    prompt = prompt_for(job, state, progress, [] if progress.alone else wave)
    sys.stdout.write(printable(prompt) if sys.stdout.isatty() else prompt)
    return EXIT_OK
