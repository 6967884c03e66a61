import math
from itertools import combinations

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from paul_lint import UsageError
from support.delegation import FILE_LISTS, job, real_files, task


def route(root, *tasks, **options):
    made = job(root, *tasks, **options)
    return made.project.hook.paul_assign(job=made, tasks=made.plan.tasks)


def to_codex(routing):
    return [number for number, a in routing.assignments.items() if a.executor == "codex"]


def separate(count):
    return [task(f"f{n}.txt") for n in range(count)]


@pytest.mark.parametrize(("tasks", "codex"), [(1, 0), (3, 0), (4, 2), (6, 2), (7, 3), (600, 200)])
def test_codex_gets_a_third_of_a_plan_with_more_than_three_tasks(tmp_path, tasks, codex):
    routing = route(tmp_path, *separate(tasks))
    assert to_codex(routing) == list(range(1, codex + 1))
    assert routing.notes == (
        f"Executor assignment: {tasks - codex} Claude, {codex} Codex (no file conflicts)",
    )


def test_tasks_with_the_fewest_files_go_first(tmp_path):
    files = ["a.py, b.py, c.py", "d.py, e.py", "f.py, g.py", "h.py, ./h.py"]
    routing = route(tmp_path, *map(task, files))
    assert to_codex(routing) == [2, 4]
    assert routing.assignments[4].reason.startswith("fewest files (1)")


def test_a_pick_brings_along_all_that_is_linked_to_it(tmp_path):
    routing = route(tmp_path, *map(task, ["a.py", "a.py, lib/", "lib/x.py, c.py", "C.py, d.py"]))
    assert to_codex(routing) == [1, 2, 3, 4]
    assert routing.assignments[4].reason == "linked to task 1 by shared files"


@pytest.mark.parametrize(
    ("action", "need"),
    [
        ("Run `npm install zod`.", "the network"),
        ("Pobierz dane z https://example.com/a", "the network"),
        ("Then git commit the result.", "git writes"),
        ("Use the Figma MCP to read the design.", "an MCP server"),
        ("Invoke the frontend-design skill.", "a Claude skill"),
        ("Start with /polish.", "a Claude skill"),
    ],
)
def test_what_the_sandbox_cannot_do_is_picked_last(tmp_path, action, need):
    skills = "<skills>\n| /polish | required | Always |\n</skills>"
    routing = route(tmp_path, task("a.py", action), *separate(3), sections=skills)
    assert to_codex(routing) == [2, 3]
    assert need in routing.assignments[1].reason


@pytest.mark.parametrize(
    ("files", "action"),
    [
        ("a.py", "Do not run git commit."),
        ("a.py", "Parse the MCP server's reply and commit the transaction."),
        ("README.md", "Say that `npm install` comes first."),
    ],
)
def test_talk_of_a_command_is_no_need_of_it(tmp_path, files, action):
    assert to_codex(route(tmp_path, task(files, action), *separate(3))) == [1, 2]


def test_a_task_linked_to_a_needy_one_is_picked_last_too(tmp_path):
    tasks = task("a.py"), task("a.py, b.py", "Run pip install rich."), *separate(2)
    assert to_codex(route(tmp_path, *tasks)) == [3, 4]


def test_needs_never_cut_the_share(tmp_path):
    tasks = [task(f"f{n}.py", "Run git push.") for n in range(4)]
    assert to_codex(route(tmp_path, *tasks)) == [1, 2]


@pytest.mark.parametrize(
    ("mode", "shares"),
    [("codex", "0 Claude, 5 Codex"), ("acme", "0 Claude, 0 Codex, 5 Acme")],
)
def test_a_named_executor_does_everything(tmp_path, mode, shares):
    routing = route(tmp_path, *separate(5), mode=mode, installed=["claude"])
    assert {a.executor for a in routing.assignments.values()} == {mode}
    assert routing.notes == (f"Executor assignment: {shares} (no file conflicts)",)


@pytest.mark.parametrize(("only", "missing"), [("claude", "Codex"), ("codex", "Claude")])
def test_the_only_installed_agent_does_everything(tmp_path, only, missing):
    routing = route(tmp_path, *separate(5), installed=[only])
    assert {a.executor for a in routing.assignments.values()} == {only}
    assert routing.notes[0].startswith(f"{missing} is not installed")


def test_with_neither_installed_both_count(tmp_path):
    assert route(tmp_path, *separate(5), installed=[]) == route(tmp_path, *separate(5))


@pytest.mark.parametrize(
    ("config", "tasks", "codex"),
    [("ratio: 0", 9, 0), ("ratio: 0.28", 25, 7), ("threshold: 0", 1, 1), ("threshold: 9", 9, 0)],
)
def test_ratio_and_threshold(tmp_path, config, tasks, codex):
    routing = route(tmp_path, *separate(tasks), config=f"routing:\n  {config}\n")
    assert len(to_codex(routing)) == codex


def test_a_ratio_above_one_is_refused(tmp_path):
    with pytest.raises(UsageError, match="ratio"):
        route(tmp_path, *separate(4), config="routing:\n  ratio: 33\n")


@settings(derandomize=True, max_examples=150, deadline=None)
@given(st.lists(st.tuples(FILE_LISTS, st.sampled_from(["Edit.", "git push"])), max_size=12))
def test_codex_has_its_share_and_no_file_has_two_executors(tmp_path_factory, specs):
    tasks = [task(", ".join(files), action) for files, action in specs]
    routing = route(tmp_path_factory.getbasetemp(), *tasks)
    codex = to_codex(routing)
    assert list(routing.assignments) == list(range(1, len(specs) + 1))
    assert len(codex) >= math.ceil(len(specs) / 3) if len(specs) > 3 else not codex
    for (a, (ours, _)), (b, (theirs, _)) in combinations(enumerate(specs, 1), 2):
        if real_files(ours) & real_files(theirs):
            assert (a in codex) == (b in codex)
