"""Waves."""

import threading
from dataclasses import replace

from paul_lint.testing.scripted import Turn, verdict
from support.plans import task, work_tree

NAMES = ["a.txt", "b.txt", "c.txt"]


def parallel(make, **options):
    project = make(*map(task, NAMES), delegation="parallel", **options)
    for number, name in enumerate(NAMES, 1):
        project.agents.task(number, Turn({name: name}))
    return project


def test_independent_tasks_run_at_the_same_time(make):
    project, together = parallel(make), threading.Barrier(3, timeout=30)
    for number, name in enumerate(NAMES, 1):
        project.agents.task(number, Turn({name: name}, call=lambda _: together.wait()))
    assert "Accepted on first try: 3" in project.apply().stdout
    assert [[c.path for c in project.state.changes_of(n)] for n in (1, 2, 3)] == [
        [n] for n in NAMES
    ]


def test_their_judges_do_too(make):
    project, together = parallel(make), threading.Barrier(3, timeout=30)
    for number in (1, 2, 3):
        project.agents.review(number, replace(verdict("pass"), call=lambda _: together.wait()))
    assert "Accepted on first try: 3" in project.apply().stdout


def test_jobs_bounds_a_wave(make):
    [shown] = parallel(make).apply("--dry-run", "--format", "json", "--jobs", "2").json_lines
    assert [each["wave"] for each in shown["tasks"]] == [1, 1, 2]


def test_only_the_rejected_task_is_retried(make):
    project = parallel(make)
    project.agents.task(2, Turn(), Turn({"b.txt": "b"}))
    assert project.apply().exit_code == 0
    assert [len(project.agents.prompts(n)) for n in (1, 2, 3)] == [1, 2, 1]


def test_harm_that_no_task_owns_redoes_the_wave_one_at_a_time_for_free(make):
    project, seen = parallel(make, protect=["db.sql"], files={"db.sql": "old"}), []
    look = Turn({"b.txt": "b"}, call=lambda _: seen.append(sorted(work_tree(project))))
    project.agents.task(2, Turn({"b.txt": "b", "db.sql": "new", "stray.txt": ""}), look)
    result = project.apply()
    assert result.exit_code == 0 and "Retried: 0" in result.stdout
    assert seen == [["a.txt", "b.txt", "db.sql"]]
    assert project.read("db.sql") == "old"


def test_a_harmless_stray_file_is_reported_and_undone_with_the_run(make):
    project = parallel(make)
    project.agents.task(2, Turn({"b.txt": "b", "stray.txt": ""}))
    result = project.apply()
    assert "Accepted on first try: 3" in result.stdout and "stray.txt" in result.stdout
    project.run("undo")
    assert work_tree(project) == {}


def test_a_quota_in_a_wave_sets_aside_only_its_own_task(make):
    project = parallel(make)
    project.agents.task(2, Turn({"b.txt": "half"}, fails="rate_limit"), Turn({"b.txt": "b"}))
    assert project.apply().exit_code == 0
    assert [project.agents.executors(n) for n in (1, 2)] == [["claude"], ["claude", "codex"]]


def test_a_failed_tasks_stray_edits_do_not_outlive_it(make):
    project = parallel(make)
    project.agents.task(2, Turn({"stray.txt": "half"}, fails="quota"), Turn({"b.txt": "b"}))
    assert project.apply().exit_code == 0
    assert sorted(work_tree(project)) == NAMES


def test_a_reset_that_reaches_another_tasks_file_is_not_taken_for_its_work(make):
    project = make(*map(task, NAMES[:2]), delegation="parallel", files={"a.txt": "old\n"})
    project.write({"a.txt": "old\nmine\n"})
    was_reset = threading.Event()
    waiting = Turn(call=lambda _: was_reset.wait(30) and project.write({"a.txt": "old\nnew\n"}))
    project.agents.task(1, waiting, Turn(shell="echo new >> a.txt"))
    resetting = Turn(shell="git reset -q --hard", call=lambda _: was_reset.set())
    project.agents.task(2, resetting, Turn({"b.txt": "b"}))
    result = project.apply()
    assert result.exit_code == 0 and "Retried: 0" in result.stdout
    assert project.read("a.txt") == "old\nmine\nnew\n"
