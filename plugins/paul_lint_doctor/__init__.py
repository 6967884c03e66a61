"""`paul-lint doctor`: checks what a run needs, and says how to fix what is wrong."""

from paul_lint import Subcommand, hookimpl


@hookimpl
def paul_commands() -> list[Subcommand]:
    help = "check git, bash, the agents and their logins, the configuration and the plugins"
    return [Subcommand("doctor", help, "paul_lint_doctor.command")]
