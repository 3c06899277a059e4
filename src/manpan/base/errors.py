"""The errors that users see as a message instead of a traceback."""

from collections.abc import Iterable
from difflib import get_close_matches


class ManpanError(Exception):
    """A job could not be finished; the message says why and what to do."""

    exit_code = 1


class InputError(ManpanError, ValueError):
    """Something given to manpan is wrong; the message names the cause and the fix."""

    exit_code = 2


class StrategyError(InputError):
    """A user's strategy raised, died or answered with an illegal move."""


class WorkerDied(ManpanError):
    def __init__(self, message: str = "A worker process died. It may have run out of memory or been killed.") -> None:
        super().__init__(message)


class Interrupted(KeyboardInterrupt):
    """Ctrl-C or SIGTERM, with the command that carries on as its message."""


def quoted(value: object) -> str:
    """A user's value, short enough for a message."""
    try:
        text = repr(value)
    except ValueError:  # Python refuses to print integers of thousands of digits.
        return "a huge number"
    return text if len(text) <= 60 else f"{text[:57]}..."


def unknown(what: str, name: object, valid: Iterable[str]) -> InputError:
    """The error for a name that is not among `valid`, with the nearest that is."""
    names = {known.lower(): known for known in valid}
    message = f"Unknown {what} {quoted(name)}."
    if not names:
        return InputError(f"{message} There are none to choose from; leave it out.")
    nearest = get_close_matches(str(name)[:100].lower(), names, n=1, cutoff=0.0)[0]
    listed = f" Choose from: {', '.join(names.values())}." if len(names) <= 16 else ""
    return InputError(f"{message} The nearest valid name is '{names[nearest]}'.{listed}")
