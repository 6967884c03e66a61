"""The diagnosis of a plan, as findings."""

from collections.abc import Iterator, Sequence

from paul_lint import Finding, Fix, Plan, Project, Span
from paul_lint_encoding import losses
from paul_lint_encoding.decoding import Form, read
from paul_lint_encoding.diagnosis import diagnose
from paul_lint_encoding.edit import Edit, Fault
from paul_lint_encoding.languages import language_of
from paul_lint_encoding.mojibake import ungarble
from paul_lint_encoding.policy import Policy


def not_utf_8(plan: Plan, project: Project) -> Iterator[Finding]:
    policy = Policy(language_of(project))
    reading = read(plan.raw, policy)
    if reading and reading.certain:
        if (form := reading.forms[0]).codec != Form().codec:
            fix = Fix(f"Convert from {form} to UTF-8", content=reading.text.encode())
            start = max(0, plan.text.find("\ufffd")) if form.is_legacy else 0
            message = f"The plan is saved as {form}. Save it as UTF-8."
            yield Finding(Span(start, start + 1), message, fix)
    elif faults := diagnose(None, plan.raw, policy).faults:
        message = f"This line {faults[0].problem}{_quoting(faults[0])}. Save the plan as UTF-8."
        yield Finding(_span(plan, faults[0]), message)
    elif "\ufffd" in plan.text and plan.text != plan.raw.decode("utf-8-sig", "surrogateescape"):
        yield Finding(Span(0, 0), "The plan holds bytes that are not text. Save it as UTF-8.")


def mojibake(plan: Plan, project: Project) -> Iterator[Finding]:
    ungarbled = ungarble(_as_new_file(plan, project))
    if first := ungarbled.first:
        bom = "\ufeff" * (plan.raw[:3] == "\ufeff".encode())
        content = (bom + ungarbled.text.removeprefix("\ufeff")).encode()
        meant = "a BOM" if first.original == "\ufeff" else f"'{first.original[:60]}'"
        message = (
            f"'{first.found[:60]}' is mojibake for {meant}: the plan was read in "
            "a legacy code page and saved again. Restore its letters."
        )
        # Bytes that are not UTF-8 are missing from the text, and a fix would lose them.
        is_whole = (bom + plan.text).encode() == plan.raw
        fix = Fix("Reverse the mojibake", content=content) if is_whole else None
        yield Finding(_span(plan, first), message, fix)
    yield from _first_of(ungarbled.faults, plan)


def lost_letters(plan: Plan, project: Project) -> Iterator[Finding]:
    return _first_of(losses.lost_letters(_as_new_file(plan, project)), plan)


def _as_new_file(plan: Plan, project: Project) -> Edit:
    return Edit("", plan.text, Policy(language_of(project)), markdown=True)


def _first_of(faults: Sequence[Fault], plan: Plan) -> Iterator[Finding]:
    """One slip of an editor damages many lines, and gets one finding."""
    for fault in faults[:1]:
        others = f" So do at least {len(faults) - 1} more lines." if len(faults) > 2 else ""
        others = f" So does line {faults[1].line}." if len(faults) == 2 else others
        advice = "Retype the letters, or restore them from an earlier version."
        message = f"This line {fault.problem}{_quoting(fault)}.{others} {advice}"
        yield Finding(_span(plan, fault), message)


def _quoting(fault: Fault) -> str:
    return f": {fault.quote}" if fault.quote else ""


def _span(plan: Plan, fault: Fault) -> Span:
    *earlier, line = plan.text.split("\n", fault.line)[: fault.line]
    found = fault.found.encode(errors="surrogateescape").decode(errors="replace")
    start = sum(map(len, earlier)) + len(earlier) + max(0, line.find(found))
    return Span(start, min(start + len(found), len(plan.text)))
