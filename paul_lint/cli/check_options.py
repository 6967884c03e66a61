"""The options of `paul-lint check`."""

from __future__ import annotations

import argparse

from paul_lint.errors import did_you_mean
from paul_lint.lint.batch import Options
from paul_lint.lint.selection import LEVELS, Layer


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add(
        "paths",
        nargs="*",
        metavar="PATH",
        help="plans, folders of plans, or - for standard input (default: the enclosing .paul/)",
    )
    add("--format", default="text", type=str.lower, help="text, json, sarif or github")
    add("--strict", action="store_true", help="fail on warnings too")
    add("--info", action="store_true", help="show advice too")
    add("--fix", action="store_true", help="apply the safe fixes")
    add("--unsafe-fixes", action="store_true", help="with --fix or --diff, the other fixes too")
    add("--diff", action="store_true", help="print what --fix would change, and change nothing")
    for flag, parse, metavar, help in (
        ("--select", _select, "[GLOB:]RULES", "run only these rules, separated by commas"),
        ("--ignore", _ignore, "[GLOB:]RULES", "do not run these rules"),
        ("--severity", _severity, "[GLOB:]RULE=LEVEL", f"LEVEL is {', '.join(LEVELS)}"),
    ):
        add(flag, action="append", default=[], type=parse, metavar=metavar, help=help)
    add("--exclude", action="append", default=[], metavar="GLOB", help="skip these plans")
    add("--stdin-filename", metavar="PATH", help="where the plan on standard input belongs")
    add("--jobs", type=_positive, metavar="N", help="at most this many processes")
    add("-q", "--quiet", action="store_true", help="leave out the summary line")


def options_from(args: argparse.Namespace) -> Options:
    selected: dict[tuple[str, ...], list[str]] = {(): []}
    for layer in args.select:
        selected.setdefault(tuple(layer.paths), []).extend(layer.select)
    selects = [Layer(select=names, paths=paths) for paths, names in selected.items() if names]
    layers = [*selects, *args.severity, *args.ignore]
    return Options(layers, args.info, args.fix or args.diff, args.unsafe_fixes)


def _split(value: str) -> tuple[list[str], list[str]]:
    glob, _, rules = value.rpartition(":")
    names = [name.strip() for name in rules.split(",") if name.strip()]
    if not names:
        raise argparse.ArgumentTypeError(f"'{value}' names no rule")
    return [glob] if glob else [], names


def _select(value: str) -> Layer:
    paths, names = _split(value)
    return Layer(select=names, paths=paths)


def _ignore(value: str) -> Layer:
    paths, names = _split(value)
    return Layer(ignore=names, paths=paths)


def _severity(value: str) -> Layer:
    paths, pairs = _split(value)
    levels = {}
    for pair in pairs:
        name, _, level = pair.lower().partition("=")
        if level not in LEVELS:
            raise argparse.ArgumentTypeError(
                f"'{pair}' must be RULE=LEVEL, with one of {', '.join(LEVELS)}."
                f"{did_you_mean(level, LEVELS)}"
            )
        levels[name] = level
    return Layer(severity=levels, paths=paths)


def _positive(value: str) -> int:
    if not value.isdecimal() or int(value) < 1:
        raise argparse.ArgumentTypeError(f"'{value}' is not a whole number from 1")
    return int(value)
