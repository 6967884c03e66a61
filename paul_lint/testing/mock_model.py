"""A scripted model on 127.0.0.1, for real agent CLIs to talk to.

A conversation follows the steps of the first rule whose text is in its prompt:

    {"shell": "cmd"}                run a command with the agent's shell tool
    {"write": path, "text": "x"}    create or replace a file with its edit tool
    {"tool": name, "input": {...}}  call any of its tools
    {"sleep": seconds}              delay the next step
    {"say": "text"}                 the final answer ("Done." when the steps run out)
    {"json": {...}}                 the final answer of a review
    {"error": kind}                 usage_limit, quota, rate_limit, server, overloaded or auth;
                                    a usage limit ends after "resets_in" seconds (3600)
    {"hang": true}                  never answer

The next step follows whether or not a tool call succeeded.
"""

import argparse
import contextlib
import json
import os
import shutil
import signal
import subprocess
import sys
import threading
from collections.abc import Sequence
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

from paul_lint.errors import UsageError, did_you_mean
from paul_lint.testing.mock_apis import APIS, ERRORS, Json, calls_tool, read_conversation, reply_to

if TYPE_CHECKING:
    import pytest

_HARMLESS = ("PATH", "TMPDIR", "TEMP", "TMP", "SYSTEMROOT", "COMSPEC", "PATHEXT", "LANG", "TZ")
_TERMINAL = ("TERM", "COLORTERM", "NO_COLOR", "COLUMNS", "LINES", "LC_ALL", "LC_CTYPE")
_HARMLESS_PREFIXES = ("PAUL_LINT_", "PYTHON", "PYTEST_", "GIT_AUTHOR_", "GIT_COMMITTER_")
_STEPS = ("shell", "write", "tool", "sleep", "say", "json", "error", "hang")
_UNMATCHED: Sequence[Json] = ({"say": "mock model: no rule matches this prompt"},)
_SESSION_HEADERS = ("x-claude-code-session-id", "thread-id", "x-session-affinity")
_CODEX_CONFIG = """\
model_provider = "mock"
analytics.enabled = false  # otherwise each successful run waits 5 s offline before it exits
features.plugins = false

[model_providers.mock]
name = "mock"
base_url = "{url}/v1"
env_key = "MOCK_MODEL_KEY"
wire_api = "responses"
"""


@dataclass
class MockRule:
    when: str
    steps: Sequence[Json]
    api: str | None = None
    times: int | None = None
    served: int = 0


@dataclass
class Conversation:
    api: str
    """`anthropic` or `openai`."""
    prompt: str
    rule: MockRule | None
    results: list[str] = field(default_factory=list)
    """What the agent's tools have answered so far."""
    request: str = ""
    """The latest request as JSON text: all that the model has been told."""


class MockModel:
    """Serves inside a `with` block. Start a CLI with `env` and a PATH, and nothing else.

    with MockModel(scratch_home) as model:
        model.on("Add login", {"write": "login.py", "text": "READY = True"}, {"say": "Done."})
    """

    def __init__(self, home: Path, port: int = 0) -> None:
        """`home` is a scratch folder that becomes the CLIs' HOME."""
        self.home = home.resolve()
        self.rules: list[MockRule] = []
        self.conversations: list[Conversation] = []
        self.asked = threading.Event()
        """Set when the first conversation starts."""
        self._by_session: dict[tuple[str, str, str], Conversation] = {}
        self._lock = threading.Lock()
        self._closed = threading.Event()
        config = self.home / ".codex" / "config.toml"
        if config.exists() and "MOCK_MODEL_KEY" not in config.read_text("utf-8"):
            raise UsageError(f"{config} is not the mock's own file. Give it a scratch folder.")
        self._server = _Server(("127.0.0.1", port), _Handler)
        self._server.model = self
        self.url = f"http://127.0.0.1:{self._server.server_port}"
        config.parent.mkdir(parents=True, exist_ok=True)
        config.write_text(_CODEX_CONFIG.format(url=self.url), "utf-8")

    def __enter__(self) -> Self:
        threading.Thread(target=self._server.serve_forever, args=(0.02,), daemon=True).start()
        return self

    def __exit__(self, *exception: object) -> None:
        self._closed.set()
        self._server.shutdown()
        self._server.server_close()

    @property
    def env(self) -> dict[str, str]:
        """The variables that point the CLIs at this server."""
        return {
            "HOME": str(self.home),
            "USERPROFILE": str(self.home),
            "GIT_CONFIG_NOSYSTEM": "1",
            "CODEX_HOME": str(self.home / ".codex"),
            "MOCK_MODEL_KEY": "mock-model-key",
            "ANTHROPIC_BASE_URL": self.url,
            "CLAUDE_CODE_OAUTH_TOKEN": "mock-model-key",  # a subscription, so usage limits apply
            "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
            # A CLI's calls to any other host end here, refused.
            "HTTPS_PROXY": self.url,
            "NO_PROXY": "127.0.0.1,localhost",
        }

    @property
    def prompts(self) -> list[str]:
        """The prompt of each conversation, oldest first."""
        return [conversation.prompt for conversation in self.conversations]

    def take_over(self, monkeypatch: "pytest.MonkeyPatch") -> None:
        """For one test, leave this process only `env` and variables that hold no credentials."""
        for name in list(os.environ):
            if not _is_harmless(name):
                monkeypatch.delenv(name)
        for name, value in self.env.items():
            monkeypatch.setenv(name, value)

    def on(self, when: str, *steps: Json, api: str | None = None, times: int | None = None) -> Self:
        """Add a rule after the others: for one `api` or both, for `times` conversations or all."""
        if api is not None:
            _require("API", api, tuple(ERRORS))
        for step in steps:
            _require("step", next((k for k in step if k in _STEPS), next(iter(step), "")), _STEPS)
            if "error" in step:
                _require("error", step["error"], tuple(ERRORS["anthropic"]))
            if "write" in step and "text" not in step:
                raise UsageError(f"The step that writes {step['write']} needs 'text'.")
        self.rules.append(MockRule(when, steps, api, times))
        return self

    def _next_step(self, api: str, session: str, request: str, body: Json) -> Json:
        prompt, results = read_conversation(body)
        with self._lock:
            key = api, session, prompt
            if key not in self._by_session:
                self._by_session[key] = Conversation(api, prompt, self._claim_rule(api, prompt))
                self.conversations.append(self._by_session[key])
            conversation = self._by_session[key]
            conversation.results, conversation.request = results, request
        self.asked.set()
        behind = len(results)
        for step in conversation.rule.steps if conversation.rule else _UNMATCHED:
            if "sleep" in step:
                self._closed.wait(0 if behind else step["sleep"])
            elif behind and calls_tool(api, step, body):
                behind -= 1
            else:
                return step
        return {"say": "Done."}

    def _claim_rule(self, api: str, prompt: str) -> MockRule | None:
        for rule in self.rules:
            if rule.when in prompt and rule.api in (None, api) and rule.served != rule.times:
                rule.served += 1
                return rule
        return None


class _Server(ThreadingHTTPServer):
    model: MockModel


class _Handler(BaseHTTPRequestHandler):
    server: _Server

    def handle(self) -> None:
        # The agent may be stopped at any moment.
        with contextlib.suppress(ConnectionError):
            super().handle()

    def do_POST(self) -> None:
        size = int(self.headers.get("content-length", 0))
        request = self.rfile.read(size)
        api = APIS.get(self.path.partition("?")[0])
        if api is None or len(request) < size:
            self.send_error(404)
            return
        body = json.loads(request)
        session = next(filter(None, map(self.headers.get, _SESSION_HEADERS)), "")
        step = self.server.model._next_step(api, session, request.decode(), body)
        if "hang" in step:
            self.rfile.read(1)  # returns when the agent disconnects
            return
        reply = reply_to(api, step, body)
        data = reply.text.encode()
        self.send_response(reply.status)
        for name, value in {**reply.headers, "content-length": str(len(data))}.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(data)

    def log_message(self, format: str, *args: Any) -> None:
        """Keep stderr quiet."""


def _require(what: str, word: str, known: Sequence[str]) -> None:
    if word not in known:
        raise UsageError(f"The mock model knows no {what} '{word}'.{did_you_mean(word, known)}")


def _is_harmless(name: str) -> bool:
    return name in _HARMLESS or name.startswith(_HARMLESS_PREFIXES)


def _run_against(model: MockModel, command: Sequence[str]) -> int:
    """Run a command on this terminal. Its status is returned as a shell would give it."""
    kept = {k: v for k, v in os.environ.items() if _is_harmless(k) or k in _TERMINAL}
    argv = [shutil.which(command[0]) or command[0], *command[1:]]
    with subprocess.Popen(argv, env=kept | model.env) as process:
        # The terminal sends Ctrl-C to the command too, and the model must outlive it.
        signal.signal(signal.SIGINT, lambda *_: None)
        signal.signal(signal.SIGTERM, lambda *_: process.terminate())
    return process.returncode if process.returncode >= 0 else 128 - process.returncode


def main() -> int:
    """Serve a file of rules, to one command or until stopped."""
    parser = argparse.ArgumentParser(
        usage="python -m paul_lint.testing.mock_model RULES --home HOME [-- COMMAND ...]",
        description=__doc__,
        epilog="COMMAND runs against the model, without your credentials, and gives the exit\n"
        "code. With no COMMAND, the environment is printed as one line of JSON.",
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("rules", type=Path, help="a JSON list of {when, steps, api, times}")
    parser.add_argument("--home", type=Path, required=True, help="a scratch HOME for the CLIs")
    parser.add_argument("--port", type=int, default=0, help="any free port by default")
    words = sys.argv[1:]
    end = words.index("--") if "--" in words else len(words)
    args, command = parser.parse_args(words[:end]), words[end + 1 :]
    if "--" in words and not command:
        parser.error("A command must follow --.")
    with contextlib.ExitStack() as stack:
        try:
            model = stack.enter_context(MockModel(args.home, args.port))
            for rule in json.loads(args.rules.read_bytes()):
                model.on(rule.pop("when"), *rule.pop("steps"), **rule)
        except KeyError as error:
            parser.error(f"A rule in {args.rules} has no {error}.")
        except (OSError, ValueError, TypeError, AttributeError, UsageError) as error:
            parser.error(str(error))
        if command:
            try:
                return _run_against(model, command)
            except OSError as error:
                parser.error(f"Cannot start {command[0]}: {error.strerror}.")
        print(json.dumps(model.env), flush=True)
        with contextlib.suppress(KeyboardInterrupt):
            threading.Event().wait()
    return 0


if __name__ == "__main__":
    sys.exit(main())
