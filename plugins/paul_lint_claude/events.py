"""Reads Claude Code's stream of events."""

import json
from collections.abc import Mapping
from typing import Any

from paul_lint import Completed, Failure, JsonReader, Outcome, Request, Usage, one_line

_INPUT_TOKENS = ("input_tokens", "cache_read_input_tokens", "cache_creation_input_tokens")


class ClaudeReader(JsonReader):
    def __init__(self, request: Request) -> None:
        self._request = request
        self._result: Mapping[str, Any] = {}
        self._error: object = None
        self._resets_at: float | None = None

    def take(self, event: Mapping[str, Any]) -> str | None:
        match event:
            case {"type": "result"}:
                self._result, self.finished = event, True
            case {"type": "rate_limit_event", "rate_limit_info": dict(limit)}:
                # Good runs carry a reset time too; a plain 429 is rejected without one.
                rejected = limit.get("status") == "rejected"
                self._resets_at = _number(limit.get("resetsAt")) if rejected else None
            case {"type": "system", "subtype": "api_retry"}:
                return f"Retrying the API ({event.get('error_status') or 'no connection'})"
            case {"type": "assistant"}:
                self._error = event.get("error")
                # Another turn has begun, so the result that counts is still to come.
                self._result, self.finished = {}, False
                return self._activity(event)
        return None

    def outcome(self, completed: Completed) -> Outcome:
        if not self._result:
            return Outcome(failure=Failure("unknown", f"no result ({completed.describe()})"))
        if self._result.get("is_error"):
            return Outcome("", self._failure(), self._usage(), self._denied())
        return Outcome(self._summary(), None, self._usage(), self._denied())

    def _summary(self) -> str:
        if self._request.schema is None:
            return str(self._result.get("result") or "")
        answer = self._result.get("structured_output")
        return "" if answer is None else json.dumps(answer, ensure_ascii=False)

    def _failure(self) -> Failure:
        said = (self._result.get(key) for key in ("result", "errors", "subtype"))
        detail = one_line(str(next(filter(None, said), "an error")), 500)
        match self._error, self._result.get("api_error_status"):
            case ("rate_limit", _) | (_, 429):
                return Failure(
                    "quota" if self._resets_at else "rate_limit", detail, self._resets_at
                )
            case ("billing_error", _) | (_, 402):
                return Failure("quota", detail)
            case ("authentication_failed", _) | (_, 401):
                return Failure("auth", detail)
            case (_, int(status)) if status >= 500:
                return Failure("overloaded", detail)
            case ("server_error", None):
                return Failure("connection", detail)
        return Failure("unknown", detail)

    def _usage(self) -> Usage:
        cost = _number(self._result.get("total_cost_usd"))
        match self._result.get("usage"):
            case {"output_tokens": int(written), **counts}:
                read = sum(int(_number(counts.get(key)) or 0) for key in _INPUT_TOKENS)
                return Usage(read, written, cost)
        return Usage(cost_usd=cost)

    def _denied(self) -> tuple[str, ...]:
        match self._result.get("permission_denials"):
            case list(denials):
                calls = (
                    self._call(denial.get("tool_name"), denial.get("tool_input"))
                    for denial in denials
                    if isinstance(denial, dict)
                )
                return tuple(dict.fromkeys(calls))
        return ()

    def _activity(self, event: Mapping[str, Any]) -> str | None:
        match event.get("message"):
            case {"content": [*_, {"type": "tool_use", "name": "StructuredOutput"}]}:
                return "Answering"
            case {"content": [*_, {"type": "tool_use", "name": name, "input": arguments}]}:
                return self._call(name, arguments)
            case {"content": [*_, {"type": "thinking"}]}:
                return "Thinking"
        return None

    def _call(self, tool: object, arguments: object) -> str:
        match arguments:
            case {"file_path": str(path)} | {"notebook_path": str(path)}:
                return one_line(f"{tool} {self._request.shorten(path)}")
            case (
                {"command": str(text)}
                | {"pattern": str(text)}
                | {"url": str(text)}
                | {"query": str(text)}
                | {"skill": str(text)}
                | {"description": str(text)}
            ):
                return one_line(f"{tool}: {text}")
        return one_line(str(tool))


def _number(value: object) -> float | None:
    return value if isinstance(value, int | float) else None
