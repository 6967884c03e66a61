"""A run on a real terminal."""

import os
import re
import subprocess
import sys

import pytest

from paul_lint.testing.scratch import PLAN
from support.plans import DECISION, HUMAN_VERIFY, task

pty = pytest.importorskip("pty")

AGENT = r"""
printf 'Editing \033]0;planted\007\033[2J[bold]it\n'
until [ -f ../seen ]; do sleep 0.05; done
echo a > a.txt
"""


class Terminal:
    def __init__(self, project, *args):
        self.descriptor, child = pty.openpty()
        self.process = subprocess.Popen(
            [sys.executable, "-P", "-m", "paul_lint", "apply", PLAN, *args],
            cwd=project.root,
            env={**os.environ, "TERM": "xterm", "COLUMNS": "80", "LINES": "24"},
            **dict.fromkeys(("stdin", "stdout", "stderr"), child),
        )
        os.close(child)
        self.raw = b""

    def expect(self, text):
        start = len(self.raw)
        while text not in re.sub(rb"\x1b\[[\d;?]*\w", b"", self.raw[start:]).decode(
            errors="ignore"
        ):
            self.raw += os.read(self.descriptor, 4096)

    def type(self, text):
        os.write(self.descriptor, text.encode())

    def finish(self):
        code = self.process.wait(60)
        os.close(self.descriptor)
        return code


def test_progress_shows_what_the_agent_does_without_its_control_characters(make):
    config = "executors:\n  toy:\n    argv: [bash, agent.sh]\n"
    files = {"agent.sh": AGENT, ".paul/paul-lint.yaml": config}
    project = make(task("a.txt"), HUMAN_VERIFY, delegation="toy", files=files)
    terminal = Terminal(project)
    terminal.expect("Editing [bold]it")
    project.write({"../seen": ""})
    terminal.expect("approved: go on")
    terminal.type("approved\n")
    terminal.expect("/paul:unify")
    assert terminal.finish() == 0
    assert b"\x1b[2J" not in terminal.raw and b"planted" not in terminal.raw


def test_a_wrong_answer_is_asked_again_and_end_of_input_waits(make):
    terminal = Terminal(make(DECISION, HUMAN_VERIFY))
    terminal.expect("sqlite: SQLite")
    terminal.type("oracle\n")
    terminal.expect("Answer with files, sqlite, stop.")
    terminal.type("sqlite\n")
    terminal.expect("approved: go on")
    terminal.type("\x04")
    terminal.expect("--answer approved")
    assert terminal.finish() == 3


@pytest.mark.parametrize(("answer", "exit_code"), [("yes", 3), ("no", 1)])
def test_consent_is_asked(make, answer, exit_code):
    terminal = Terminal(make(task("~/notes/a.txt"), delegation="off"))
    terminal.expect("start nothing")
    terminal.type(f"{answer}\n")
    terminal.expect("yours to do" if answer == "yes" else "refused")
    assert terminal.finish() == exit_code
