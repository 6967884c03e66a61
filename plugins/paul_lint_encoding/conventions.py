"""What `.editorconfig` and `.gitattributes` ask of a file."""

from dataclasses import replace
from pathlib import Path

import editorconfig
from editorconfig.exceptions import EditorConfigError

from paul_lint import git
from paul_lint_encoding.policy import CR, CRLF, LF, Policy, policy_for

_LINE_ENDS = {"lf": LF, "crlf": CRLF, "cr": CR}


def with_conventions(policy: Policy, path: Path) -> Policy | None:
    """`policy`, widened by what the project asks of this file. None if it is marked binary."""
    attributes, properties = _git_attributes(path), _editorconfig(path)
    if attributes.get("binary") == "set":
        return None
    ends = (attributes.get("eol", ""), properties.get("end_of_line", ""))
    charsets = (attributes.get("working-tree-encoding", ""), properties.get("charset", ""))
    encodings = (policy_for(f"keep {charset}").encodings for charset in charsets)
    return replace(
        policy,
        encodings=policy.encodings.union(*encodings),
        line_ends=policy.line_ends | {_LINE_ENDS[end] for end in ends if end in _LINE_ENDS},
    )


def _git_attributes(path: Path) -> dict[str, str]:
    """Empty outside a repository. Asking from the file's folder serves nested ones too."""
    wanted = ("binary", "eol", "working-tree-encoding")
    answer = git(path.parent, "check-attr", "-z", *wanted, "--", f"./{path.name}", check=False)
    fields = answer.stdout.decode(errors="replace").split("\0")
    return dict(zip(fields[1::3], fields[2::3], strict=False))


def _editorconfig(path: Path) -> dict[str, str]:
    try:
        return dict(editorconfig.get_properties(str(path)))
    except (EditorConfigError, UnicodeError, OSError):
        return {}
