import json
import re
import sys
from pathlib import Path

import pytest

from paul_lint import Plugins, Project, UsageError, git
from paul_lint.testing.contract import CommandContract, ExecutorContract
from support.execution import SCHEMA, execute, make_request

DOCS = (Path(__file__).parents[2] / "docs" / "executors.md").read_text("utf-8")
RECIPE = re.search(r"```yaml\n(# .paul/paul-lint.yaml\nexecutors:\n  opencode:.*?)```", DOCS, re.S)[
    1
]
ECHO = [
    sys.executable,
    "-c",
    "import json, sys; print(json.dumps([*sys.argv[1:], sys.stdin.read()]))",
]
HAZARDS = "$(touch a); `touch b` \"'ż {root}\n"
PLAN = """\
---
phase: 01-greeting
plan: 01
type: execute
autonomous: true
delegation: opencode
files_modified: [greeting.txt]
---
<objective>Greet the reader.</objective>
<tasks>
<task type="auto">
  <name>Write the greeting</name>
  <files>greeting.txt</files>
  <action>Create greeting.txt with the word hello.</action>
  <verify>grep -q hello greeting.txt</verify>
  <done>The file says hello.</done>
</task>
</tasks>
"""


def configured(root, config):
    return Project(root, Plugins.load(), config.encode()).executors


def acme(root, **settings):
    return configured(root, json.dumps({"executors": {"acme": settings}}))["acme"]


def point_opencode_at(model):
    return {
        "ANTHROPIC_BASE_URL": f"{model.url}/v1",
        "ANTHROPIC_API_KEY": "mock-model-key",
        "OPENCODE_DISABLE_MODELS_FETCH": "1",
    }


@pytest.mark.agents("opencode")
class TestOpencodeRecipe(ExecutorContract):
    # It retries a 429 for longer than a test should wait.
    failures = {"quota": "quota", "auth": "auth"}  # noqa: RUF012

    @pytest.fixture
    def executor(self, model, tmp_path, monkeypatch):
        for name, value in point_opencode_at(model).items():
            monkeypatch.setenv(name, value)
        return configured(tmp_path, RECIPE)["opencode"]


@pytest.mark.agents("opencode")
def test_opencode_completes_a_plan_through_configuration_alone(agents, tmp_path):
    plan = tmp_path / ".paul" / "phases" / "01-greeting" / "01-01-PLAN.md"
    plan.parent.mkdir(parents=True)
    plan.write_text(PLAN)
    (tmp_path / ".paul" / "paul-lint.yaml").write_text(RECIPE)
    git(tmp_path, "init")
    agents.model.on("# Review:", {"json": {"verdict": "pass", "reason": "It says hello."}})
    write = {"write": "greeting.txt", "text": "hello\n"}
    agents.model.on("Write the greeting", write, {"say": "Status: DONE"})
    done = agents.paul_lint("apply", plan, cwd=tmp_path, env=point_opencode_at(agents.model))
    assert done.returncode == 0, done.stdout + done.stderr
    assert "Accepted on first try: 1" in done.stdout
    assert (tmp_path / "greeting.txt").read_text() == "hello\n"
    assert [prompt.startswith("# Review:") for prompt in agents.model.prompts] == [False, True]


class TestEachWayOfPassingThePrompt(CommandContract):
    @pytest.fixture(params=["-", "{prompt}", "--file={prompt-file}"])
    def executor(self, request, tmp_path):
        return acme(tmp_path, argv=["acme", request.param])


@pytest.mark.parametrize(
    ("words", "received"),
    [
        ([], [HAZARDS]),
        (["{prompt}"], [HAZARDS, ""]),
        (["--say={prompt}"], [f"--say={HAZARDS}", ""]),
    ],
)
def test_the_prompt_stays_text(tmp_path, words, received):
    request = make_request(tmp_path, HAZARDS)
    outcome = execute(acme(request.root, argv=ECHO + words), request)
    assert json.loads(outcome.summary) == received
    assert list(request.root.iterdir()) == []


def test_a_prompt_is_not_taken_for_an_option(tmp_path):
    command = acme(tmp_path, argv=["a", "{prompt}"]).command(make_request(tmp_path, "--help"))
    assert command.argv == ("a", " --help")


def test_a_review_gets_its_own_command_files_and_variables_but_no_outside_folder(tmp_path):
    settings = {
        "argv": ["edit", "{root}"],
        "review-argv": ["look", "{prompt-file}", "{schema-file}", "{schema}"],
        "outside-argv": ["--dir", "{folder}"],
        "env": {"A": "1", "B": None},
        "review-env": {"A": "2"},
    }
    executor = acme(tmp_path, **settings, timeout=7)
    assert (executor.can_review, executor.timeout) == (True, 7)
    task = make_request(tmp_path, outside=(tmp_path,))
    assert executor.command(task).argv == ("edit", str(task.root), "--dir", str(tmp_path))
    review = executor.command(make_request(tmp_path, "ż", outside=(tmp_path,), schema=SCHEMA))
    program, prompt, schema_file, schema = review.argv
    assert (program, Path(prompt).read_text("utf-8"), review.stdin) == ("look", "ż", "")
    assert json.loads(Path(schema_file).read_text()) == json.loads(schema) == SCHEMA
    assert review.env == {"A": "2", "B": None}


def test_without_a_review_command_the_editing_one_never_judges(tmp_path):
    executor = acme(tmp_path, argv=["edit"])
    assert not executor.can_review
    with pytest.raises(UsageError, match="review-argv"):
        executor.command(make_request(tmp_path, schema=SCHEMA))


def test_a_relative_program_starts_at_the_root(tmp_path):
    request = make_request(tmp_path)
    executor = acme(request.root, argv=["./agent.sh"])
    assert not executor.installed()
    assert execute(executor, request).failure.kind == "missing"
    (request.root / "agent.sh").write_text("#!/bin/sh\necho ran\n")
    (request.root / "agent.sh").chmod(0o755)
    assert executor.installed()
    assert execute(executor, request).summary == "ran"


@pytest.mark.parametrize(
    ("script", "kind"),
    [
        ("echo 'Error: out of credit'", None),
        ("printf '\\033[1mError: \\033[0mOut of credit' >&2; exit 1", "quota"),
        ("echo 'Error: out of credit'; exit 1", "quota"),
        ("echo 'Error: out of credit'; seq 20; exit 1", "unknown"),
        ("exit 75", "rate_limit"),
        ("exit 2", "unknown"),
    ],
)
def test_signs_count_only_at_the_end_of_a_failed_run(tmp_path, script, kind):
    failures = {"quota": {"output": "^error: out of credit"}, "rate-limit": {"exit-codes": [75]}}
    executor = acme(tmp_path, argv=["sh", "-c", script], failures=failures)
    failure = execute(executor, make_request(tmp_path)).failure
    assert (failure and failure.kind) == kind


def test_a_configured_executor_replaces_a_built_in_one(tmp_path):
    executors = configured(tmp_path, "executors: {Claude: {argv: [my-claude]}}")
    assert executors["claude"].program == "my-claude"


@pytest.mark.parametrize(
    ("entry", "message"),
    [
        ("a: {argv: acme run}", "must be a list"),
        ("a: {argv: []}", "at least 1"),
        ("a: {argv: ['{prompt}']}", "must be the program"),
        ("a: {argv: [sh, -c, 'acme {prompt}']}", "whole argument"),
        ("a: {argv: [acme, '{promt}']}", "Did you mean 'prompt'"),
        ("a: {argv: [acme, '{schema}']}", "no placeholder"),
        ("a: {argv: [acme], review-env: {A: b}}", "no effect"),
        ("a: {argv: [acme], failures: {quota: {output: 'limit|'}}}", "matches any output"),
        ("parallel: {argv: [acme]}", "already has a meaning"),
        ("my agent: {argv: [acme]}", "one word"),
    ],
)
def test_a_slip_is_named_with_its_line(tmp_path, entry, message):
    with pytest.raises(UsageError, match=rf"paul-lint.yaml:2:\d+.*{message}"):
        configured(tmp_path, f"executors:\n  {entry}\n")
