"""Follows the tutorial: its files, in an empty folder, are built, installed and used."""

import importlib.util
import json
import os
import re
import subprocess
import sys

import pytest

from paul_lint.testing import sketch_plan
from support.manual import DOCS, EXAMPLES, blocks

FILES = ("paul_lint_haiku.py", "pyproject.toml", "test_haiku.py")
STAND_IN = """#!/bin/sh
grep -q hello.txt && echo hello > hello.txt
echo '{"type": "result", "is_error": false, "result": "Status: DONE"}'
"""


def python(*arguments, cwd):
    command = [sys.executable, "-P", "-m", *map(str, arguments)]
    done = subprocess.run(command, cwd=cwd, capture_output=True, encoding="utf-8")
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    """A folder with the tutorial's test, and the package installed under `site`."""
    source, folder = tmp_path_factory.mktemp("paul-lint-haiku"), tmp_path_factory.mktemp("built")
    shown = [b.text for b in blocks(DOCS / "tutorial.md") if b.language in ("python", "toml")]
    for name, text in zip(FILES, shown, strict=True):
        assert text == (EXAMPLES / "haiku" / name).read_text(encoding="utf-8")
        (source / name).write_text(text, encoding="utf-8")
    offline = ["--no-build-isolation", "--no-index"] * bool(importlib.util.find_spec("hatchling"))
    python("pip", "wheel", *offline, "--wheel-dir", folder, source, cwd=folder)
    python("pip", "install", "--no-index", "--target", "site", *folder.glob("*.whl"), cwd=folder)
    (source / FILES[2]).rename(folder / FILES[2])
    return folder


@pytest.fixture
def installed(built, monkeypatch):
    monkeypatch.setenv("PYTHONPATH", str(built / "site"), prepend=os.pathsep)
    return built


def test_the_executor_has_at_most_30_lines():
    assert len((EXAMPLES / "haiku" / FILES[0]).read_bytes().splitlines()) <= 30


def test_installing_is_enough_to_load_it(installed):
    listed = json.loads(python("paul_lint", "plugins", "--format", "json", cwd=installed))
    assert "haiku" in listed["plugins"] and "haiku" in listed["executors"]


@pytest.mark.skipif(os.name == "nt", reason="the stand-in is a shell script")
def test_a_plan_is_delegated_to_it_by_name(installed, paul_project, tmp_path, monkeypatch):
    (tmp_path / "claude").write_text(STAND_IN)
    (tmp_path / "claude").chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path), prepend=os.pathsep)
    paul_project.write_plan(sketch_plan([{"files": "hello.txt"}], delegation="haiku"))
    assert "Tasks via Haiku: 1" in python("paul_lint", "apply", cwd=paul_project.root)
    assert paul_project.read("hello.txt") == "hello\n"


@pytest.mark.agents("claude")
def test_it_passes_the_contract_and_completes_a_plan_with_the_real_program(installed):
    output = python("pytest", "-q", FILES[2], cwd=installed)
    passed, skipped = map(int, re.search(r"(\d+) passed, (\d+) skipped", output).groups())
    assert passed >= 12 and skipped == 1
