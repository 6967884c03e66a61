"""Every possessive group ends like `(?:ab?c|(?!))*+`, for the reason that `compiler` gives."""

import re
from pathlib import Path

from paul_lint.plan.compiler import POSSESSIVE_GROUP_END

ROOT = Path(__file__).parents[2]


def test_possessive_groups_match_alike_on_every_python():
    folders = (ROOT / name for name in ("paul_lint", "plugins", "grammars"))
    lines = [
        line for f in folders for p in f.rglob("*.py") for line in p.read_text("utf-8").split()
    ]
    groups = [
        line[: end.start()] for line in lines for end in re.finditer(POSSESSIVE_GROUP_END, line)
    ]
    assert groups
    assert [group for group in groups if not group.endswith(("|(?!)", "|(?!)."))] == []
