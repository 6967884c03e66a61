import pytest

from paul_lint import parse_plan

DEFINED = "\n".join(f"## AC-{number}: Title" for number in ("1", "2", "3a", "3b", "4"))


def criteria(body):
    return parse_plan(f"<acceptance_criteria>\n{body}\n</acceptance_criteria>").criteria


@pytest.mark.parametrize(
    "line",
    [
        "## AC-1: Saved",
        "### ac-1 — Saved",
        "- [ ] **AC-1:** Saved",
        "* AC1: Saved",
        "**AC-1**: Saved",
        "AC-1: Saved",
        "##\xa0AC-1:\xa0Saved",
        "## AC\xa01\u202f: Saved",
        "-\xa0[\xa0]\xa0**AC-1:** Saved",
        "| AC-1 | Saved |",
        "## ✅ AC-1: Saved",
        "Scenario: AC-1 Saved",
    ],
)
def test_ways_to_define_a_criterion(line):
    assert [criterion[:2] for criterion in criteria(line)] == [("AC-1", "Saved")]


def test_a_mention_defines_nothing_but_a_duplicate_is_kept():
    found = criteria("## AC-1: A\nGiven AC-2\nAC-2 holds\n## AC-2: B\n- AC-1: as there\n## AC-2: C")
    assert [criterion.id for criterion in found] == ["AC-1", "AC-2", "AC-2"]
    assert found[0].text == "A\nGiven AC-2\nAC-2 holds"


@pytest.mark.parametrize(
    ("done", "cited"),
    {
        "AC-1 through AC-4": "1 2 3a 3b 4",
        "AC-2..AC-4": "2 3a 3b 4",
        "AC-1–AC-3": "1 2 3a 3b",
        "AC-1\xa0–\xa0AC\xa03": "1 2 3a 3b",
        "**AC-1** through **AC-3**": "1 2 3a 3b",
        "ACs 2-4": "2 3a 3b 4",
        "AC-1/2 and AC-04": "1 2 4",
        "AC-1, 2 and 4 satisfied": "1 2 4",
        "AC-1, 4 tests pass": "1",
        "AC-1 — 4 tests pass": "1",
        "AC-1 and AC-4": "1 4",
        "AC-2b": "2",
        "AC-3c, AC-9": "3c 9",
        "AC-2 through AC-999999": "2 3a 3b 4 999999",
        "All 5 ACs pass": "1 2 3a 3b 4",
        "all acceptance criteria": "1 2 3a 3b 4",
        "all AC-2 cases, on a MAC-1": "2",
    }.items(),
)
def test_citations(done, cited):
    plan = parse_plan(
        f"<acceptance_criteria>\n{DEFINED}\n</acceptance_criteria><task><done>{done}</done></task>"
    )
    assert [cite.value for cite in plan.tasks[0].cites] == [f"AC-{n}" for n in cited.split()]


@pytest.mark.parametrize(("done", "cited"), {"AC-2": "2 2b 2c", "AC-2b": "2b"}.items())
def test_a_criterion_that_is_defined_beside_its_parts_brings_them_along(done, cited):
    defined = "\n".join(f"## AC-{number}: Title" for number in ("2", "2b", "2c", "20"))
    plan = parse_plan(
        f"<acceptance_criteria>\n{defined}\n</acceptance_criteria><task><done>{done}</done></task>"
    )
    assert [cite.value for cite in plan.tasks[0].cites] == [f"AC-{n}" for n in cited.split()]
