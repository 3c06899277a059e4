"""The `greedy` baseline. Its values and ties are fixed: a change would alter every seed's rows."""

import numpy as np

from manpan.engine.control import Parameters
from manpan.engine.steps import move_of
from manpan.kernel.bits import first, lowest
from manpan.kernel.intrinsics import recast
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
from ..months import month_number, months_with
from ..moves import bombable, takeable
from ..scoring import score_as
from ..state import Move, Question, View
from .parameters import Greed

_VALUES = {GWANG: 5, ANIMALS & ~GUKJIN: 2, RIBBONS: 3, SINGLE_PI: 2, DOUBLE_PI | GUKJIN: 4, TRIPLE_PI: 6}
_VALUE = [next(value for cards, value in _VALUES.items() if cards >> card & 1) for card in range(len(NAMES))]


def _captured_value(card: int, lying: int) -> int:
    """What playing a card captures, given which four cards of its month lie on the floor."""
    values = [_VALUE[card // 4 * 4 + place] for place in range(4) if lying >> place & 1]
    return _VALUE[card] + (sum(values) if len(values) == 3 else max(values, default=0))


VALUE = np.array(_VALUE, np.int8)
CAPTURED = np.array([[_captured_value(card, lying) for lying in range(16)] for card in range(48)], np.int8)


@compiled(inline=True)
def _lead(view: View) -> int:
    hand, floor = view.hand, view.board.floor
    if hand & JOKERS:
        return move_of(Move.PLAY, lowest(hand & JOKERS))
    matching = hand & months_with(floor, 1)
    if not matching:
        if view.board.flips[view.seat]:
            return move_of(Move.FLIP, 0)
        cheapest = hand & (SINGLE_PI | ANIMALS & ~GUKJIN) or hand & RIBBONS or hand & ~GWANG or hand
        return move_of(Move.PLAY, lowest(cheapest))
    bombs, best, move = bombable(view), 0, 0
    while matching:
        card = lowest(matching)
        value = int(CAPTURED[first(card), floor >> 4 * month_number(card) & 0b1111])
        if value > best:
            best, move = value, move_of(Move.PLAY, card)
        matching ^= card
    while bombs:
        card = lowest(bombs)
        value = int(CAPTURED[first(card), 0b1110])
        if value > best:
            best, move = value, move_of(Move.BOMB, card)
        bombs ^= card
    return move


@compiled(entry=True)
def choose(view: View, parameters: Parameters, dice: Stream) -> int:
    if view.question == Question.LEAD:
        return _lead(view)
    if view.question == Question.TAKE:
        one = lowest(takeable(view))
        other = takeable(view) ^ one
        return move_of(Move.TAKE, other if VALUE[first(other)] > VALUE[first(one)] else one)
    if view.question == Question.GO and view.board.goes[view.seat] < recast(parameters, Greed).goes:
        return move_of(Move.GO, 0)
    if view.question == Question.GUKJIN:
        cards = view.board.captured[view.seat]
        return move_of(Move.ANIMAL if score_as(view, cards, False) > score_as(view, cards, True) else Move.PI, 0)
    return move_of(Move.SETTLE if view.question == Question.PUSH else Move.STOP, 0)
