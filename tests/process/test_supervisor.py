import json
import os
import stat
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import psutil
import pytest

from paul_lint import Command, Executor, Outcome, Reader, Request, Supervisor
from paul_lint.process import family, output, supervisor
from paul_lint.process.leftovers import stop_leftovers

SETSID = f"{sys.executable} -c 'import os, sys; os.setsid(); os.execvp(sys.argv[1], sys.argv[1:])'"
# Each starts a process that prints its id, and waits until it has.
ESCAPES = {
    "in the group": "sh -c 'echo $$ > pid; exec sleep 100' &",
    "in another session": f"{SETSID} sh -c 'echo $$ > pid; exec sleep 100' &",
    "orphaned and silent": f"({SETSID} sh -c 'echo $$ > pid; exec sleep 100' >&- 2>&- &)",
    "unmarked in another group": "set -m; env -i sh -c 'echo $$ > pid; exec sleep 100' &",
    "deaf to TERM": "sh -c 'trap \"\" TERM; echo $$ > pid; exec sleep 100' &",
}
AWAIT_PID = "\nuntil [ -s pid ]; do sleep 0.01; done; cat pid\n"


@pytest.fixture(autouse=True)
def short_waits(monkeypatch):
    monkeypatch.setattr(family, "GRACE_SECONDS", 0.3)
    monkeypatch.setattr(supervisor, "LINGER_SECONDS", 0.1)


@pytest.fixture
def make(tmp_path):
    return lambda **options: Supervisor(
        **{"root": tmp_path, "token": str(tmp_path), "timeout": 30, **options}
    )


def bash(script, **fields):
    return Command(("bash", "-c", script), **fields)


def is_gone(pid):
    try:
        return psutil.Process(int(pid)).status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


class Scripted(Executor, Reader):
    """Its result is a line that says `result`."""

    name = "scripted"

    def __init__(self, command):
        self.command = lambda request: command

    def reader(self, request):
        return self

    def feed(self, line):
        self.finished |= line == "result"
        return line

    def outcome(self, completed):
        return Outcome(completed.stdout)


def execute(supervisor, command):
    return supervisor.execute(Scripted(command), Request("", supervisor.root, supervisor.root))


def test_status_streams_and_lines(make):
    lines = []
    done = make().run(bash(r"printf 'ż\r\n\n\xffend'; echo err >&2; exit 3"), on_line=lines.append)
    assert (done.exit_code, done.stdout, done.stderr) == (3, "ż\r\n\n\ufffdend", "err\n")
    assert lines == ["ż", "", "\ufffdend"]


def test_folder_environment_and_identity(make, tmp_path, monkeypatch):
    monkeypatch.setenv("GIT_DIR", "/elsewhere")
    monkeypatch.setenv("DROPPED", "1")
    code = "import json, os; print(json.dumps([os.getcwd(), os.getpgrp(), dict(os.environ)]))"
    command = Command((sys.executable, "-c", code), env={"DROPPED": None, "ADDED": "2"})
    starts = []
    done = make(on_start=lambda *identity: starts.append(identity)).run(command)
    cwd, group, env = json.loads(done.stdout)
    assert cwd == env["PWD"] == str(tmp_path)
    assert env["ADDED"] == "2" and not {"GIT_DIR", "DROPPED"} & env.keys()
    assert starts == [(group, pytest.approx(time.time(), abs=30))]


def test_large_input_does_not_deadlock_whether_or_not_it_is_read(make):
    text = "zażółć\n" * 50_000
    assert make().run(Command(("cat",), text)).stdout == text
    assert make().run(Command(("true",), text)).exit_code == 0
    assert make().run(bash("sleep 100", stdin=text), timeout=0.1).timed_out


def test_without_input_stdin_is_at_its_end(make):
    assert make().run(Command(("cat",))).exit_code == 0


@pytest.mark.parametrize("argv", [("no-such-program",), ("/",), ("echo", "\0"), ()])
def test_a_program_that_cannot_start_is_missing(make, argv):
    failure = execute(make(), Command(argv)).failure
    assert failure.kind == "missing" and failure.detail.startswith("cannot start")


@pytest.mark.parametrize("escape", ESCAPES)
def test_nothing_outlives_a_program_that_ends(make, escape):
    done = make().run(bash(ESCAPES[escape] + AWAIT_PID))
    assert (done.exit_code, done.timed_out) == (0, False)
    assert is_gone(done.stdout)


@pytest.mark.parametrize("escape", ESCAPES)
def test_nothing_outlives_a_program_that_is_stopped(make, escape):
    stop = threading.Event()
    command = bash(ESCAPES[escape] + AWAIT_PID + "sleep 100")
    done = make(stop=stop).run(command, on_line=lambda line: stop.set())
    assert (done.exit_code, done.timed_out) == (None, False)
    assert is_gone(done.stdout)


def test_a_descendant_that_leaves_no_trace_is_remembered(make, monkeypatch):
    monkeypatch.setattr(supervisor, "_CENSUS_SECONDS", 0.01)
    script = f"{SETSID} env -i sh -c 'echo $$ > pid; exec sleep 100' &{AWAIT_PID}sleep 0.5"
    assert is_gone(make().run(bash(script)).stdout)


@pytest.mark.skipif(sys.platform != "linux", reason="needs setsid")
def test_a_descendant_is_caught_while_it_is_still_forking(make, tmp_path):
    for _ in range(60):
        make().run(bash("( (setsid sleep 100 >&- 2>&- &) & ) &"))
    time.sleep(0.05)
    assert stop_leftovers(str(tmp_path), []) == 0


def test_term_comes_first_and_a_clean_exit_after_it_is_no_success(make, monkeypatch):
    monkeypatch.setattr(family, "GRACE_SECONDS", 10)
    stop = threading.Event()
    command = bash("trap 'echo tidied; exit 0' TERM; echo up; while :; do sleep 0.01; done")
    done = make(stop=stop).run(command, on_line=lambda line: stop.set())
    assert (done.exit_code, done.stdout) == (None, "up\ntidied\n")


@pytest.mark.parametrize("script", ["sleep 100", "yes", "exec >&- 2>&-; sleep 100"])
def test_a_hang_before_the_result_is_a_timeout(make, script):
    outcome = execute(make(timeout=0.2), bash(script))
    assert (outcome.failure.kind, outcome.summary) == ("timeout", "")


def test_a_hang_after_the_result_keeps_it(make):
    pids = []
    running = make(on_start=lambda pid, created: pids.append(pid), timeout=1000)
    assert execute(running, bash("echo result; sleep 1000")) == Outcome("result\n")
    assert is_gone(*pids)


def test_a_stopped_agent_has_failed_and_no_other_starts(make, tmp_path):
    stop = threading.Event()
    running = make(stop=stop, on_activity=lambda text: stop.set())
    assert "stopped" in execute(running, bash("echo up; sleep 100")).failure.detail
    assert "stopped" in execute(running, bash("touch started")).failure.detail
    assert not (tmp_path / "started").exists()


@pytest.mark.parametrize("callback", ["on_start", "on_activity"])
def test_an_interrupt_stops_the_program(make, callback):
    before = set(psutil.Process().children())

    def interrupt(*arguments):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        execute(make(**{callback: interrupt}), bash("echo up; sleep 100"))
    assert all(is_gone(child.pid) for child in set(psutil.Process().children()) - before)


def test_programs_of_one_run_do_not_stop_each_other(make):
    def run(number):
        return make().run(bash(f"sleep 0.{number}; echo {number}"))

    with ThreadPoolExecutor(4) as pool:
        assert [done.stdout for done in pool.map(run, range(4))] == ["0\n", "1\n", "2\n", "3\n"]


def test_activity_is_one_printable_line_and_not_repeated(make):
    activity = []
    execute(make(on_activity=activity.append), bash(r"printf '\033[2Ja\tb\n\033[2Ja\tb\nc\n'"))
    assert activity == ["a b", "c"]


def test_a_flood_of_lines_is_not_a_flood_of_activity(make):
    activity = []
    assert execute(make(on_activity=activity.append), bash("seq 50000")).summary.endswith("50000\n")
    assert activity[0] == "1" and len(activity) < 5000


def test_a_program_that_ended_in_time_is_not_late_because_its_reader_is(make):
    done = make(timeout=0.5).run(bash("echo up"), on_line=lambda line: time.sleep(0.6))
    assert (done.exit_code, done.timed_out) == (0, False)


def test_a_transcript_is_private_and_keeps_the_start_and_the_end(make, tmp_path):
    path = tmp_path / "logs" / "1.log"
    make(transcript=path).run(bash("echo first; head -c 30000000 /dev/zero; echo last"))
    data = path.read_bytes()
    assert data.startswith(b"first\n") and data.endswith(b"last\n") and b"left out]" in data
    assert len(data) < output.TRANSCRIPT_BYTES + output.TAIL_BYTES + 100
    assert stat.S_IMODE(path.stat().st_mode) == 0o600


def test_a_transcript_that_cannot_be_written_does_not_stop_the_program(make, tmp_path):
    assert make(transcript=tmp_path).run(bash("echo ok")).stdout == "ok\n"


def test_a_line_of_megabytes_arrives_whole(make):
    lines = []
    make().run(Command((sys.executable, "-c", "print('a' * 8_000_000)")), on_line=lines.append)
    assert lines == ["a" * 8_000_000]


@pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")
def test_a_gigabyte_in_one_line_fits_in_bounded_memory(tmp_path):
    code = """
import pathlib
from paul_lint import Command, Supervisor
lines = []
flood = Command(("sh", "-c", "head -c 1000000000 /dev/zero; echo; echo end"))
supervisor = Supervisor(root=pathlib.Path(), token="t", timeout=300)
supervisor.run(flood, on_line=lambda line: lines.append(line[:3]))
assert lines == ["\\0\\0\\0", "end"]
print(open("/proc/self/status").read().partition("VmHWM:")[2].split()[0])
"""
    peak_kilobytes = subprocess.check_output([sys.executable, "-c", code], cwd=tmp_path)
    assert int(peak_kilobytes) < 100_000


def test_leftovers_of_a_killed_run_are_stopped_and_nobody_else(make, tmp_path):
    code = """
import pathlib, sys
from paul_lint import Command, Supervisor
Supervisor(root=pathlib.Path(), token=sys.argv[1], timeout=100, on_start=print).run(
    Command(("bash", "-c", sys.argv[2])), on_line=print)
"""
    script = ESCAPES["orphaned and silent"] + AWAIT_PID + "exec env -i sleep 100"
    argv = [sys.executable, "-uc", code, str(tmp_path), script]
    with (
        subprocess.Popen(argv, cwd=tmp_path, stdout=subprocess.PIPE) as run,
        subprocess.Popen(["sleep", "100"]) as bystander,
    ):
        leader, created = run.stdout.readline().split()
        orphan = run.stdout.readline()
        run.kill()
        run.wait()
        reused = (bystander.pid, psutil.Process(bystander.pid).create_time() - 60)
        assert stop_leftovers(str(tmp_path)[:-1], [reused]) == 0
        assert stop_leftovers(str(tmp_path), [(int(leader), float(created)), reused]) >= 2
        assert is_gone(leader) and is_gone(orphan) and bystander.poll() is None
        bystander.kill()


def test_leftovers_never_include_the_caller_or_its_ancestors(make, tmp_path):
    code = """
import psutil, sys
from paul_lint.process.leftovers import stop_leftovers
own = (psutil.Process(), psutil.Process().parent())
print(stop_leftovers(sys.argv[1], [(p.pid, p.create_time()) for p in own]))
"""
    argv = ("sh", "-c", '"$@"; echo alive', "sh", sys.executable, "-c", code, os.fspath(tmp_path))
    assert make().run(Command(argv)).stdout == "0\nalive\n"
