"""Sets a project up for Claude Code and pre-commit, and starts new plans."""

from paul_lint import Subcommand, hookimpl


@hookimpl
def paul_commands() -> list[Subcommand]:
    commands = {
        "init": "set a project up, also for Claude Code and pre-commit",
        "new": "write a phase's next plan from the template",
        "claude-hook": "lint the plan that Claude Code wrote (run by its hook)",
    }
    return [
        Subcommand(name, help, f"paul_lint_setup.{name.replace('-', '_')}")
        for name, help in commands.items()
    ]
