import json
import time

import pytest

from paul_lint import Usage, git
from paul_lint.testing.contract import ExecutorContract
from paul_lint_codex.executor import Codex
from support.execution import SCHEMA, execute, fake_program, make_request, replay


@pytest.mark.agents
class TestContract(ExecutorContract):
    failures = {  # noqa: RUF012
        "usage_limit": "quota",
        "quota": "quota",
        "rate_limit": "rate_limit",
        "overloaded": "overloaded",
    }

    @pytest.fixture
    def executor(self):
        return Codex()


@pytest.fixture
def config(agents):
    """Codex's configuration, with the temporary folder closed like any other."""
    path = agents.home / ".codex" / "config.toml"
    closed = "[sandbox_workspace_write]\nexclude_slash_tmp = true\nexclude_tmpdir_env_var = true\n"
    path.write_text(path.read_text() + closed)
    return path


def test_usage_and_activity_with_the_configuration_untouched(agents, config, tmp_path):
    request, activity, before = make_request(tmp_path), [], config.read_bytes()
    git(request.root, "init")
    agents.model.on("TASK", {"write": "src/a.py", "text": "a"}, {"shell": "ls -a"}, {"say": "ok"})
    outcome = execute(Codex(), request, on_activity=activity.append)
    assert activity == ["Write src/a.py", "Bash: ls -a"]
    assert (outcome.summary, outcome.usage, outcome.denied) == ("ok", Usage(300, 60), ())
    assert config.read_bytes() == before


@pytest.mark.parametrize("seconds", [90, 3600, 20 * 86400])
def test_a_limit_after_edits_has_a_reset_time_that_is_never_early(agents, tmp_path, seconds):
    request, started = make_request(tmp_path), int(time.time())
    limit = {"error": "usage_limit", "resets_in": seconds}
    agents.model.on("TASK", {"write": "a.txt", "text": "a"}, limit)
    failure = execute(Codex(), request).failure
    assert failure.kind == "quota"
    assert started + seconds <= failure.resets_at <= time.time() + seconds + 60
    assert (request.root / "a.txt").exists()


@pytest.mark.parametrize("exists", [True, False])
def test_an_allowed_folder_opens_and_a_refusal_is_reported(agents, config, tmp_path, exists):
    allowed = agents.home / ".claude" / "paul-framework"
    (allowed if exists else allowed.parent).mkdir(parents=True)
    inside, beside = allowed / "a.md", allowed.parent / "settings.json"
    agents.model.on("TASK", *({"write": str(path), "text": "a"} for path in (inside, beside)))
    outcome = execute(Codex(), make_request(tmp_path, outside=(allowed,)))
    assert inside.exists() and not beside.exists()
    assert outcome.failure is None
    assert [denial.partition(":")[0] for denial in outcome.denied] == ["patch rejected"]


def test_a_review_cannot_write_in_an_allowed_folder(agents, tmp_path):
    allowed = tmp_path / "allowed"
    allowed.mkdir()
    (allowed / "a.md").write_text("the old text")
    shell = {"shell": f"cat {allowed}/a.md; rm {allowed}/a.md"}
    agents.model.on("TASK", shell, {"json": {"verdict": "pass"}})
    outcome = execute(Codex(), make_request(tmp_path, outside=(allowed,), schema=SCHEMA))
    assert json.loads(outcome.summary) == {"verdict": "pass"}
    assert "the old text" in agents.model.conversations[0].results[0]
    assert (allowed / "a.md").exists()


def test_a_review_cannot_write_with_a_command_that_the_user_once_approved(agents, tmp_path):
    rules = agents.home / ".codex" / "rules" / "default.rules"
    rules.parent.mkdir()
    rules.write_text('prefix_rule(pattern=["touch"], decision="allow")\n')
    agents.model.on("TASK", {"shell": "touch made"}, {"json": {"verdict": "pass"}})
    request = make_request(tmp_path, schema=SCHEMA)
    assert execute(Codex(), request).failure is None
    assert agents.model.conversations[0].results
    assert not (request.root / "made").exists()


def test_a_missing_key_is_a_failed_login(agents, tmp_path, monkeypatch):
    monkeypatch.delenv("MOCK_MODEL_KEY")
    assert execute(Codex(), make_request(tmp_path)).failure.kind == "auth"


def test_endless_reconnecting_is_switched_off(agents, tmp_path):
    argv = " ".join(Codex().command(make_request(tmp_path)).argv)
    assert "--disable unbounded_connection_retries" in argv


def test_an_older_codex_is_asked_once_and_gets_no_unknown_flag(tmp_path, monkeypatch):
    script = f"echo asked >> {tmp_path}/log; echo 'apps  stable  true'"
    fake_program(tmp_path / "bin", "codex", script, monkeypatch)
    for _ in range(2):
        assert "--disable" not in Codex().command(make_request(tmp_path)).argv
    assert (tmp_path / "log").read_text() == "asked\n"


def test_diagnosis_sees_the_login_and_asks_no_model(agents, config, tmp_path):
    version, login = Codex().diagnose()
    assert version.ok and version.message.startswith("codex-cli ")
    assert login.ok and "'mock'" in login.message
    config.unlink()
    _, login = Codex().diagnose()
    assert (login.ok, login.remedy) == (False, "Run: codex login")
    agents.run("codex", "login", "--with-api-key", cwd=tmp_path, stdin="sk-dummy-0123456789")
    _, login = Codex().diagnose()
    assert (login.ok, login.message) == (True, "logged in")
    assert agents.model.prompts == []


# The real CLI takes from 6 to 25 seconds to give up on the first three.
@pytest.mark.parametrize(
    ("message", "kind"),
    [
        (
            "We’re currently experiencing high demand, which may cause temporary errors.",
            "overloaded",
        ),
        ("unexpected status 401 Unauthorized: Invalid credentials.", "auth"),
        ("Connection failed: error sending request", "connection"),
        ("You’ve hit your usage limit. Try again at Feb 31st, 2027 1:00 PM.", "quota"),
        ("Something new went wrong", "unknown"),
    ],
)
def test_a_failed_turn_is_classified(tmp_path, message, kind):
    events = [{"type": "turn.failed", "error": {"message": message}}]
    failure = replay(Codex(), make_request(tmp_path), events).failure
    assert (failure.kind, failure.detail, failure.resets_at) == (kind, message, None)


def test_a_retry_notice_is_no_failure(tmp_path):
    events = [
        {"type": "error", "message": "Reconnecting... 1/5 (Connection failed)"},
        {"type": "item.completed", "item": {"type": "agent_message", "text": "ok"}},
        {"type": "turn.completed"},
    ]
    outcome = replay(Codex(), make_request(tmp_path), events, exit_code=0)
    assert (outcome.summary, outcome.failure) == ("ok", None)


def test_reconnecting_for_ever_times_out(tmp_path, monkeypatch):
    notice = json.dumps({"type": "error", "message": "Reconnecting... waiting for network"})
    script = f"[ $1 = exec ] && while :; do echo '{notice}'; sleep 0.05; done"
    fake_program(tmp_path / "bin", "codex", script, monkeypatch)
    assert execute(Codex(), make_request(tmp_path), timeout=0.3).failure.kind == "timeout"


def test_a_message_without_the_end_of_the_turn_is_no_success(tmp_path):
    events = [{"type": "item.completed", "item": {"type": "agent_message", "text": "Done."}}]
    outcome = replay(Codex(), make_request(tmp_path), events, exit_code=0)
    assert (outcome.summary, outcome.failure.kind) == ("", "unknown")
