import re
import shlex
from pathlib import Path

import pytest
from pre_commit.clientlib import load_manifest

from paul_lint import find_plans

(HOOK,) = load_manifest(str(Path(__file__).parents[2] / ".pre-commit-hooks.yaml"))
PLANS = [
    "01-01-PLAN.md",
    "07-02b-PLAN.md",
    "02.1-01-PLAN.md",
    "01-01-plan.md",
    "01-01-audit-PLAN.md",
    "01-01-PLAN-login.md",
    "01-01-FIX.md",
    "01-01-FIX-2.md",
    "PLAN-03-01.md",
    "PLAN.md",
]
OTHERS = [
    "01-01-SUMMARY.md",
    "01-01-FIX-SUMMARY.md",
    "01-01-APPLY.md",
    "01-01-PLAN-AUDIT.md",
    "01-01-PLAN_superseded.md",
    "01-01_superseded-PLAN.md",
    "01-01-PLAN.md.bak",
    "old_superseded/01-01-PLAN.md",
    "templates/PLAN.md",
    "PLANNING.md",
    "TEST-PLAN.md",
    "STATE.md",
]


def is_passed(path):
    return bool(re.search(HOOK["files"], path) and not re.search(HOOK["exclude"], path))


@pytest.mark.parametrize("name", PLANS + OTHERS)
def test_the_hook_takes_the_files_that_check_finds(site, name):
    path = f".paul/phases/01-a/{name}"
    site.write("", path)
    assert is_passed(path) == bool(find_plans(site.root)) == (name in PLANS)


def test_plans_of_other_kinds_are_left_alone():
    assert is_passed("docs/01-01-PLAN.md")
    assert not any(map(is_passed, ["PLAN.md", "docs/plan.md", ".planning/01-01-PLAN.md"]))


def test_its_command_blocks_a_bad_plan_with_file_line_and_column(site):
    program, *arguments = shlex.split(HOOK["entry"])
    assert (HOOK["id"], program) == ("paul-lint", "paul-lint")
    site.write("fine")
    assert site.run(*arguments, site.PLAN).code == 0
    site.write("\n BAD")
    result = site.run(*arguments, site.PLAN)
    assert (result.code, result.out.startswith(f"{site.PLAN}:2:2: ")) == (1, True)
