import functools

import pytest

from support.plans import project_with


@pytest.fixture
def make(tmp_path, monkeypatch):
    """`make(*tasks, files=..., protect=...)` gives a committed project with that plan."""
    monkeypatch.setenv("PAUL_LINT_DEBUG", "1")
    return functools.partial(project_with, tmp_path / "project")
