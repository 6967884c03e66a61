"""`pytest --paul`, `pytest --paul-verify` and `paul-lint test`, as a person starts them."""

import pytest

from paul_lint.testing import PLAN, Turn, sketch_plan

SECOND = PLAN.replace("01-01", "01-02")
SUMMARY = PLAN.replace("PLAN", "SUMMARY")
SOUND = sketch_plan([{"files": "a.txt"}])
BROKEN = sketch_plan([{"files": "a.txt"}], protect=["a.txt"])
CASE = "sound: {plan: {tasks: [{files: a}]}, select: [empty-plan], expect: {findings: []}}\n"
NO_TASKS_PLUGIN = """
from paul_lint import Finding, hookimpl, rule

@rule("no-tasks-wanted", "error")
def no_tasks(plan, project):
    return [Finding(task.span, "A task.") for task in plan.tasks]

@hookimpl
def paul_rules():
    return [no_tasks]
"""


@pytest.fixture
def project(paul_project):
    paul_project.write({PLAN: SOUND, SECOND: BROKEN})
    return paul_project


def finished(project, *checks):
    tasks = [{"files": f"{n}.txt", "verify": check} for n, check in enumerate(checks)]
    project.write({PLAN: sketch_plan(tasks), SUMMARY: "Done.\n"})


def outcomes(tests):
    return {name: outcome.partition(":")[0] for name, outcome in tests.items()}


def test_it_is_inert_unless_asked(project, launch):
    test = """
import sys

def test_imports(request):
    ours = {m for m in sys.modules if "paul_lint" in m}
    assert ours == {"paul_lint", "paul_lint.lazy", "paul_lint.pytest_plugin"}
    assert not {"yaml", "lark"} & set(sys.modules)
"""
    others = dict.fromkeys(("test_a.yaml", "cases/b.yml", ".paul.yaml", ".paul/c.paul.yaml"), "[")
    project.write({"test_own.py": test, SUMMARY: "", **others})
    result, tests = launch("pytest")
    assert tests == {"test_own::test_imports": "passed"}
    assert "paul-lint:" not in result.stdout


@pytest.mark.parametrize(
    ("ini", "cwd", "arguments"),
    [
        ("", ".", []),
        ("testpaths = tests", ".", ["-n", "2"]),
        ("", "tests", []),
        ("", ".", ["."]),
        ("", ".", [".paul/phases", SECOND, "tests"]),
    ],
)
def test_each_plan_is_a_test_beside_the_projects_own(project, launch, ini, cwd, arguments):
    project.write({"pytest.ini": f"[pytest]\n{ini}", "tests/test_own.py": "def test_it(): ..."})
    result, tests = launch("pytest", "--paul", *arguments, cwd=cwd)
    assert result.exit_code == 1
    assert outcomes(tests) == {
        "01-01::lint": "passed",
        "01-02::lint": "failure",
        "test_own::test_it": "passed",
    }
    assert f"{SECOND}:" in tests["01-02::lint"] and "[boundary-conflict]" in tests["01-02::lint"]


@pytest.mark.parametrize(
    "arguments", [[f"{PLAN}::lint"], ["-k", "01-01"], ["--ignore", SECOND], ["--ignore-glob=*02-*"]]
)
def test_plans_can_be_picked(project, launch, arguments):
    assert launch("pytest", "--paul", *arguments)[1] == {"01-01::lint": "passed"}


def test_last_failed_finds_a_plan_above_the_rootdir(project, launch):
    project.write({"app/pytest.ini": "", "app/test_own.py": "def test_it(): assert False"})
    launch("pytest", "--paul", cwd="app")
    _, tests = launch("pytest", "--paul", "--lf", cwd="app")
    assert set(tests) == {"01-02::lint", "test_own::test_it"}


def test_the_configuration_says_what_fails_and_what_is_left_out(project, launch):
    project.configure(f"lint: {{strict: true, exclude: [{SECOND}]}}")
    project.write_plan(project.read(PLAN).replace("wave: 1", "wave: soon"))
    assert outcomes(launch("pytest", "--paul")[1]) == {"01-01::lint": "failure"}


@pytest.mark.parametrize(("command", "code"), [("pytest --paul", 4), ("paul_lint test", 2)])
def test_a_wrong_configuration_is_one_message(project, launch, command, code):
    project.configure("lint: {strct: true}")
    result, _ = launch(*command.split())
    assert (result.exit_code, result.output.count("Did you mean 'strict'?")) == (code, 1)
    assert "Traceback" not in result.output


def test_only_commands_that_decide_pass_or_fail(project, launch):
    project.write({"kept.txt": ""})
    finished(
        project,
        "test -f kept.txt",
        "ls gone.txt",
        "The page looks right",
        "test -f kept.txt && rm kept.txt",
        "test -f gone.txt || echo missing",
        "phpunit",
    )
    result, tests = launch("pytest", "--paul-verify", "-rs")
    assert list(outcomes(tests).values()) == ["passed", "failure", *["skipped"] * 4]
    assert "exited with 2\n| ls: " in tests["01-01::verify-task-2"]
    for number, reason in {3: "prose", 4: "is not run", 6: "phpunit is missing"}.items():
        assert reason in tests[f"01-01::verify-task-{number}"]
    assert f"SKIPPED [1] {PLAN}:" in result.stdout and project.read("kept.txt") == ""


def test_a_completed_run_finishes_a_plan_and_a_waiting_one_does_not(project, launch):
    project.write_plan(sketch_plan([{"files": "a.txt"}, {"files": "b.txt"}]))
    project.agents.task(1, Turn({"a.txt": "a"}))
    project.agents.task(2, Turn(says="Status: BLOCKED"))
    assert project.apply().exit_code == 3
    assert launch("pytest", "--paul-verify")[1] == {}
    assert project.answer("skip").exit_code == 0
    _, tests = launch("pytest", "--paul-verify")
    assert tests["01-01::verify-task-1"] == "passed"
    assert "the run skipped this task" in tests["01-01::verify-task-2"]


def test_a_command_that_is_pytest_itself_does_not_recurse(project, launch):
    ini = "[pytest]\naddopts = --paul-verify"
    project.write({"pytest.ini": ini, "test_own.py": "def test_it(): ..."})
    finished(project, "pytest -q")
    assert launch("pytest")[1]["01-01::verify-task-1"] == "passed"


def test_a_commands_output_leaks_no_secret_and_stays_text(project, launch):
    noise = "\x1b[2J\n::error::planted\n##[error]planted\n"
    project.write({".env": "PORT=80\nDB_URL=host-7.internal\n", "noise.txt": noise})
    project.write({"test.sh": "cat .env noise.txt; false"})
    finished(project, "bash test.sh")
    result, _ = launch("pytest", "--paul-verify")
    assert "DB_URL=[masked]" in result.stdout and "| ::error::planted" in result.stdout
    assert not any(part in result.stdout for part in ("host-7", "\x1b", "##[", "\n::error"))


def test_the_command_ignores_the_projects_pytest_and_leaves_no_trace(project, launch, monkeypatch):
    traps = ("conftest.py", ".paul/conftest.py", "test_own.py", "pkg/__init__.py")
    project.write(dict.fromkeys(traps, "open('ran', 'w')"))
    project.write({"pytest.ini": "[pytest]\naddopts = --unknown", SUMMARY: "", "a.txt": ""})
    project.write({"pkg/a.paul.yaml": CASE, ".paul/b.paul.yaml": CASE, ".git/c.paul.yaml": "["})
    monkeypatch.setenv("PYTEST_ADDOPTS", "--unknown")
    before = sorted(project.root.rglob("*"))
    result, tests = launch("paul_lint", "test", cwd="pkg")
    assert result.exit_code == 1, result.output
    assert outcomes(tests) == {
        "01-01::lint": "passed",
        "01-01::verify-task-1": "passed",
        "01-02::lint": "failure",
        "a::sound": "passed",
        "b::sound": "passed",
    }
    assert list(launch("paul_lint", "test", "--lf")[1]) == ["01-02::lint"]
    result, tests = launch("paul_lint", "test", "--no-verify", "--no-cases", "-k", "not 01-02")
    assert (result.exit_code, list(tests)) == (0, ["01-01::lint"])
    assert sorted(project.root.rglob("*")) == before


def test_verify_commands_get_the_environment_as_it_was(project, launch, monkeypatch):
    monkeypatch.setenv("PYTEST_ADDOPTS", "-q")
    script = 'test "$PYTEST_ADDOPTS/$PYTEST_DISABLE_PLUGIN_AUTOLOAD" = -q/'
    project.write({"test.sh": script})
    finished(project, "bash test.sh")
    assert launch("paul_lint", "test", PLAN)[1]["01-01::verify-task-1"] == "passed"


@pytest.mark.parametrize("command", ["paul_lint test -p", "pytest --paul . --paul-plugin"])
def test_plugins_reach_plans_and_cases(project, launch, command):
    case = CASE.replace("empty-plan", "no-tasks-wanted").replace("[]", "[no-tasks-wanted]")
    project.write({"extra.py": NO_TASKS_PLUGIN, "a.paul.yaml": case})
    _, tests = launch(*command.split(), "extra.py")
    assert "[no-tasks-wanted]" in tests["01-01::lint"] and tests["a::sound"] == "passed"


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["gone.md"], "There is no file or folder 'gone.md'"),
        (["own.py"], "neither a plan"),
        (["-k", "nothing-at-all"], "No test matches"),
        (["-k", "and and"], "Wrong expression"),
        (["cases [1]"], "a.paul.yaml:1:9: Unknown key 'plam' in 'sound'. Did you mean 'plan'?"),
    ],
)
def test_wrong_usage_exits_2(project, launch, arguments, message):
    project.write({"own.py": "", "cases [1]/a.paul.yaml": CASE.replace("plan:", "plam:")})
    result, _ = launch("paul_lint", "test", *arguments, *["--no-cases"] * (len(arguments) - 1))
    assert result.exit_code == 2 and message in result.output
