import pytest

from paul_lint.workspace.lines import is_undone

COMMITTED = "import os\nlimit = 1\n"


@pytest.mark.parametrize(
    ("before", "after", "undone"),
    [
        (f"{COMMITTED}retries = 3\n", f"{COMMITTED}print(limit)\n", True),
        ("import os\nlimit = 20\n", f"import sys\r\n{COMMITTED}", True),
        ("import os\n", f"{COMMITTED}print(limit)\n", True),
        (f"{COMMITTED}retries = 3\n", f"{COMMITTED}retries = 3\nprint(limit)\n", False),
        (f"{COMMITTED}retries = 3\n", f"{COMMITTED}retries=4\n", False),
        (f"{COMMITTED}retries = 3\n", f"{COMMITTED}    retries = 3\n", False),
        ("import os\nlimit = 20\n", "import os\nLIMIT = config()\n", False),
        (f"{COMMITTED}\n\n", "import os\n", False),
    ],
)
def test_work_is_undone_only_when_none_of_it_is_left(before, after, undone):
    assert is_undone(COMMITTED.encode(), before.encode(), after.encode()) is undone
