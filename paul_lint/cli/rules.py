"""`paul-lint rules`: every rule of the current project."""

import argparse
import json
import shutil
import sys
from pathlib import Path

from paul_lint.errors import EXIT_OK
from paul_lint.lint.describe import page, summary
from paul_lint.lint.selection import Selection
from paul_lint.plugins import Plugins
from paul_lint.project import Project
from paul_lint.terminal import one_line


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--format", choices=["text", "json", "markdown"], default="text")


def run(args: argparse.Namespace, plugins: Plugins) -> int:
    selection = Selection(Project.enclosing(Path.cwd(), plugins), info=True)
    rules = [rule for _, rule in sorted(selection.rules.items())]
    if args.format == "markdown":
        sys.stdout.write(page(rules))
        return EXIT_OK
    choices = selection.choose(None)
    levels = {name: choice.severity or choice.rule.severity for name, choice in choices.items()}
    rows = [(rule.name, levels.get(rule.name, "off"), summary(rule)) for rule in rules]
    if args.format == "json":
        fields = ("name", "severity", "summary")
        print(json.dumps([dict(zip(fields, row, strict=True)) for row in rows], indent=2))
        return EXIT_OK
    width = max(len(rule.name) for rule in rules)
    room = max(shutil.get_terminal_size().columns - width - 11, 20) if sys.stdout.isatty() else 1000
    for name, level, why in rows:
        print(f"{name:{width}}  {level:7}  {one_line(why, room)}")
    return EXIT_OK
