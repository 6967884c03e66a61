"""`paul-lint explain RULE`: why a rule exists, with examples."""

import argparse
from pathlib import Path

from paul_lint.errors import EXIT_OK, UsageError
from paul_lint.lint.describe import describe
from paul_lint.lint.selection import registered_rules, unknown_rule
from paul_lint.plugins import Plugins
from paul_lint.project import Project
from paul_lint.terminal import printable


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("rule", metavar="RULE", help="a name from `paul-lint rules`")


def run(args: argparse.Namespace, plugins: Plugins) -> int:
    rules = registered_rules(Project.enclosing(Path.cwd(), plugins))
    name = args.rule.strip("[] ").lower()
    if name not in rules:
        raise UsageError(unknown_rule(args.rule, rules))
    print(printable(describe(rules[name])), end="")
    return EXIT_OK
