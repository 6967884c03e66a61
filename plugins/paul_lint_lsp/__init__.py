"""`paul-lint lsp`: findings, fixes, an outline and completion in any editor."""

from paul_lint import Subcommand, hookimpl


@hookimpl
def paul_commands() -> list[Subcommand]:
    return [Subcommand("lsp", "start the language server, for editors", "paul_lint_lsp.command")]
