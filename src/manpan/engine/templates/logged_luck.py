"""The luck of each seat in logged rounds, for `audit`.

As in `luck.py`, the cards that came are set against cards that might have come. A log can be long, so only a few of
those are drawn, at random.
"""

import numpy as np

from manpan.engine.core.logged import LoggedRound, Trace
from manpan.engine.core.state import MOST_SEATS, CommonState
from manpan.engine.core.steps import round_key
from manpan.engine.learning.records import KINDS_OF_LUCK, Mind
from manpan.kernel.intrinsics import copy, local
from manpan.kernel.jit import compiled
from manpan.kernel.record import Floats, Ints, Record, Stream, array
from manpan.kernel.streams import Purpose, below

from . import flow, learned, luck, retrace
from .parts import State

_VALUE, _DEAL, _STOCK = range(3)


class _Worths(Record):
    kinds: Floats = array((MOST_SEATS, KINDS_OF_LUCK), "f8")
    true: Floats = array(MOST_SEATS, "f8")


@compiled(inline=True)
def _shuffle_from(state: CommonState, top: int, dice: Stream) -> None:
    for place in range(top, state.pack_size - 1):
        other = place + below(dice, state.pack_size - place)
        state.pack[place], state.pack[other] = state.pack[other], state.pack[place]


@compiled
def _add_chance(state: CommonState, move: int, mind: Mind, others: int, dice: Stream, found: luck.Luck) -> None:
    """Add the luck of the cards that `move` takes from the stock, or that of the deal if `move` is 0."""
    view, trial, worths = state.visible, local(State), local(_Worths)
    kinds: luck.Luck = np.asarray(worths.kinds)
    second = KINDS_OF_LUCK // 2
    for number in range(others + 1):
        copy(trial, state)
        _shuffle_from(trial, state.pack_size if not number else state.top if move else 0, dice)
        if move:
            learned.apply(trial, move)
        else:
            flow.open_round(trial)
        kinds[:] = 0.0
        luck.add_values(trial, mind, 0.5, kinds)
        for seat in range(view.seats):
            worth = kinds[seat, 0] - kinds[seat, 1] + kinds[seat, second] - kinds[seat, second + 1]
            worths.true[seat] = worths.true[seat] if number else worth
            gain = worths.true[seat] - worth
            found[seat, _VALUE] += gain / others
            if not move or seat == view.seat:
                found[seat, _STOCK if move else _DEAL] += (int(gain > 0) - int(gain < 0)) / others


@compiled(entry=True)
def measure(
    chain: CommonState, rounds: list[LoggedRound], log: Ints, mind: Mind, others: int, found: luck.Luck
) -> None:
    """Fill `found`, by round and seat, with three measures of luck. Each has a mean of 0 if the shuffle is fair.

    The first is the luck in points. The second ranks the deal among `others`, from -1 for the worst to 1 for the
    best. The third sums such ranks over the cards that the seat took from the stock.
    """
    state, before, trace, dice = local(State), local(State), local(Trace), local(Stream)
    for row in range(len(rounds)):
        retrace.retrace(chain, rounds[row], log, state, trace)
        if rounds[row].fault:
            continue
        dice.counter = round_key(state, Purpose.PRACTICE)
        _shuffle_from(state, trace.drawn, dice)  # A log may list the cards that were never drawn in any order.
        _add_chance(state, 0, mind, others, dice, found[row])
        flow.open_round(state)
        for move in trace.moves[: trace.length]:
            copy(before, state)
            learned.apply(state, move)
            if state.top > before.top:
                _add_chance(before, move, mind, others, dice, found[row])
