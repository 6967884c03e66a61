"""Picks the observer that `--format` names."""

import sys

import pluggy

from paul_lint.errors import UsageError
from paul_lint.run.scribe import Observer


def reporter(hook: pluggy.HookRelay, name: str) -> Observer:
    registered = (found for group in reversed(hook.paul_reporters()) for found in group)
    makers = {found.name: found.run for found in registered if found.run}
    if name not in makers:
        raise UsageError(f"--format '{name}' is none of {', '.join(sorted(makers))}.")
    observer: Observer = makers[name](sys.stdout)
    return observer
