"""Reads the Codex CLI's stream of events."""

import contextlib
import re
import shlex
from collections.abc import Mapping
from datetime import datetime
from typing import Any

from paul_lint import Completed, Failure, FailureKind, JsonReader, Outcome, Request, Usage, one_line

# A failed turn has words and no code. The first match counts.
_CAUSES: Mapping[FailureKind, str] = {
    "quota": r"hit your usage limit|quota exceeded|out of credits|hit your spend cap",
    "auth": r"status:? 401|(log|sign) in again|missing environment variable",
    "rate_limit": r"status:? 429|rate limit (reached|exceeded)",
    "overloaded": r"at capacity|high demand|status:? 5\d\d",
    "connection": r"connection failed|error sending request|stream disconnected|request timed out",
}
_RESET = r"try again at (?:(\w{3} \d\d?)\w\w(, \d{4}) )?(\d\d?:\d\d [AP]M)"
_VERBS = {"add": "Write", "delete": "Delete"}


class CodexReader(JsonReader):
    def __init__(self, request: Request) -> None:
        self._request = request
        self._message = ""
        self._failure: Failure | None = None
        self._usage = Usage()

    def take(self, event: Mapping[str, Any]) -> str | None:
        match event:
            case {"type": "item.completed", "item": {"type": "agent_message", "text": str(text)}}:
                self._message = text
            case {"type": "item.started" | "item.completed", "item": item}:
                return self._activity(item)
            case {"type": "error", "message": str(text)}:
                return text  # A notice of a retry, say. Only a failed turn is a failure.
            case {"type": "turn.completed"}:
                self._usage, self.finished = _usage(event.get("usage")), True
            case {"type": "turn.failed"}:
                self._failure, self.finished = _classify(event.get("error")), True
        return None

    def outcome(self, completed: Completed) -> Outcome:
        # A refused patch has no event.
        refusals = re.findall(r"patch rejected: .{0,200}", completed.stderr)
        failure = self._failure
        if not self.finished:
            failure = Failure("unknown", f"no result ({completed.describe()})")
        summary = "" if failure else self._message
        return Outcome(summary, failure, self._usage, tuple(dict.fromkeys(refusals)))

    def _activity(self, item: object) -> str | None:
        match item:
            case {"type": "command_execution", "command": str(command)}:
                return f"Bash: {_without_shell(command)}"
            case {"type": "file_change", "changes": [{"path": str(path), "kind": kind}, *others]}:
                more = f" and {len(others)} more" if others else ""
                return f"{_VERBS.get(str(kind), 'Edit')} {self._request.shorten(path)}{more}"
            case {"type": "mcp_tool_call", "server": server, "tool": tool}:
                return f"{server}: {tool}"
            case {"type": "web_search", "query": query}:
                return f"Search: {query}"
            case {"type": "reasoning"}:
                return "Thinking"
        return None


def _classify(error: object) -> Failure:
    message = str(error.get("message") if isinstance(error, dict) else error)
    for kind, pattern in _CAUSES.items():
        if re.search(pattern, message, re.IGNORECASE):
            return Failure(kind, one_line(message, 500), _reset_time(message))
    return Failure("unknown", one_line(message, 500))


def _reset_time(message: str) -> float | None:
    """Codex prints local time without seconds, and the date only when it is not today."""
    if not (match := re.search(_RESET, message, re.IGNORECASE)):
        return None
    day = match[1] + match[2] if match[1] else f"{datetime.now():%b %d, %Y}"
    try:
        return datetime.strptime(f"{day} {match[3]}", "%b %d, %Y %I:%M %p").timestamp() + 60
    except (ValueError, OverflowError):
        return None


def _usage(reported: object) -> Usage:
    match reported:
        case {"input_tokens": int(read), "output_tokens": int(written)}:
            return Usage(read, written)
    return Usage()


def _without_shell(command: str) -> str:
    """`pytest -q` for `/bin/bash -lc 'pytest -q'`."""
    with contextlib.suppress(ValueError):
        match shlex.split(command[:10_000]):
            case [_, "-lc" | "-c", script]:
                return script
    return command
