"""Options, each declared once. An option's flag, its key in a config file and its check all follow from the `Option`.

A function of the API takes an option as a parameter that is `Annotated` with it. The command line is built from those
parameters.
"""

import inspect
import os
import re
import unicodedata
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from enum import Enum, auto
from functools import partial
from pathlib import Path
from typing import Generic, TypeVar, cast, get_args

from manpan.base import limits, values
from manpan.base.errors import InputError, quoted, unknown
from manpan.base.text import Text, Words

T = TypeVar("T", covariant=True)
Spec = str | Callable[..., object]
"""A player, given as a SPEC such as "greedy". The API also accepts the function or class itself."""


class Shape(Enum):
    """How an option is written on the command line."""

    WORD = auto()  # --seed 1
    WORDS = auto()  # --player a --player b
    PAIRS = auto()  # --rule a=1 --rule b=2
    SWITCH = auto()  # --resume


@dataclass(frozen=True)
class Option(Generic[T]):
    """One setting that a user can give to a command, in a config file or to a function of the API."""

    name: str
    parse: Callable[[object, str], T]
    """Checks and converts a value, given the option's name for error messages. It also reads typed numbers."""
    metavar: str | None = None
    """Stands for the value in the help. It also decides what Tab offers: see `completer` in cli/completion.py."""
    help: Text | None = None
    """An option without help gets no flag."""
    shape: Shape = Shape.WORD
    flag: str = ""
    """The flag, if it is not simply the name with hyphens."""
    positional: bool = False
    korean: tuple[str, ...] = ()
    """Its other names as a key of a file."""


def text(value: object, name: Words) -> str:
    if not isinstance(value, str | os.PathLike):
        raise InputError(
            Text("{name} must be text, not {value}.", "{name} 값은 문자열이어야 합니다. 받은 값: {value}."),
            name=name,
            value=quoted(value),
        )
    return os.fsdecode(value)


def path(value: object, name: str) -> str:
    if not (typed := text(value, name)) or "\0" in typed:
        raise InputError(
            Text(
                "{name} is empty or not a path. Give it a value, or leave it out.",
                "{name} 값이 비어 있거나 경로가 아닙니다. 값을 적거나 아예 빼세요.",
            ),
            name=name,
        )
    return typed


def line(value: object, name: Words) -> str:
    """Parse a name or a title. It is trimmed, and its Hangul is composed, since macOS may hand over separate jamo."""
    typed = unicodedata.normalize("NFC", str(value)).strip() if isinstance(value, str) or type(value) is int else ""
    if not 0 < len(typed) <= limits.NAME_CHARACTERS or any(
        unicodedata.category(each) in ("Cc", "Cs") for each in typed
    ):
        raise InputError(
            Text(
                "{name} must be one line of text, of 1 to {most} characters, not {value}.",
                "{name} 값은 1~{most}자로 된 한 줄이어야 합니다. 받은 값: {value}.",
            ),
            name=name,
            most=limits.NAME_CHARACTERS,
            value=quoted(value),
        )
    return typed


def spec(value: object, name: str) -> Spec:
    if not (callable(value) or isinstance(value, str | os.PathLike)):
        raise InputError(
            Text(
                "{name} must be text such as 'greedy', or else a function or class, not {value}.",
                "{name} 값은 'greedy' 같은 문자열이거나 함수 또는 클래스여야 합니다. 받은 값: {value}.",
            ),
            name=name,
            value=quoted(value),
        )
    return value if callable(value) else os.fsdecode(value)


def each(parse: Callable[[object, str], T], value: object, name: str) -> list[T]:
    """Parse either one value or several, and return a list."""
    several = isinstance(value, Iterable) and not (isinstance(value, str | Mapping) or callable(value))
    return [parse(item, name) for item in (cast(Iterable[object], value) if several else [value])]


texts = partial(each, text)


def table(value: object, name: str) -> dict[str, object]:
    if not isinstance(value, Mapping):
        raise InputError(
            Text(
                "{name} must be a table of keys and values, not {value}.",
                "{name} 값은 키와 값으로 된 표여야 합니다. 받은 값: {value}.",
            ),
            name=name,
            value=quoted(value),
        )
    return {text(key, Text("A key of {name}", "{name}의 키").filled(name=name)): each for key, each in value.items()}


def word(name: str, metavar: str, help: Text, positional: bool = False) -> Option[str]:
    """Declare an option that takes one piece of text."""
    return Option(name, text, metavar, help, positional=positional)


def words(name: str, metavar: str, help: Text, flag: str = "") -> Option[list[str]]:
    """Declare an option that takes text and may be repeated."""
    return Option(name, texts, metavar, help, Shape.WORDS, flag)


def player(name: str, help: Text, positional: bool = False) -> Option[Spec]:
    """Declare an option that names one player."""
    return Option(name, spec, "SPEC", help, positional=positional)


def count(name: str, metavar: str, help: Text, low: int, high: int) -> Option[int]:
    """Declare an option that takes a whole number from `low` to `high`."""
    return Option(name, partial(values.whole, low=low, high=high), metavar, help)


def switch(name: str, help: Text | None = None) -> Option[bool]:
    """Declare an option that is either on or off."""
    return Option(name, values.switch, None, help, Shape.SWITCH)


def options_of(function: Callable[..., object]) -> dict[str, Option[object]]:
    """Return a function's options by parameter name, including those in its `**options: Unpack[...]`."""
    hints: dict[str, object] = {}
    for name, parameter in inspect.signature(function).parameters.items():
        packed = get_args(parameter.annotation) if parameter.kind is parameter.VAR_KEYWORD else ()
        hints |= packed[0].__annotations__ if packed else {name: parameter.annotation}
    return {name: part for name, hint in hints.items() for part in get_args(hint) if isinstance(part, Option)}


def split_name(typed: str, folder: Path) -> tuple[str, str]:
    """Split NAME=WHAT, by which users name a player or a preset. The name is empty if there is none.

    The = of a parameter comes after a colon, and a file whose name has an = is taken as that file.
    """
    named = re.fullmatch(r"(?s)([^=:/\\]+)=(.+)", typed)
    if not named or os.path.isfile(folder / typed.partition(":")[0]):  # noqa: PTH113 (never raises)
        return "", typed
    return line(named[1], Text("A name", "이름")), named[2].strip()


def keywords_of(function: Callable[..., object]) -> list[inspect.Parameter]:
    """Return the keyword-only parameters of a game's `score` or `position` function, which become flags."""
    return [each for each in inspect.signature(function).parameters.values() if each.kind is each.KEYWORD_ONLY]


def check_keywords(function: Callable[..., object], given: Mapping[str, object], what: Text) -> None:
    """Refuse an unknown or a missing keyword with a message for the user, where Python would raise a TypeError."""
    accepted = keywords_of(function)
    for name in given.keys() - {parameter.name for parameter in accepted}:
        raise unknown(Text("argument", "인자"), name, [parameter.name for parameter in accepted])
    for parameter in accepted:
        if parameter.default is parameter.empty and parameter.name not in given:
            raise InputError(
                Text("{what} needs '{name}'. Add it.", "{what}에는 '{name}' 값이 필요합니다. 추가하세요."),
                what=what,
                name=parameter.name,
            )
