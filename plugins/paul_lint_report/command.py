"""The command line of `paul-lint report`."""

import os
import re
import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path

from paul_lint import (
    PaulError,
    Plugins,
    UsageError,
    add_run_arguments,
    named_run,
    printable,
    write_atomically,
)


def configure(parser: ArgumentParser) -> None:
    add_run_arguments(parser)
    parser.add_argument(
        "-o",
        "--output",
        metavar="FILE",
        help="where to write it, or - for stdout; by default in the run's own folder",
    )


def run(args: Namespace, plugins: Plugins) -> int:
    from paul_lint_report.page import render

    record = named_run(args, plugins)[1]
    page = render(record)
    if args.output == "-":
        sys.stdout.write(page)
        return 0
    name = args.output or str(record.folder / "report.html")
    path = Path(os.path.realpath(name))
    try:
        _refuse_to_replace(path, name)
        path.parent.mkdir(parents=True, exist_ok=True)
        write_atomically(path, page.encode(errors="replace"))
    except (FileExistsError, NotADirectoryError) as error:
        raise PaulError(f"Cannot write {name}: part of its path is not a folder.") from error
    except OSError as error:
        raise PaulError(f"Cannot write {name}: {error.strerror}.") from error
    print(printable(f"Wrote {path}"))
    return 0


def _refuse_to_replace(path: Path, name: str) -> None:
    if path.is_dir() or name.endswith(("/", os.sep)):
        example = os.path.join(name, "report.html")
        raise UsageError(f"{name} is a folder. Name a file, such as {example}.")
    if os.path.lexists(path) and not (path.is_file() and _is_empty_or_html(path)):
        raise UsageError(
            f"{name} exists and is not an HTML page, so it was left as it is. "
            "-o names the file to write, or - for stdout; a plan is named without -o."
        )


def _is_empty_or_html(path: Path) -> bool:
    with path.open("rb") as file:
        opening = file.read(1024).decode("utf-8-sig", "replace")
    return not opening or bool(re.match(r"(?i)\s*<(?:!doctype html|html)\b", opening))
