"""A plugin that fails is named in the error, and costs nobody's work."""

import pytest

from paul_lint.testing import Turn, sketch_plan

HEADER = "from paul_lint import *\nPAUL_ORDER = 45\n"
LOOK = {"type": "checkpoint:human-verify", "what-built": "It", "how-to-verify": "Look."}
BOOM = "raise RuntimeError('boom')"


@pytest.fixture
def project(paul_project):
    paul_project.write_plan(sketch_plan([{"files": "a.txt"}, LOOK], delegation="parallel"))
    paul_project.commit()
    paul_project.write({"mine.txt": "uncommitted\n"})
    paul_project.agents.task(1, Turn({"a.txt": "work\n"}))
    return paul_project


def apply_with(project, source, *options):
    project.write({"../faulty.py": HEADER + source})
    result = project.apply("-p", "../faulty.py", *options)
    assert "Traceback" not in result.output
    return result


def assert_nothing_was_lost(project):
    assert project.read("mine.txt") == "uncommitted\n"
    if project.agents.prompts(1):
        assert project.read("a.txt") == "work\n" or "a.txt" in project.run("aside").stdout
    assert project.apply().exit_code == 3
    assert project.answer("approved").exit_code == 0
    assert (project.read("a.txt"), project.read("mine.txt")) == ("work\n", "uncommitted\n")


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        ("import no_such_module", "no_such_module"),
        ("def broken(:", "SyntaxError"),
        ("@hookimpl\ndef paul_evalute(evaluation): ...", "paul_evalute"),
        ("@hookimpl\ndef paul_evaluate(evalution): ...", "evalution"),
    ],
)
def test_one_that_cannot_load_starts_nothing(project, source, cause):
    before = project.tree()
    result = apply_with(project, source)
    assert result.exit_code == 2 and "Plugin '../faulty.py'" in result.stderr
    assert cause in result.stderr
    assert (project.agents.calls, project.tree()) == ([], before)


@pytest.mark.parametrize(
    "hook",
    [
        *("rules", "executors", "reporters", "commands", "checklist", "assign", "schedule"),
        *("prompt", "evaluate", "decide", "ask", "conclude", "event"),
    ],
)
def test_one_that_raises_in_a_hook(project, hook):
    result = apply_with(project, f"@hookimpl(tryfirst=True)\ndef paul_{hook}(): {BOOM}")
    assert result.exit_code == 1
    assert "Plugin '../faulty.py' raised RuntimeError: boom" in result.stderr
    assert_nothing_was_lost(project)


@pytest.mark.parametrize(
    "source",
    [
        f"@hookimpl(wrapper=True)\ndef paul_execute():\n yield\n {BOOM}",
        f"def later(): {BOOM}\n"
        "@hookimpl\ndef paul_evaluate(evaluation): evaluation.deferred.append(later)",
        f"@hookimpl\ndef paul_event(event):\n if event.kind == 'attempt_finished': {BOOM}",
    ],
    ids=["execute", "deferred", "event"],
)
def test_one_that_raises_after_the_agent_has_written(project, source):
    result = apply_with(project, source)
    assert result.exit_code == 1 and project.agents.prompts(1)
    assert "Plugin '../faulty.py' raised RuntimeError: boom" in result.stderr
    assert_nothing_was_lost(project)


def test_a_rule_that_raises_is_a_finding(project):
    source = f"@rule('brittle')\ndef brittle(plan, project): {BOOM}\n"
    result = apply_with(project, source + "@hookimpl\ndef paul_rules(): return [brittle]")
    assert result.exit_code == 1 and "Rule 'brittle' crashed" in result.stderr
    assert_nothing_was_lost(project)


@pytest.mark.parametrize(("error", "code"), [("PaulError", 1), ("UsageError", 2)])
def test_its_own_message_is_shown_as_it_is(project, error, code):
    result = apply_with(project, f"@hookimpl\ndef paul_evaluate(): raise {error}('No licence.')")
    assert (result.exit_code, result.stderr) == (code, "paul-lint: No licence.\n")
    assert_nothing_was_lost(project)
