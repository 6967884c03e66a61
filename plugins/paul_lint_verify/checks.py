"""Decides which steps of a block are run, and what each one's status will be worth."""

from __future__ import annotations

import os
import re
import shlex
from collections.abc import Iterator
from dataclasses import dataclass, replace

from paul_lint_verify import wording
from paul_lint_verify.effects import Effect
from paul_lint_verify.items import Item, Prose, Step
from paul_lint_verify.policy import Policy
from paul_lint_verify.statuses import Doubts, doubts_of
from paul_lint_verify.syntax import Chain, Simple, commands_in, simples_in, words_of

_SET_BY_BASH = frozenset({"PWD", "OLDPWD", "RANDOM", "SECONDS", "PIPESTATUS", "UID", "REPLY"})


@dataclass(frozen=True)
class Check:
    """A step that is safe to run."""

    step: Step
    chain: Chain
    doubts: Doubts
    effects: frozenset[Effect]

    @property
    def prepares(self) -> bool:
        """Whether it only sets up the shell, so that its success proves nothing."""
        return self.moves or (self.effects == {Effect.PREPARES} and self._programs[0] != "exit")

    @property
    def folder(self) -> str | None:
        """Where its opening `cd` goes."""
        first = self.chain.pipelines[0].commands[0]
        enters = isinstance(first, Simple) and first.program in ("cd", "pushd")
        return first.words[-1].text if enters else None

    @property
    def moves(self) -> bool:
        """Whether it is a `cd` on its own, which is plainly meant for the lines after it."""
        return self.folder is not None and self.effects <= {Effect.PREPARES, Effect.ECHOES}

    @property
    def _programs(self) -> list[str]:
        return [command.program for command in simples_in(self.chain)]


@dataclass(frozen=True)
class Refusal:
    text: str
    effect: Effect


Entry = Check | Refusal | Prose


def entries_of(items: list[Item], policy: Policy, wants_red: bool) -> Iterator[Entry]:
    skipped = Doubts()
    assigned = set(_SET_BY_BASH)
    status_lost = False
    for item, following in zip(items, [*items[1:], None], strict=False):
        if isinstance(item, Prose):
            yield item
            if wording.prepares(item.text):
                skipped = skipped.plus(Doubts(failure="it follows a step that is done by hand"))
            continue
        safe, refusal = _split(item, policy)
        if safe and safe.chain:
            doubts = doubts_of(safe, safe.chain, policy, wants_red).plus(skipped)
            doubts = doubts.plus(_from_variables(safe.chain, assigned))
            if _reads_status(following):
                doubts = doubts.plus(Doubts(failure="the next command reads its status"))
            if (status_lost and _reads_status(safe)) or "PIPESTATUS" in safe.text:
                doubts = Doubts.both("the status that it reads is not available")
            yield Check(safe, safe.chain, doubts, policy.effects(safe.chain))
        status_lost = refusal is not None
        if refusal:
            yield refusal
            if refusal.effect not in (Effect.PUBLISHES, Effect.WAIVED):
                skipped = skipped.plus(Doubts(failure="it follows a command that was not run"))


def _reads_status(item: Item | None) -> bool:
    return isinstance(item, Step) and ("$?" in item.text or "PIPESTATUS" in item.text)


def _split(step: Step, policy: Policy) -> tuple[Step | None, Refusal | None]:
    """The part of a step that may run: all of it, the start of its `&&` chain, or nothing."""
    if step.chain and step.folder:
        moved = Step.of(f"cd {shlex.quote(step.folder)} && {step.text}")
        step = replace(step, text=moved.text, chain=moved.chain)
    if step.chain is None:
        placeholder = re.search(r"<[\w -]+>", step.text)
        return None, Refusal(step.text, Effect.INCOMPLETE if placeholder else Effect.UNREADABLE)
    if wording.waives(step.lead, step.remark):
        return None, Refusal(step.text, Effect.WAIVED)
    effect = policy.refusal(step.chain)
    if effect is None:
        return step, None
    pipelines = step.chain.pipelines
    if step.chain.background or any(pipeline.joiner == "||" for pipeline in pipelines):
        return None, Refusal(step.text, effect)
    count = next(at for at, pipeline in enumerate(pipelines) if policy.refusal(Chain((pipeline,))))
    start = Step.of(step.text[: pipelines[count - 1].end].strip() if count else "")
    if not start.chain or policy.refusal(start.chain):
        return None, Refusal(step.text, effect)
    effects = policy.effects(start.chain)
    if effects <= {Effect.PREPARES, Effect.ECHOES}:
        return None, Refusal(step.text, effect)
    # The remark is about the end of the chain; whatever it says, a build has to succeed first.
    remark = "" if Effect.CHECKS in effects else step.remark
    safe = replace(step, text=start.text, chain=start.chain, remark=remark)
    return safe, Refusal(step.text[pipelines[count].start :], effect)


def _from_variables(chain: Chain, assigned: set[str]) -> Doubts:
    """`assigned` gathers the names that the block has set so far."""
    used: list[str] = []
    for command in commands_in(chain):
        binds = not isinstance(command, Simple) or command.program == "read"
        for word in words_of(command):
            if binds or "=" in word.text:
                assigned.add(word.text.partition("=")[0].rstrip("+"))
            if word.expands and not word.scripts:
                used += re.findall(r"\$\{?([A-Za-z_]\w*+)(?!:?-)", word.text)
    unset = next((name for name in used if name not in assigned and name not in os.environ), "")
    return Doubts.both(f"${unset} is not set") if unset else Doubts()
