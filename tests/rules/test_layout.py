import os
from pathlib import Path

import pytest

from paul_lint import current_plan, find_plans, plan_id, resolve_dependency, summary_of


@pytest.fixture
def phases(tmp_path):
    """Creates files under `.paul/phases`, and returns that folder."""

    def create(*names):
        folder = tmp_path / ".paul" / "phases"
        for name in names:
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).touch()
        return folder

    return create


@pytest.mark.parametrize(
    ("name", "identity"),
    [
        ("02-01-PLAN.md", "02-01"),
        ("02.1-01-PLAN.md", "02.1-01"),
        ("07-02b-PLAN.md", "07-02b"),
        ("23R-01-PLAN.md", "23R-01"),
        ("02-01-FIX.md", "02-01-FIX"),
        ("02-01-FIX-2.md", "02-01-FIX-2"),
        ("02-01-FIX-PLAN.md", "02-01-FIX"),
        ("PLAN-03-01.md", "03-01"),
        ("02-01-plan.md", "02-01"),
        ("02-01-audit-log-PLAN.md", "02-01-audit-log"),
        ("PLAN.md", "02-auth"),
    ],
)
def test_plan_names(phases, name, identity):
    (found,) = find_plans(phases(f"02-auth/{name}"))
    assert (found.name, plan_id(found)) == (name, identity)


@pytest.mark.parametrize(
    "name",
    [
        *(f"02-01-{kind}.md" for kind in ("SUMMARY", "FIX-SUMMARY", "AUDIT", "UAT", "APPLY")),
        "02-01-PLAN-AUDIT.md",
        "02-01-FIX-APPLY.md",
        "02-01-PLAN_superseded.md",
        "02-01_superseded-PLAN.md",
        "02-01-PLAN.superseded.md",
        "02-01-PLAN.md_superseded",
        "_superseded/02-01-PLAN.md",
        "._02-01-PLAN.md",
        "TEST-PLAN.md",
        "PLANNING.md",
        "CONTEXT.md",
        "templates/PLAN.md",
        "node_modules/x/02-01-PLAN.md",
        ".git/02-01-PLAN.md",
    ],
)
def test_other_documents_are_not_plans(phases, name):
    assert find_plans(phases(f"02-auth/{name}")) == []


def test_plans_are_sorted_and_a_link_loop_is_not_followed(phases):
    names = ["01-a/01-01-PLAN.md", "01-a/01-02-PLAN.md", "02-b/02-01-PLAN.md"]
    folder = phases(*reversed(names))
    (folder / "01-a" / "up").symlink_to(folder)
    assert find_plans(folder) == [folder / name for name in names]


def test_a_missing_folder_has_no_plans(tmp_path):
    assert find_plans(tmp_path / "nowhere") == []


@pytest.mark.parametrize(
    ("plan", "beside", "summary"),
    [
        ("02-01-PLAN.md", ["02-01-SUMMARY.md"], "02-01-SUMMARY.md"),
        ("PLAN-02-01.md", ["SUMMARY-02-01.md"], "SUMMARY-02-01.md"),
        ("02-01-FIX.md", ["02-01-FIX-SUMMARY.md"], "02-01-FIX-SUMMARY.md"),
        ("02-01-FIX.md", ["02-01-SUMMARY.md"], None),
        ("02-01-PLAN.md", ["02-01-FIX-SUMMARY.md"], None),
        ("02-01-PLAN.md", ["02-01b-SUMMARY.md"], None),
        ("02-01-PLAN.md", ["02-SUMMARY.md"], "02-SUMMARY.md"),
        ("02-02-PLAN.md", ["02-01-PLAN.md", "02-SUMMARY.md"], None),
    ],
)
def test_summary(phases, plan, beside, summary):
    folder = phases(*(f"02-auth/{name}" for name in (plan, *beside))) / "02-auth"
    assert summary_of(folder / plan) == (summary and folder / summary)


@pytest.mark.parametrize("is_old", [False, True])
def test_a_new_summary_is_seen_at_once(phases, is_old):
    folder = phases("02-auth/02-01-PLAN.md") / "02-auth"
    if is_old:
        os.utime(folder, (1e9, 1e9))
    assert summary_of(folder / "02-01-PLAN.md") is None
    phases("02-auth/02-01-SUMMARY.md")
    assert summary_of(folder / "02-01-PLAN.md") == folder / "02-01-SUMMARY.md"


@pytest.mark.parametrize(
    ("reference", "meant"),
    [
        ("01-02", ["01-02"]),
        ("1-2", ["01-02"]),
        ("01-02-PLAN.md", ["01-02"]),
        ("01-02-SUMMARY.md", ["01-02"]),
        (".paul/phases/01-base/01-02-SUMMARY.md", ["01-02"]),
        ("01-base/01-02", ["01-02"]),
        ("01-base/02", ["01-02"]),
        ("01-base-02", ["01-02"]),
        ("Plan 01-02 (the schema)", ["01-02"]),
        ("01.5-01", ["01.5-01"]),
        ("01.5", ["01.5-01"]),
        ("01-base", ["01-01", "01-02"]),
        ("Phase 1", ["01-01", "01-02"]),
        ("01", ["03-01"]),
        ("03-search", ["03-01"]),
        ("00-01", ["00-01"]),
        ("01-03", []),
        ("03-05", ["03-05-FIX"]),
        ("03-04", []),
        ("09", []),
        ("", []),
        ("a\0b/01-09", []),
    ],
)
def test_dependencies(phases, tmp_path, reference, meant):
    folder = phases(
        *("01-base/01-01-PLAN.md", "01-base/01-02-PLAN.md", "01.5-patch/01.5-01-PLAN.md"),
        *(f"03-search/03-0{number}-PLAN.md" for number in (1, 2, 3)),
        "03-search/03-04-PLAN_superseded.md",
        "03-search/03-05-FIX.md",
        "../milestones/v1/00-start/00-01-PLAN.md",
    )
    found = resolve_dependency(tmp_path, folder / "03-search/03-02-PLAN.md", reference)
    assert [plan_id(path) for path in found] == meant
    assert all(path.is_file() for path in found)


@pytest.mark.parametrize("summary", ["01-01-SUMMARY.md", "01-SUMMARY.md"])
def test_a_dependency_that_left_only_its_summary_is_finished(phases, tmp_path, summary):
    folder = phases(f"01-base/{summary}", "02-auth/02-01-PLAN.md")
    (needed,) = resolve_dependency(tmp_path, folder / "02-auth/02-01-PLAN.md", "01-01")
    assert summary_of(needed) == folder / "01-base" / summary


@pytest.mark.parametrize(
    ("state", "current"),
    [
        ({}, None),
        ({"paul.toml": '[loop]\nplan_path = "phases/01-a/01-02-PLAN.md"'}, "01-02"),
        ({"paul.toml": '\ufeff[loop]\r\nplan = "01-02"', "STATE.md": "Plan: 01-01"}, "01-02"),
        ({"paul.json": '{"loop": {"plan": "01-02"}}'}, "01-02"),
        ({"paul.json": '{"loop": {"plan": null}}', "STATE.md": "Plan: 01-01 created"}, "01-01"),
        ({"paul.toml": "[loop", "paul.json": "[]", "STATE.md": "**Plan:** `01-02`."}, "01-02"),
        ({"STATE.md": "Plan: 01-01 and 01-02 are pending"}, None),
        ({"STATE.md": "Next action: /paul:apply .paul/phases/01-a/01-02-PLAN.md"}, "01-02"),
        ({"phases/01-a/01-01-SUMMARY.md": "", "STATE.md": "Plan: 01-01 complete"}, "01-02"),
    ],
)
def test_current_plan(phases, tmp_path, state, current):
    phases("01-a/01-01-PLAN.md", "01-a/01-02-PLAN.md")
    for name, text in state.items():
        Path(tmp_path, ".paul", name).write_text(text, encoding="utf-8")
    found = current_plan(tmp_path)
    assert (found and plan_id(found)) == current
