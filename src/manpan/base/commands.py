"""The `command` decorator, which makes a function of the API a command of the command line.

The command line looks for decorated functions on the `manpan` package, so importing one in `manpan/__init__.py` is
all that registers it. Its flags come from the parameters that are annotated with an `Option`. If the function returns
a `Result`, the command line needs no further code to print it.

    @command(
        Purpose.RULES,
        Text("Measure how long rounds last.", "판이 얼마나 오래가는지 잽니다."),
        Example("--game hoola --seed 1", Text("Measure Hoola's rounds.", "훌라의 판 길이를 잽니다.")),
    )
    def lengths(**options: Unpack[Options]) -> "Result": ...
"""

from collections.abc import Callable
from enum import Enum
from typing import NamedTuple, TypeVar

from manpan.base.text import Text

_F = TypeVar("_F", bound=Callable[..., object])
_ATTRIBUTE = "_command"


class Purpose(Enum):
    """What a user has come to do. `manpan --help` lists the commands under these headings, in this order."""

    SIMULATE = Text("Simulate matches and read the results", "매치를 시뮬레이션하고 결과 보기")
    RULES = Text("Study the rules", "규칙 살펴보기")
    LIVE = Text("Check a live service", "실제 서비스 살펴보기")
    STRATEGIES = Text("Compare and improve strategies", "전략을 비교하고 개선하기")
    MOVES = Text("Find the best move", "가장 좋은 수 찾기")
    PLAY = Text("Play and watch", "직접 치거나 다시 보기")
    SETUP = Text("Set up your shell", "셸 설정하기")


class Example(NamedTuple):
    """One use of a command, for its help."""

    arguments: str
    """What the user types after `manpan NAME`. A newline marks where to break a line of over 78 columns."""
    explanation: Text


class Command(NamedTuple):
    """What the help says about a command."""

    name: str
    purpose: Purpose
    summary: Text
    """One sentence, which `manpan --help` also shows."""
    examples: tuple[Example, ...]
    details: Text | None = None
    """A paragraph that only the command's own help shows."""


def command(
    purpose: Purpose, summary: Text, *examples: Example, details: Text | None = None, name: str = ""
) -> Callable[[_F], _F]:
    """Declare a function as a command. The default `name` is the function's, with hyphens for underscores."""

    def declare(function: _F) -> _F:
        typed_name = name or function.__name__.replace("_", "-")
        setattr(function, _ATTRIBUTE, Command(typed_name, purpose, summary, examples, details))
        return function

    return declare


def is_command(value: object) -> bool:
    return hasattr(value, _ATTRIBUTE)


def command_of(function: Callable[..., object]) -> Command:
    declared: Command = getattr(function, _ATTRIBUTE)
    return declared
