"""Errors that reach a person as one message and an exit code, never as a traceback."""

from collections.abc import Iterable

EXIT_OK, EXIT_FAILED, EXIT_USAGE, EXIT_WAITING = 0, 1, 2, 3


class PaulError(Exception):
    """Something was refused or failed. The message names the cause and the next step."""

    exit_code = EXIT_FAILED


class UsageError(PaulError):
    """The command line or the configuration is wrong."""

    exit_code = EXIT_USAGE


def closest(word: str, known: Iterable[str]) -> str | None:
    """The known word that `word` is most likely a misspelling of."""
    import difflib

    by_folded = {candidate.casefold(): candidate for candidate in known}
    matches = difflib.get_close_matches(word.casefold()[:100], by_folded, n=1, cutoff=0.6)
    return by_folded[matches[0]] if matches else None


def did_you_mean(word: str, known: Iterable[str]) -> str:
    """A sentence to append to a message, or nothing when no known word is close."""
    match = closest(word, known)
    return f" Did you mean '{match}'?" if match else ""
