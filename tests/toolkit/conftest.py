import subprocess
import sys
from xml.etree import ElementTree

import pytest

from paul_lint.testing import Result


@pytest.fixture
def launch(paul_project, tmp_path):
    """Runs `pytest` or `paul_lint` in a process of its own.

    Returns its result, and each test's outcome and text by `FILE::NAME`, from the JUnit report.
    """

    def launch(module, *arguments, cwd="."):
        report = tmp_path / "junit.xml"
        report.unlink(missing_ok=True)
        command = [sys.executable, "-P", "-m", module, *arguments, f"--junitxml={report}"]
        done = subprocess.run(
            command, cwd=paul_project.root / cwd, capture_output=True, encoding="utf-8", timeout=120
        )
        tests = {}
        for test in ElementTree.parse(report).iter("testcase") if report.exists() else ():
            place = test.get("classname").removesuffix(".md").removesuffix(".paul.yaml")
            name = f"{place.rpartition('.')[2].removesuffix('-PLAN')}::{test.get('name')}"
            assert name not in tests, f"{name} ran twice"
            tests[name] = f"{test[0].tag}: {test[0].text}" if len(test) else "passed"
        return Result(done.returncode, done.stdout, done.stderr), tests

    return launch
