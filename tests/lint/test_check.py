import multiprocessing
import os
import subprocess
import sys
import time

import pytest

from paul_lint import Finding, Span, rule
from paul_lint.lint import workers
from support import toy_rules


def test_with_no_path_the_enclosing_project_is_checked(site, monkeypatch):
    site.write("BAD")
    site.write("BAD", ".paul/phases/01-a/01-01-SUMMARY.md")
    monkeypatch.chdir(site.write("", "src/a.py").parent)
    result = site.run()
    assert result.out == f"../{site.PLAN}:1:1: error: 'BAD' is not welcome. [toy-error]\n"
    assert result.err == "Checked 1 plan: 1 error, 0 warnings.\n"
    assert site.run("--quiet").err == ""


def test_outside_a_project_a_path_is_needed(site):
    (site.root / ".paul").rmdir()
    assert site.run().code == 2
    assert site.found(site.write("BAD", "any-name.md")) == [(1, "toy-error")]


def test_each_plan_has_its_own_configuration_and_is_checked_once(site):
    for name in ("one", "two"):
        site.write("BAD", f"{name}/{site.PLAN}")
    site.write("lint: {severity: {toy-error: warning}}", "two/.paul/paul-lint.yaml")
    found = site.json(".", f"one/{site.PLAN}")
    assert [(one["path"][:3], one["severity"]) for one in found] == [
        ("one", "error"),
        ("two", "warning"),
    ]


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["aply"], "Did you mean 'apply'?"),
        (["lint"], "Did you mean 'check'?"),
        (["fix"], "Did you mean '--fix'?"),
        (["--strict", "rules"], "The command comes first"),
        ([".paul/phases/01-a/01-01-PALN.md"], "Did you mean '.paul/phases/01-a/01-01-PLAN.md'?"),
        (["no/such/PLAN.md"], "no file or folder 'no/such/PLAN.md'"),
        (["--format", "jsn"], "Did you mean 'json'?"),
        (["--severity", "toy-error=warn"], "Did you mean 'warning'?"),
        (["--select", ""], "names no rule"),
        (["--jobs", "0"], "from 1"),
        (["-", ".paul"], "no other path"),
        (["--stdin-filename", "x"], "Add `-`"),
        (["explain", "toy-eror"], "Did you mean 'toy-error'?"),
    ],
)
def test_wrong_usage_is_explained(site, arguments, words):
    site.write("")
    result = site.run(*arguments)
    assert (result.code, result.out) == (2, "")
    assert words in result.err


def test_an_unreadable_file_does_not_hide_the_others(site):
    site.write("ODD")
    (site.root / ".paul/00-01-PLAN.md").symlink_to("gone")
    os.mkfifo(site.root / ".paul/00-02-PLAN.md")
    assert [name for _, name in site.found()] == ["unreadable-file"] * 2 + ["toy-warning"]
    assert site.run("--select", "toy-error").code == 1


def test_standard_input(site):
    site.configure("lint: {overrides: [{paths: [.paul/old], ignore: [toy-error]}]}")
    assert site.run("-", stdin=b"\nBAD").out.startswith("-:2:1: error")
    assert site.run("-", "--stdin-filename", ".paul/old/PLAN.md", stdin=b"BAD").code == 0


def test_rules_and_explain(site):
    site.configure("lint: {ignore: [toy-error]}")
    rows = [line.split(maxsplit=2) for line in site.run("rules").out.splitlines()]
    assert ["toy-error", "off", "The word is not welcome here."] in rows
    assert ["toy-info", "info", "The word is not welcome here."] in rows
    assert "**Fails: has-the-word**\n\n```text\nBAD\n```" in site.run("explain", "toy-error").out


class TestLargeBatches:
    @pytest.fixture(autouse=True)
    def plans(self, site, monkeypatch):
        monkeypatch.setattr(workers, "PLANS_PER_PROCESS", 10)
        for number in range(50):
            site.write("\n" * number + "BAD TEH", f".paul/01-{number:02}-PLAN.md")

    @pytest.mark.parametrize("method", ["fork", "spawn"])
    def test_two_processes_find_what_one_does(self, site, monkeypatch, method):
        monkeypatch.undo()
        monkeypatch.chdir(site.root)
        monkeypatch.setattr(workers, "PLANS_PER_PROCESS", 10)
        monkeypatch.setattr(workers, "START_METHOD", method)
        local = site.write(
            "import os\n"
            "from paul_lint import Finding, Span, hookimpl, rule\n"
            "pid = rule('pid')(lambda plan, project: [Finding(Span(0, 0), str(os.getpid()))])\n"
            "paul_rules = hookimpl(lambda: [pid])\n",
            "local.py",
        )
        plugins = ["-p", local, "-p", toy_rules.__file__]
        pids = {one["message"] for one in site.json(*plugins, "--jobs", 2, "--select", "pid")}
        assert len({pid for pid in pids if pid.isdigit()}) == 2
        same = [*plugins, "--ignore", "pid", "--jobs"]
        assert site.json(*same, 2) == site.json(*same, 1)

    @pytest.mark.skipif(workers.START_METHOD != "fork", reason="the rule cannot be pickled")
    def test_a_free_process_takes_over_from_a_slow_one(self, site, tmp_path):
        parent, finished = os.getpid(), tmp_path / "finished"

        @rule("who")
        def who(plan, project):
            if plan.path.name == "01-49-PLAN.md":
                finished.touch()
            deadline = time.monotonic() + 30
            while os.getpid() != parent and not finished.exists() and time.monotonic() < deadline:
                time.sleep(0.01)
            yield Finding(Span(0, 0), "parent" if os.getpid() == parent else "worker")

        site.add_rules(who)
        said = [one["message"] for one in site.json("--jobs", 2, "--select", "who")]
        assert (said.count("parent"), said.count("worker")) == (34, 16)

    def test_fixes_are_saved(self, site):
        assert "Fixed 50." in site.run("--fix", "--jobs", 2).err
        assert {name for _, name in site.found()} == {"toy-error"}

    @pytest.mark.parametrize("method", ["fork", "spawn"])
    def test_no_process_can_start(self, site, monkeypatch, method):
        def refuse(*process):
            raise BlockingIOError

        monkeypatch.setattr(workers, "START_METHOD", method)
        monkeypatch.setattr(os, "fork", refuse)
        monkeypatch.setattr(multiprocessing.process.BaseProcess, "start", refuse)
        assert len(site.found("--jobs", 2)) == 100

    @pytest.mark.parametrize("method", ["fork", "spawn"])
    def test_a_worker_dies_or_lacks_a_plugin(self, site, monkeypatch, method):
        monkeypatch.setattr(workers, "START_METHOD", method)
        parent = os.getpid()

        @rule("fatal")
        def fatal(plan, project):
            if os.getpid() != parent:
                os._exit(1)
            yield Finding(Span(0, 0), "seen")

        site.add_rules(fatal)
        assert len(site.found("--jobs", 2)) == 150


def test_linting_imports_nothing_heavy(site):
    site.write("---\nphase: 01-a\n---\n<objective>\nText.\n</objective>\n")
    script = (
        "import sys; from paul_lint.cli.main import main; main(['--quiet']);"
        "print(*sys.modules, file=sys.stderr)"
    )
    run = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True)
    heavy = "chardet filelock jinja2 multiprocessing psutil pygls pytest rich subprocess tomlkit"
    assert "paul_lint.lint.engine" in run.stderr.split()
    assert set(heavy.split()).intersection(run.stderr.split()) == set()
