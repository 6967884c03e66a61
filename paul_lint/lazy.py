"""Lets a package load its public names on first use."""

import sys
from collections.abc import Callable
from importlib import import_module


def lazy_names(
    package: str, names_by_module: dict[str, str]
) -> tuple[list[str], Callable[[str], object]]:
    """The package's `__all__` and `__getattr__`."""
    homes = {name: home for home, names in names_by_module.items() for name in names.split()}

    def load(name: str) -> object:
        if name not in homes:
            raise AttributeError(f"module '{package}' has no attribute '{name}'")
        value = getattr(import_module(f"{package}.{homes[name]}"), name)
        setattr(sys.modules[package], name, value)
        return value

    return sorted(homes), load
