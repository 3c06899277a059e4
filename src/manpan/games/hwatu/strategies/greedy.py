"""The `greedy` baseline. Its card values and tie-breaks are fixed, since a change would alter every seed's rows."""

import numpy as np

from manpan.engine.core.control import Parameters
from manpan.engine.core.steps import move_of
from manpan.kernel.bits import first, first_of, lowest
from manpan.kernel.intrinsics import either, recast
from manpan.kernel.jit import compiled
from manpan.kernel.record import Stream

from ..cards import (
    ANIMALS,
    DOUBLE_PI,
    GUKJIN,
    GWANG,
    JOKERS,
    NAMES,
    RIBBONS,
    SINGLE_PI,
    TRIPLE_PI,
)
from ..core.months import months_with
from ..core.moves import bombable, takeable
from ..core.scoring import score_as
from ..core.state import Move, Question, View
from .parameters import Greed

_VALUES = {GWANG: 5, ANIMALS & ~GUKJIN: 2, RIBBONS: 3, SINGLE_PI: 2, DOUBLE_PI | GUKJIN: 4, TRIPLE_PI: 6}
_VALUE = [next(value for cards, value in _VALUES.items() if cards >> card & 1) for card in range(len(NAMES))]


def _captured_value(card: int, lying: int) -> int:
    """The value that playing a card captures. `lying` has a bit for each card of its month that lies on the floor."""
    values = [_VALUE[card // 4 * 4 + place] for place in range(4) if lying >> place & 1]
    return _VALUE[card] + (sum(values) if len(values) == 3 else max(values, default=0))


VALUE = np.array(_VALUE, np.int8)
_PLACES = 64
_RATINGS = np.zeros((_PLACES + 1, 16), np.int16)
"""The rating of a play, by card and by which cards of its month lie on the floor.

Among equal values, the earlier card rates higher. The last row is for no card, and rates 0.
"""
_RATINGS[:48] = [
    [_captured_value(card, lying) * _PLACES + _PLACES - 1 - card for lying in range(16)] for card in range(48)
]
_USUAL_MATCHES = 4


@compiled(inline=True)
def _rate_first(cards: int, floor: int) -> int:
    return int(_RATINGS[first(cards), floor >> (first(cards) & 0b111100) & 0b1111])


@compiled(inline=True)
def _lead(view: View) -> int:
    hand, floor = view.hand, view.board.floor
    matching, best = hand & months_with(floor, 1), 0
    # Always rate this many cards, even if fewer match. That costs less than a mispredicted branch.
    for _ in range(_USUAL_MATCHES):
        best, matching = max(best, _rate_first(matching, floor)), matching & matching - 1
    while matching:
        best, matching = max(best, _rate_first(matching, floor)), matching & matching - 1
    cheapest = first_of(hand & (SINGLE_PI | ANIMALS & ~GUKJIN), first_of(hand & RIBBONS, first_of(hand & ~GWANG, hand)))
    idle = either(view.board.flips[view.seat] != 0, move_of(Move.FLIP, 0), move_of(Move.PLAY, lowest(cheapest)))
    move = either(best != 0, move_of(Move.PLAY, 1 << (~best & _PLACES - 1)), idle)
    bombs = bombable(view)
    while bombs:
        rating = int(_RATINGS[first(bombs), 0b1110])
        if rating // _PLACES > best // _PLACES:
            best, move = rating, move_of(Move.BOMB, lowest(bombs))
        bombs &= bombs - 1
    return either(hand & JOKERS != 0, move_of(Move.PLAY, lowest(hand & JOKERS)), move)


@compiled(entry=True)
def choose(view: View, parameters: Parameters, dice: Stream) -> int:
    if view.question == Question.LEAD:
        return _lead(view)
    if view.question == Question.TAKE:
        one = lowest(takeable(view))
        other = takeable(view) ^ one
        return move_of(Move.TAKE, either(VALUE[first(other)] > VALUE[first(one)], other, one))
    if view.question == Question.GO and view.board.goes[view.seat] < recast(parameters, Greed).goes:
        return move_of(Move.GO, 0)
    if view.question == Question.GUKJIN:
        cards = view.board.captured[view.seat]
        return move_of(Move.ANIMAL if score_as(view, cards, False) > score_as(view, cards, True) else Move.PI, 0)
    return move_of(Move.SETTLE if view.question == Question.PUSH else Move.STOP, 0)
