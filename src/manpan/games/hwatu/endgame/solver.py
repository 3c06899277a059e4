"""Solving the last flips exactly, by expectimax over all that the seat may come to see.

A world is one hand for each opponent. At its own questions the seat takes the move that is best over all the worlds
still possible, so it never acts on a card that it could not know. At an opponent's question, the worlds part by the
move that the learned player would make in each. At a flip, they part by the card.
"""

from typing import cast

import numpy as np

from manpan.engine.core.control import Parameters
from manpan.engine.core.state import NOBODY, OVER, Moves
from manpan.engine.core.steps import cards_of, kind_of
from manpan.kernel.bits import count, first, lowest
from manpan.kernel.intrinsics import copy, local
from manpan.kernel.jit import compiled
from manpan.kernel.record import Floats, Index, Ints, Record, Stream, array

from .. import learned
from ..cards import JOKERS
from ..core.moves import closing_move, legal
from ..core.seats import opponent, seats_after
from ..core.state import OPPONENTS, Board, Move, Question, State, View
from ..core.view_fields import hidden_cards
from ..variant import SEATS
from .reading import Hands, read_hands

_NONE = cast(int, np.int64(0))
"""numba gives a plain 0 a type of its own, which a recursive call cannot take."""
_SHOWN_AT = 52
_SHOWN = 15 << _SHOWN_AT
"""The bits of a noted answer that hold the cards which it shows. They are free, since a move here names no place."""
_MOST_WORLDS = 4096
_NEGLIGIBLE = 1 / 128
"""A world is left out if its chance is below this share of the likeliest world's."""


class Search(Record):
    """One solver's state. Each call of `_gain` works on a span of the worlds, and may reorder that span."""

    state: State
    parameters: Parameters
    """The learned player that stands in for the opponents."""
    seat: int
    opening: int
    length: int
    hands: Ints = array((_MOST_WORLDS, OPPONENTS))
    """Each opponent's hand, starting with the next seat. A card stays here after it is played."""
    weights: Floats = array(_MOST_WORLDS, "f8")
    answers: Ints = array(_MOST_WORLDS)


class _Saved(Record):
    """The part of a state that a move can change and a later move reads. It is much smaller than the whole."""

    board: Board
    question: int
    seat: Index
    hands: Ints = array(SEATS)
    balance: Ints = array(SEATS)
    history_length: Index
    continued: bool
    carry: int
    pot: int


@compiled(inline=True)
def _save(state: State, saved: _Saved) -> None:
    view = state.visible
    copy(saved.board, view.board)
    saved.question, saved.seat, saved.history_length = view.question, view.seat, view.history_length
    saved.continued, saved.carry, saved.pot = view.continued, view.carry, view.pot
    for seat in range(SEATS):
        saved.hands[seat], saved.balance[seat] = state.hands[seat], view.balance[seat]


@compiled(inline=True)
def _restore(state: State, saved: _Saved) -> None:
    view = state.visible
    copy(view.board, saved.board)
    view.question, view.seat, view.history_length = saved.question, saved.seat, saved.history_length
    view.continued, view.carry, view.pot, view.hand = saved.continued, saved.carry, saved.pot, saved.hands[saved.seat]
    for seat in range(SEATS):
        state.hands[seat], view.balance[seat] = saved.hands[seat], saved.balance[seat]


@compiled(inline=True)
def _held(search: Search, world: int) -> int:
    return search.hands[world, 0] | search.hands[world, OPPONENTS - 1]


@compiled(inline=True)
def _swap(search: Search, one: int, other: int) -> None:
    for place in range(OPPONENTS):
        search.hands[one, place], search.hands[other, place] = search.hands[other, place], search.hands[one, place]
    search.weights[one], search.weights[other] = search.weights[other], search.weights[one]
    search.answers[one], search.answers[other] = search.answers[other], search.answers[one]


@compiled(inline=True)
def _gather_without(search: Search, start: int, end: int, card: int) -> int:
    """Move the worlds in which `card` is in the stock to the span's front, and return where they end."""
    for world in range(start, end):
        if not _held(search, world) & card:
            _swap(search, start, world)
            start += 1
    return start


@compiled(inline=True)
def _gather_alike(search: Search, start: int, end: int) -> int:
    """Move the worlds that have the first one's answer to the span's front, and return where they end."""
    answer = search.answers[start]
    for world in range(start, end):
        if search.answers[world] == answer:
            _swap(search, start, world)
            start += 1
    return start


@compiled
def _ask_each_world(search: Search, start: int, end: int, place: int, unseen: int) -> None:
    """Note the opponent's move in each world. A shake or a bomb is noted with the cards that it shows."""
    view = search.state.visible
    for world in range(start, end):
        view.hand = search.hands[world, place] & unseen
        move = learned.choose(view, search.parameters, local(Stream))
        shows = kind_of(move) == Move.SHAKE or kind_of(move) == Move.BOMB
        search.answers[world] = move | (view.hand >> (first(move) & ~3) & 15) * shows << _SHOWN_AT


@compiled(inline=True)
def _draw_secretly(search: Search, start: int, end: int, place: int, unseen: int) -> None:
    """Add a world for each card that the opponent's joker may draw in each world of the span."""
    for world in range(start, end):
        stock = cards = unseen & ~_held(search, world)
        while cards and search.length < _MOST_WORLDS:
            for other in range(OPPONENTS):
                search.hands[search.length, other] = search.hands[world, other] | lowest(cards) * (other == place)
            search.weights[search.length] = search.weights[world] / count(stock)
            search.length, cards = search.length + 1, cards & cards - 1


@compiled
def _play(search: Search, world: int, move: int, unseen: int, drawn: int) -> None:
    """Make a move in one world. `drawn` are the stock's next cards, with any jokers first."""
    state = search.state
    state.top = state.logged = 0
    for place in range(count(drawn)):
        state.pack[place] = lowest(drawn & JOKERS or drawn)
        drawn ^= state.pack[place]
    for place in range(OPPONENTS):
        state.hands[opponent(search.seat, place)] = search.hands[world, place] & unseen
    learned.apply(state, move)
    if closing_move(state.visible):
        learned.apply(state, closing_move(state.visible))


@compiled
def _gain(search: Search, start: int, end: int, unseen: int, move: int, drawn: int) -> float:
    """The seat's gain in won, summed over a span of worlds by their weights. The state is left as it was.

    `move` is the move to make first, or 0 if it is yet to be chosen. `drawn` are the cards that it is known to draw.
    """
    state, view, total = search.state, search.state.visible, 0.0
    if view.question == OVER:
        for world in range(start, end):
            total += search.weights[world]
        return total * (view.balance[search.seat] - search.opening)
    mine, place = view.seat == search.seat, seats_after(search.seat, view.seat) - 1
    if not move and mine:
        moves = local(Moves)
        legal(view, moves)
        for number in range(moves.length):
            each = _gain(search, start, end, unseen, moves.moves[number], _NONE)
            total = max(total, each) if number else each
        return total
    if not move:
        _ask_each_world(search, start, end, place, unseen)
        while start < end:
            move, alike = search.answers[start] & ~_SHOWN, _gather_alike(search, start, end)
            total, start = total + _gain(search, start, alike, unseen, move, _NONE), alike
        return total
    joker = cards_of(move) & JOKERS
    if view.question == Question.LEAD and not (drawn if joker else drawn & ~JOKERS) and (mine or not joker):
        cards, size = unseen & ~drawn, count(unseen & ~drawn & ~_held(search, start))
        while cards:
            without = _gather_without(search, start, end, lowest(cards))
            if without > start:
                total += _gain(search, start, without, unseen, move, drawn | lowest(cards))
            cards &= cards - 1
        return total / size
    saved, length = local(_Saved), search.length
    _save(state, saved)
    if joker and not mine:
        _play(search, start, move, unseen, lowest(unseen & ~_held(search, start)))
        _draw_secretly(search, start, end, place, unseen)
        start, end = length, search.length
    else:
        _play(search, start, move, unseen, drawn)
    total = _gain(search, start, end, unseen & ~drawn & ~view.board.led[saved.seat], _NONE, _NONE)
    search.length = length
    _restore(state, saved)
    return total


@compiled(inline=True)
def expected_gain(search: Search, move: int) -> float:
    """What the seat gains by this move on average, in won, if it plays its best from then on."""
    return _gain(search, _NONE, search.length, hidden_cards(search.state.visible), move, _NONE)


@compiled
def set_up(view: View, search: Search) -> None:
    """Fill in the search, whose `parameters` are set, with the worlds that fit the view. Their weights add up to 1."""
    state, one, other, top, total = search.state, local(Hands), local(Hands), 0.0, 0.0
    copy(state.visible, view)
    state.unpaid, state.winner, search.seat, search.opening = 0, NOBODY, view.seat, view.balance[view.seat]
    for seat in range(SEATS):
        state.hands[seat], state.continued[seat] = view.hand, view.continued and seat == view.seat
    read_hands(view, search.parameters, opponent(view.seat, 0), one)
    other.length, other.cards[0], other.weights[0], search.length = 1, 0, 1.0, 0
    if OPPONENTS > 1:
        read_hands(view, search.parameters, opponent(view.seat, 1), other)
    for keeping in (False, True):
        for this in range(one.length):
            for that in range(other.length):
                weight = one.weights[this] * other.weights[that] * (one.cards[this] & other.cards[that] == 0)
                top = max(top, weight)
                if keeping and weight > top * _NEGLIGIBLE and search.length < _MOST_WORLDS // 4:
                    search.hands[search.length, OPPONENTS - 1] = other.cards[that]
                    search.hands[search.length, 0], search.weights[search.length] = one.cards[this], weight
                    search.length, total = search.length + 1, total + weight
    for world in range(search.length):
        search.weights[world] /= total
