"""Whether a command's exit status means what it seems to."""

from __future__ import annotations

import re
from typing import NamedTuple

from paul_lint_verify import wording
from paul_lint_verify.arguments import program_name
from paul_lint_verify.effects import Effect
from paul_lint_verify.items import Step
from paul_lint_verify.policy import Policy
from paul_lint_verify.programs import SEARCHERS
from paul_lint_verify.syntax import (
    Chain,
    Compound,
    Pipeline,
    Script,
    Simple,
    commands_in,
    simples_in,
    words_of,
)

_LOOPS = ("for", "while", "until")


class Doubts(NamedTuple):
    """Why a zero status is no pass, and why another is no failure. Empty when it is."""

    success: str = ""
    failure: str = ""

    @classmethod
    def both(cls, reason: str) -> Doubts:
        return cls(reason, reason)

    def plus(self, other: Doubts) -> Doubts:
        return Doubts(self.success or other.success, self.failure or other.failure)


def doubts_of(step: Step, chain: Chain, policy: Policy, wants_red: bool) -> Doubts:
    effects = policy.effects(chain)
    doubts = _from_wording(step, chain, effects)
    if wants_red and (
        Effect.CHECKS in effects or (Effect.ASSERTS in effects and not _on_files(chain))
    ):
        doubts = doubts.plus(Doubts.both("the task wants a failing test"))
    if Effect.FETCHES in effects:
        doubts = doubts.plus(Doubts.both("it asks a server that paul-lint did not start"))
    for pipeline in chain.pipelines:
        doubts = doubts.plus(_from_pipeline(pipeline, policy))
    return _from_chain(chain).plus(doubts).plus(_from_output(chain, policy, effects))


def _on_files(chain: Chain) -> bool:
    return all(c.program in ("test", "[", "[[", "ls", "cd", *SEARCHERS) for c in simples_in(chain))


def _from_wording(step: Step, chain: Chain, effects: frozenset[Effect]) -> Doubts:
    checker = Effect.CHECKS in effects
    # Of `grep -c` or `wc`, "returns 0" means what it prints.
    is_silent = effects <= {Effect.CHECKS, Effect.ASSERTS, Effect.PREPARES}
    remark = (
        re.sub(r"\b(?:returns|zwraca) 0\b", "exits 0", step.remark) if is_silent else step.remark
    )
    expected = wording.expectation(remark, of_checker=checker)
    # A search that prints its matches may be meant to find none.
    listing = any(c.program in SEARCHERS and not is_quiet(c) for c in simples_in(chain))
    explained = listing and not wording.is_bare_lead(step.lead) and not chain.pipelines[0].negated
    if (
        expected == "other"
        or explained
        or wording.lead_changes_meaning(step.lead, of_checker=checker)
    ):
        return Doubts.both("prose states the expectation")
    return Doubts(success="the plan expects more than a status" if expected != "success" else "")


def _from_chain(chain: Chain) -> Doubts:
    blocks = [command for command in commands_in(chain) if isinstance(command, Compound)]
    if masking(chain) or any(map(_hides_statuses, blocks)):
        return Doubts.both("its status is masked")
    last = chain.pipelines[-1]
    if last.joiner == "&&" and (_exits_with_failure(last) or _raises_alarm(chain)):
        return Doubts.both("it reports when its condition holds")
    unwatched, leaves = not is_watched(chain), _leaves(chain)
    for block in blocks:
        earlier = [step for body in block.bodies for step in body[:-1]]
        unseen = unwatched or block.keyword == "("
        if unseen and not all(map(_keeps_its_status, earlier)):
            return Doubts(success="only its last status is known")
        if unseen and block.keyword in _LOOPS and not leaves:
            return Doubts(success="only its last status is known")
    return Doubts()


def is_watched(chain: Chain) -> bool:
    """Whether it is a block in which any plain command that fails can be counted as a failure."""
    first, *others = chain.pipelines
    if others or first.negated or [type(command) for command in first.commands] != [Compound]:
        return False
    said = (word.text for command in simples_in(chain) for word in words_of(command))
    return not _leaves(chain) and not any("$?" in text for text in said)


def _keeps_its_status(chain: Chain) -> bool:
    first = chain.pipelines[0].commands[0]
    idle = isinstance(first, Simple) and first.program in ("", "cd", "echo", "set", "export")
    return (idle and len(chain.pipelines) == 1) or _leaves(chain)


def _leaves(chain: Chain) -> bool:
    return any(command.program == "exit" for command in simples_in(chain))


def _raises_alarm(chain: Chain) -> bool:
    *earlier, last = simples_in(chain)
    found = "|found" if any(command.program in SEARCHERS for command in earlier) else ""
    said = " ".join(word.text for word in last.words)
    return last.program == "echo" and bool(
        re.search(rf"(?i)\b(?:fail|bad|error|missing|still{found})", said)
    )


def _hides_statuses(block: Compound) -> bool:
    """In a block, a plain command that fails is noticed; one in a condition or a chain is not."""
    chains = [chain for body in block.bodies for chain in body]
    if any(_exits_with_failure(pipeline) for chain in chains for pipeline in chain.pipelines):
        return False
    if block.keyword == "if":
        return all(map(_only_talks, block.bodies))
    unseen = chains[:-1] if block.keyword in ("(", "{") else chains
    conditional = any(len(c.pipelines) > 1 or c.pipelines[0].negated for c in unseen)
    return conditional or any(map(masking, chains))


def masking(chain: Chain) -> Pipeline | None:
    """The `|| true` or `|| echo` that turns a failure into success."""
    for before, pipeline in zip(chain.pipelines, chain.pipelines[1:], strict=False):
        if pipeline.joiner == "||" and _cannot_fail(pipeline) and not _exits_with_failure(before):
            later = (p for p in chain.pipelines if p.start > pipeline.start)
            return None if any(map(_exits_with_failure, later)) else pipeline
    return None


def _only_talks(script: Script) -> bool:
    return all(_cannot_fail(pipeline) for chain in script for pipeline in chain.pipelines)


def _cannot_fail(pipeline: Pipeline) -> bool:
    return not pipeline.negated and all(
        all(map(_only_talks, command.bodies))
        if isinstance(command, Compound)
        else command.program in ("true", ":", "echo", "printf")
        or [word.text for word in command.words] == ["exit", "0"]
        or bool(command.assignments and not command.words)
        for command in pipeline.commands
    )


def _exits_with_failure(pipeline: Pipeline) -> bool:
    return any(
        command.program == "false" or (command.program == "exit" and command.words[-1].text != "0")
        for command in simples_in(Chain((pipeline,)))
    )


def _from_pipeline(pipeline: Pipeline, policy: Policy) -> Doubts:
    stages = [command for command in pipeline.commands if isinstance(command, Simple)]
    if len(stages) < 2:
        return Doubts()
    last = program_name(stages[-1].program)
    if last in SEARCHERS or last == "head":
        reason = f"the pipe ends in {last}"
        return Doubts(
            "" if last != "head" and is_quiet(stages[-1]) and not pipeline.negated else reason,
            reason,
        )
    if any(policy.effect(stage) is Effect.SEARCHES for stage in stages):
        return Doubts(failure="a search in the pipe may rightly find nothing")
    return Doubts()


def is_quiet(search: Simple) -> bool:
    flags = (word.text for word in search.words)
    silenced = any(
        redirect.target.text == "/dev/null" and redirect.operator != "<"
        for redirect in search.redirects[:1]
    )
    return silenced or any(re.fullmatch(r"-[a-pr-zA-Z]*q[a-zA-Z]*|--quiet", flag) for flag in flags)


def _from_output(chain: Chain, policy: Policy, effects: frozenset[Effect]) -> Doubts:
    """What only prints has checked nothing until somebody reads it."""
    reason = "its output is the result"
    if effects <= {Effect.ECHOES, Effect.SHOWS, Effect.PREPARES} and effects != {Effect.PREPARES}:
        return Doubts(success="" if any(map(_exits_with_failure, chain.pipelines)) else reason)
    for pipeline in chain.pipelines:
        stages = [policy.effect(c) for c in pipeline.commands if isinstance(c, Simple)]
        if stages[-1:] == [Effect.SHOWS] and Effect.CHECKS not in stages:
            return Doubts(success=reason)
        if stages == [Effect.ECHOES] and any(w.scripts for w in pipeline.commands[0].words):
            return Doubts(success=reason)
    return Doubts()
