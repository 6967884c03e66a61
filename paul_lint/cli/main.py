"""Picks the subcommand, and turns errors into messages and exit codes."""

from __future__ import annotations

import argparse
import atexit
import gc
import importlib
import io
import os
import sys
from collections.abc import Mapping, Sequence
from functools import partial

from paul_lint.errors import EXIT_FAILED, PaulError
from paul_lint.extensions import Subcommand
from paul_lint.plugins import Plugins
from paul_lint.terminal import printable

CORE_COMMANDS = tuple(
    Subcommand(name, help, f"paul_lint.cli.{name}")
    for name, help in {
        "check": "lint plans (the default command)",
        "show": "print plans as they are understood",
        "apply": "start or continue a run of a plan",
        "prompt": "print the prompt that a task's executor gets",
        "status": "say where a run stands",
        "undo": "take back a run or one task",
        "aside": "list or bring back what a run set aside",
        "clean": "delete the storage of finished runs",
        "test": "run plans, their verify commands and YAML cases as tests",
        "rules": "list the lint rules",
        "explain": "say what a rule is for, with examples",
        "plugins": "list the plugins and the order of each hook",
        "schema": "print the JSON Schema of the configuration",
        "completion": "print a shell completion script",
    }.items()
)


def main(argv: Sequence[str] | None = None, extra_plugins: Mapping[str, object] = {}) -> int:
    """Run the command line and return its exit code. `extra_plugins` are objects, by name."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")
    if argv is None:
        # The process ends with this command, and need not search its memory for garbage first.
        atexit.register(gc.freeze)
    thresholds = gc.get_threshold()
    requested, arguments = _split_plugin_options(sys.argv[1:] if argv is None else argv)
    plugins = None
    try:
        plugins = Plugins.load(requested).including(extra_plugins)
        code = _dispatch(arguments, plugins)
        if not sys.stdout.closed:  # The language server closes it.
            sys.stdout.flush()
        return code
    except BrokenPipeError:
        # Python flushes stdout again at exit, and would report the same error there.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return EXIT_FAILED
    except KeyboardInterrupt:
        return _fail("Interrupted.", EXIT_FAILED)
    except PaulError as error:
        return _fail(str(error), error.exit_code)
    except (Exception, SystemExit) as error:
        if os.environ.get("PAUL_LINT_DEBUG"):
            raise
        return _fail(_describe(error, plugins), EXIT_FAILED)
    finally:
        if argv is not None:
            gc.set_threshold(*thresholds)


def all_commands(plugins: Plugins) -> dict[str, Subcommand]:
    registered = (command for commands in plugins.hook.paul_commands() for command in commands)
    return {command.name: command for command in (*CORE_COMMANDS, *registered)}


def full_parser(plugins: Plugins) -> argparse.ArgumentParser:
    """The parser with every subcommand, for help and completion. It imports them all."""
    from importlib.metadata import version

    parser = argparse.ArgumentParser(
        "paul-lint",
        description="Lint PAUL plans, and enforce them while coding agents do the work.",
        epilog="Exit codes: 0 success, 1 failed or refused, 2 wrong usage, 3 the run is waiting.",
    )
    parser.add_argument("--version", action="version", version=f"%(prog)s {version('paul-lint')}")
    parser.add_argument(
        "-p", metavar="PLUGIN", help="load a module or a .py file; no:NAME switches a plugin off"
    )
    subparsers = parser.add_subparsers(metavar="COMMAND")
    for command in all_commands(plugins).values():
        subparser = subparsers.add_parser(command.name, help=command.help)
        importlib.import_module(command.module).configure(subparser)
    return parser


def _dispatch(arguments: list[str], plugins: Plugins) -> int:
    commands = all_commands(plugins)
    name = arguments.pop(0) if arguments and arguments[0] in commands else None
    try:
        if name is None and arguments[:1] in (["-h"], ["--help"], ["--version"]):
            full_parser(plugins).parse_args(arguments[:1])
        command = commands[name or "check"]
        if command.name in ("check", "show"):
            # They make many small objects and few cycles, so collecting often only takes time.
            gc.set_threshold(100_000)
        module = importlib.import_module(command.module)
        # To learn the terminal's width, argparse imports shutil and three compression libraries.
        width = None if {"-h", "--help"}.intersection(arguments) else 78
        parser = argparse.ArgumentParser(
            f"paul-lint {command.name}",
            description=command.help,
            formatter_class=partial(argparse.HelpFormatter, width=width),
        )
        module.configure(parser)
        # Python 3.11 cannot mix options with paths when `--` ends the options.
        args = (parser.parse_args if "--" in arguments else parser.parse_intermixed_args)(arguments)
    except SystemExit as request:
        return int(request.code or 0)
    return int(module.run(args, plugins))


def _split_plugin_options(argv: Sequence[str]) -> tuple[list[str], list[str]]:
    """Take `-p` out first, because plugins add the commands that the rest is parsed by."""
    requested, rest = [], []
    words = iter(argv)
    for word in words:
        if word == "--":
            rest += [word, *words]
        elif word == "-p" and (name := next(words, None)):
            requested.append(name)
        else:
            rest.append(word)
    return requested, rest


def _describe(error: BaseException, plugins: Plugins | None) -> str:
    cause = f"{type(error).__name__}: {error}"
    if name := plugins and plugins.culprit(error):
        return f"Plugin '{name}' raised {cause}. Set PAUL_LINT_DEBUG=1 for the traceback."
    if isinstance(error, OSError):
        return str(error)
    return f"Internal error, {cause}. Set PAUL_LINT_DEBUG=1 for the traceback."


def _fail(message: str, code: int) -> int:
    print(f"paul-lint: {printable(message)}", file=sys.stderr)
    return code
