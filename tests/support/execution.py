"""Runs an executor directly, or feeds its reader events of a recorded shape."""

import json

from paul_lint import Completed, Request, Supervisor

SCHEMA = {
    "type": "object",
    "properties": {"verdict": {"enum": ["pass", "gap"]}},
    "required": ["verdict"],
    "additionalProperties": False,
}


def make_request(tmp_path, prompt="TASK", **fields):
    root, scratch = tmp_path.resolve() / "project", tmp_path / "scratch"
    root.mkdir(exist_ok=True)
    scratch.mkdir(exist_ok=True)
    return Request(prompt, root, scratch, **fields)


def execute(executor, request, **options):
    options = {"token": "test", "timeout": 100, **options}
    return Supervisor(root=request.root, **options).execute(executor, request)


def replay(executor, request, events, exit_code=1, stderr=""):
    reader = executor.reader(request)
    for event in events:
        reader.feed(json.dumps(event))
    return reader.outcome(Completed(exit_code, stderr=stderr))


def fake_program(folder, name, script, monkeypatch):
    """Put a shell script first on PATH."""
    folder.mkdir(exist_ok=True)
    (folder / name).write_text(f"#!/bin/sh\n{script}\n")
    (folder / name).chmod(0o755)
    monkeypatch.setenv("PATH", str(folder), prepend=":")
