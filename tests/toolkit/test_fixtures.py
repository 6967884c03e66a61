"""What plugin authors import and ask for."""

import ast
import inspect
import os
import subprocess
import sys
from pathlib import Path

import pytest

import paul_lint.testing
from paul_lint import Plugins
from paul_lint.testing import ScratchProject, Turn, sketch_plan


def test_the_namespace_is_lazy():
    code = "import sys, paul_lint.testing; print(*sorted(m for m in sys.modules if 'paul_l' in m))"
    output = subprocess.check_output([sys.executable, "-P", "-c", code], text=True)
    assert output.split() == ["paul_lint", "paul_lint.lazy", "paul_lint.testing"]


def test_type_checkers_see_the_names_that_exist():
    tree = ast.parse(inspect.getsource(paul_lint.testing))
    typed = {node.asname for node in ast.walk(tree) if getattr(node, "asname", None)}
    assert typed == {n for n in paul_lint.testing.__all__ if hasattr(paul_lint.testing, n)}
    with pytest.raises(AttributeError, match="Scratch"):
        paul_lint.testing.Scratch  # noqa: B018


def test_a_project_keeps_its_runs_to_itself(paul_project, paul_home):
    paul_project.write_plan(sketch_plan([{"files": "a.txt"}]))
    paul_project.agents.task(1, Turn({"a.txt": "a"}))
    assert paul_project.apply().exit_code == 0
    assert Path.home() == paul_home
    assert paul_project.record.folder.is_relative_to(paul_home.parent.resolve())


def test_a_project_captures_a_diff(paul_project):
    paul_project.write_plan("\ufeff" + sketch_plan([{"files": "a.txt"}]))
    assert "-\ufeff---\n+---\n" in paul_project.run("--diff").stdout


def test_a_plugin_that_was_switched_off_stays_off(tmp_path):
    project = ScratchProject(tmp_path, use_git=False, loaded=Plugins.load(["no:judge"]))
    assert "Switched off: judge, state\n" in project.run("plugins", "-p", "no:state").stdout


def test_the_model_hides_credentials(monkeypatch, request):
    monkeypatch.setenv("ANTHROPIC_API_KEY", "not-for-tests")
    model = request.getfixturevalue("paul_model")
    assert "ANTHROPIC_API_KEY" not in os.environ
    assert (os.environ["ANTHROPIC_BASE_URL"], Path.home().resolve()) == (model.url, model.home)
