"""A learned player that solves the endgame."""

import numpy as np
from numpy.typing import NDArray

from manpan.engine.core.control import Parameters
from manpan.engine.core.state import Moves
from manpan.engine.learning.records import Mind
from manpan.kernel.bits import count
from manpan.kernel.intrinsics import copy, local, recast
from manpan.kernel.jit import compiled
from manpan.kernel.record import Stream

from .. import learned
from ..cards import JOKERS
from ..core.moves import legal
from ..core.seats import summed
from ..core.state import TURNS, Question, View
from ..core.view_fields import hidden_cards
from ..variant import SEATS
from .solver import Search, expected_gain, set_up

_TIE = 1e-9
"""Moves whose gains differ by less than this share are taken to be equal, since sums of floats are not exact."""


@compiled(entry=True)
def is_endgame(view: View, parameters: Parameters) -> bool:
    """Whether at most `endgame` flips are left. A push is about later rounds, so it is no part of the endgame."""
    flips = SEATS * TURNS - summed(view.board.turns) + (view.question == Question.LEAD)
    if flips > recast(parameters, Mind).endgame or not Question.LEAD <= view.question <= Question.GUKJIN:
        return False
    stock = count(hidden_cards(view)) - summed(view.board.hand_size) + view.board.hand_size[view.seat]
    return flips <= stock <= flips + count(JOKERS)  # A typed position may have a stock of any size.


@compiled
def _begin(view: View, parameters: Parameters, search: Search) -> bool:
    """Set up the search, and return whether any world fits. The opponents are taken to play with no dials."""
    copy(search.parameters, parameters)
    mind = recast(search.parameters, Mind)
    mind.mistakes = mind.handicap = mind.bias = 0.0
    set_up(view, search)
    return search.length > 0


@compiled(entry=True)
def appraise(view: View, parameters: Parameters, moves: Moves, gains: NDArray[np.float64]) -> None:
    """Fill `gains` with what each move of an endgame is expected to gain, in won, unless no hand fits the view."""
    search = local(Search)
    if _begin(view, parameters, search):
        for place in range(moves.length):
            gains[place] = expected_gain(search, moves.moves[place])


@compiled
def best_move(view: View, parameters: Parameters, usual: int) -> int:
    """The move that gains most, or the `usual` move if none gains more."""
    moves, search = local(Moves), local(Search)
    legal(view, moves)
    if moves.length == 1 or not _begin(view, parameters, search):
        return usual
    choice, best = usual, expected_gain(search, usual)
    for place in range(moves.length):
        if moves.moves[place] != usual:
            each = expected_gain(search, moves.moves[place])
            if each > best + _TIE * (abs(best) + 1):
                choice, best = moves.moves[place], each
    return choice


@compiled(entry=True)
def choose(view: View, parameters: Parameters, dice: Stream) -> int:
    usual = learned.choose(view, parameters, dice)
    return best_move(view, parameters, usual) if is_endgame(view, parameters) else usual
