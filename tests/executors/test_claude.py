import json
import socket
import time

import pytest

from paul_lint import Usage
from paul_lint.testing.contract import ExecutorContract
from paul_lint_claude.executor import Claude
from support.execution import SCHEMA, execute, make_request, replay


@pytest.mark.agents
class TestContract(ExecutorContract):
    failures = {  # noqa: RUF012
        "usage_limit": "quota",
        "quota": "quota",
        "rate_limit": "rate_limit",
        "overloaded": "overloaded",
        "server": "overloaded",
        "auth": "auth",
    }

    @pytest.fixture
    def executor(self):
        return Claude()


def write(path, text="new\n"):
    return {"write": str(path), "text": text}


def test_usage_cost_and_activity(agents, tmp_path):
    request, activity = make_request(tmp_path), []
    path = str(request.root / "src" / "a.py")
    edit = {"tool": "Edit", "input": {"file_path": path, "old_string": "new", "new_string": "b"}}
    agents.model.on("TASK", write(path), edit, {"shell": "echo one\necho two"}, {"say": "ok"})
    outcome = execute(Claude(), request, on_activity=activity.append)
    assert activity == ["Write src/a.py", "Edit src/a.py", "Bash: echo one echo two"]
    assert (outcome.summary, outcome.failure, outcome.denied) == ("ok", None, ())
    assert (outcome.usage.input_tokens, outcome.usage.output_tokens) == (400, 80)
    assert outcome.usage.cost_usd > 0


def test_a_limit_after_edits_has_its_reset_time_and_cost(agents, tmp_path):
    request = make_request(tmp_path)
    agents.model.on("TASK", write("a.txt"), {"error": "usage_limit", "resets_in": 7200})
    outcome = execute(Claude(), request)
    assert outcome.failure.kind == "quota"
    assert outcome.failure.resets_at == pytest.approx(time.time() + 7200, abs=60)
    assert outcome.usage.cost_usd > 0
    assert (request.root / "a.txt").exists()


def test_with_an_api_key_a_limit_is_a_rate_limit(agents, tmp_path, monkeypatch):
    monkeypatch.setenv("ANTHROPIC_API_KEY", "dummy")
    agents.model.on("TASK", {"error": "usage_limit"})
    failure = execute(Claude(), make_request(tmp_path)).failure
    assert (failure.kind, failure.resets_at) == ("rate_limit", None)


def test_no_login(agents, tmp_path, monkeypatch):
    monkeypatch.delenv("CLAUDE_CODE_OAUTH_TOKEN")
    failure = execute(Claude(), make_request(tmp_path)).failure
    assert failure.kind == "auth"
    assert "Not logged in" in failure.detail


def test_connection_refused(agents, tmp_path, monkeypatch):
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        monkeypatch.setenv("ANTHROPIC_BASE_URL", f"http://127.0.0.1:{deaf.getsockname()[1]}")
        assert execute(Claude(), make_request(tmp_path)).failure.kind == "connection"


@pytest.mark.parametrize("step", [{"say": "pass"}, {"json": {"verdict": "fine"}}])
def test_a_review_in_prose_or_off_schema_has_no_answer(agents, tmp_path, step):
    agents.model.on("TASK", step)
    assert execute(Claude(), make_request(tmp_path, schema=SCHEMA)).summary == ""


def test_a_prompt_that_starts_like_a_slash_command_reaches_the_model(agents, tmp_path):
    agents.model.on("/context", {"say": "heard"})
    assert execute(Claude(), make_request(tmp_path, "/context is a folder")).summary == "heard"


def test_a_write_outside_is_refused_and_reported(agents, tmp_path):
    target = tmp_path / "elsewhere.txt"
    agents.model.on("TASK", write(target))
    outcome = execute(Claude(), make_request(tmp_path))
    assert (outcome.failure, outcome.denied) == (None, (f"Write {target}",))
    assert not target.exists()


@pytest.mark.parametrize(
    "folder", ["notes", ".claude/paul-framework", ".claude/a [b] (c) it's ż", ".claude/new/deep"]
)
def test_an_allowed_folder_opens_and_nothing_beside_it(agents, tmp_path, folder):
    allowed = agents.home / folder
    (agents.home / ".claude").mkdir()
    if "new" not in folder:
        allowed.mkdir()
    inside = allowed / "workflows" / "a.md"
    edit = {"file_path": str(inside), "old_string": "new", "new_string": "edited"}
    beside = [agents.home / ".claude" / "settings.json", f"{allowed}-2/a.md", allowed / ".." / "b"]
    agents.model.on("TASK", write(inside), {"tool": "Edit", "input": edit}, *map(write, beside))
    outcome = execute(Claude(), make_request(tmp_path, outside=(allowed,)))
    assert inside.read_text() == "edited\n"
    assert len(outcome.denied) == 3
    assert not (agents.home / ".claude" / "settings.json").exists()
    assert not (allowed.parent / "b").exists()


@pytest.mark.parametrize("linked", [".claude", ".claude/paul-framework"])
def test_an_allowed_folder_opens_through_a_link(agents, tmp_path, linked):
    (agents.home / linked).parent.mkdir(exist_ok=True)
    (tmp_path / "dotfiles").mkdir()
    (agents.home / linked).symlink_to(tmp_path / "dotfiles")
    spelt = agents.home / ".claude" / "paul-framework"
    spelt.mkdir(exist_ok=True)
    agents.model.on("TASK", write(spelt / "a.md"), write(spelt.resolve() / "b.md"))
    outcome = execute(Claude(), make_request(tmp_path, outside=(spelt.resolve(),)))
    assert sorted(path.name for path in spelt.iterdir()) == ["a.md", "b.md"], outcome


def test_a_wildcard_in_a_folders_name_opens_no_other_folder(agents, tmp_path):
    other = agents.home / ".claude" / "commands" / "a.md"
    agents.model.on("TASK", write(other))
    outcome = execute(Claude(), make_request(tmp_path, outside=(agents.home / ".claude" / "*",)))
    assert outcome.denied and not other.exists()


def test_a_review_reads_an_allowed_folder_but_cannot_write_there(agents, tmp_path):
    allowed = agents.home / ".claude" / "paul-framework"
    allowed.mkdir(parents=True)
    (allowed / "a.md").write_text("the old text")
    (allowed.parent / "settings.json").write_text(
        json.dumps({"permissions": {"allow": ["Write", "Bash"]}})
    )
    agents.model.on(
        "TASK",
        {"tool": "Read", "input": {"file_path": str(allowed / "a.md")}},
        write(allowed / "a.md"),
        {"shell": f"rm {allowed}/a.md"},
        {"json": {"verdict": "pass"}},
    )
    outcome = execute(Claude(), make_request(tmp_path, outside=(allowed,), schema=SCHEMA))
    assert json.loads(outcome.summary) == {"verdict": "pass"}
    assert "the old text" in agents.model.conversations[0].results[0]
    assert (allowed / "a.md").read_text() == "the old text"


def test_diagnosis_sees_the_login_and_asks_no_model(agents, monkeypatch):
    version, login = Claude().diagnose()
    assert version.ok and "Claude Code" in version.message
    assert login.ok
    monkeypatch.delenv("CLAUDE_CODE_OAUTH_TOKEN")
    _, login = Claude().diagnose()
    assert (login.ok, login.remedy) == (False, "Run: claude auth login")
    assert agents.model.prompts == []


def test_an_allowed_reset_time_does_not_make_a_429_a_quota(tmp_path):
    events = [
        {"type": "rate_limit_event", "rate_limit_info": {"status": "allowed", "resetsAt": 99}},
        {"type": "assistant", "error": "rate_limit"},
        {"type": "result", "is_error": True, "api_error_status": 429, "result": "API Error"},
    ]
    failure = replay(Claude(), make_request(tmp_path), events).failure
    assert (failure.kind, failure.resets_at) == ("rate_limit", None)


def test_an_error_without_a_signal_is_unknown_whatever_its_words(tmp_path):
    result = {"type": "result", "is_error": True, "result": "rate limit 429, not logged in"}
    assert replay(Claude(), make_request(tmp_path), [result], exit_code=0).failure.kind == "unknown"


@pytest.mark.parametrize("exit_code", [0, 1])
def test_no_result_is_a_failure_that_quotes_stderr(tmp_path, exit_code):
    outcome = replay(Claude(), make_request(tmp_path), [], exit_code, "unknown option '--x'")
    assert outcome.failure.kind == "unknown"
    assert "unknown option" in outcome.failure.detail


def test_cached_tokens_count_as_input(tmp_path):
    usage = {"input_tokens": 1, "cache_read_input_tokens": 20, "cache_creation_input_tokens": 300}
    result = {"type": "result", "usage": {**usage, "output_tokens": 4}, "total_cost_usd": 0.5}
    assert replay(Claude(), make_request(tmp_path), [result], 0).usage == Usage(321, 4, 0.5)
