from pathlib import Path

import pytest

from paul_lint import read_plan
from paul_lint.cli.main import main

PHASES = Path(".paul/phases")


@pytest.fixture(autouse=True)
def project(tmp_path, monkeypatch):
    (tmp_path / ".paul").mkdir()
    monkeypatch.chdir(tmp_path)


def test_the_new_plan_delegates_and_has_no_errors(capsys):
    assert main(["new", "3-login"]) == 0
    path = Path(capsys.readouterr().out.strip())
    assert path == PHASES / "03-login/03-01-PLAN.md"
    assert read_plan(path).delegation == "auto"
    for mode in "auto", "parallel", "codex", "off":
        assert f"#   {mode} " in path.read_text()
    assert main(["check", str(path)]) == 0


@pytest.mark.parametrize(
    ("existing", "asked", "written"),
    [
        ("03-login/03-01-PLAN.md", "03-login", "03-login/03-02-PLAN.md"),
        ("03-login/03-09-SUMMARY.md", "3", "03-login/03-10-PLAN.md"),
        ("03-login/03-02b-PLAN_superseded.md", "03-auth", "03-login/03-03-PLAN.md"),
        ("03-login/notes-2025-12.md", "03", "03-login/03-01-PLAN.md"),
        ("3-login/3-1-plan.md", "03", "3-login/3-02-PLAN.md"),
        ("03-login/03-01-PLAN.md", "03.1-łatka", "03.1-łatka/03.1-01-PLAN.md"),
        ("03.1-fix/03.1-01-PLAN.md", "03-login", "03-login/03-01-PLAN.md"),
    ],
)
def test_the_next_number_of_the_phase(existing, asked, written):
    (PHASES / existing).parent.mkdir(parents=True)
    (PHASES / existing).write_text("mine")
    assert main(["new", asked]) == 0
    assert set(PHASES.glob("*/*")) == {PHASES / existing, PHASES / written}
    assert (PHASES / existing).read_text() == "mine"


@pytest.mark.parametrize("asked", ["login", "07", "03-../../x", "03-a: b", "", "05"])
def test_what_names_no_one_phase_is_refused(asked):
    for name in "05-a", "05-b":
        (PHASES / name).mkdir(parents=True)
    assert main(["new", asked]) == 2
    assert len(list(PHASES.rglob("*"))) == 2
