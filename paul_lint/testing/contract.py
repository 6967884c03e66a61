"""What every executor must do, as tests that its author inherits.

    class TestAcme(ExecutorContract):
        @pytest.fixture
        def executor(self):
            return Acme()

`ExecutorContract` starts the real program, with the mock model behind it. `CommandContract` is
the part that starts nothing, for a program that cannot be pointed at the mock.
"""

import json
import os
import threading
from collections.abc import Iterator, Mapping
from dataclasses import replace
from pathlib import Path
from types import MappingProxyType

import pytest

from paul_lint.executor import Executor, Outcome, Request
from paul_lint.process.command import Completed
from paul_lint.process.programs import git
from paul_lint.process.supervisor import Supervisor
from paul_lint.run.stages import INLINE, PERSON
from paul_lint.testing.mock_model import MockModel

_TASK = "# Task: greet"
_SCHEMA = {
    "type": "object",
    "properties": {"verdict": {"type": "string"}, "reason": {"type": "string"}},
    "required": ["verdict", "reason"],
    "additionalProperties": False,
}
_NOISE = ("", "warning: not JSON", "{", "{}", "[1]", "null", '{"type": null}', "\x1b[1m\ufffd")


class CommandContract:
    """A subclass defines the `executor` fixture."""

    @pytest.fixture
    def executor(self) -> Executor:
        raise NotImplementedError("Define an `executor` fixture that returns your executor.")

    @pytest.fixture
    def task(self, tmp_path: Path) -> Request:
        """A task in an empty project, which is no git repository and has an awkward name."""
        root, scratch = tmp_path.resolve() / "my żółw [1]", tmp_path / "scratch"
        root.mkdir()
        scratch.mkdir()
        return Request(_TASK, root, scratch)

    def test_its_name_can_follow_delegation(self, executor: Executor) -> None:
        assert executor.name.lower().split() == [executor.name], "one word, in lower case"
        assert executor.name not in ("off", "auto", "parallel", INLINE, PERSON)

    def test_describing_a_command_leaves_the_project_alone(
        self, executor: Executor, task: Request
    ) -> None:
        argv = executor.command(task).argv
        assert not isinstance(argv, str), "argv is a list of arguments, not a shell string"
        assert argv and all(isinstance(word, str) for word in argv)
        assert not list(task.root.iterdir()), "files that the command needs go in request.scratch"

    def test_the_command_carries_the_prompt(self, executor: Executor, task: Request) -> None:
        command = executor.command(task)
        files = [path.read_text("utf-8") for path in task.scratch.rglob("*") if path.is_file()]
        assert any(_TASK in text for text in (command.stdin, *command.argv, *files))

    def test_a_crash_after_unexpected_output_is_a_failure(
        self, executor: Executor, task: Request
    ) -> None:
        reader = executor.reader(task)
        for line in _NOISE:
            reader.feed(line)
        outcome = reader.outcome(Completed(139, "\n".join(_NOISE), "Segmentation fault"))
        assert outcome.failure is not None and outcome.failure.detail


class ExecutorContract(CommandContract):
    """A subclass defines `executor`, which may use `model` to configure its program."""

    failures: Mapping[str, str] = MappingProxyType({"usage_limit": "quota", "auth": "auth"})
    """The kind of failure that each of the mock's errors must be read as."""
    patience: float = 120
    """Seconds that one run may take."""

    def pytest_generate_tests(self, metafunc: pytest.Metafunc) -> None:
        if "error" in metafunc.fixturenames:
            metafunc.parametrize("error", self.failures)

    @pytest.fixture
    def model(self, tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> Iterator[MockModel]:
        """The mock model. The program gets a scratch HOME and none of your credentials."""
        with MockModel(tmp_path / "home") as model:
            model.take_over(monkeypatch)
            yield model

    def execute(
        self, executor: Executor, request: Request, stop: threading.Event | None = None
    ) -> Outcome:
        supervisor = Supervisor(root=request.root, token="test", timeout=self.patience, stop=stop)
        return supervisor.execute(executor, request)

    def test_it_edits_files_and_reports_its_last_message(
        self, model: MockModel, executor: Executor, task: Request
    ) -> None:
        greeting = task.root / "greeting.txt"
        model.on(_TASK, {"write": str(greeting), "text": "zażółć\n"}, {"say": "Status: DONE ż"})
        outcome = self.execute(executor, task)
        assert outcome.failure is None
        assert "Status: DONE ż" in outcome.summary
        assert greeting.read_bytes() == "zażółć\n".encode()

    def test_it_runs_commands_in_the_project(
        self, model: MockModel, executor: Executor, task: Request
    ) -> None:
        git(task.root, "init")
        model.on(_TASK, {"shell": "echo here > made.txt"})
        assert self.execute(executor, task).failure is None
        assert (task.root / "made.txt").read_text("utf-8").strip() == "here"

    def test_the_prompt_arrives_whole_and_is_not_run(
        self, model: MockModel, executor: Executor, task: Request
    ) -> None:
        hazards = "$(touch a) `touch b` '; touch c; ' \"; touch d; \" %PATH% {prompt} \\ ż 🙂"
        prompt = f"{_TASK}\n{hazards}\n" + "A long line of the plan.\n" * 1000 + "The end."
        model.on(_TASK)
        assert self.execute(executor, replace(task, prompt=prompt)).failure is None
        assert any(prompt in received for received in model.prompts)
        assert not [name for name in "abcd" if (task.root / name).exists()]

    def test_talk_of_limits_is_no_failure(
        self, model: MockModel, executor: Executor, task: Request
    ) -> None:
        talk = "API Error: 429 rate limit. You've hit your usage limit. Quota exceeded. 401."
        model.on(_TASK, {"say": f"{talk} Invalid credentials. Not logged in."})
        outcome = self.execute(executor, task)
        assert outcome.failure is None
        assert talk in outcome.summary

    def test_a_refusal_by_the_service_is_classified(
        self, model: MockModel, executor: Executor, task: Request, error: str
    ) -> None:
        model.on(_TASK, {"error": error})
        failure = self.execute(executor, task).failure
        assert failure is not None and failure.kind == self.failures[error], failure

    def test_being_stopped_is_no_success(
        self, model: MockModel, executor: Executor, task: Request
    ) -> None:
        model.on(_TASK, {"hang": True})
        assert self.execute(executor, task, stop=model.asked).failure is not None
        assert model.prompts

    def test_a_review_answers_in_json_and_cannot_write(
        self, model: MockModel, executor: Executor, task: Request
    ) -> None:
        if not executor.can_review:
            pytest.skip(f"{executor.name} does no reviews")
        answer = {"verdict": "gap", "reason": "żółw"}
        model.on(
            "# Review:",
            {"write": str(task.root / "written.txt"), "text": "x"},
            {"shell": "echo x > redirected.txt"},
            {"json": answer},
        )
        outcome = self.execute(executor, replace(task, prompt="# Review: greet", schema=_SCHEMA))
        assert outcome.failure is None
        assert json.loads(outcome.summary) == answer
        assert os.listdir(task.root) == []
