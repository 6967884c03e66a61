import shutil

import pytest

from paul_lint.testing import Turn
from support.manual import DOCS, EXAMPLES


@pytest.fixture
def example(paul_project):
    """A committed copy of docs/example and the example plugins, whose agents do the plan."""
    shutil.copytree(DOCS / "example", paul_project.root, dirs_exist_ok=True)
    for plugin in EXAMPLES.glob("*.py"):
        shutil.copy(plugin, paul_project.root)
    paul_project.write({".gitignore": "__pycache__/\n"})
    paul_project.commit()
    test = "import unittest\n\nclass Test(unittest.TestCase):\n    def test_it(self): ...\n"
    for number, name in enumerate(("json", "csv", "html"), 1):
        paul_project.agents.task(number, Turn({f"notes/to_{name}.py": "def export(notes): ...\n"}))
    paul_project.agents.task(4, Turn({"tests/test_export.py": test}))
    return paul_project
