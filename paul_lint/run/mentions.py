"""Keeps `@path` from attaching a file.

An agent's CLI may send the model any file or folder that is named after white space and an `@`,
also inside a code fence, and `.env` like any other. After a backslash the `@` is plain text.
"""

from __future__ import annotations

import os
import re
from pathlib import Path

_MENTION = r'(?<![^\s\ufeff。、？！])@(?=(?:"([^"]{1,4096})")?)(?=([^\s\ufeff]{1,4096}))'


def escape_mentions(text: str, root: Path) -> str:
    """`text` with `\\@` wherever `@` names a file. `@Override` and `@scope/pkg` name none."""

    def escape(match: re.Match[str]) -> str:
        quoted, bare = match.groups("")
        # The CLI drops what follows the last ASCII letter or digit, and a `#L1-9` suffix.
        trimmed = re.match(r"(?a).*\w", bare)
        spellings = {quoted, bare, trimmed[0] if trimmed else ""}
        spellings |= {spelling.partition("#")[0] for spelling in spellings}
        return "\\@" if any(_names_file(s.strip(), root) for s in spellings) else "@"

    return re.sub(_MENTION, escape, text)


def _names_file(name: str, root: Path) -> bool:
    if re.match(r"~/|\.+/|\.\w", name):
        # No code looks like this, and the file may exist by the time the agent starts.
        return True
    return bool(name.strip("/.")) and os.path.lexists(os.path.normpath(root / name))
