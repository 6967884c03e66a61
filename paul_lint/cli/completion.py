"""`paul-lint completion`."""

from argparse import ArgumentParser, Namespace

from paul_lint.cli.main import full_parser
from paul_lint.errors import EXIT_OK
from paul_lint.plugins import Plugins


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("shell", choices=("bash", "zsh", "fish", "tcsh"))


def run(args: Namespace, plugins: Plugins) -> int:
    import shtab

    parser = full_parser(plugins)
    _offer_files(parser, shtab.FILE)
    print(shtab.complete(parser, args.shell))
    return EXIT_OK


def _offer_files(parser: ArgumentParser, files: object) -> None:
    # argparse has no public way to walk a parser; shtab reads the same attribute.
    for action in parser._actions:
        if isinstance(action.choices, dict):
            for subparser in action.choices.values():
                _offer_files(subparser, files)
        elif action.metavar in ("PLAN", "PATH", "FILE", "DIR"):
            action.complete = files  # type: ignore[attr-defined]
