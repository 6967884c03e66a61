"""Real processes, real signals, and a second run."""

import os
import signal
import subprocess
import sys
import time

import psutil
import pytest

from paul_lint.testing.scratch import PLAN
from support.plans import task, work_tree

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals")

AGENT = f"""\
if [ -f ../calm ]; then echo whole > a.txt; exit; fi
echo half > a.txt; rm notes.txt
'{sys.executable}' -c 'import os, time; os.setsid(); time.sleep(600)' &
echo $$ $! > ../pids.tmp; mv ../pids.tmp ../pids
wait
"""


class Busy:
    """A run whose agent has made half an edit, and has started a child in another session."""

    def __init__(self, project):
        self.project = project
        argv = [sys.executable, "-P", "-m", "paul_lint", "apply", PLAN]
        self.process = subprocess.Popen(
            argv, cwd=project.root, stdout=subprocess.PIPE, text=True, start_new_session=True
        )
        while not (pids := project.read("../pids")):
            assert self.process.poll() is None, self.process.stdout.read()
            time.sleep(0.02)
        self.agents = [psutil.Process(int(pid)) for pid in pids.split()]
        project.write({"../calm": ""})

    def end(self, *signals):
        for number in signals:
            os.killpg(self.process.pid, number)
        return self.process.wait(60)

    def survivors(self):
        return [p for p in self.agents if p.is_running() and p.status() != psutil.STATUS_ZOMBIE]


@pytest.fixture
def busy(make):
    config = "executors:\n  slow:\n    argv: [bash, agent.sh]\n"
    files = {"agent.sh": AGENT, ".paul/paul-lint.yaml": config}
    project = make(task("a.txt"), delegation="slow", files=files)
    project.plugins.clear()
    project.write({"notes.txt": "mine\n"})
    run = Busy(project)
    yield run
    run.process.kill()
    run.process.communicate()
    for process in run.survivors():
        process.kill()


@pytest.mark.parametrize(
    "signals",
    [[signal.SIGINT], [signal.SIGINT] * 2, [signal.SIGTERM]],
    ids=["int", "twice", "term"],
)
def test_a_signal_stops_the_agent_and_sets_its_attempt_aside(busy, signals):
    assert (busy.end(*signals), busy.survivors()) == (1, [])
    assert (busy.project.read("a.txt"), busy.project.read("notes.txt")) == (None, "mine\n")
    assert "a.txt" in busy.project.run("aside").stdout
    assert (busy.project.apply().exit_code, busy.project.read("a.txt")) == (0, "whole\n")


def test_after_a_kill_the_agent_is_stopped_first_and_the_person_is_asked(busy):
    project = busy.project
    busy.end(signal.SIGKILL)
    assert len(busy.survivors()) == 2
    assert "killed" in project.run("status").stdout
    asked = project.apply()
    assert (asked.exit_code, busy.survivors(), project.read("a.txt")) == (3, [], "half\n")
    assert "deleted: notes.txt" in asked.stdout
    project.write({"later.txt": "typed after the question\n"})
    assert project.answer("retry").exit_code == 0
    assert (project.read("a.txt"), project.read("notes.txt")) == ("whole\n", "mine\n")
    assert project.read("later.txt")


def test_what_a_kill_left_and_is_not_set_aside_is_named(busy):
    busy.end(signal.SIGKILL)
    busy.project.apply()
    busy.project.write({"notes.txt": "typed again\n"})
    assert "notes.txt was not set aside" in busy.project.answer("retry").stdout
    assert busy.project.read("notes.txt") == "typed again\n"


def test_a_restart_names_what_a_kill_left(busy):
    busy.end(signal.SIGKILL)
    assert "what changed since stays: a.txt, notes.txt" in busy.project.apply("--restart").stdout


def test_keeping_what_a_kill_left_loses_nothing(busy):
    busy.end(signal.SIGKILL)
    assert busy.project.answer("keep").exit_code == 0
    [entries] = busy.project.run("aside", "--all", "--format", "json").json_lines
    [entry] = [each["entry"] for each in entries if "notes.txt" in each["files"]]
    busy.project.run("aside", "--restore", str(entry), "--file", "notes.txt")
    assert busy.project.read("notes.txt") == "mine\n"


def test_undo_after_a_kill_names_the_doubtful_files(busy):
    busy.end(signal.SIGKILL)
    refused = busy.project.run("undo")
    assert (refused.exit_code, busy.survivors()) == (1, [])
    assert "a.txt" in refused.stderr
    assert busy.project.run("undo", "--force").exit_code == 0
    assert sorted(work_tree(busy.project)) == ["agent.sh", "notes.txt"]


@pytest.mark.parametrize("command", ["apply", "undo"])
def test_a_second_command_is_told_about_the_first(busy, command):
    result = busy.project.run(command, PLAN)
    assert result.exit_code == 1
    assert PLAN in result.stderr and str(busy.process.pid) in result.stderr
    assert len(busy.survivors()) == 2
    assert ": running" in busy.project.run("status", "--wait", "--timeout", "0.1").stdout
