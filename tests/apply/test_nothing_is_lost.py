"""Whatever agents, kills and undo do, each version of a file that the person left can be had."""

import contextlib
import itertools
import os
import shutil
import tempfile
from pathlib import Path

from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, rule

from paul_lint import hookimpl
from paul_lint.testing.scripted import Turn, verdict
from support.plans import HUMAN_VERIFY, project_with, task, work_tree

PATHS = st.sampled_from(["a.txt", "b.txt", "db.sql", "notes.txt", ".env", "deep/c.txt"])
SHELL = ["", "", "", "git reset -q --hard", "git clean -qfdx", "git stash -qu", "rm -rf deep"]
DEEDS = st.fixed_dictionaries(
    {
        "writes": st.lists(PATHS, max_size=2),
        "shell": st.sampled_from(SHELL),
        "fails": st.sampled_from([None, None, None, "quota", "unknown"]),
    }
)
THOROUGH = os.environ.get("PAUL_LINT_TEST_THOROUGH")


class Killed(BaseException):
    """Leaves the journal as a SIGKILL would: nothing handles it."""


class Chaos:
    PAUL_ORDER = -1

    def __init__(self):
        self.deeds, self.events_left, self.serial = [], None, itertools.count()

    @hookimpl
    def paul_execute(self, request, number):
        if request.schema:
            return verdict("pass").play(request)
        own = {"writes": ["a.txt" if number == 1 else "b.txt"], "shell": "", "fails": None}
        deed = self.deeds.pop() if self.deeds else own
        writes = {path: f"agent {next(self.serial)}\n" for path in deed["writes"]}
        return Turn(writes, shell=f"{deed['shell']}\ntrue", fails=deed["fails"]).play(request)

    @hookimpl
    def paul_event(self):
        if self.events_left is not None:
            self.events_left -= 1
            if self.events_left < 0:
                raise Killed


class Machine(RuleBasedStateMachine):
    @initialize(mode=st.sampled_from(["auto", "auto", "off"]), dirty=st.lists(PATHS, max_size=4))
    def begin(self, mode, dirty):
        self.folder = Path(tempfile.mkdtemp())
        os.environ["PAUL_LINT_STATE_DIR"] = str(self.folder / "state")
        files = {"a.txt": "a\n", "db.sql": "db\n", "deep/c.txt": "c\n", ".gitignore": ".env\n"}
        tasks = task("a.txt"), HUMAN_VERIFY, task("b.txt")
        self.project = project_with(
            self.folder / "project", *tasks, files=files, protect=["db.sql"], delegation=mode
        )
        self.chaos = self.project.plugins["chaos"] = Chaos()
        self.versions, self.serial = set(), itertools.count()
        for path in dirty:
            self.person_edits(path)

    def teardown(self):
        if hasattr(self, "folder"):
            shutil.rmtree(self.folder)

    @rule(path=PATHS)
    def person_edits(self, path):
        """What the person overwrites is theirs to lose."""
        self.versions.discard(work_tree(self.project).get(path))
        content = f"person {next(self.serial)}\n".encode()
        self.project.write({path: content})
        self.versions.add(content)

    @rule(
        deeds=st.lists(DEEDS, max_size=2),
        pick=st.none() | st.integers(0, 7),
        kill_after=st.none() | st.integers(0, 14),
    )
    def apply(self, deeds, pick, kill_after):
        self.chaos.deeds, self.chaos.events_left = list(deeds), kill_after
        [status] = self.project.run("status", "--format", "json").json_lines or [{}]
        choices = (status.get("question") or {}).get("choices")
        answer = (
            ("--answer", choices[pick % len(choices)]["answer"])
            if choices and pick is not None
            else ()
        )
        with contextlib.suppress(Killed):
            assert "Internal error" not in self.project.apply(*answer).stderr
        self.chaos.events_left = None

    @rule(args=st.sampled_from([(), ("--force",), ("--task", "1"), ("--task", "3", "--force")]))
    def undo(self, args):
        before, result = self.project.tree(), self.project.run("undo", *args)
        assert "Internal error" not in result.stderr
        assert result.exit_code == 0 or self.project.tree() == before

    @invariant()
    def every_version_is_on_disk_or_comes_from_aside(self):
        missing = self.versions - set(work_tree(self.project).values())
        if missing:
            assert not missing - self.recoverable()

    def recoverable(self):
        found, run = set(), self.project.run
        for number in map(str, range(1, self.project.record.id + 1)):
            for entry in run("aside", "--run", number, "--all", "--format", "json").json_lines[0]:
                with tempfile.TemporaryDirectory() as copy:
                    run("aside", "--run", number, "--restore", str(entry["entry"]), "--to", copy)
                    found |= {p.read_bytes() for p in Path(copy).rglob("*") if p.is_file()}
        return found


TestNothingIsLost = Machine.TestCase
TestNothingIsLost.settings = settings(max_examples=80 if THOROUGH else 12, stateful_step_count=10)
