import http.client
import json
import os
import shutil
import subprocess
import sys
from contextlib import closing

import pytest

from paul_lint import UsageError
from paul_lint.testing.mock_model import MockModel
from support.agents import PROGRAMS, path_without_agents
from support.execution import fake_program


def ask(url, prompt, session):
    body = json.dumps({"model": "m", "messages": [{"role": "user", "content": prompt}]})
    with closing(http.client.HTTPConnection(url.removeprefix("http://"))) as connection:
        connection.request("POST", "/v1/messages", body, {"x-claude-code-session-id": session})
        return connection.getresponse().read().decode()


def test_the_first_rule_with_turns_left_serves_a_whole_conversation(tmp_path):
    with MockModel(tmp_path) as model:
        model.on("a", {"say": "never"}, api="openai")
        model.on("a", {"say": "first"}, times=1).on("a", {"say": "second"})
        assert "first" in ask(model.url, "a", "1")
        assert "first" in ask(model.url, "a", "1")
        assert "second" in ask(model.url, "a", "2")
        assert "no rule matches" in ask(model.url, "b", "3")
    assert model.prompts == ["a", "a", "b"]


@pytest.mark.parametrize("step", [{"sya": "x"}, {"error": "limit"}, {"write": "a.txt"}, {}])
def test_a_mistyped_step_is_refused(tmp_path, step):
    with MockModel(tmp_path) as model, pytest.raises(UsageError):
        model.on("a", step)


def test_someones_codex_configuration_is_not_overwritten(tmp_path):
    (tmp_path / ".codex").mkdir()
    (tmp_path / ".codex" / "config.toml").write_text("mine")
    with pytest.raises(UsageError, match="scratch folder"):
        MockModel(tmp_path)
    assert (tmp_path / ".codex" / "config.toml").read_text() == "mine"


def test_taking_over_drops_credentials(tmp_path, monkeypatch):
    monkeypatch.setenv("ACME_API_KEY", "real")
    with MockModel(tmp_path) as model:
        model.take_over(monkeypatch)
    assert "ACME_API_KEY" not in os.environ and os.environ["HOME"] == str(tmp_path)


def test_it_serves_a_file_of_rules_from_the_command_line(tmp_path):
    (tmp_path / "rules.json").write_text('[{"when": "a", "steps": [{"say": "heard"}]}]')
    argv = [sys.executable, "-m", "paul_lint.testing.mock_model", "rules.json", "--home", "home"]
    with subprocess.Popen(argv, cwd=tmp_path, stdout=subprocess.PIPE) as server:
        try:
            assert "heard" in ask(
                json.loads(server.stdout.readline())["ANTHROPIC_BASE_URL"], "a", ""
            )
        finally:
            server.terminate()


def test_an_unmarked_test_reaches_no_agent_but_still_their_neighbours(tmp_path, monkeypatch):
    assert not any(map(shutil.which, PROGRAMS))
    fake_program(tmp_path / "bin", "claude", "", monkeypatch)
    fake_program(tmp_path / "bin", "neighbour", "", monkeypatch)
    path = path_without_agents(os.environ["PATH"], tmp_path)
    assert shutil.which("neighbour", path=path) and not shutil.which("claude", path=path)
