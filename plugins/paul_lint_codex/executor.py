"""The Codex CLI's command lines."""

import contextlib
import json
import os
import shutil
import threading
import tomllib
from collections.abc import Iterator
from pathlib import Path

from paul_lint import Command, Executor, Health, Reader, Request
from paul_lint_codex.events import CodexReader

_CLOSING = """\
IMPORTANT: All files must remain UTF-8 without BOM. Preserve Polish characters (ą,ć,ę,ł,ń,ó,ś,ź,ż).

## IMPORTANT
- All files must remain UTF-8 without BOM encoding
- Preserve all Polish characters: ą,ć,ę,ł,ń,ó,ś,ź,ż,Ą,Ć,Ę,Ł,Ń,Ó,Ś,Ź,Ż
- Do NOT convert file encoding
- Do NOT add BOM markers"""

# With this feature on, Codex waits for a lost network for ever.
_ENDLESS_RETRIES = "unbounded_connection_retries"
# A command that the user's rules allow runs outside the sandbox, even a read-only one.
_IGNORE_RULES = "--ignore-rules"
_listings: dict[tuple[str | None, ...], frozenset[str]] = {}
_probing = threading.Lock()


class Codex(Executor):
    name = "codex"
    program = "codex"
    install = "npm install -g @openai/codex"
    timeout = 300
    closing = _CLOSING

    def command(self, request: Request) -> Command:
        sandbox = "workspace-write" if request.schema is None else "read-only"
        argv = [self.program, "exec", "--json", "--ephemeral", "-s", sandbox]
        # paul-lint's snapshots do not need a repository, so Codex need not insist on one.
        argv += ["-c", "approval_policy=never", "--skip-git-repo-check"]
        if _ENDLESS_RETRIES in self._listed("features", "list"):
            argv += ["--disable", _ENDLESS_RETRIES]
        if request.schema is None:
            for folder in request.outside:
                # Its sandbox can open only a folder that exists.
                with contextlib.suppress(OSError):
                    folder.mkdir(parents=True, exist_ok=True)
                argv += ["--add-dir", str(folder)]
        else:
            schema = request.scratch / "schema.json"
            schema.write_text(json.dumps(request.schema), "utf-8")
            argv += ["--output-schema", str(schema)]
            if _IGNORE_RULES in self._listed("exec", "--help"):
                argv.append(_IGNORE_RULES)
        return Command((*argv, "-"), request.prompt, cwd=request.root)

    def reader(self, request: Request) -> Reader:
        return CodexReader(request)

    def diagnose(self) -> Iterator[Health]:
        yield (version := self.version())
        if version.ok:
            yield self._login()

    def _listed(self, *question: str) -> frozenset[str]:
        """The names in a listing, asked for once. Codex refuses a name that it does not know."""
        key = shutil.which(self.program), *question
        with _probing:
            if key not in _listings:
                rows = map(str.split, self.probe(*question).stdout.splitlines())
                _listings[key] = frozenset(row[0] for row in rows if row)
            return _listings[key]

    def _login(self) -> Health:
        status = self.probe("login", "status")
        said = status.stdout + status.stderr
        if status.exit_code == 0:
            # The rest of its line shows part of the key.
            return Health(True, "logged in" + (" (ChatGPT)" if "ChatGPT" in said else ""))
        if "Not logged in" not in said:
            return Health(False, f"login unknown ({status.describe()})", "Run: codex login status")
        # `login status` knows of neither of these, and `exec` works with both.
        if provider := _own_provider():
            return Health(True, f"uses the model provider '{provider}', whose login is not checked")
        if os.environ.get("CODEX_API_KEY"):
            return Health(True, "uses CODEX_API_KEY")
        return Health(False, "not logged in", "Run: codex login")


def _own_provider() -> str | None:
    config = Path(os.environ.get("CODEX_HOME") or Path.home() / ".codex") / "config.toml"
    try:
        provider = tomllib.loads(config.read_text("utf-8-sig")).get("model_provider")
    except (OSError, ValueError):
        return None
    return None if provider == "openai" else provider
