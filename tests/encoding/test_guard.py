"""The encoding step of a run, and the lint rules, through the command line."""

import json

import pytest

from paul_lint.testing.scratch import PLAN
from paul_lint.testing.scripted import Turn
from paul_lint_encoding import PAUL_SETTINGS, guard
from paul_lint_encoding.languages import LANGUAGES
from support.damage import misread
from support.plans import plan, project_with, task

OLD = "Zażółć gęślą jaźń\n"
NEW = OLD + "Pchnąć w tę łódź jeża\n"


def attempt(root, writes, files=None, action="Add a line.", **turn):
    files = {"a.txt": OLD} if files is None else files
    project = project_with(root, task(", ".join(writes), action=action), files=files)
    project.agents.task(1, Turn(writes, **turn))
    return project, project.apply()


def evidence(project, number=-1):
    return [e for e in project.state.tasks[1].attempts[number].evidence if e.check == "encoding"]


def test_a_repair_is_a_warning_and_can_be_undone(tmp_path):
    project, result = attempt(tmp_path, {"a.txt": NEW.replace("\n", "\r\n").encode("cp1250")})
    assert result.exit_code == 0, result.output
    assert project.read("a.txt") == NEW
    ((verdict, path, message),) = [(e.verdict, e.path, e.message) for e in evidence(project)]
    assert (verdict, path) == ("warning", "a.txt")
    assert "cp1250" in message and "line ends" in message
    assert project.run("undo").exit_code == 0
    assert project.read("a.txt") == OLD


def test_lost_letters_are_retried_with_the_line_and_the_word(tmp_path):
    project = project_with(tmp_path, task("a.txt"), files={"a.txt": OLD})
    project.agents.task(1, Turn({"a.txt": NEW.encode("ascii", "replace")}), Turn({"a.txt": NEW}))
    assert project.apply().exit_code == 0
    assert [e.verdict for e in evidence(project, 0)] == ["reject"]
    feedback = project.agents.prompts(1)[1]
    assert "a.txt:1" in feedback and "'Zażółć' became 'Za????'" in feedback
    assert len(project.agents.prompts(1, review=True)) == 1


def test_a_secret_file_is_never_quoted(tmp_path):
    files = {".gitignore": ".env\n", ".env": "GREETING=tajnełącze\n"}
    project, result = attempt(tmp_path, {".env": "GREETING=tajne??cze\n"}, files)
    (rejection,) = evidence(project)
    assert ".env:1" in rejection.message
    assert "tajne" not in repr(rejection) + result.output + "".join(project.agents.prompts(1))


ASKED = {
    "editorconfig-charset": (".editorconfig", "[*.txt]\ncharset = utf-8-bom\n", "\ufeff" + NEW),
    "editorconfig-ends": (".editorconfig", "[*]\nend_of_line = CRLF\n", NEW.replace("\n", "\r\n")),
    "attribute-eol": (".gitattributes", "*.txt eol=crlf\n", NEW.replace("\n", "\r\n")),
    "attribute-binary": (".gitattributes", "*.txt binary\n", NEW.encode("cp1250")),
}


@pytest.mark.parametrize(("name", "rule", "written"), ASKED.values(), ids=ASKED)
def test_what_the_project_asks_for_is_left_alone(tmp_path, name, rule, written):
    project, result = attempt(tmp_path, {"a.txt": written}, {name: rule, "a.txt": OLD})
    assert (result.exit_code, evidence(project)) == (0, [])


@pytest.mark.parametrize("rule", ["[*.cs]\ncharset = utf-8-bom\n", "[*\nnonsense", b"\xff\xfe["])
def test_an_editorconfig_that_does_not_apply_allows_nothing(tmp_path, rule):
    project, _ = attempt(tmp_path, {"a.txt": "\ufeff" + NEW}, {".editorconfig": rule, "a.txt": OLD})
    assert project.read("a.txt") == NEW


def test_the_action_can_ask_for_a_conversion(tmp_path):
    files = {"a.txt": OLD.encode("cp1250")}
    project, _ = attempt(tmp_path, {"a.txt": NEW}, files, "Przekoduj plik na UTF-8.")
    assert project.read("a.txt") == NEW


@pytest.mark.parametrize(
    ("path", "text", "deletes"),
    [("copy.txt", OLD, []), ("renamed.txt", OLD, ["a.txt"]), ("moved/a.txt", NEW, ["a.txt"])],
)
def test_a_copied_or_moved_file_keeps_its_encoding(tmp_path, path, text, deletes):
    files = {"a.txt": OLD.encode("cp1250")}
    project, _ = attempt(tmp_path, {path: text.encode("cp1250")}, files, deletes=deletes)
    assert project.tree()[path] == text.encode("cp1250")


def test_a_file_past_the_limit_is_reported_as_unverified(tmp_path, monkeypatch):
    monkeypatch.setattr(guard, "MAX_BYTES", 10)
    project, _ = attempt(tmp_path, {"a.txt": "\ufeff" + NEW})
    assert [e.verdict for e in evidence(project)] == ["unverified"]


def test_it_works_without_git(tmp_path):
    project = project_with(tmp_path, task("a.txt"), use_git=False)
    project.agents.task(1, Turn({"a.txt": NEW.encode("utf-16")}))
    assert project.apply().exit_code == 0
    assert project.read("a.txt") == NEW


def test_the_setting_offers_every_language():
    assert PAUL_SETTINGS["encoding"]["properties"]["language"]["enum"] == sorted(LANGUAGES)


POLISH_PLAN = plan(task("a.txt", action="Dodaj obsługę błędów i sprawdź, czy wartość się zgadza."))
LINE = POLISH_PLAN[: POLISH_PLAN.index("Dodaj")].count("\n") + 1


def lint(root, data):
    project = project_with(root, task("a.txt"), use_git=False)
    project.write({PLAN: data})
    findings = json.loads(project.run("check", "--format", "json").stdout)
    ours = {"not-utf-8", "byte-order-mark", "mojibake", "lost-letters"}
    return project, [(f["rule"], f["severity"], f["line"]) for f in findings if f["rule"] in ours]


@pytest.mark.parametrize(
    ("data", "finding"),
    [
        (POLISH_PLAN.encode("utf-8-sig"), ("byte-order-mark", "warning", 1)),
        (POLISH_PLAN.encode("utf-16"), ("not-utf-8", "error", 1)),
        (POLISH_PLAN.encode("utf-16-le"), ("not-utf-8", "error", 1)),
        (POLISH_PLAN.encode("cp1250"), ("not-utf-8", "error", LINE)),
        (POLISH_PLAN.encode("iso8859-2"), ("not-utf-8", "error", LINE)),
        (misread(POLISH_PLAN, "cp1250").encode(), ("mojibake", "warning", LINE)),
        (misread(POLISH_PLAN, "cp1252").encode(), ("mojibake", "warning", LINE)),
    ],
    ids=["bom", "utf-16", "unmarked", "cp1250", "iso", "mojibake-1250", "mojibake-1252"],
)
def test_a_damaged_plan_gets_one_finding_and_is_fixed_exactly(tmp_path, data, finding):
    project, findings = lint(tmp_path, data)
    assert findings == [finding]
    assert project.run("check", "--fix").exit_code == 0
    assert project.read(PLAN) == POLISH_PLAN


@pytest.mark.parametrize(
    ("data", "finding"),
    [
        (POLISH_PLAN.encode("ascii", "replace"), ("lost-letters", "warning", LINE)),
        (POLISH_PLAN.replace("ę", "\ufffd").encode(), ("lost-letters", "warning", LINE)),
        (plan(task("a.txt", action="Lunedì")).encode("cp1252"), ("not-utf-8", "error", LINE)),
    ],
    ids=["question-marks", "replacement", "ambiguous"],
)
def test_a_plan_that_cannot_be_mended_is_left_as_it_is(tmp_path, data, finding):
    project, findings = lint(tmp_path, data)
    assert findings == [finding]
    project.run("check", "--fix")
    assert project.tree()[PLAN] == data
