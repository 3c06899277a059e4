"""The errors that users see as a message instead of a traceback."""

from collections.abc import Iterable, Mapping, Sequence, Sized

from manpan.base.names import containing, mistyped
from manpan.base.text import Text, Words, default_language, in_language, joined, language

_SHORT_LIST, _LONG_LIST = 16, 200


class Message(BaseException):
    """An exception whose message exists in both languages.

    Both are kept because the worker that raises the exception does not know the job's language.
    """

    def __init__(self, message: Words = "", /, **values: object) -> None:
        """If `message` is a Text, `values` fill in its {fields}."""
        self._text = message.filled(**values) if values and isinstance(message, Text) else message
        self._lang = ""
        self._speak()

    def _speak(self) -> None:
        with in_language(self._lang or default_language().lower()):
            self.args = (str(self._text),)

    def _say_first(self, source: object) -> None:
        self._text = joined([source, self._text], ": ")
        self._speak()

    def _say_last(self, line: Words) -> None:
        self._text = joined([self._text, line], "\n")
        self._speak()

    def _settle_language(self) -> None:
        """Fix the message in the current language, unless an inner job has already fixed its language."""
        if not self._lang:
            self._lang = language()
            self._speak()


class ManpanError(Message, Exception):
    """The base of every error that manpan reports to its user. The message says what failed and what to do.

    >>> try:
    ...     manpan.rules("chess")
    ... except manpan.ManpanError as error:
    ...     print(error)
    Unknown game 'chess'. Choose from: 'matgo', 'hoola', 'gostop'.
    """

    exit_code = 1


def words_of(error: BaseException) -> Words:
    """An error's message, for quoting in another message. It is in both languages if the error has both."""
    if isinstance(error, Message):
        return error._text
    return error.args[0] if error.args and isinstance(error.args[0], Text) else str(error)


class InputError(ManpanError, ValueError):
    """An argument or a file is wrong. This is also a ValueError, and the command line exits with code 2.

    >>> try:
    ...     manpan.Match("matgo", rules={"pibak_limt": 5})
    ... except manpan.InputError as error:
    ...     print(error)
    Unknown ... 'pibak_limt'. The nearest valid name is 'pibak_limit'...
    """

    exit_code = 2


class StrategyError(InputError):
    """A user's strategy raised an exception, died, or answered with an illegal move.

    >>> def cheat(view, rng):
    ...     return "win"
    >>> try:
    ...     manpan.Match("matgo", seed=1).suggest(cheat)
    ... except manpan.StrategyError:
    ...     print("The move was refused.")
    The move was refused.
    """


_DIED = Text(
    "A worker process died. It may have run out of memory or been killed.",
    "워커 프로세스가 죽었습니다. 메모리가 모자랐거나 강제로 종료되었을 수 있습니다.",
)


class WorkerDied(ManpanError):
    def __init__(self, message: Words = _DIED, /, **values: object) -> None:
        super().__init__(message, **values)


class Interrupted(Message, KeyboardInterrupt):
    """Ctrl-C or SIGTERM, with the command that carries on as its message."""


def quoted(value: object) -> str:
    """The repr of a user's value, cut short enough to go in a message."""
    try:
        text = repr(value)
    except ValueError:  # Python refuses to print integers of thousands of digits.
        return Text("a huge number", "아주 큰 수")()
    return text if len(text) <= 60 else f"{text[:57]}..."


def check_count(flag: str, given: Sized, most: int) -> None:
    if len(given) > most:
        raise InputError(
            Text(
                "{flag} has {n:,} entries, past the limit of {most}. Give fewer.",
                "{flag} 항목이 {n:,}개로, 한도인 {most}개를 넘습니다. 개수를 줄이세요.",
            ),
            flag=flag,
            n=len(given),
            most=most,
        )


def unknown(
    what: Text,
    name: object,
    valid: Iterable[str],
    korean: Mapping[str, Sequence[str]] | None = None,
    command: str = "",
) -> InputError:
    """Build the error for a name that is not among the `valid` ones.

    The message suggests the valid names that resemble `name`, or whose `korean` names do. If there are few valid names,
    it also lists them all. If there are many and none is similar, it points to `command`, which prints them, or lists
    them itself when there is no such command.
    """
    others = {known: (korean or {}).get(known, ()) for known in valid}
    said = [Text("Unknown {what} {name}.", "알 수 없는 {what}입니다: {name}.").filled(what=what, name=quoted(name))]
    if not others:
        return InputError(
            joined([*said, Text("There are none to choose from; leave it out.", "고를 것이 없으니 빼세요.")], " ")
        )
    shown = {known: f"'{known}' ({also[0]})" if also else f"'{known}'" for known, also in others.items()}
    meant = {spelling: shown[known] for known, also in others.items() for spelling in (known, *also)}
    typed = name[:100] if isinstance(name, str) else quoted(name)
    near = list(dict.fromkeys(meant[spelling] for spelling in containing(typed, meant) or mistyped(typed, meant)))
    if len(near) == 1:
        said.append(Text("The nearest valid name is {name}.", "가장 비슷한 이름: {name}.").filled(name=near[0]))
    elif near:
        said.append(Text("It could be: {names}.", "비슷한 이름: {names}.").filled(names=_listed(near)))
    if len(shown) <= _SHORT_LIST or not (near or command):
        said.append(Text("Choose from: {names}.", "고를 수 있는 것: {names}.").filled(names=_listed([*shown.values()])))
    elif not near:
        said.append(Text("`{command}` lists them.", "목록은 `{command}` 명령으로 봅니다.").filled(command=command))
    return InputError(joined(said, " "))


def _listed(names: list[str]) -> Words:
    first, more = ", ".join(names[:_LONG_LIST]), len(names) - _LONG_LIST
    return Text("{first} and {n:,} more", "{first} 외 {n:,}개").filled(first=first, n=more) if more > 0 else first
