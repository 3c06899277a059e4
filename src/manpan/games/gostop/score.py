"""The flags of `manpan score gostop`."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Annotated

from manpan.base.errors import InputError, quoted
from manpan.base.values import whole
from manpan.engine.calculation import Calculation
from manpan.engine.settings import RuleSet
from manpan.engine.typed import items_of

if TYPE_CHECKING:
    from manpan.games.hwatu import calculator
else:
    from . import calculator


def score(
    rules: RuleSet,
    *,
    winner: calculator.Winner,
    loser: Annotated[list[str], "A loser's captured cards. Give it twice."],
    go: calculator.Goes = 0,
    shakes: calculator.Shakes = 0,
    bombs: calculator.Bombs = 0,
    went: Annotated[
        str | Sequence[int], "The losers who called go, from 1, in the order of their last goes: 2,1."
    ] = (),
    carry: calculator.Carry = 1,
    mission: calculator.NamedMission = None,
    counter_go: calculator.CounterGo = False,
    continued: calculator.Continued = False,
) -> Calculation:
    """Work out what a stop in Go-Stop pays."""
    if not isinstance(loser, list | tuple) or len(loser) != 2:
        raise InputError('Go-Stop has two losers. Give --loser twice, with "" for one who captured nothing.')
    goers = [whole(each, "Each of --went", 1, 2) for each in items_of(went)]
    if len(set(goers)) < len(goers):
        raise InputError(f"--went {quoted(went)} names a loser twice. List each once, in the order of their last goes.")
    return calculator.calculate(
        rules, [winner, *loser], goers, go, shakes, bombs, carry, mission, counter_go, continued
    )
