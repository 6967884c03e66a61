"""Paths as code hosts want them."""

from pathlib import Path


def in_checkout(path: str) -> Path:
    """`path` from the root of the repository that the command runs in, if it lies there."""
    here = Path.cwd()
    root = next((folder for folder in (here, *here.parents) if (folder / ".git").exists()), here)
    absolute = Path(path).parent.resolve() / Path(path).name
    return absolute.relative_to(root) if absolute.is_relative_to(root) else absolute
