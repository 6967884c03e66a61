"""Fills the page's template. Everything from a plan or an agent is escaped there."""

from datetime import datetime
from importlib.resources import files

import jinja2

from paul_lint import Record, describe_usage, printable
from paul_lint_report.timeline import lanes, outcome_of

_DIFF_KINDS = {"diff ": "file", "+++": "meta", "---": "meta", "@@": "hunk", "+": "add", "-": "del"}


def render(record: Record) -> str:
    environment = jinja2.Environment(
        autoescape=True, trim_blocks=True, lstrip_blocks=True, undefined=jinja2.StrictUndefined
    )
    environment.filters |= {
        "clock": lambda at: f"{datetime.fromtimestamp(at):%Y-%m-%d %H:%M:%S}",
        "duration": _duration,
        "diff_kind": _diff_kind,
        "outcome": outcome_of,
        "spent": describe_usage,
    }
    package = files("paul_lint_report")
    template = environment.from_string(package.joinpath("page.html").read_text("utf-8"))
    page = template.render(
        record=record,
        state=record.state,
        lanes=lanes(record),
        outcomes=[run.outcome for run in record.state.agent_runs],
        style=package.joinpath("page.css").read_text("utf-8"),
    )
    return printable(page)


def _duration(seconds: float) -> str:
    if seconds < 60:
        return f"{seconds:.1f} s"
    minutes = int(seconds // 60)
    return (
        f"{minutes} min {int(seconds % 60)} s"
        if minutes < 60
        else f"{minutes // 60} h {minutes % 60} min"
    )


def _diff_kind(line: str) -> str:
    return next((kind for start, kind in _DIFF_KINDS.items() if line.startswith(start)), "same")
