"""A run that dies at any write ends, once resumed, like one that was never disturbed."""

import errno
import itertools
import os
import re
import shutil
import signal
import sys
from pathlib import Path

import pytest

from paul_lint import hookimpl
from paul_lint.testing.scratch import ScratchProject
from paul_lint.testing.scripted import Turn, verdict
from support.plans import HUMAN_VERIFY, project_with, task

pytestmark = pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")

# Every point takes some minutes, so a sample runs unless PAUL_LINT_TEST_THOROUGH is set.
STRIDE = 1 if os.environ.get("PAUL_LINT_TEST_THOROUGH") else 29
SHARDS = 4
SURVIVED = 77
WRITES = {"os.rename", "os.remove", "os.mkdir", "os.rmdir", "os.chmod", "os.symlink", "os.link"}
STATE = """# Project State

## Current Position

Plan: 01-01
Status: PLAN created, ready for APPLY
Last activity: 2026-07-01 09:00 — Plan 01-01 written

## Loop Position

```
PLAN ──▶ APPLY ──▶ UNIFY
  ✓        ○        ○     [Plan created, awaiting approval]
```
"""


class Agents:
    """Acts on the prompt alone, so that it does the same after any crash.

    Tasks 1 and 2 share a wave. Task 1 first fails its check, task 2 meets a
    rate limit halfway, and task 4 first edits a protected file.
    """

    PAUL_ORDER = -1

    @hookimpl
    def paul_execute(self, executor, request, number):
        if request.schema:
            return verdict("pass").play(request)
        if number == 1:
            turn = Turn(shell=f"echo {'two' if '> two' in request.prompt else 'one'} >> a.txt")
        elif number == 2 and executor.name == "claude":
            turn = Turn({"b.txt": "half"}, fails="rate_limit")
        elif number == 2:
            turn = Turn(shell="echo b >> b.txt")
        elif "was put back" in request.prompt:
            turn = Turn(shell="echo second >> deep/c.txt")
        else:
            turn = Turn({"deep/c.txt": "first\n", "db.sql": "harm\n"}, deletes=["notes.txt"])
        return turn.play(request)


def template(folder):
    tasks = (
        task("a.txt", "diff a.txt wanted.txt"),
        task("b.txt", "bash test.sh"),
        HUMAN_VERIFY,
        task("deep/c.txt"),
    )
    files = {
        "db.sql": "old\n",
        "wanted.txt": "one\ntwo\n",
        "test.sh": "echo built > out.txt\n",
        ".paul/STATE.md": STATE,
        ".paul/paul.toml": '[loop]\nposition = "PLAN"\nplan = "01-01"\n',
    }
    project = project_with(folder, *tasks, files=files, delegation="parallel", protect=["db.sql"])
    project.write({"notes.txt": "uncommitted\n"})
    return folder


def copy_of(source, folder):
    shutil.copytree(source, folder)
    project = ScratchProject(folder, use_git=False)
    project.plugins["by-prompt"] = Agents()
    return project


def run_to_the_end(project):
    """Apply as a person would, and return the last exit code."""
    result = project.apply()
    for _ in range(5):
        if result.exit_code != 3:
            break
        is_checkpoint = project.state.question.kind == "checkpoint:human-verify"
        assert is_checkpoint or project.state.question.kind == "leftovers", result.output
        result = project.answer("approved" if is_checkpoint else "retry")
    return result


def outcome(project):
    """The tree, without the times and the count of attempts that the log records."""
    tree = {path: data for path, data in project.tree().items() if not path.endswith("-APPLY.md")}
    times = rb"\d{4}-\d\d-\d\d[T ]\d\d:\d\d[:\d+-]*"
    folders = sorted(p.relative_to(project.root) for p in project.root.glob("[!.]*/"))
    return {path: re.sub(times, b"", data) for path, data in tree.items()}, folders


def in_a_child(project, point, fault):
    """Run to the end in a forked process, with `fault` at the `point`th write. Was it reached?"""
    pid = os.fork()
    if pid == 0:
        writes, reached = itertools.count(), []

        def audit(event, args):
            is_path = args and isinstance(args[0], str | bytes | Path)
            opens = event == "open" and is_path and args[2] & (os.O_WRONLY | os.O_RDWR)
            is_ours = is_path and ".pyc" not in str(args[0]) and args[0] != os.devnull
            if (opens or event in WRITES) and is_ours and not reached and next(writes) == point:
                reached.append(event)
                fault(args[0] if opens else None)

        try:
            os.environ.pop("PAUL_LINT_DEBUG", None)
            sys.addaudithook(audit)
            result = run_to_the_end(project)
            os._exit(2 if "Internal error" in result.stderr else 0 if reached else SURVIVED)
        finally:
            os._exit(1)
    code = os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1])
    assert code in (0, SURVIVED, -signal.SIGKILL), f"point {point} ended with {code}"
    return code != SURVIVED


def kill(opened):
    if str(opened).endswith("journal.jsonl"):
        with open(opened, "ab") as journal:
            journal.write(b'{"event": "torn in the mid')
    os.kill(os.getpid(), signal.SIGKILL)


def fill_the_disk(_opened):
    raise OSError(errno.ENOSPC, "No space left on device")


def terminate_twice(_opened):
    if signal.getsignal(signal.SIGTERM) != signal.SIG_DFL:
        os.kill(os.getpid(), signal.SIGTERM)
        os.kill(os.getpid(), signal.SIGINT)


@pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning")
@pytest.mark.parametrize("shard", range(SHARDS))
@pytest.mark.parametrize(
    ("fault", "spacing"), [(kill, 1), (fill_the_disk, 3), (terminate_twice, 3)]
)
def test_a_resumed_run_ends_with_the_same_tree(tmp_path, fault, spacing, shard):
    source = template(tmp_path / "template")
    calm = copy_of(source, tmp_path / "calm")
    before = calm.tree()
    summary = run_to_the_end(calm).stdout
    assert "Retried: 2" in summary and "Tasks via Codex (fallback): 1" in summary
    assert calm.state.tasks[1].stop.wave == calm.state.tasks[2].stop.wave
    step = STRIDE * spacing
    for point in itertools.count(shard * step, SHARDS * step):
        project = copy_of(source, tmp_path / str(point))
        if not in_a_child(project, point, fault):
            break
        result = run_to_the_end(project)
        assert result.exit_code == 0, f"point {point}: {result.output}"
        assert outcome(project) == outcome(calm), f"point {point}"
        accepted = [e.task for e in project.record.events() if e.kind == "concluded"]
        assert sorted(accepted) == [1, 2, 3, 4], f"point {point}"
        assert project.run("undo").exit_code == 0, f"point {point}"
        assert project.tree() == before, f"point {point}"
        shutil.rmtree(project.root)
    print(f"The first point not reached was {point}.")
    assert point > 100
