"""The flags of `manpan score gostop`."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Annotated

from manpan.base.errors import InputError, quoted
from manpan.base.text import Text
from manpan.base.values import whole
from manpan.engine.notation.calculation import Calculation
from manpan.engine.notation.facts import ScoredFacts
from manpan.engine.notation.typed import items_of
from manpan.engine.settings.setting import RuleSet

if TYPE_CHECKING:
    from manpan.games.hwatu.notation import calculator
else:
    from .notation import calculator


def score(
    rules: RuleSet,
    *,
    winner: calculator.Winner,
    loser: Annotated[list[str], Text("A loser's captured cards. Give it twice.", "패자가 먹은 패. 두 번 줍니다.")],
    go: calculator.Goes = 0,
    shakes: calculator.Shakes = 0,
    bombs: calculator.Bombs = 0,
    went: Annotated[
        str | Sequence[int],
        Text(
            "The losers who called go, from 1, in the order of their last goes: 2,1.",
            "고를 불렀던 패자의 번호(1부터). 마지막 고를 부른 순서대로 적습니다: 2,1.",
        ),
    ] = (),
    carry: calculator.Carry = 1,
    mission: calculator.NamedMission = None,
    counter_go: calculator.CounterGo = False,
    continued: calculator.Continued = False,
    fact: ScoredFacts = None,
) -> Calculation:
    """Work out what a stop in Go-Stop pays."""
    if not isinstance(loser, list | tuple) or len(loser) != 2:
        raise InputError(
            Text(
                'Go-Stop has two losers. Give --loser twice, with "" for one who captured nothing.',
                '고스톱은 패자가 둘입니다. --loser 옵션을 두 번 주고, 먹은 패가 없는 사람은 ""처럼 비워 두세요.',
            )
        )
    goers = [whole(each, Text("Each of --went", "--went의 각"), 1, 2) for each in items_of(went)]
    if len(set(goers)) < len(goers):
        raise InputError(
            Text(
                "--went {went} names a loser twice. List each once, in the order of their last goes.",
                "--went {went}에 같은 패자가 두 번 나옵니다. 마지막 고를 부른 순서대로 한 번씩만 적으세요.",
            ),
            went=quoted(went),
        )
    return calculator.calculate(
        rules, [winner, *loser], goers, go, shakes, bombs, carry, mission, counter_go, continued, fact
    )
