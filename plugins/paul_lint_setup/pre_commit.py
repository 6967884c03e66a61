"""The hook that `init --pre-commit` adds. It is inserted as text, so that comments stay."""

from __future__ import annotations

import json
import sys
import textwrap
from pathlib import Path
from typing import Any

import yaml

from paul_lint import PaulError
from paul_lint_setup.files import Edit, read, refusal, shown, with_line_ends_of

HOOK_ID = "paul-lint"
PLAN_FILES = r"(?i)(^|/)\.paul/(.*[-_/])?(plan|plan-\d[^/]*|\d\w*-plan-[^/]*|\d\w*-fix-?\d*)\.md$"
NOT_PLANS = r"(?i)superseded|/templates/|[-_](summary|audit|uat|apply|template)\.md$"


def hook(root: Path, program: str) -> Edit:
    path = root / ".pre-commit-config.yaml"
    original = read(path)
    config = _parse(original, path)
    repos = config.get("repos") or []
    if any(_has_hook(repo) for repo in repos):
        return Edit(path, "it has the hook already")
    entry = {
        "id": HOOK_ID,
        "name": HOOK_ID,
        "entry": f"{program} check",
        "language": "system",
        "require_serial": True,
        "files": PLAN_FILES,
        "exclude": NOT_PLANS,
    }
    repo = {"repo": "local", "hooks": [entry]}
    block = yaml.safe_dump([repo], sort_keys=False, width=sys.maxsize, allow_unicode=True)
    text = _insert(original, block, json.dumps(repo))
    if not _means(text, {**config, "repos": [repo, *repos]}):
        raise PaulError(
            f"{shown(path)} is laid out in a way that init cannot add to. "
            f"Nothing was changed; add this under `repos:` yourself:\n{block}"
        )
    return Edit(
        path, "plans are linted at each commit, once `pre-commit install` has run", text, block
    )


def _parse(text: str, path: Path) -> dict[str, Any]:
    try:
        config = yaml.safe_load(text)
    except (yaml.YAMLError, ValueError, RecursionError) as error:
        mark = getattr(error, "problem_mark", None)
        where = f" at line {mark.line + 1}" if mark else ""
        raise refusal(path, f"is not valid YAML{where}") from error
    if config is None:
        return {}
    if not isinstance(config, dict) or not isinstance(config.get("repos") or [], list):
        raise refusal(path, "is not a mapping with a list of `repos`")
    return config


def _has_hook(repo: object) -> bool:
    hooks = repo.get("hooks") if isinstance(repo, dict) else None
    return isinstance(hooks, list) and any(
        isinstance(hook, dict) and hook.get("id") == HOOK_ID for hook in hooks
    )


def _insert(text: str, block: str, flow: str) -> str:
    """Put the entry first under `repos:`, where no comment of another entry can end up above it."""
    document = yaml.compose(text, yaml.SafeLoader)
    pairs = document.value if isinstance(document, yaml.MappingNode) else []
    key, repos = next(((k, v) for k, v in pairs if k.value == "repos"), (None, None))
    if key is None or repos is None:
        return _after_line(text, len(text), f"repos:\n{block}")
    start, end = repos.start_mark.index, repos.end_mark.index
    if isinstance(repos, yaml.SequenceNode) and repos.value and not repos.flow_style:
        indented = textwrap.indent(block, " " * repos.start_mark.column)
        return _after_line(text, key.end_mark.index, indented)
    if isinstance(repos, yaml.SequenceNode) and (
        repos.value or getattr(document, "flow_style", False)
    ):
        return f"{text[: start + 1]}{flow}, {text[start + 1 :]}"
    if "#" in text[start:end]:
        return text
    return _after_line(text[:start].rstrip(" ") + text[end:], key.end_mark.index, block)


def _after_line(text: str, offset: int, lines: str) -> str:
    end = text.find("\n", offset) + 1 or len(text)
    gap = "\n" if text[:end].strip("\ufeff") and text[end - 1] != "\n" else ""
    return text[:end] + with_line_ends_of(text, gap + lines) + text[end:]


def _means(text: str, expected: object) -> bool:
    try:
        return bool(yaml.safe_load(text) == expected)
    except yaml.YAMLError:
        return False
