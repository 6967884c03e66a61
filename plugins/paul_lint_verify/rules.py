"""Warns of verify commands that cannot fail, never end, or destroy something."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from paul_lint import rule

if TYPE_CHECKING:
    from collections.abc import Iterator

    from paul_lint import Finding, Plan, Project, Text

# Few plans have any of these, and only those pay for loading the shell analysis.
_MASKS = ("||", "echo", "exit 0", "true")
_MASK_IN_PLACE = r"\|\||;[ \t]*(?:exit 0|true)|\A[^&|;$]*echo|\A\W*(?:true|exit 0)\W*\Z"
_SERVERS = (
    *("run dev", "pm dev", "yarn dev", "bun dev", "t dev", "i dev", "r dev", "o dev", "make dev"),
    *("pm start", "run start", "yarn start", "t start", "run preview", "e preview", "compose up"),
    *("serve ", "serve`", "serve\n", "runserver", ".server", "-server", "s server", "corn "),
    *("-watch", ":watch", " watch", "nodemon", "tsc -w", "tail -f", "k run", "lit run", "x vite"),
)
_DESTROYERS = (
    *("rm ", "reset", "git clean", "git restore", "push", "deploy", "publish"),
    *("destroy", "drop", "down -", "flush", "prune", "l delete", "m apply", "l apply", "upload"),
)
# Words that hold a sign by chance.
_LOOKALIKES = r"onfirm|vite(?=st)|bserve|reserve"


def _suspects(plan: Plan, signs: tuple[str, ...]) -> list[Text]:
    blocks = [task.fields["verify"] for task in plan.tasks if "verify" in task.fields]
    everything = "\n".join([block.value for block in blocks]) + "\n"
    found = [sign for sign in signs if sign in everything]
    return [block for block in blocks if found and _has_sign(block.value, found)]


def _has_sign(text: str, signs: list[str]) -> bool:
    text = re.sub(_LOOKALIKES, "", f"{text}\n")
    return any(sign in text for sign in signs)


def _task(verify: str) -> str:
    return f'<tasks>\n<task type="auto">\n  <verify>{verify}</verify>\n</task>\n</tasks>\n'


@rule(
    "verify-cannot-fail",
    passes={
        "failure-is-kept": _task("pytest -q || exit 1"),
        "prose-reads-the-output": _task('grep TODO app.py || echo "none" prints none'),
    },
    fails={
        "masked": _task("pytest -q || true"),
        "overridden": _task("pytest -q; exit 0"),
        "always-true": _task("true"),
        "only-prints": _task('echo "done"'),
    },
)
def cannot_fail(plan: Plan, project: Project) -> Iterator[Finding]:
    """A check that always exits with 0 cannot reject bad work, so it is left to the judge.

    paul-lint sees the status before a `; exit 0`, but an agent that runs the whole line does not.
    """
    for block in _suspects(plan, _MASKS):
        if re.search(_MASK_IN_PLACE, block.value):
            from paul_lint_verify.findings import masked_commands

            yield from masked_commands(plan, block, project)


@rule(
    "verify-never-ends",
    passes={"runs-once": _task("npx vitest run"), "bounded": _task("timeout 5 npm run dev")},
    fails={"server": _task("npm run dev"), "watcher": _task("npx tsc --watch")},
)
def never_ends(plan: Plan, project: Project) -> Iterator[Finding]:
    """A server or a watcher gives no status. paul-lint does not run it, and an agent hangs on it.

    Where the block goes on to say what to look at, it is a manual step, and the finding is info.
    """
    for block in _suspects(plan, _SERVERS):
        from paul_lint_verify.findings import endless_commands

        yield from endless_commands(plan, block, project)


@rule(
    "verify-destructive",
    passes={
        "dry-run": _task("npm publish --dry-run"),
        "scratch-files": _task("pytest -q; rm -rf /tmp/report"),
    },
    fails={
        "reset": _task("git reset --hard && pytest"),
        "deploy": _task("npx wrangler deploy"),
        "keeps-the-build-from-running": _task("rm -rf dist && npm run build"),
    },
)
def destructive(plan: Plan, project: Project) -> Iterator[Finding]:
    """A check is repeated after every attempt, so it must not delete, reset, deploy or push.

    paul-lint does not run such a command, but an agent that follows the plan does.
    """
    for block in _suspects(plan, _DESTROYERS):
        from paul_lint_verify.findings import destructive_commands

        yield from destructive_commands(plan, block, project)


RULES = (cannot_fail, never_ends, destructive)
