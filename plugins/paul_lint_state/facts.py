"""What PAUL's files are told about a completed run."""

from dataclasses import dataclass
from datetime import datetime


@dataclass(frozen=True)
class Choice:
    """What the person chose at a decision checkpoint."""

    task: int
    question: str
    answer: str


@dataclass(frozen=True)
class Applied:
    plan: str
    """Its id, such as `02-01`."""
    plan_path: str
    """Relative to `.paul/`."""
    phase: str
    """Without leading zeros, such as `2` or `8.5`; empty when the plan names none."""
    at: datetime
    done: int
    total: int
    log: str
    """The log's path from the project's root."""
    choices: tuple[Choice, ...] = ()
    is_current: bool = True
    """False while PAUL's loop is on another plan, which it must then stay on."""
    verification: str = ""
    """What became of the final verification, if the person let the run end without its passing."""

    @property
    def day(self) -> str:
        return self.at.date().isoformat()
