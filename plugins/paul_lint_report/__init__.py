"""`paul-lint report`: a run as one self-contained HTML page."""

from paul_lint import Subcommand, hookimpl


@hookimpl
def paul_commands() -> list[Subcommand]:
    return [Subcommand("report", "write a run as one HTML page", "paul_lint_report.command")]
