"""Whole runs: `paul-lint` as a process, the real CLIs, and the mock model behind them."""

import pytest

from paul_lint.testing.scratch import PLAN
from support.plans import project_with

PASS = {"json": {"verdict": "pass", "reason": "It is there."}}


class Stage:
    def __init__(self, agents, root):
        self.agents, self.model, self.root = agents, agents.model, root

    def plan(self, *tasks, **options):
        self.project = project_with(self.root, *tasks, **options)
        return self.project

    def judge_passes(self):
        """Rules match in order, so this goes before those for the tasks."""
        self.model.on("# Review:", PASS)

    def writes(self, name, text="done\n", *more, **limits):
        self.model.on(f"Make {name}", {"write": name, "text": text}, *more, **limits)

    def apply(self, *args, plan=PLAN, expect=0):
        done = self.agents.paul_lint("apply", plan, *args, cwd=self.root)
        assert done.returncode == expect, done.stdout + done.stderr
        return done.stdout + done.stderr

    @property
    def tasks(self):
        """The conversations that were not reviews."""
        return [c for c in self.model.conversations if not c.prompt.startswith("# Review:")]


@pytest.fixture
def stage(agents, tmp_path):
    return Stage(agents, tmp_path / "project")
