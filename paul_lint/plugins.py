"""Finds, loads and orders plugins."""

from __future__ import annotations

import importlib
import os
import sys
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

import pluggy

from paul_lint import hookspecs
from paul_lint.errors import UsageError, did_you_mean

DEFAULT_ORDER = 50
_HOOKS = frozenset(name for name in vars(hookspecs) if name.startswith("paul_"))


class Plugins:
    """The loaded plugins by name, and hook callers over any subset of them."""

    def __init__(self, loaded: Mapping[str, object], off: Iterable[str] = ()) -> None:
        self.loaded = dict(sorted(loaded.items(), key=lambda item: (order(item[1]), item[0])))
        self.off = frozenset(off)
        self._managers: dict[frozenset[str], pluggy.PluginManager] = {}

    @classmethod
    def load(cls, requested: Iterable[str] = ()) -> Plugins:
        """Load what is installed and what `-p` names; `no:NAME` switches a plugin off."""
        targets = dict(installed_entry_points())
        off = []
        for name in requested:
            if name.startswith("no:"):
                off.append(name.removeprefix("no:"))
            elif name not in targets:
                targets[name] = name
        _require_known(off, targets)
        return cls({n: _load(n, target) for n, target in targets.items() if n not in off}, off)

    def including(self, extra: Mapping[str, object]) -> Plugins:
        return Plugins({**self.loaded, **extra}, self.off)

    @property
    def hook(self) -> pluggy.HookRelay:
        return self.manager().hook

    def manager(self, disabled: Iterable[str] = ()) -> pluggy.PluginManager:
        without = frozenset(disabled) - self.off
        if without not in self._managers:
            _require_known(without, self.loaded)
            self._managers[without] = self._build(without)
        return self._managers[without]

    def settings(self) -> dict[str, Any]:
        """The JSON Schema of each configuration key that a plugin declares."""
        declared = (getattr(plugin, "PAUL_SETTINGS", {}) for plugin in self.loaded.values())
        return {key: schema for settings in declared for key, schema in settings.items()}

    def culprit(self, error: BaseException) -> str | None:
        """The innermost plugin whose hook was running when `error` was raised."""
        import traceback

        owners = {_home(plugin): name for name, plugin in self.loaded.items()}
        modules = [
            f.f_globals.get("__name__", "") for f, _ in traceback.walk_tb(error.__traceback__)
        ]
        for module in reversed(modules):
            if owner := owners.get(module) or owners.get(module.partition(".")[0]):
                return owner
        return None

    def _build(self, without: frozenset[str]) -> pluggy.PluginManager:
        manager = pluggy.PluginManager("paul_lint")
        manager.add_hookspecs(hookspecs)
        try:
            # pluggy calls the last registered first.
            for name, plugin in reversed(self.loaded.items()):
                if name not in without:
                    manager.register(plugin, name)
            manager.check_pending()
        except pluggy.PluginValidationError as error:
            misfit = manager.get_name(error.plugin)
            raise UsageError(f"Plugin '{misfit}' does not fit the hooks: {error}") from error
        return manager


def order(plugin: object) -> int:
    """Where a plugin stands in each hook's calls: lower is earlier."""
    return getattr(plugin, "PAUL_ORDER", DEFAULT_ORDER)


def installed_entry_points() -> Iterator[tuple[str, str]]:
    """The `paul_lint` entry points. importlib.metadata would cost a third of a whole lint."""
    here = os.getcwd() if sys.argv[0].endswith("__main__.py") else None
    for folder in reversed(sys.path):
        if folder == here or not os.path.isdir(folder):
            continue
        for name in os.listdir(folder):
            if name.endswith((".dist-info", ".egg-info")):
                yield from _entry_points_in(os.path.join(folder, name, "entry_points.txt"))


def _entry_points_in(path: str) -> Iterator[tuple[str, str]]:
    try:
        with open(path, "rb") as file:
            group = file.read().partition(b"[paul_lint]")[2].partition(b"\n[")[0]
    except OSError:
        return
    for line in group.decode().splitlines():
        name, equals, target = line.partition("=")
        if equals:
            yield name.strip(), target.partition("[")[0].strip()


def _load(name: str, target: str) -> object:
    try:
        if target.endswith(".py"):
            return _checked(_load_file(target))
        module, _, attribute = target.partition(":")
        plugin = importlib.import_module(module)
        return _checked(getattr(plugin, attribute) if attribute else plugin)
    except (Exception, SystemExit) as error:
        raise UsageError(
            f"Plugin '{name}' failed to load: {type(error).__name__}: {error}. "
            f"Mend it, or switch it off with -p no:{name}"
        ) from error


def _checked(plugin: object) -> object:
    """Catches the slips that would otherwise switch a check off without a word."""
    if not isinstance(order(plugin), int):
        raise TypeError("PAUL_ORDER must be a whole number")
    for hook in _HOOKS.intersection(dir(plugin)):
        if not hasattr(getattr(plugin, hook), "paul_lint_impl"):
            raise TypeError(f"{hook} needs the @hookimpl decorator")
    return plugin


def _load_file(path: str) -> object:
    from importlib.machinery import SourceFileLoader
    from types import ModuleType

    name = f"paul_lint_local_{os.path.basename(path).removesuffix('.py')}"
    module = sys.modules[name] = ModuleType(name)
    module.__file__ = path
    SourceFileLoader(name, path).exec_module(module)
    return module


def _home(plugin: object) -> str:
    return str(getattr(plugin, "__module__", None) or getattr(plugin, "__name__", ""))


def _require_known(names: Iterable[str], known: Mapping[str, object]) -> None:
    for name in names:
        if name not in known:
            raise UsageError(f"There is no plugin '{name}'.{did_you_mean(name, known)}")
