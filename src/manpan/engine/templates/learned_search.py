"""Search with a learned player. Its playouts stop after a few turns, and the net values the position reached."""

import numpy as np
from numpy.typing import NDArray

from manpan.engine.core.control import Parameters
from manpan.engine.core.state import CommonState, CommonView, Moves
from manpan.engine.learning.records import Mind
from manpan.kernel.intrinsics import recast
from manpan.kernel.jit import compiled
from manpan.kernel.record import Stream

from . import flow, learned, search


@compiled(inline=True)
def _usual_answer(state: CommonState, player: tuple[Parameters, Stream]) -> int:
    return learned.choose(state.visible, *player)


@compiled
def _gain(world: CommonState, move: int, parameters: Parameters, dice: Stream) -> int:
    return flow.play_out(world, move, _usual_answer, (parameters, dice))


@compiled(entry=True)
def appraise(view: CommonView, parameters: Parameters, dice: Stream, moves: Moves, gains: NDArray[np.int64]) -> None:
    """Fill `gains` for `advise`.

    These playouts reach the round's end, so that advice rests on money, not on the net.
    """
    search.fill_gains(view, parameters, dice, moves, gains, _gain)


@compiled(entry=True)
def choose(view: CommonView, parameters: Parameters, dice: Stream) -> int:
    usual, mind = learned.choose(view, parameters, dice), recast(parameters, Mind)
    return search.best_move(view, parameters, dice, mind, usual, learned.look_ahead, learned.is_near_best)
