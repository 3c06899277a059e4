"""A learned player that searches with `rollouts` until the endgame, and solves from then on."""

from manpan.engine.core.control import Parameters
from manpan.kernel.jit import compiled
from manpan.kernel.record import Stream

from .. import learned_search
from ..core.state import View
from . import player


@compiled(entry=True)
def choose(view: View, parameters: Parameters, dice: Stream) -> int:
    if player.is_endgame(view, parameters):
        return player.choose(view, parameters, dice)
    return learned_search.choose(view, parameters, dice)
