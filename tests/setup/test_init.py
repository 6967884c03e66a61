import json
import re
import subprocess
from pathlib import Path

import pytest
import yaml

from paul_lint import Plugins, Project
from paul_lint.cli.main import main

SETTINGS = Path(".claude/settings.json")
COMMAND = Path(".claude/commands/paul-lint-apply.md")
PRE_COMMIT = Path(".pre-commit-config.yaml")
OTHER_REPO = "- repo: meta\n  hooks:\n  - id: identity  # why\n"


@pytest.fixture(autouse=True)
def project(tmp_path, monkeypatch):
    (tmp_path / ".paul").mkdir()
    (tmp_path / ".claude").mkdir()
    monkeypatch.chdir(tmp_path)


def contents():
    return {path: path.read_bytes() for path in Path().rglob("*") if path.is_file()}


def test_a_second_run_changes_nothing(capsys):
    assert main(["init", "--claude", "--pre-commit"]) == 0
    first = contents()
    assert first.keys() == {SETTINGS, COMMAND, PRE_COMMIT}
    assert capsys.readouterr().out.count("Created") == 3
    assert main(["init", "--claude", "--pre-commit"]) == 0
    assert contents() == first
    assert capsys.readouterr().out.count("Kept") == 3


def test_with_no_option_it_writes_a_configuration_whose_examples_are_valid():
    assert main(["init"]) == 0
    assert Project(Path(), Plugins.load()).config == {}
    path = Path(".paul/paul-lint.yaml")
    path.write_text(re.sub("(?m)^# ", "", path.read_text().partition("\n\n")[2]))
    assert main(["init"]) == 0
    assert Project(Path(), Plugins.load()).config["routing"]["threshold"] == 3


def test_settings_are_merged_and_their_keys_are_not_printed(capsys):
    theirs = {"matcher": "Write", "hooks": [{"type": "command", "command": "echo żółw"}]}
    before = {"env": {"KEY": "s3cret"}, "hooks": {"Stop": [], "PostToolUse": [theirs]}}
    text = json.dumps(before, indent="\t", ensure_ascii=False).replace("\n", "\r\n")
    SETTINGS.write_bytes(text.encode("utf-8-sig"))
    assert main(["init", "--claude"]) == 0
    after = json.loads(SETTINGS.read_bytes())
    assert after["hooks"]["PostToolUse"].pop()["hooks"][0]["command"] == "paul-lint claude-hook"
    assert after == before
    assert SETTINGS.read_bytes().startswith(text[: text.index("żółw") + 4].encode("utf-8-sig"))
    output = capsys.readouterr().out
    assert "paul-lint claude-hook" in output
    assert "s3cret" not in output


def test_an_empty_git_folder_above_is_no_repository(monkeypatch):
    Path(".git").mkdir()
    Path("app/.paul").mkdir(parents=True)
    monkeypatch.chdir("app")
    assert main(["init", "--pre-commit"]) == 0
    assert PRE_COMMIT.exists()


def test_a_linked_file_stays_a_link():
    Path("shared.json").write_text("{}")
    SETTINGS.symlink_to("../shared.json")
    assert main(["init", "--claude"]) == 0
    assert SETTINGS.is_symlink()
    assert "claude-hook" in Path("shared.json").read_text()


def test_what_the_person_adapted_is_kept():
    main(["init", "--claude"])
    for path in SETTINGS, COMMAND:
        path.write_text(path.read_text().replace("paul-lint ", "uv run paul-lint "))
    before = contents()
    assert main(["init", "--claude"]) == 0
    assert contents() == before


def test_off_the_path_the_hook_gets_a_command_that_starts(monkeypatch):
    monkeypatch.setenv("PATH", "")
    assert main(["init", "--claude"]) == 0
    command = json.loads(SETTINGS.read_text())["hooks"]["PostToolUse"][0]["hooks"][0]["command"]
    event = b'{"tool_input": {"file_path": "a.txt"}}'
    assert subprocess.run(command, shell=True, input=event).returncode == 0


@pytest.mark.parametrize(
    ("path", "data"),
    [
        (SETTINGS, b'{"a": 1,}'),
        (SETTINGS, b'{"a": 1, "a": 2}'),
        (SETTINGS, b'{"a": 1e999}'),
        (SETTINGS, b"[]"),
        (SETTINGS, b'{"hooks": {"PostToolUse": {}}}'),
        (SETTINGS, "{}".encode("utf-16")),
        (PRE_COMMIT, b"repos: [\n"),
        (PRE_COMMIT, b"repos: local\n"),
        (PRE_COMMIT, b"- repo: local\n"),
        (PRE_COMMIT, b"x: &mine\n- repo: meta\nrepos: *mine\n"),
    ],
)
def test_a_file_that_cannot_be_merged_stops_everything(path, data, capsys):
    path.write_bytes(data)
    assert main(["init", "--claude", "--pre-commit"]) == 1
    assert contents() == {path: data}
    error = capsys.readouterr().err
    assert path.name in error
    assert "Nothing was changed" in error


@pytest.mark.parametrize(
    "text",
    [
        "",
        "# only a comment",
        "fail_fast: true",
        "repos:\n",
        "repos: []  # none yet\nfail_fast: true\n",
        "repos: [{repo: meta, hooks: [{id: identity}]}]  # flow\n",
        f"# head\n---\nrepos:  # ours\n# first\n{OTHER_REPO}\n# tail\nfail_fast: true\n",
        "repos:\n    -   repo: meta  # żółw\n        hooks: []",
        f"\ufeffrepos:\n{OTHER_REPO}".replace("\n", "\r\n"),
    ],
)
def test_the_pre_commit_file_keeps_its_meaning_and_its_comments(text):
    PRE_COMMIT.write_bytes(text.encode())
    assert main(["init", "--pre-commit"]) == 0
    result = PRE_COMMIT.read_bytes().decode()
    before, after = yaml.safe_load(text) or {}, yaml.safe_load(result)
    assert after["repos"].pop(0)["hooks"][0]["id"] == "paul-lint"
    assert after == {**before, "repos": before.get("repos") or []}
    assert re.findall("#.*", result) == re.findall("#.*", text)
    assert result.count("\r\n") == (result.count("\n") if "\r" in text else 0)


def test_pre_commit_blocks_a_bad_plan_in_a_project_below_the_repository_root(monkeypatch):
    subprocess.run(["git", "init", "-q"], check=True)
    top = Path.cwd()
    Path("app/.paul").mkdir(parents=True)
    monkeypatch.chdir("app")
    assert main(["init", "--pre-commit"]) == main(["new", "01-x"]) == 0
    plan = Path(".paul/phases/01-x/01-01-PLAN.md")
    plan.with_name("01-01-FIX-SUMMARY.md").touch()

    def commit_hook():
        subprocess.run(["git", "add", "."], cwd=top, check=True)
        return subprocess.run(["pre-commit", "run"], cwd=top, capture_output=True, text=True)

    assert "Passed" in commit_hook().stdout
    plan.write_text(plan.read_text().replace("delegation: auto", "delegation: paralel"))
    blocked = commit_hook()
    assert blocked.returncode == 1
    assert "01-01-PLAN.md:15:13" in blocked.stdout
