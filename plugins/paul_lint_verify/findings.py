"""The analysis behind the lint rules."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from itertools import islice, pairwise

from paul_lint import Finding, Plan, Project, Span, Text, one_line
from paul_lint_verify.effects import Effect, name_parts, words
from paul_lint_verify.items import Item, Step
from paul_lint_verify.policy import Policy
from paul_lint_verify.scanner import MAX_BLOCK, read_items
from paul_lint_verify.statuses import is_quiet, masking
from paul_lint_verify.syntax import Chain, Pipeline, Simple, chains_in, simples_in

MAX_FINDINGS = 20
"""For one block."""

_HARMLESS = words("--dry-run --dryrun --help kill pkill killall stop clean cleanup --clean")
_DISPOSABLE = words("tmp temp tmpdir cache pycache pyc log")


def masked_commands(plan: Plan, block: Text, project: Project) -> Iterator[Finding]:
    policy, items = _read(block, project)
    steps = [item for item in items if isinstance(item, Step) and not item.remark]
    idle = [
        step
        for step in steps
        if step.text in ("true", "exit 0")
        or (step.chain and policy.effects(step.chain) == {Effect.ECHOES})
    ]
    if idle and len(idle) == len(items) and not any("$" in step.text for step in idle):
        message = f"{_code(idle[0].text)} checks nothing, so it always passes. Use a real check."
        yield Finding(_span(plan, block, idle[0].text), message)
    masked = [(step, mask) for step in steps if (mask := _needless_mask(step, policy))]
    for step, mask in masked[:MAX_FINDINGS]:
        message = f"{_code(step.text)} cannot fail: {_code(mask)} hides its status. Drop that part."
        yield Finding(_span(plan, block, step.text), message)
    for step, ending in islice(_overridden(items, block, policy), MAX_FINDINGS):
        message = (
            f"{_code(f'; {ending.text}')} hides the status of {_code(step.text)} from an agent "
            "that runs the line. Drop that part."
        )
        yield Finding(_span(plan, block, step.text), message)


def _overridden(items: list[Item], block: Text, policy: Policy) -> Iterator[tuple[Step, Step]]:
    """Checks that `; exit 0` or `; true` follows."""
    for step, ending in pairwise(items):
        if not (isinstance(step, Step) and isinstance(ending, Step) and step.chain):
            continue
        if ending.text in ("exit 0", "true") and not ending.remark and not masking(step.chain):
            joined = re.search(rf"{re.escape(step.text)}[ \t]*;[ \t]*{ending.text}", block.value)
            leaves = "exit" in step.text or "set -e" in block.value
            if joined and not leaves and _decides(step.chain.pipelines, policy):
                yield step, ending


def _needless_mask(step: Step, policy: Policy) -> str | None:
    """A search that lists its matches may rightly find none, so it is masked on purpose."""
    mask = masking(step.chain) if step.chain else None
    if not step.chain or not mask or mask is not step.chain.pipelines[-1]:
        return None
    decides = _decides(step.chain.pipelines[:-1], policy)
    return f"|| {step.text[mask.start : mask.end]}" if decides else None


def _decides(pipelines: Sequence[Pipeline], policy: Policy) -> bool:
    verdicts = (pipeline.commands[-1] for pipeline in pipelines)
    return any(
        policy.effect(command) in (Effect.CHECKS, Effect.ASSERTS)
        or (command.program == "grep" and is_quiet(command))
        for command in verdicts
        if isinstance(command, Simple)
    )


def endless_commands(plan: Plan, block: Text, project: Project) -> Iterator[Finding]:
    policy, items = _read(block, project)
    manual = any(not isinstance(item, Step) or item.remark for item in items)
    found = [
        step
        for step, chain in _chains(items)
        if not any(inner.background for inner in chains_in(chain))
        and any(_never_ends(command, policy) for command in simples_in(chain))
    ]
    for step in found[:MAX_FINDINGS]:
        message = (
            f"{_code(step.text)} never ends, so it is not run. "
            "Use a build or a test, or move it to a human-verify checkpoint."
        )
        yield Finding(_span(plan, block, step.text), message, severity="info" if manual else None)


def _never_ends(command: Simple, policy: Policy) -> bool:
    texts = {word.text for word in command.words}
    ends = texts & {"timeout", "-d", "--detach", "--wait", "--abort-on-container-exit", "--help"}
    return not ends and policy.effect(command) is Effect.SERVES


def destructive_commands(plan: Plan, block: Text, project: Project) -> Iterator[Finding]:
    policy, items = _read(block, project)
    found = [
        (step, command, effect)
        for step, chain in _chains(items)
        for command in simples_in(chain)
        if (effect := policy.effect(command)) in (Effect.DESTROYS, Effect.PUBLISHES)
        and not _is_harmless(command)
    ]
    for step, command, effect in found[:MAX_FINDINGS]:
        text = " ".join(word.raw for word in command.words)
        message = (
            f"{_code(text)} {effect.value}, so it is not run as a check. "
            "Move it to <action> or to a checkpoint."
        )
        yield Finding(_span(plan, block, text, step.text), message)


def _is_harmless(command: Simple) -> bool:
    texts = [word.text for word in command.words]
    if command.program == "rm":
        paths = [text for text in texts[1:] if not text.startswith("-")]
        return all("$" in path or _DISPOSABLE.intersection(name_parts(path)) for path in paths)
    if "down" in texts and command.program.startswith("docker"):
        return not {"-v", "--volumes"}.intersection(texts)
    if command.program == "git":
        return "--dry-run" in texts or any(re.fullmatch("-[dfx]*n[dfx]*", text) for text in texts)
    return bool(_HARMLESS.intersection(text.partition("=")[0] for text in texts))


def _read(block: Text, project: Project) -> tuple[Policy, list[Item]]:
    policy = Policy(allow=Policy.configured(project.config.get("verify", {})).allow)
    return policy, read_items(block.value, policy) if len(block.value) <= MAX_BLOCK else []


def _chains(items: list[Item]) -> Iterator[tuple[Step, Chain]]:
    return ((item, item.chain) for item in items if isinstance(item, Step) and item.chain)


def _span(plan: Plan, block: Text, *spellings: str) -> Span:
    """Where a command's first line stands. The block's own text is dedented and unescaped."""
    source = plan.text[block.span.start : block.span.end]
    for spelling in spellings:
        line = spelling.partition("\n")[0]
        for text in (line, re.split("[&<>]", line)[0].strip()):
            # A comment or a sentence may name the command before the line that runs it.
            own_line = re.search(rf"(?m)^[ \t]*+({re.escape(text)})", source)
            at = own_line.start(1) if own_line else source.find(text)
            if at >= 0:
                return Span(block.span.start + at, block.span.start + at + len(text))
    return block.span


def _code(command: str) -> str:
    return f"`{one_line(command, 80)}`"
