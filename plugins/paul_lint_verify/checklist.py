"""A verify block as understood: what is run, what is not, and what each result is worth."""

from __future__ import annotations

import os
import re
import shlex
from collections.abc import Iterator
from dataclasses import dataclass, replace

from paul_lint import Evidence, Project, RunCommand, Task, find_bash, one_line
from paul_lint_verify import wording
from paul_lint_verify.effects import Effect
from paul_lint_verify.obstacles import Obstacles
from paul_lint_verify.policy import Policy
from paul_lint_verify.session import Result, folder_entered, only_moves, run_steps
from paul_lint_verify.statuses import Doubts, doubts_of
from paul_lint_verify.steps import Item, Prose, Step, read_items, step_of
from paul_lint_verify.syntax import Chain, commands_in, simples_in, words_of

CHECK = "verify"
DEFAULT_TIMEOUT = 600
MAX_BLOCK = 100_000
_SIGPIPE = 141


@dataclass(frozen=True)
class Check:
    """A step that is safe to run."""

    step: Step
    chain: Chain
    doubts: Doubts
    prepares: bool
    """Whether it only sets up the shell, so that its success proves nothing."""


@dataclass(frozen=True)
class Refusal:
    text: str
    effect: Effect


Entry = Check | Refusal | Prose


@dataclass(frozen=True)
class Checks:
    entries: tuple[Entry, ...]
    obstacles: Obstacles
    timeout: float

    @property
    def commands(self) -> list[str]:
        return [entry.step.text for entry in self.entries if isinstance(entry, Check)]

    @property
    def undecided(self) -> str | None:
        for entry in self.entries:
            if isinstance(entry, Refusal):
                return f"{_code(entry.text)} is not run: it {entry.effect.value}"
            if isinstance(entry, Prose):
                return "part of it is prose" if self.commands else "it is prose"
            if reason := entry.doubts.failure or entry.doubts.success:
                return f"{_code(entry.step.text)} does not decide: {reason}"
            if path := self.obstacles.foreign_path(entry.chain):
                return f"{one_line(path)} is not on this machine"
        return None if self.commands else "it has no command"

    def run(self, run_command: RunCommand) -> list[Evidence]:
        outcomes = self._outcomes(run_command)
        evidence: list[Evidence | None] = []
        lost = Doubts()
        for index, entry in enumerate(self.entries):
            if isinstance(entry, Prose):
                evidence.append(Evidence(CHECK, "open", one_line(entry.text, 300)))
            elif isinstance(entry, Refusal):
                evidence.append(_unverified(entry.text, f"was not run: it {entry.effect.value}"))
            elif isinstance(outcome := outcomes[index], str):
                evidence.append(_unverified(entry.step.text, outcome))
                lost = lost.plus(_left_undone(entry))
            else:
                evidence.append(self._judged(entry, outcome, entry.doubts.plus(lost)))
                if outcome.status and entry.prepares:
                    lost = lost.plus(_left_undone(entry))
        return [item for item in evidence if item]

    def _outcomes(self, run_command: RunCommand) -> dict[int, Result | str]:
        """For each check, its result or why it has none."""
        checks = {at: entry for at, entry in enumerate(self.entries) if isinstance(entry, Check)}
        outcomes: dict[int, Result | str] = {
            at: f"was not run: {one_line(path)} is not on this machine"
            for at, check in checks.items()
            if (path := self.obstacles.foreign_path(check.chain))
        }
        pending = [at for at in checks if at not in outcomes]
        bash = find_bash()
        if not pending or not bash:
            return outcomes | dict.fromkeys(pending, "was not run: bash is not installed")
        steps = [checks[at].step for at in pending]
        results, completed = run_steps(steps, bash, run_command, self.timeout)
        cause = "the time was up" if completed.timed_out else "the shell had ended"
        outcomes |= dict.fromkeys(
            pending, f"was not run: {cause if results else one_line(completed.stderr)}"
        )
        for at, result in zip(pending, results, strict=False):
            missing = self.obstacles.missing(result)
            if missing and not (result.status == 0 and _has_fallback(checks[at])):
                outcomes[at] = f"cannot start here: {one_line(missing)} is missing"
            elif result.status is None and not completed.timed_out:
                outcomes[at] = "ended the shell"
            else:
                outcomes[at] = result
        return outcomes

    def _judged(self, check: Check, result: Result, doubts: Doubts) -> Evidence | None:
        step = check.step
        if result.status is None:
            seen = f"{_code(step.text)} did not end within {self.timeout:g} s (verify.timeout)"
        else:
            seen = f"{_code(step.text)} exited with {result.status}"
        doubts = doubts.plus(_from_result(check, result))
        if doubt := doubts.success if result.status == 0 else doubts.failure:
            said = " ".join(
                filter(None, [step.lead * (not wording.is_bare_lead(step.lead)), step.remark])
            )
            expects = f" (the plan says: {one_line(said)})" if said else ""
            return Evidence(
                CHECK, "open", f"{seen}, but {doubt}{expects}", result.output or "(no output)"
            )
        if result.status != 0:
            return Evidence(CHECK, "reject", seen, result.output)
        return (
            None
            if check.prepares
            else Evidence(
                CHECK,
                "pass",
                seen,
                result.output[-500:].partition("\n")[2]
                if len(result.output) > 500
                else result.output,
            )
        )


def policy_of(project: Project) -> Policy:
    settings = project.config.get("verify", {})
    return Policy(tuple(settings.get("allow", ())), tuple(settings.get("deny", ())))


def read_checklist(text: str, task: Task | None, project: Project) -> Checks:
    policy = policy_of(project)
    if len(text) > MAX_BLOCK:
        entries: list[Entry] = [Refusal(text, Effect.TOO_LONG)]
    else:
        wants_red = task is not None and wording.wants_failing_test(task)
        entries = list(_entries(read_items(text, policy), policy, wants_red))
    if all(entry.prepares for entry in entries if isinstance(entry, Check)):
        # With nothing to prepare for, a `cd` is not worth a shell.
        rest = [entry for entry in entries if not isinstance(entry, Check)]
        entries = rest or ([Prose(text)] if text.strip() else [])
    timeout = float(project.config.get("verify", {}).get("timeout", DEFAULT_TIMEOUT))
    return Checks(tuple(entries), Obstacles(project, task), timeout)


def _entries(items: list[Item], policy: Policy, wants_red: bool) -> Iterator[Entry]:
    skipped = Doubts()
    assigned: set[str] = set()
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
            if isinstance(following, Step) and re.search(r"\$\?|PIPESTATUS", following.text):
                doubts = doubts.plus(Doubts(failure="the next command reads its status"))
            effects = {policy.effect(command) for command in simples_in(safe.chain)}
            prepares = effects == {Effect.PREPARES} and not safe.text.startswith("exit")
            yield Check(safe, safe.chain, doubts, prepares or only_moves(safe.chain))
        if refusal:
            yield refusal
            if isinstance(following, Step) and "$?" in following.text:
                skipped = Doubts.both("it may read the status of a command that was not run")
            if refusal.effect not in (Effect.PUBLISHES, Effect.DENIED):
                skipped = skipped.plus(Doubts(failure="it follows a command that was not run"))


def _split(step: Step, policy: Policy) -> tuple[Step | None, Refusal | None]:
    """The part of a step that may run: all of it, the start of its `&&` chain, or nothing."""
    if step.chain and step.folder:
        moved = step_of(f"cd {shlex.quote(step.folder)} && {step.text}")
        step = replace(step, text=moved.text, chain=moved.chain)
    if step.chain is None:
        placeholder = re.search(r"<[\w -]+>", step.text)
        return None, Refusal(step.text, Effect.INCOMPLETE if placeholder else Effect.UNREADABLE)
    effect = policy.refusal(step.chain)
    if effect is None:
        return step, None
    pipelines = step.chain.pipelines
    if step.chain.background or any(pipeline.joiner == "||" for pipeline in pipelines):
        return None, Refusal(step.text, effect)
    count = next(at for at, p in enumerate(pipelines) if policy.refusal(Chain((p,))))
    start = step_of(step.text[: pipelines[count - 1].end].strip() if count else "")
    if not start.chain or policy.refusal(start.chain) or not _checks_something(start.chain, policy):
        return None, Refusal(step.text, effect)
    # The remark is about the end of the chain.
    safe = replace(step, text=start.text, chain=start.chain, remark="")
    if Effect.CHECKS not in {policy.effect(command) for command in simples_in(start.chain)}:
        safe = replace(safe, remark=step.remark)
    return safe, Refusal(step.text[pipelines[count].start :], effect)


def _checks_something(chain: Chain, policy: Policy) -> bool:
    idle = (Effect.PREPARES, Effect.ECHOES)
    return any(policy.effect(command) not in idle for command in simples_in(chain))


def _from_variables(chain: Chain, assigned: set[str]) -> Doubts:
    """`assigned` gathers the names that the block has set so far."""
    used = []
    for command in commands_in(chain):
        names = [
            word.text.partition("=")[0].rstrip("+")
            for word in words_of(command)
            if "=" in word.text
        ]
        reads = (
            getattr(command, "keyword", "") == "for"
            or command.words[:1]
            and command.words[0].text == "read"
        )
        assigned.update(names, [word.text for word in command.words] if reads else [])
        for word in words_of(command):
            used += (
                re.findall(r"\$\{?([A-Za-z_]\w*+)(?!:?-)", word.text)
                if word.expands and not word.scripts
                else []
            )
    unset = (
        name for name in used if name not in assigned and name not in os.environ and name != "PWD"
    )
    return Doubts.both(f"${name} is not set") if (name := next(unset, "")) else Doubts()


def _from_result(check: Check, result: Result) -> Doubts:
    if result.status == _SIGPIPE:
        return Doubts.both("a closed pipe stopped it")
    if result.status == 0 and result.output and any(p.negated for p in check.chain.pipelines):
        if re.search("No such file|Permission denied|[Uu]sage:", result.output):
            return Doubts.both("its `!` may have turned an error into success")
    last = check.step.text.rsplit(None, 1)[-1]
    unknown = (
        rf"(?i)(?:not found|no such|unrecognized|unexpected|unknown|no rule)[^\n]{{0,40}}\b{last}\b"
    )
    if (
        check.step.remark
        and not check.step.listed
        and last.isalpha()
        and re.search(unknown, result.output)
    ):
        return Doubts(failure=f"'{last}' may be prose")
    return Doubts()


def _left_undone(check: Check) -> Doubts:
    """What later commands lose when this one could not do its work."""
    if folder_entered(check.chain) is not None and only_moves(check.chain):
        return Doubts.both("an earlier cd failed, so it ran in another folder")
    builds = re.search(r"\b(?:cd|build|compile|make|cmake|tsc)\b", check.step.text)
    return Doubts(
        failure="it follows a command that could not start" if builds or check.prepares else ""
    )


def _has_fallback(check: Check) -> bool:
    return (
        not check.doubts.success
        and any(p.joiner == "||" for p in check.chain.pipelines[1:])
        and not check.chain.pipelines[0].negated
        and "exit" not in check.step.text
    )


def _unverified(command: str, why: str) -> Evidence:
    return Evidence(CHECK, "unverified", f"{_code(command)} {why}")


def _code(command: str) -> str:
    return f"`{one_line(command, 160)}`"
