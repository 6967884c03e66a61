"""The public API: all that a plugin needs. Names load on first use, to keep start-up short."""

from typing import TYPE_CHECKING

from paul_lint.lazy import lazy_names

if TYPE_CHECKING:
    from paul_lint.atomic import write_atomically as write_atomically
    from paul_lint.cli.targets import add_run_arguments as add_run_arguments
    from paul_lint.cli.targets import named_run as named_run
    from paul_lint.config import config_error as config_error
    from paul_lint.errors import PaulError as PaulError
    from paul_lint.errors import UsageError as UsageError
    from paul_lint.errors import closest as closest
    from paul_lint.errors import did_you_mean as did_you_mean
    from paul_lint.executor import Executor as Executor
    from paul_lint.executor import Failure as Failure
    from paul_lint.executor import FailureKind as FailureKind
    from paul_lint.executor import Health as Health
    from paul_lint.executor import JsonReader as JsonReader
    from paul_lint.executor import Outcome as Outcome
    from paul_lint.executor import Reader as Reader
    from paul_lint.executor import Request as Request
    from paul_lint.executor import Usage as Usage
    from paul_lint.extensions import Reporter as Reporter
    from paul_lint.extensions import Subcommand as Subcommand
    from paul_lint.hookspecs import hookimpl as hookimpl
    from paul_lint.layout import current_plan as current_plan
    from paul_lint.layout import find_plans as find_plans
    from paul_lint.layout import is_plan_name as is_plan_name
    from paul_lint.layout import plan_id as plan_id
    from paul_lint.layout import resolve_dependency as resolve_dependency
    from paul_lint.layout import summary_of as summary_of
    from paul_lint.lint.edits import apply_fixes as apply_fixes
    from paul_lint.lint.engine import Diagnostic as Diagnostic
    from paul_lint.lint.engine import Linter as Linter
    from paul_lint.lint.engine import lint_plan as lint_plan
    from paul_lint.lint.fixing import fix_plan as fix_plan
    from paul_lint.lint.rule import Example as Example
    from paul_lint.lint.rule import Finding as Finding
    from paul_lint.lint.rule import Fix as Fix
    from paul_lint.lint.rule import Rule as Rule
    from paul_lint.lint.rule import rule as rule
    from paul_lint.lint.selection import is_under as is_under
    from paul_lint.paths import covers as covers
    from paul_lint.paths import is_glob as is_glob
    from paul_lint.paths import overlap as overlap
    from paul_lint.paths import overlapping as overlapping
    from paul_lint.plan.model import Boundary as Boundary
    from paul_lint.plan.model import Criterion as Criterion
    from paul_lint.plan.model import Field as Field
    from paul_lint.plan.model import FileRef as FileRef
    from paul_lint.plan.model import Option as Option
    from paul_lint.plan.model import Plan as Plan
    from paul_lint.plan.model import Problem as Problem
    from paul_lint.plan.model import Span as Span
    from paul_lint.plan.model import Task as Task
    from paul_lint.plan.model import Text as Text
    from paul_lint.plan.reader import parse_plan as parse_plan
    from paul_lint.plan.reader import read_plan as read_plan
    from paul_lint.plan.tags import is_near_miss as is_near_miss
    from paul_lint.plugins import Plugins as Plugins
    from paul_lint.process.command import Command as Command
    from paul_lint.process.command import Completed as Completed
    from paul_lint.process.programs import find_bash as find_bash
    from paul_lint.process.programs import git as git
    from paul_lint.process.supervisor import Supervisor as Supervisor
    from paul_lint.project import CONFIG_FILE as CONFIG_FILE
    from paul_lint.project import STATE_FILE as STATE_FILE
    from paul_lint.project import Project as Project
    from paul_lint.project import find_root as find_root
    from paul_lint.run.conclusion import Conclusion as Conclusion
    from paul_lint.run.decision import Decision as Decision
    from paul_lint.run.decision import Question as Question
    from paul_lint.run.decision import Situation as Situation
    from paul_lint.run.evaluation import Evaluation as Evaluation
    from paul_lint.run.journal import Event as Event
    from paul_lint.run.mentions import escape_mentions as escape_mentions
    from paul_lint.run.records import Record as Record
    from paul_lint.run.stages import INLINE as INLINE
    from paul_lint.run.stages import PERSON as PERSON
    from paul_lint.run.stages import Assignment as Assignment
    from paul_lint.run.stages import Brief as Brief
    from paul_lint.run.stages import Checklist as Checklist
    from paul_lint.run.stages import Evidence as Evidence
    from paul_lint.run.stages import Job as Job
    from paul_lint.run.stages import Options as Options
    from paul_lint.run.stages import Routing as Routing
    from paul_lint.run.stages import RunCommand as RunCommand
    from paul_lint.run.stages import Slot as Slot
    from paul_lint.run.stages import Verdict as Verdict
    from paul_lint.run.state import AgentRun as AgentRun
    from paul_lint.run.state import Attempt as Attempt
    from paul_lint.run.state import RunState as RunState
    from paul_lint.run.state import Stop as Stop
    from paul_lint.run.state import TaskState as TaskState
    from paul_lint.run.usage import describe_usage as describe_usage
    from paul_lint.terminal import last_lines as last_lines
    from paul_lint.terminal import list_paths as list_paths
    from paul_lint.terminal import one_line as one_line
    from paul_lint.terminal import printable as printable
    from paul_lint.workspace.change import Change as Change
    from paul_lint.workspace.change import Entry as Entry

_NAMES_BY_MODULE = {
    "atomic": "write_atomically",
    "cli.targets": "add_run_arguments named_run",
    "config": "config_error",
    "errors": "PaulError UsageError closest did_you_mean",
    "executor": "Executor Failure FailureKind Health JsonReader Outcome Reader Request Usage",
    "extensions": "Reporter Subcommand",
    "hookspecs": "hookimpl",
    "layout": "current_plan find_plans is_plan_name plan_id resolve_dependency summary_of",
    "lint.edits": "apply_fixes",
    "lint.engine": "Diagnostic Linter lint_plan",
    "lint.fixing": "fix_plan",
    "lint.rule": "Example Finding Fix Rule rule",
    "lint.selection": "is_under",
    "paths": "covers is_glob overlap overlapping",
    "plan.model": "Boundary Criterion Field FileRef Option Plan Problem Span Task Text",
    "plan.reader": "parse_plan read_plan",
    "plan.tags": "is_near_miss",
    "plugins": "Plugins",
    "process.command": "Command Completed",
    "process.programs": "find_bash git",
    "process.supervisor": "Supervisor",
    "project": "CONFIG_FILE Project STATE_FILE find_root",
    "run.conclusion": "Conclusion",
    "run.decision": "Decision Question Situation",
    "run.evaluation": "Evaluation",
    "run.journal": "Event",
    "run.mentions": "escape_mentions",
    "run.records": "Record",
    "run.stages": "Assignment Brief Checklist Evidence INLINE Job Options PERSON Routing RunCommand Slot Verdict",
    "run.state": "AgentRun Attempt RunState Stop TaskState",
    "run.usage": "describe_usage",
    "terminal": "last_lines list_paths one_line printable",
    "workspace.change": "Change Entry",
}

if not TYPE_CHECKING:
    __all__, __getattr__ = lazy_names(__name__, _NAMES_BY_MODULE)
