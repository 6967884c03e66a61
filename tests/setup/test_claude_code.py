"""What `init --claude` adds, as the real Claude Code uses it."""

import json
import subprocess

import pytest

from paul_lint.testing.mock_model import MockRule
from support.delegation import CHECKPOINT, task

PLAN = ".paul/phases/01-x/01-01-PLAN.md"
GOOD = f"""---
phase: 01-x
plan: 01
type: execute
wave: 1
depends_on: []
files_modified: [a.txt]
autonomous: false
delegation: auto
---

<objective>Greet.</objective>

<tasks>
{task("a.txt", "Write the greeting.", verify="grep -q hello a.txt")}
{CHECKPOINT}
</tasks>
"""
BAD = GOOD.replace("delegation: auto", "delegation: paralel")


@pytest.fixture
def project(tmp_path):
    (tmp_path / PLAN).parent.mkdir(parents=True)
    subprocess.run(["git", "init", "-q"], cwd=tmp_path, check=True)
    subprocess.run(["paul-lint", "init", "--claude"], cwd=tmp_path, check=True)
    return tmp_path


def hook(project, event):
    command = ["paul-lint", "claude-hook"]
    return subprocess.run(command, cwd=project, input=event, capture_output=True, text=True)


@pytest.mark.parametrize(
    ("name", "text", "config", "code"),
    [
        (PLAN, BAD, "", 2),
        (PLAN, GOOD, "", 0),
        (PLAN.replace("PLAN", "FIX"), BAD, "", 2),
        (PLAN.replace("PLAN", "FIX-SUMMARY"), BAD, "", 0),
        (PLAN, BAD, "lint:\n  exclude: [.paul/phases/01-x]", 0),
        (PLAN, BAD, "no-such-key: 1", 1),
    ],
    ids=["bad", "good", "fix", "summary", "excluded", "broken-configuration"],
)
def test_only_a_plans_errors_go_to_claude(project, name, text, config, code):
    (project / name).write_text(text)
    (project / ".paul/paul-lint.yaml").write_text(config)
    done = hook(project, json.dumps({"tool_input": {"file_path": str(project / name)}}))
    assert (done.returncode, done.stdout, bool(done.stderr)) == (code, "", bool(code))


@pytest.mark.parametrize("event", ["", "[]", '{"tool_input": {"file_path": 1}}'])
def test_a_broken_event_gets_a_message(project, event):
    done = hook(project, event)
    assert done.returncode == 1
    assert "PostToolUse" in done.stderr


def claude(agents, project, prompt, *options):
    argv = "claude", "-p", "--permission-mode", "acceptEdits", *options
    done = agents.run(*argv, cwd=project, stdin=prompt)
    assert done.returncode == 0, done.stdout + done.stderr
    return agents.model.conversations[0]


def test_writing_and_editing_a_bad_plan_bring_the_error_back(agents, project):
    path = str(project / PLAN)
    edit = {"file_path": path, "old_string": "paralel", "new_string": "codeks"}
    steps = {"shell": "cd .paul"}, {"write": path, "text": BAD}, {"tool": "Edit", "input": edit}
    agents.model.on("Plan it", *steps)
    told = claude(agents, project, "Plan it", "--allowedTools", "Bash").request
    assert "01-01-PLAN.md:9:13: error" in told
    assert "Did you mean 'parallel'" in told
    assert "Did you mean 'codex'" in told


def test_other_files_start_nothing(agents, project):
    settings = project / ".claude/settings.json"
    settings.write_text(settings.read_text().replace("paul-lint claude-hook", "cat >> started"))
    names = "a.py", "docs/PLAN.md", ".paul/STATE.md", PLAN.replace("PLAN", "SUMMARY"), PLAN
    agents.model.on("Write", *({"write": str(project / name), "text": "x"} for name in names))
    claude(agents, project, "Write")
    assert json.loads((project / "started").read_text())["tool_input"]["file_path"].endswith(PLAN)


class Obedient:
    """The steps of a model that follows the slash command, and a user who approves."""

    def __init__(self, model):
        self.model = model

    def __iter__(self):
        results = iter(self.model.conversations[0].results)
        for option, awaited in ("", "Look at it."), ("--answer='approved'", "completed"):
            command = f"paul-lint apply {PLAN} {option}"
            yield {"tool": "Bash", "input": {"command": command, "run_in_background": True}}
            next(results)
            for _ in range(30):
                yield {"shell": f"paul-lint status {PLAN} --wait --timeout 100"}
                if awaited in next(results):
                    break


def test_the_slash_command_carries_a_run_through_a_checkpoint(agents, project):
    """No tool is allowed but those that the command itself allows."""
    (project / PLAN).write_text(GOOD)
    # Claude Code keeps the mock's usual login, a token variable, from the commands that it runs.
    agents.env["ANTHROPIC_API_KEY"] = "mock-model-key"
    agents.model.on("# Review:", {"json": {"verdict": "pass", "reason": "It greets."}})
    agents.model.on("Write the greeting.", {"write": "a.txt", "text": "hello\n"})
    agents.model.rules.append(MockRule("Carry a PAUL plan", Obedient(agents.model)))
    conversation = claude(agents, project, f"/paul-lint-apply {PLAN}")
    assert f"may be empty: {PLAN}" in conversation.prompt
    assert "/paul:unify" in conversation.prompt
    assert any("Look at it." in result for result in conversation.results)
    assert (project / "a.txt").read_text() == "hello\n"
    status = agents.paul_lint("status", PLAN, "--format", "json", cwd=project)
    assert '"completed"' in status.stdout
