"""Finds what a task plainly needs and Codex's sandbox lacks."""

from __future__ import annotations

import re

from paul_lint import Plan, Task

_NETWORK = r"""
    \b(?:npm|pnpm|yarn|bun|pip3?|pipx|uv|poetry|cargo|gem|bundle|brew|apt|apt-get|composer|conda)
        [ ](?:install|add|ci|sync|update|upgrade|require|publish)\b
  | \bnpm[ ]i[ ] | \bgo[ ](?:get|install|mod[ ](?:download|tidy))\b
  | \b(?:dotnet[ ](?:restore|add)|flutter[ ]pub|pnpm[ ]dlx|npx[ ](?:create-|\S{1,60}@latest))
  | \b(?:curl|wget)[ ][^\n]{0,100}?(?:https?://|localhost)
  | \bgit[ ](?:clone|fetch|pull|push)\b | \bgh[ ](?:pr|issue|release|api|repo|run|workflow)\b
  | \bdocker(?:[ -]compose)?[ ](?:pull|push|build|up|run|exec)\b
  | \bweb(?:fetch|search)\b | \b(?:search|research)[ ](?:the[ ]web|online)\b
  | \b(?:download|pobierz)\b[^\n]{0,80}?https?://
"""
_GIT_WRITES = r"""
    \bgit[ ](?:add|commit|tag|merge|rebase|cherry-pick|checkout|switch|stash|mv|rm|init|revert)\b
  | \bcommit[ ](?:the|all|your|these)[ ](?:changes|result|work)\b | \b(?:za|s)commituj
"""
_MCP = r"\bmcp__\w|\b(?:use|using|via|through|użyj|przez)[ ](?:the[ ])?(?:[\w-]{1,40}[ ])?mcp\b"
_SKILL = r"""
    \b(?:use|invoke|load|run)[ ]the[ ]\S{1,60}[ ]skill\b
  | \b(?:użyj|załaduj|wywołaj)[ ]skill | \bskill[ ]tool\b
"""
_NEEDS = {
    "the network": _NETWORK,
    "git writes": _GIT_WRITES,
    "an MCP server": _MCP,
    "a Claude skill": _SKILL,
}
_FORBIDDING = r"(?i)\b(?:not|don't|never|avoid|without|no|nie|bez|unikaj)\b"
_QUOTES_COMMANDS = r"(?i)\.(?:mdx?|rst)$|dockerfile|makefile|\.github/workflows/|\.gitlab-ci"


def beyond_sandbox(task: Task, plan: Plan) -> str | None:
    """What the task needs, such as "the network"."""
    text = f"{task.name}\n{task.text('action')}"
    # A README or a CI job spells out commands that its writer does not run.
    quoting = task.files and all(re.search(_QUOTES_COMMANDS, ref.path) for ref in task.files)
    for need, pattern in _NEEDS.items():
        for match in re.finditer(pattern, text, re.IGNORECASE | re.VERBOSE):
            before = text[max(0, match.start() - 60) : match.start()]
            clause = re.split(r"\n|[.;] ", before)[-1]
            told_to = re.search(r"(?i)(?:^\W*|\d\. |then )(?:run|uruchom)\W*$", clause)
            is_command = pattern in (_NETWORK, _GIT_WRITES)
            if not re.search(_FORBIDDING, clause) and (told_to or not (quoting and is_command)):
                return need
    skills = set(re.findall(r"(?<![\w./])/[\w:-]+", plan.section("skills")))
    return "a Claude skill" if skills & set(re.findall(r"(?<![\w./])/[\w:-]*\w", text)) else None
