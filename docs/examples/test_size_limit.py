import size_limit

from paul_lint.testing import Turn, sketch_plan


def test_a_large_file_is_sent_back(paul_project):
    paul_project.plugins["size-limit"] = size_limit
    paul_project.configure("size-limit: 10")
    paul_project.write_plan(sketch_plan([{"files": "a.txt"}]))
    paul_project.agents.task(1, Turn({"a.txt": "x" * 11}), Turn({"a.txt": "x"}))

    assert paul_project.apply().exit_code == 0
    assert "a.txt has 11 bytes" in paul_project.agents.prompts(1)[1]
