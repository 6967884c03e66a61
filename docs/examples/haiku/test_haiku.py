import pytest
from paul_lint_haiku import Haiku

from paul_lint.testing import ExecutorContract, sketch_plan


class TestContract(ExecutorContract):
    @pytest.fixture
    def executor(self):
        return Haiku()


def test_it_completes_a_plan(paul_project, paul_model):
    paul_project.write_plan(sketch_plan([{"files": "hello.txt"}], delegation="haiku"))
    paul_project.use_real_agents()
    paul_model.on("hello.txt", {"shell": "echo hello > hello.txt"}, {"say": "Status: DONE"})

    result = paul_project.apply()

    assert result.exit_code == 0, result.output
    assert paul_project.read("hello.txt") == "hello\n"
    assert "Tasks via Haiku: 1" in result.stdout
