"""Replaces a file so that a crash leaves either its old bytes or its new ones."""

import os
import stat
from pathlib import Path


def staging_path(path: Path) -> Path:
    """Where the next version of `path` is written. It is fixed, so a later write clears it."""
    return path.with_name(f".{path.name[:50]}.paul-lint-tmp")


def write_atomically(path: Path, data: bytes, mode: int | None = None) -> None:
    """Put `data` at `path`, replacing a link there instead of following it.

    Without `mode`, an existing file keeps its permissions and a new one gets the default.
    """
    if mode is None and path.is_file():
        mode = stat.S_IMODE(path.stat().st_mode)
    staging = staging_path(path)
    staging.unlink(missing_ok=True)
    created_as = 0o666 if mode is None else 0o600
    try:
        with open(staging, "xb", opener=lambda name, how: os.open(name, how, created_as)) as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        if mode is not None:
            staging.chmod(mode)
        staging.replace(path)
    finally:
        staging.unlink(missing_ok=True)
