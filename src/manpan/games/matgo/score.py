"""The flags of `manpan score matgo`."""

from typing import TYPE_CHECKING, Annotated

from manpan.base.text import Text
from manpan.engine.notation.calculation import Calculation
from manpan.engine.notation.facts import ScoredFacts
from manpan.engine.settings.setting import RuleSet

if TYPE_CHECKING:
    from manpan.games.hwatu.notation import calculator
else:
    from .notation import calculator


def score(
    rules: RuleSet,
    *,
    winner: calculator.Winner,
    loser: Annotated[calculator.Cards, Text("The loser's captured cards.", "패자가 먹은 패.")],
    go: calculator.Goes = 0,
    shakes: calculator.Shakes = 0,
    bombs: calculator.Bombs = 0,
    gobak: Annotated[bool, Text("The loser called go.", "패자가 고를 불렀습니다(고박).")] = False,
    carry: calculator.Carry = 1,
    mission: calculator.NamedMission = None,
    counter_go: calculator.CounterGo = False,
    continued: calculator.Continued = False,
    fact: ScoredFacts = None,
) -> Calculation:
    """Work out what a stop in Matgo pays."""
    return calculator.calculate(
        rules, [winner, loser], [1] if gobak else [], go, shakes, bombs, carry, mission, counter_go, continued, fact
    )
