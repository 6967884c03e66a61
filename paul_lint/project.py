"""A folder that holds `.paul/`, with its configuration and plugins."""

from __future__ import annotations

import os
from collections.abc import Mapping
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from paul_lint.errors import UsageError, did_you_mean

if TYPE_CHECKING:
    import pluggy

    from paul_lint.executor import Executor
    from paul_lint.plugins import Plugins

CONFIG_FILE = ".paul/paul-lint.yaml"
STATE_FILE = ".paul/STATE.md"


def find_root(start: Path) -> Path | None:
    """The nearest folder at or above `start` that holds `.paul/`, short of leaving a repository."""
    start = Path(os.path.abspath(start))
    for folder in (start, *start.parents):
        if os.path.isdir(folder / ".paul"):
            return folder.resolve()
        if os.path.exists(folder / ".git") and folder.name != ".paul":
            break
    return None


class Project:
    def __init__(self, root: Path, plugins: Plugins, config_bytes: bytes | None = None) -> None:
        """`config_bytes` stands in for the configuration file, which a run fixes at its start."""
        self.root = root.resolve()
        self.plugins = plugins
        if config_bytes is None:
            path = self.root / CONFIG_FILE
            config_bytes = path.read_bytes() if path.is_file() else b""
            if not config_bytes and os.path.exists(misnamed := path.with_suffix(".yml")):
                raise UsageError(f"{misnamed} would not be read. Rename it to {path.name}.")
        self.config_bytes = config_bytes

    @classmethod
    def enclosing(cls, path: Path, plugins: Plugins) -> Project:
        """The project of a plan or folder; failing that the current one, or the current folder."""
        return cls(find_root(path) or find_root(Path.cwd()) or Path.cwd(), plugins)

    @cached_property
    def config(self) -> Mapping[str, Any]:
        """The validated configuration, holding only what the file says."""
        if not self.config_bytes:
            return {}
        from paul_lint.config import load_config

        return load_config(self.config_bytes, self.root / CONFIG_FILE, self.plugins)

    @cached_property
    def hook(self) -> pluggy.HookRelay:
        return self.plugins.manager(self.config.get("plugins", {}).get("disable", ())).hook

    @cached_property
    def executors(self) -> Mapping[str, Executor]:
        """By name. Of two with one name, the one from the earlier plugin is used."""
        registered = reversed(self.hook.paul_executors(project=self))
        return {executor.name: executor for executors in registered for executor in executors}

    def executor(self, name: str) -> Executor:
        if name not in self.executors:
            raise UsageError(f"There is no executor '{name}'.{did_you_mean(name, self.executors)}")
        return self.executors[name]

    def key(self, path: str | Path) -> str:
        """The one spelling of a path or glob: relative inside the project, absolute outside.

        `~`, `..` and links are resolved, so a path that leaves through one counts as outside.
        """
        real = Path(os.path.realpath(self.root / os.path.expanduser(path)))
        return (real.relative_to(self.root) if real.is_relative_to(self.root) else real).as_posix()
