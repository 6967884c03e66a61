"""A verify block as understood, and the evidence that running it gives."""

from __future__ import annotations

import re
from dataclasses import dataclass, replace

from paul_lint import Evidence, Project, RunCommand, Task, find_bash, last_lines, one_line
from paul_lint_verify import wording
from paul_lint_verify.checks import Check, Entry, Refusal, entries_of
from paul_lint_verify.effects import Effect
from paul_lint_verify.items import Prose
from paul_lint_verify.obstacles import Obstacles
from paul_lint_verify.packages import package_scripts
from paul_lint_verify.policy import Policy
from paul_lint_verify.scanner import MAX_BLOCK, read_items
from paul_lint_verify.scripts import Edits
from paul_lint_verify.session import Result, run_checks
from paul_lint_verify.statuses import Doubts

CHECK = "verify"
DEFAULT_TIMEOUT = 600
PASS_OUTPUT_CHARS = 500
MAX_FOLDERS = 10
_SIGPIPE = 141
_NO_TESTS = (
    r"(?m)No tests (?:were )?found|No test configuration file"
    r"|(?:Ran|running) 0 tests|tests 0$|no tests to run"
)
_SOME_TESTS = r"(?m)\b[1-9]\d*+ passed|^ok\s.*\ds$"


def read_checklist(text: str, task: Task | None, project: Project) -> Checks:
    settings = project.config.get("verify", {})
    entries: list[Entry] = [Refusal(text, Effect.TOO_LONG)]
    if len(text) <= MAX_BLOCK:
        policy = Policy.configured(settings).knowing(package_scripts(project.root, text))
        wants_red = task is not None and wording.wants_failing_test(task)
        entries = list(entries_of(read_items(text, policy), policy, wants_red))
    if all(entry.prepares for entry in entries if isinstance(entry, Check)):
        # With nothing to prepare for, a `cd` is not worth a shell.
        rest: list[Entry] = [entry for entry in entries if not isinstance(entry, Check)]
        entries = rest or ([Prose(text)] if text.strip() else [])
    timeout = float(settings.get("timeout", DEFAULT_TIMEOUT))
    entered = (entry.folder for entry in entries if isinstance(entry, Check))
    folders = tuple(dict.fromkeys(name for name in entered if name and "\0" not in name))
    return Checks(tuple(entries), Obstacles(project, task, folders[:MAX_FOLDERS]), timeout)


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

    def after(self, edits: Edits) -> Checks:
        return replace(self, obstacles=replace(self.obstacles, edits=edits))

    def run(self, run_command: RunCommand) -> list[Evidence]:
        outcomes = self._outcomes(run_command)
        evidence = []
        lost = Doubts()
        for at, entry in enumerate(self.entries):
            if isinstance(entry, Prose):
                evidence.append(Evidence(CHECK, "open", one_line(entry.text, 300)))
            elif isinstance(entry, Refusal):
                evidence.append(_unverified(entry.text, f"was not run: it {entry.effect.value}"))
            elif isinstance(outcome := outcomes[at], str):
                evidence.append(_unverified(entry.step.text, outcome))
                lost = lost.plus(_left_undone(entry))
            elif outcome.status != 0 or not entry.prepares:
                evidence.append(self._judged(entry, outcome, entry.doubts.plus(lost)))
                lost = lost.plus(_left_undone(entry)) if entry.prepares else lost
        return evidence

    def _outcomes(self, run_command: RunCommand) -> dict[int, Result | str]:
        """For each check, its result or why it has none."""
        checks = {at: entry for at, entry in enumerate(self.entries) if isinstance(entry, Check)}
        outcomes: dict[int, Result | str] = {
            at: f"was not run: {one_line(path)} is not on this machine"
            for at, check in checks.items()
            if (path := self.obstacles.foreign_path(check.chain))
        }
        pending = {at: check for at, check in checks.items() if at not in outcomes}
        bash = find_bash()
        if not pending or not bash:
            return {**outcomes, **dict.fromkeys(pending, "was not run: bash is not installed")}
        results, shell = run_checks(list(pending.values()), bash, run_command, self.timeout)
        cause = "the time was up" if shell.timed_out else "the shell had ended"
        cause = cause if shell.started else one_line(shell.stderr)
        outcomes.update(dict.fromkeys(pending, f"was not run: {cause}"))
        for (at, check), result in zip(pending.items(), results, strict=False):
            missing = self.obstacles.missing(check.chain, result)
            if result.status is None and not shell.timed_out:
                outcomes[at] = "ended the shell"
            elif missing and not _fell_back(check, result):
                outcomes[at] = f"cannot start here: {one_line(missing)} is missing"
            else:
                outcomes[at] = result
        return outcomes

    def _judged(self, check: Check, result: Result, doubts: Doubts) -> Evidence:
        step, passed = check.step, result.status == 0
        seen = f"{_code(step.text)} exited with {result.status}"
        if result.status is None:
            seen = f"{_code(step.text)} did not end within {self.timeout:g} s (verify.timeout)"
        doubts = doubts.plus(_from_result(check, result))
        if Effect.CHECKS in check.effects and (path := self.obstacles.loosened(check.chain)):
            changed = f"{one_line(path)}, which it runs, was changed without being declared"
            doubts = Doubts(success=changed).plus(doubts)
        if doubt := doubts.success if passed else doubts.failure:
            lead = "" if wording.is_bare_lead(step.lead) else step.lead
            said = one_line(f"{lead} {step.remark}")
            message = f"{seen}, but {doubt}" + (f" (the plan says: {said})" if said else "")
            return Evidence(CHECK, "open", message, result.output or "(no output)")
        if passed:
            return Evidence(CHECK, "pass", seen, last_lines(result.output, PASS_OUTPUT_CHARS))
        return Evidence(CHECK, "reject", seen, result.output)


def _from_result(check: Check, result: Result) -> Doubts:
    if result.status == _SIGPIPE:
        return Doubts.both("a closed pipe stopped it")
    negated = any(pipeline.negated for pipeline in check.chain.pipelines)
    if negated and re.search("No such file|Permission denied|[Uu]sage:", result.output):
        return Doubts(success="its `!` may have turned an error into success")
    if re.search(_NO_TESTS, result.output) and not re.search(_SOME_TESTS, result.output):
        return Doubts(success="it ran no test")
    if check.step.remark and re.search(r"(?im)^(?:error: )?usage:", result.output):
        return Doubts(failure="the sentence may quote only part of a command")
    if check.step.remark and not check.step.quoted:
        for word in re.findall(r"(?<= )[^\W\d][\w-]*+(?!\S)", check.step.text)[-2:]:
            unknown = r"not found|no such|unrecognized|unexpected|unknown|no rule|cannot access"
            if re.search(rf"(?i)(?:{unknown}).{{0,40}}[ '`]{word}\b", result.output):
                return Doubts(failure=f"'{word}' may be part of the sentence")
    return Doubts()


def _left_undone(check: Check) -> Doubts:
    """What later commands lose when this one could not do its work."""
    if check.moves:
        return Doubts.both("an earlier cd failed, so it ran in another folder")
    if check.prepares or re.search(r"\b(?:cd|build|compile|make|cmake)\b", check.step.text):
        return Doubts(failure="it follows a command that could not start")
    return Doubts()


def _fell_back(check: Check, result: Result) -> bool:
    """Whether it passed by its second choice, as in `pytest || python -m pytest`."""
    last = check.chain.pipelines[-1]
    return (
        result.status == 0
        and last.joiner == "||"
        and Effect.CHECKS in check.effects
        and not check.doubts.success
    )


def _unverified(command: str, why: str) -> Evidence:
    return Evidence(CHECK, "unverified", f"{_code(command)} {why}")


def _code(command: str) -> str:
    return f"`{one_line(command, 160)}`"
