"""The subcommand. Help and completion import it, so it must load without pygls."""

import argparse
from importlib.util import find_spec

from paul_lint import Plugins, UsageError


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--stdio", action="store_true", help="the default; some editors pass it")
    parser.add_argument("--info", action="store_true", help="show advice too")


def run(args: argparse.Namespace, plugins: Plugins) -> int:
    if find_spec("pygls") is None:
        raise UsageError(
            "The language server needs the extra `lsp`. Install paul-lint[lsp], "
            "or add pygls 2 or later to paul-lint's environment."
        )
    from paul_lint_lsp.server import serve

    serve(plugins, args.info)
    return 0
