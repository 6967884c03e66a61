import io
import json
import sys
from types import SimpleNamespace
from typing import NamedTuple

import pytest

from paul_lint import hookimpl
from paul_lint.cli.main import main

INSTALLED = [
    ("formats", "paul_lint_formats"),
    ("house", "paul_lint_house"),
    ("lsp", "paul_lint_lsp"),
    ("toys", "support.toy_rules"),
]


class Result(NamedTuple):
    code: int
    raw: bytes
    err: str

    @property
    def out(self):
        return self.raw.decode()


class Site:
    """A scratch project, in which the command line runs with toy rules and no built-in ones."""

    PLAN = ".paul/phases/01-a/01-01-PLAN.md"

    def __init__(self, root, monkeypatch, capture):
        self.root, self.monkeypatch, self.capture = root, monkeypatch, capture
        self.plugins = {}

    def write(self, content, name=PLAN):
        path = self.root / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    def configure(self, content):
        self.write(content, ".paul/paul-lint.yaml")

    def add_rules(self, *rules):
        self.plugins["extra"] = SimpleNamespace(paul_rules=hookimpl(lambda: rules))

    def run(self, *arguments, stdin=b""):
        self.monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(stdin)))
        code = main([str(argument) for argument in arguments], self.plugins)
        out, err = self.capture.readouterr()
        return Result(code, out, err.decode())

    def json(self, *arguments):
        result = self.run("--format", "json", *arguments)
        assert result.err == ""
        return json.loads(result.out)

    def found(self, *arguments):
        return [(one["line"], one["rule"]) for one in self.json(*arguments)]


@pytest.fixture
def site(tmp_path, monkeypatch, capsysbinary):
    root = tmp_path / "project"
    (root / ".paul").mkdir(parents=True)
    monkeypatch.chdir(root)
    monkeypatch.delenv("PAUL_LINT_DEBUG", raising=False)
    monkeypatch.setattr("paul_lint.plugins.installed_entry_points", lambda: iter(INSTALLED))
    return Site(root, monkeypatch, capsysbinary)
