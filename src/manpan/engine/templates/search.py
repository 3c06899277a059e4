"""Monte Carlo search. A template: each game loads it with the parts named below.

It sees only a view. `hidden.deal_hidden_cards` makes up a whole state that fits the view, and the policy plays that
out for every seat, again from views alone. A learned policy stops after a few turns, where its net knows the value.
"""

import math
from types import ModuleType
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from manpan.engine.contract import Chooser, Engine, HiddenCards
from manpan.engine.core.columns import CommonTables
from manpan.engine.core.control import Parameters
from manpan.engine.core.state import MOST_MOVES, CommonState, CommonView, Moves
from manpan.engine.settings.parameters import SearchBudget
from manpan.kernel.intrinsics import local, recast
from manpan.kernel.jit import compiled
from manpan.kernel.record import Floats, Ints, Record, Stream, array

if TYPE_CHECKING:
    from manpan.engine.templates import flow

engine: Engine[CommonState, CommonView, CommonTables] = globals()["engine"]
State: type[CommonState] = globals()["State"]
policy: Chooser[CommonView] = globals()["policy"]
hidden: HiddenCards[CommonState, CommonView] = globals()["hidden"]
Budget: type[SearchBudget] = globals()["Budget"]
learned: ModuleType | None = globals()["learned"]

_STAGES = 4
_CLEARLY_WORSE = 2.0  # standard errors


class Tally(Record):
    """For each move, its gains over the policy's move in the same imagined worlds."""

    samples: Ints = array(MOST_MOVES)
    total: Floats = array(MOST_MOVES, "f8")
    squares: Floats = array(MOST_MOVES, "f8")
    dropped: Ints = array(MOST_MOVES)


@compiled(inline=True)
def _usual_answer(state: CommonState, player: tuple[Parameters, Stream]) -> int:
    return policy(state.visible, *player)


@compiled
def _gain(world: CommonState, move: int, parameters: Parameters, dice: Stream) -> int:
    return flow.play_out(world, move, _usual_answer, (parameters, dice))


@compiled(inline=True)
def _is_plausible(view: CommonView, move: int, parameters: Parameters) -> bool:
    return hidden.worth_trying(view, move)


_rate, _worth_trying = (learned.look_ahead, learned.is_near_best) if learned else (_gain, _is_plausible)


@compiled(entry=True)
def appraise(view: CommonView, parameters: Parameters, dice: Stream, moves: Moves, gains: NDArray[np.int64]) -> None:
    """Fill gains[world, move] with the money that each move makes in each of several imagined worlds."""
    world = local(State)
    for sample in range(gains.shape[0]):
        hidden.deal_hidden_cards(view, dice, world)
        for place in range(moves.length):
            gains[sample, place] = _gain(world, moves.moves[place], parameters, dice)


@compiled(inline=True)
def _bound(tally: Tally, place: int, errors: float) -> float:
    """A move's mean gain plus so many standard errors."""
    samples = tally.samples[place]
    mean = tally.total[place] / samples
    return mean + errors * math.sqrt(max(tally.squares[place] / samples - mean * mean, 0.0) / samples)


@compiled
def _drop_losers(tally: Tally, size: int) -> int:
    """Drop each move that is clearly worse than the best so far, and return how many are left."""
    best = 0.0
    for place in range(size):
        if not tally.dropped[place]:
            best = max(best, _bound(tally, place, 0.0))
    left = 0
    for place in range(size):
        if not tally.dropped[place]:
            tally.dropped[place] = _bound(tally, place, _CLEARLY_WORSE) < best
            left += not tally.dropped[place]
    return left


@compiled(entry=True)
def choose(view: CommonView, parameters: Parameters, dice: Stream) -> int:
    """The policy's move, unless playouts show another to make more money."""
    budget = recast(parameters, Budget)
    usual = policy(view, parameters, dice)
    moves, tally, world = local(Moves), local(Tally), local(State)
    engine.legal(view, moves)
    rivals = 0
    for place in range(moves.length):
        tally.samples[place] = 0
        tally.total[place] = tally.squares[place] = 0.0
        tally.dropped[place] = moves.moves[place] == usual or not _worth_trying(view, moves.moves[place], parameters)
        rivals += not tally.dropped[place]
    left = budget.rollouts
    for stage in range(_STAGES):
        if rivals == 0:
            return usual
        samples = max(left // ((_STAGES - stage) * (rivals + 1)), 1)
        left -= samples * (rivals + 1)
        for _ in range(samples):
            hidden.deal_hidden_cards(view, dice, world)
            baseline = _rate(world, usual, parameters, dice)
            for place in range(moves.length):
                if not tally.dropped[place]:
                    gain = float(_rate(world, moves.moves[place], parameters, dice) - baseline)
                    tally.samples[place] += 1
                    tally.total[place] += gain
                    tally.squares[place] += gain * gain
        rivals = _drop_losers(tally, moves.length)
        if left <= rivals:
            break
    choice, best = usual, 0.0
    for place in range(moves.length):
        if not tally.dropped[place] and _bound(tally, place, -budget.doubt) > best:
            choice, best = moves.moves[place], _bound(tally, place, -budget.doubt)
    return choice
