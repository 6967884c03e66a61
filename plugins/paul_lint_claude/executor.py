"""Claude Code's command lines."""

import json
from collections.abc import Iterator

from paul_lint import Command, Executor, Health, Reader, Request
from paul_lint_claude.events import ClaudeReader
from paul_lint_claude.grants import outside_arguments

_PRINT = ("-p", "--output-format", "stream-json", "--verbose", "--no-session-persistence")
_EDIT = ("--permission-mode", "acceptEdits", "--allowedTools", "Bash")
_REVIEW = ("--permission-mode", "dontAsk", "--tools", "Read,Grep,Glob", "--strict-mcp-config")
_ENVIRONMENT = {
    # Its own ten retries take minutes to report a limit.
    "CLAUDE_CODE_MAX_RETRIES": "2",
    "CLAUDE_CODE_DISABLE_BACKGROUND_TASKS": "1",
    "CLAUDECODE": None,
}


class Claude(Executor):
    name = "claude"
    program = "claude"
    install = "npm install -g @anthropic-ai/claude-code"

    def command(self, request: Request) -> Command:
        mode: tuple[str, ...] = _EDIT
        if request.schema is not None:
            mode = (*_REVIEW, "--json-schema", json.dumps(request.schema))
        # A leading slash would run one of Claude's own commands instead of the task.
        lead = "Your task:\n\n" if request.prompt.lstrip().startswith("/") else ""
        argv = (self.program, *_PRINT, *mode, *outside_arguments(request))
        return Command(argv, lead + request.prompt, _ENVIRONMENT, request.root)

    def reader(self, request: Request) -> Reader:
        return ClaudeReader(request)

    def diagnose(self) -> Iterator[Health]:
        yield (version := self.version())
        if version.ok:
            yield self._login()

    def _login(self) -> Health:
        asked = self.probe("auth", "status")
        try:
            status = json.loads(asked.stdout)
        except ValueError:
            status = None
        match status:
            case {"loggedIn": True, "apiKeySource": "ANTHROPIC_API_KEY"}:
                return Health(True, "uses ANTHROPIC_API_KEY, which overrides a subscription")
            case {"loggedIn": True}:
                return Health(True, f"logged in ({status.get('authMethod', 'method unknown')})")
            case {"loggedIn": False}:
                return Health(False, "not logged in", "Run: claude auth login")
        return Health(False, f"login unknown ({asked.describe()})", "Run: claude update")
