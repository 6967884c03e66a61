"""Tools for testing plans, rules, executors and other plugins. Names load on first use."""

from typing import TYPE_CHECKING

from paul_lint.lazy import lazy_names

if TYPE_CHECKING:
    from paul_lint.testing.contract import CommandContract as CommandContract
    from paul_lint.testing.contract import ExecutorContract as ExecutorContract
    from paul_lint.testing.mock_model import MockModel as MockModel
    from paul_lint.testing.scratch import PLAN as PLAN
    from paul_lint.testing.scratch import Result as Result
    from paul_lint.testing.scratch import ScratchProject as ScratchProject
    from paul_lint.testing.scripted import ScriptedAgents as ScriptedAgents
    from paul_lint.testing.scripted import Turn as Turn
    from paul_lint.testing.scripted import verdict as verdict
    from paul_lint.testing.sketch import sketch_plan as sketch_plan

_NAMES_BY_MODULE = {
    "contract": "CommandContract ExecutorContract",
    "mock_model": "MockModel",
    "scratch": "PLAN Result ScratchProject",
    "scripted": "ScriptedAgents Turn verdict",
    "sketch": "sketch_plan",
}

if not TYPE_CHECKING:
    __all__, __getattr__ = lazy_names(__name__, _NAMES_BY_MODULE)
