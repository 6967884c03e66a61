"""`paul-lint check`: lint plans, and fix them."""

from __future__ import annotations

import argparse
import os
import sys
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import TextIO

from paul_lint.cli.check_options import configure as configure
from paul_lint.cli.check_options import options_from
from paul_lint.errors import EXIT_FAILED, EXIT_OK, PaulError, UsageError, closest, did_you_mean
from paul_lint.extensions import Reporter
from paul_lint.layout import find_plans
from paul_lint.lint.batch import Checked, Checker
from paul_lint.lint.diagnostic import Diagnostic
from paul_lint.lint.workers import check_files
from paul_lint.plan.reader import MAX_PLAN_BYTES, parse_plan
from paul_lint.plugins import Plugins
from paul_lint.project import Project, find_root
from paul_lint.terminal import printable

STDIN = "-"


def run(args: argparse.Namespace, plugins: Plugins) -> int:
    checker = Checker(plugins, options_from(args))
    from_stdin = STDIN in args.paths
    if from_stdin and len(args.paths) > 1:
        raise UsageError("`-` reads one plan from standard input. Name no other path with it.")
    if args.stdin_filename and not from_stdin:
        raise UsageError("--stdin-filename names the plan on standard input. Add `-` to read it.")
    named = [Path(args.stdin_filename or STDIN)] if from_stdin else _plans(args.paths, plugins)
    # Every configuration is loaded before the first file is touched.
    write = _reporter(args.format, checker.linter(named[0] if named else Path(STDIN)).project)
    paths = [path for path in named if not checker.linter(path).excludes(path, args.exclude)]

    if from_stdin:
        results = _check_stdin(checker, paths, echo=args.fix and not args.diff)
    else:
        results = check_files(checker, paths, args.jobs)
    diagnostics: list[Diagnostic] = []
    fixed, failed = 0, False
    for path, result in zip(paths, results, strict=True):
        try:
            found, applied = _settle(path, result, args)
        except PaulError as error:
            _note(f"paul-lint: {error}")
            found, applied, failed = result.diagnostics, 0, True
        diagnostics += found
        fixed += applied
        if found and not failed:
            strict = args.strict or checker.linter(path).settings.get("strict", False)
            failing = ("error", "warning") if strict else ("error",)
            failed = any(diagnostic.severity in failing for diagnostic in found)

    stdout_is_taken = args.diff or (args.fix and from_stdin)
    write(diagnostics, sys.stderr if stdout_is_taken else sys.stdout)
    if args.format == "text" and not args.quiet:
        sys.stdout.flush()
        _note(" ".join(_summary(len(paths), len(named) - len(paths), diagnostics, fixed, args)))
    return EXIT_FAILED if failed else EXIT_OK


def _plans(names: Sequence[str], plugins: Plugins) -> list[Path]:
    if not names:
        root = find_root(Path.cwd())
        if root is None:
            raise UsageError(
                "There is no .paul/ folder here or above. Name the plans or folders to check."
            )
        names = [os.path.relpath(root / ".paul")]
    plans: dict[str, Path] = {}
    for name in names:
        if not os.path.lexists(name):
            raise UsageError(_missing(name, plugins))
        is_folder = os.path.isdir(name) and os.access(name, os.R_OK | os.X_OK)
        found = find_plans(Path(name)) if is_folder else [Path(name)]
        if len(names) == 1:
            return found
        for path in found:
            plans.setdefault(os.path.abspath(path), path)
    return list(plans.values())


def _missing(name: str, plugins: Plugins) -> str:
    from paul_lint.cli.main import all_commands

    folder, base = os.path.split(name.rstrip("/"))
    try:
        siblings = os.listdir(folder or ".")
    except OSError:
        siblings = []
    if folder or "." in base:
        match = closest(base, siblings)
        advice = f" Did you mean '{os.path.join(folder, match)}'?" if match else ""
        return f"There is no file or folder '{name}'.{advice}"
    commands = all_commands(plugins)
    if name in commands:
        return f"There is no file or folder '{name}'. The command comes first: paul-lint {name} …"
    meant = "check" if name == "lint" else "--fix" if name == "fix" else name
    advice = did_you_mean(meant, [*commands, *siblings, "--fix", "--help", "--version"])
    return f"'{name}' is no command, file or folder.{advice or ' See `paul-lint --help`.'}"


def _reporter(name: str, project: Project) -> Callable[[Sequence[Diagnostic], TextIO], None]:
    registered: list[list[Reporter]] = project.hook.paul_reporters()[::-1]
    writers = {r.name: r.lint for reporters in registered for r in reporters if r.lint}
    if name not in writers:
        advice = did_you_mean(name, writers) or f" Formats: {', '.join(writers) or 'none loaded'}."
        raise UsageError(f"There is no format '{name}'.{advice}")
    return writers[name]


def _check_stdin(checker: Checker, paths: Sequence[Path], echo: bool) -> list[Checked]:
    """With `echo` the plan goes to standard output: fixed if it can be, and always whole."""
    raw = sys.stdin.buffer.read(MAX_PLAN_BYTES + 1)
    results = [checker.check(parse_plan(raw, path)) for path in paths]
    if echo:
        import shutil

        sys.stdout.buffer.write(results[0].mended.new if results and results[0].mended else raw)
        if len(raw) > MAX_PLAN_BYTES:
            shutil.copyfileobj(sys.stdin.buffer, sys.stdout.buffer)
    return results


def _settle(
    path: Path, result: Checked, args: argparse.Namespace
) -> tuple[Sequence[Diagnostic], int]:
    """Show or save a file's fixes. Returns the findings that it is left with, and how many went."""
    for note in result.notes:
        _note(f"paul-lint: {note}")
    if not (mended := result.mended):
        return result.diagnostics, 0
    if args.diff:
        from paul_lint.lint.diff import unified_diff

        sys.stdout.buffer.write(unified_diff(path.as_posix(), mended.old, mended.new).encode())
        sys.stdout.flush()
        return result.diagnostics, 0
    if STDIN not in args.paths:
        from paul_lint.lint.fixing import save_fixed

        save_fixed(path, mended.old, mended.new)
    return mended.remaining, mended.applied


def _summary(
    plans: int, excluded: int, found: Sequence[Diagnostic], fixed: int, args: argparse.Namespace
) -> Iterator[str]:
    counts = Counter(diagnostic.severity for diagnostic in found)
    parts = [_count(counts[severity], severity) for severity in ("error", "warning")]
    parts += [f"{counts['info']} info"] if counts["info"] else []
    outcome = ", ".join(parts) if found else "no findings"
    yield f"Checked {_count(plans, 'plan')}: {outcome}." if plans else "No plans to check."
    if excluded:
        yield f"Excluded {excluded}."
    if fixed:
        yield f"Fixed {fixed}."
    fixes = Counter(diagnostic.fix.safe for diagnostic in found if diagnostic.fix)
    if fixes[True] and not args.fix:
        yield f"--fix mends {fixes[True]}."
    if fixes[False] and not (args.fix and args.unsafe_fixes):
        yield f"--fix --unsafe-fixes mends {fixes[False]}{' more' if fixes[True] else ''}."


def _count(number: int, noun: str) -> str:
    return f"{number} {noun}{'' if number == 1 else 's'}"


def _note(message: str) -> None:
    print(printable(message), file=sys.stderr)
