"""The two model APIs as the mock speaks them: Anthropic's Messages and OpenAI's Responses."""

import json
import time
import uuid
from collections.abc import Mapping
from typing import Any, NamedTuple

Json = Mapping[str, Any]

APIS = {"/v1/messages": "anthropic", "/v1/responses": "openai"}
# By API and kind: the HTTP status, the error's type and its message.
ERRORS = {
    "anthropic": {
        "usage_limit": (429, "rate_limit_error", "This request would exceed your usage limit."),
        "quota": (400, "invalid_request_error", "Your credit balance is too low."),
        "rate_limit": (429, "rate_limit_error", "Too many requests."),
        "server": (500, "api_error", "Internal error."),
        "overloaded": (529, "overloaded_error", "Overloaded"),
        "auth": (401, "authentication_error", "Invalid credentials."),
    },
    "openai": {
        "usage_limit": (429, "usage_limit_reached", "The usage limit has been reached"),
        "quota": (429, "insufficient_quota", "You exceeded your current quota."),
        "rate_limit": (429, "rate_limit_exceeded", "Too many requests."),
        "server": (500, "server_error", "Internal error."),
        "overloaded": (503, "server_is_overloaded", "Overloaded"),
        "auth": (401, "invalid_api_key", "Invalid credentials."),
    },
}
_USAGE = {"input_tokens": 100, "output_tokens": 20}


class Reply(NamedTuple):
    status: int
    headers: Mapping[str, str]
    text: str


def read_conversation(body: Json) -> tuple[str, list[str]]:
    """The prompt, without the context that a CLI adds, and the result of each tool call."""
    prompt, results, answered = "", [], False
    for item in body.get("messages") or body.get("input") or []:
        kind = item.get("type", "")
        answered |= item.get("role") == "assistant" or kind.endswith("_call")
        if kind.endswith("_call_output"):
            results.append(_text(item.get("output")))
        for block in _blocks(item.get("content")):
            text = block.get("text", "")
            if block.get("type") == "tool_result":
                results.append(_text(block.get("content")))
            elif item.get("role") == "user" and not answered and text:
                prompt = prompt if text.startswith("<system-reminder>") else text
    return prompt, results


def calls_tool(api: str, step: Json, body: Json) -> bool:
    """Whether the agent comes back with a result after this step."""
    if "json" in step:
        return api == "anthropic" and "StructuredOutput" in _tools(body)
    return "shell" in step or "write" in step or "tool" in step


def reply_to(api: str, step: Json, body: Json) -> Reply:
    if "error" in step:
        return _refusal(api, step["error"], step.get("resets_in", 3600))
    events = (_anthropic_events if api == "anthropic" else _openai_events)(step, body)
    text = "".join(f"event: {event['type']}\ndata: {json.dumps(event)}\n\n" for event in events)
    return Reply(200, {"content-type": "text/event-stream"}, text)


def _refusal(api: str, kind: str, resets_in: float) -> Reply:
    status, name, message = ERRORS[api][kind]
    error: dict[str, Any] = {"type": name, "code": name, "message": message}
    headers = {"content-type": "application/json"}
    resets_at = int(time.time() + resets_in)
    if kind == "usage_limit" and api == "openai":
        error |= {"plan_type": "plus", "resets_at": resets_at}
    elif kind == "usage_limit":
        limit = {"status": "rejected", "reset": resets_at, "representative-claim": "five_hour"}
        headers |= {f"anthropic-ratelimit-unified-{k}": str(v) for k, v in limit.items()}
    return Reply(status, headers, json.dumps({"type": "error", "error": error}))


def _anthropic_events(step: Json, body: Json) -> list[Json]:
    uid = uuid.uuid4().hex
    block: Json
    if calls_tool("anthropic", step, body):
        name, arguments = _anthropic_call(step, body)
        block = {"type": "tool_use", "id": f"toolu_{uid}", "name": name, "input": {}}
        delta = {"type": "input_json_delta", "partial_json": json.dumps(arguments)}
    else:
        block = {"type": "text", "text": ""}
        delta = {"type": "text_delta", "text": _final_text(step)}
    message = {"id": f"msg_{uid}", "type": "message", "role": "assistant", "content": []}
    stop = {"stop_reason": "tool_use" if "name" in block else "end_turn"}
    return [
        {"type": "message_start", "message": {**message, "model": body["model"], "usage": _USAGE}},
        {"type": "content_block_start", "index": 0, "content_block": block},
        {"type": "content_block_delta", "index": 0, "delta": delta},
        {"type": "content_block_stop", "index": 0},
        {"type": "message_delta", "delta": stop, "usage": _USAGE},
        {"type": "message_stop"},
    ]


def _anthropic_call(step: Json, body: Json) -> tuple[str, Json]:
    """Claude Code's tools, or their namesakes in a CLI that spells them in lower case."""
    tools = _tools(body)
    if "shell" in step:
        return "bash" if "bash" in tools else "Bash", {"command": step["shell"]}
    if "write" in step:
        name = "write" if "write" in tools else "Write"
        parameters = tools.get(name, {}).get("input_schema", {}).get("properties", ())
        path = next((key for key in parameters if "path" in key.lower()), "file_path")
        return name, {path: step["write"], "content": step["text"]}
    if "tool" in step:
        return step["tool"], step.get("input", {})
    return "StructuredOutput", step["json"]


def _openai_events(step: Json, body: Json) -> list[Json]:
    uid = uuid.uuid4().hex
    if calls_tool("openai", step, body):
        item = {**_openai_call(step, body), "call_id": f"call_{uid}"}
    else:
        content = [{"type": "output_text", "text": _final_text(step)}]
        item = {"type": "message", "id": f"msg_{uid}", "role": "assistant", "content": content}
    usage = {**_USAGE, "total_tokens": sum(_USAGE.values())}
    return [
        {"type": "response.created", "response": {"id": f"resp_{uid}"}},
        {"type": "response.output_item.done", "output_index": 0, "item": item},
        {"type": "response.completed", "response": {"id": f"resp_{uid}", "usage": usage}},
    ]


def _openai_call(step: Json, body: Json) -> Json:
    if "write" in step:
        lines = "".join(f"+{line}\n" for line in step["text"].removesuffix("\n").split("\n"))
        patch = f"*** Begin Patch\n*** Add File: {step['write']}\n{lines}*** End Patch\n"
        name, argument = "apply_patch", json.dumps(patch)
        call = {"type": "custom_tool_call", "name": name, "input": patch}
    else:
        if "shell" in step:
            step = {"tool": "exec_command", "input": {"cmd": step["shell"], "yield_time_ms": 30000}}
        name, argument = step["tool"], json.dumps(step.get("input", {}))
        call = {"type": "function_call", "name": name, "arguments": argument}
    if name in _tools(body):
        return call
    # Current models reach their tools only from JavaScript passed to the `exec` tool.
    code = f"text(await tools.{name}({argument}))"
    return {"type": "custom_tool_call", "name": "exec", "input": code}


def _tools(body: Json) -> Mapping[str, Json]:
    return {tool.get("name"): tool for tool in body.get("tools", [])}


def _blocks(content: Any) -> list[Json]:
    return [{"type": "text", "text": content}] if isinstance(content, str) else content or []


def _text(content: Any) -> str:
    return "\n".join(block.get("text", "") for block in _blocks(content))


def _final_text(step: Json) -> str:
    return json.dumps(step["json"], ensure_ascii=False) if "json" in step else str(step["say"])
