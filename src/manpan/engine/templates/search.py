"""Monte Carlo search by determinisation.

The search sees only a view. `hidden.deal_hidden_cards` imagines a world, which is a whole state that fits the view.
`heuristic` then plays that world out for every seat, again from views alone.
"""

import math
from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from manpan.engine.core.control import Parameters
from manpan.engine.core.state import MOST_MOVES, CommonState, CommonView, Moves
from manpan.engine.learning.records import Mind
from manpan.engine.settings.parameters import SearchBudget
from manpan.kernel.intrinsics import local, recast
from manpan.kernel.jit import compiled
from manpan.kernel.record import Floats, Ints, Record, Stream, array

from . import flow
from .parts import Budget, State, engine, hidden, usual_move

Rate = Callable[[CommonState, int, Parameters, Stream], int]
"""A function that gives the money that a move makes in one imagined world."""

_STAGES = 4
_CLEARLY_WORSE = 2.0  # standard errors


class Tally(Record):
    """For each move, running sums of its gain over the usual move, with both played in the same imagined worlds."""

    samples: Ints = array(MOST_MOVES)
    total: Floats = array(MOST_MOVES, "f8")
    squares: Floats = array(MOST_MOVES, "f8")
    dropped: Ints = array(MOST_MOVES)


@compiled(inline=True)
def _usual_answer(state: CommonState, player: tuple[Parameters, Stream]) -> int:
    return usual_move(state.visible, *player)


@compiled
def _gain(world: CommonState, move: int, parameters: Parameters, dice: Stream) -> int:
    return flow.play_out(world, move, _usual_answer, (parameters, dice))


@compiled(inline=True)
def _is_plausible(view: CommonView, move: int, parameters: Parameters) -> bool:
    return hidden.worth_trying(view, move)


@compiled(inline=True)
def fill_gains(
    view: CommonView, parameters: Parameters, dice: Stream, moves: Moves, gains: NDArray[np.int64], rate: Rate
) -> None:
    """Fill gains[world, move] with the money that each move makes in each of several imagined worlds."""
    world = local(State)
    for sample in range(gains.shape[0]):
        hidden.deal_hidden_cards(view, dice, world)
        for place in range(moves.length):
            gains[sample, place] = rate(world, moves.moves[place], parameters, dice)


@compiled(entry=True)
def appraise(view: CommonView, parameters: Parameters, dice: Stream, moves: Moves, gains: NDArray[np.int64]) -> None:
    fill_gains(view, parameters, dice, moves, gains, _gain)


@compiled(inline=True)
def _bound(tally: Tally, place: int, standard_errors: float) -> float:
    """A confidence bound on a move's gain: its mean, plus the given number of standard errors."""
    samples = tally.samples[place]
    mean = tally.total[place] / samples
    return mean + standard_errors * math.sqrt(max(tally.squares[place] / samples - mean * mean, 0.0) / samples)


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


@compiled(inline=True)
def best_move(
    view: CommonView,
    parameters: Parameters,
    dice: Stream,
    budget: SearchBudget | Mind,
    usual: int,
    rate: Rate,
    worth_trying: Callable[[CommonView, int, Parameters], bool],
) -> int:
    """Return the `usual` move, unless playouts show that another move makes more money.

    The playouts are spent in stages, and moves that are clearly worse are dropped after each. To be chosen, a move must
    beat the usual one by `budget.doubt` standard errors.
    """
    moves, tally, world = local(Moves), local(Tally), local(State)
    engine.legal(view, moves)
    rivals = 0
    for place in range(moves.length):
        tally.samples[place] = 0
        tally.total[place] = tally.squares[place] = 0.0
        tally.dropped[place] = moves.moves[place] == usual or not worth_trying(view, moves.moves[place], parameters)
        rivals += not tally.dropped[place]
    left = budget.rollouts
    for stage in range(_STAGES):
        if rivals == 0:
            return usual
        samples = max(left // ((_STAGES - stage) * (rivals + 1)), 1)
        left -= samples * (rivals + 1)
        for _ in range(samples):
            hidden.deal_hidden_cards(view, dice, world)
            baseline = rate(world, usual, parameters, dice)
            for place in range(moves.length):
                if not tally.dropped[place]:
                    gain = float(rate(world, moves.moves[place], parameters, dice) - baseline)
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


@compiled(entry=True)
def choose(view: CommonView, parameters: Parameters, dice: Stream) -> int:
    usual = usual_move(view, parameters, dice)
    return best_move(view, parameters, dice, recast(parameters, Budget), usual, _gain, _is_plausible)
