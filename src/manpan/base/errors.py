"""The errors that users see as a message instead of a traceback."""

from collections.abc import Iterable, Mapping, Sequence

from manpan.base.names import containing, mistyped
from manpan.base.text import Text, language

_SHORT_LIST, _LONG_LIST = 16, 200


class ManpanError(Exception):
    """A job could not be finished; the message says why and what to do."""

    exit_code = 1

    def __init__(self, message: Text | str = "") -> None:
        """It keeps both languages, since a worker that raises it does not know the job's."""
        super().__init__(str(message))
        self._text, self._lang = message, ""

    def _settle_language(self) -> None:
        """Speak the current language from now on, unless an inner job has chosen."""
        if not self._lang:
            self.args, self._lang = (str(self._text),), language()


def words_of(error: ManpanError) -> Text | str:
    """Its message in both languages, to quote in another."""
    return error._text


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


def unknown(
    what: Text | str,
    name: object,
    valid: Iterable[str],
    korean: Mapping[str, Sequence[str]] | None = None,
    command: str = "",
) -> InputError:
    """The error for a name that is not among `valid`, with those that are near it or near their `korean` names.

    `command` lists them all. Without one, the message has to.
    """
    others = {known: (korean or {}).get(known, ()) for known in valid}
    message = f"Unknown {what} {quoted(name)}."
    if not others:
        return InputError(f"{message} There are none to choose from; leave it out.")
    shown = {known: f"'{known}' ({also[0]})" if also else f"'{known}'" for known, also in others.items()}
    meant = {spelling: shown[known] for known, also in others.items() for spelling in (known, *also)}
    typed = name[:100] if isinstance(name, str) else quoted(name)
    near = list(dict.fromkeys(meant[spelling] for spelling in containing(typed, meant) or mistyped(typed, meant)))
    if len(near) == 1:
        message += f" The nearest valid name is {near[0]}."
    elif near:
        message += f" It could be: {_listed(near)}."
    if len(shown) <= _SHORT_LIST or not (near or command):
        message += f" Choose from: {_listed(list(shown.values()))}."
    elif not near:
        message += f" `{command}` lists them."
    return InputError(message)


def _listed(names: list[str]) -> str:
    more = len(names) - _LONG_LIST
    return ", ".join(names[:_LONG_LIST]) + (f" and {more:,} more" if more > 0 else "")
