"""Dealing afresh all the cards that a seat cannot see.

This builds a whole pack, and replays the public history on it. The result is therefore a round that could really have
happened, and every pack that fits is equally likely. A game's `hidden.deal_hidden_cards` is quicker, and favours the
hands that the players' moves suggest.
"""

from manpan.engine.core.state import MOST_SEATS, CommonState, CommonView
from manpan.engine.core.steps import seat_after, unpacked
from manpan.kernel.bits import count, first, lowest
from manpan.kernel.intrinsics import clear, copy, local
from manpan.kernel.jit import compiled
from manpan.kernel.record import Ints, Record, Stream, array
from manpan.kernel.streams import draw, pick

from . import flow, stepping
from .parts import engine


class _Vacant(Record):
    places: Ints = array(MOST_SEATS)
    """For each seat, a bit set of the places in the pack that it took cards from and that have no card assigned yet."""


@compiled
def _put(cards: int, places: int, pack: Ints, dice: Stream) -> int:
    """Put each of `cards` in a random one of `places`, and return the places that are still empty."""
    while cards:
        place = pick(dice, places)
        pack[first(place)] = lowest(cards)
        cards, places = cards & cards - 1, places ^ place
    return places


@compiled(inline=True)
def _make_pack(view: CommonView, dice: Stream, state: CommonState) -> None:
    """Fill `state.pack` with a random order of the cards that agrees with the public history and the seat's hand."""
    vacant, seat, top, unseen = local(_Vacant), view.dealer, 0, engine.cards_in_pack(view)
    clear(vacant)
    state.pack_size = count(unseen)
    for _ in range(view.seats):
        vacant.places[seat] = (1 << engine.HAND_SIZE) - 1 << top
        seat, top = seat_after(view, seat), top + engine.HAND_SIZE
    for entry in view.history[: view.history_length]:
        (cards, from_top), seat = engine.cards_shown_by(entry), unpacked(entry)[1]
        if from_top and cards:
            state.pack[top] = cards
        elif from_top:
            vacant.places[seat] |= 1 << top
        elif cards & unseen:
            vacant.places[seat] = _put(cards & unseen, vacant.places[seat], state.pack, dice)
        top, unseen = top + from_top, unseen & ~cards
    vacant.places[view.seat] = _put(view.hand & unseen, vacant.places[view.seat], state.pack, dice)
    places = (1 << state.pack_size) - (1 << top)
    for seat in range(view.seats):
        places |= vacant.places[seat]
    _put(unseen & ~view.hand, places, state.pack, dice)


@compiled
def deal_a_pack(view: CommonView, dice: Stream, state: CommonState) -> None:
    """Deal the view's round again, from one random pack that agrees with what the seat has seen."""
    copy(state.visible, view)
    for seat in range(view.seats):
        state.visible.balance[seat] = view.opening_balance[seat]
    state.match_key = draw(dice)
    _make_pack(view, dice, state)
    flow.open_round(state)


@compiled(inline=True)
def has_reached(now: CommonView, view: CommonView) -> bool:
    return now.history_length == view.history_length and now.seat == view.seat and now.question == view.question


@compiled(entry=True)
def try_a_pack(view: CommonView, dice: Stream, state: CommonState) -> bool:
    """Make one random pack, and return whether replaying the history on it reaches the view's question.

    Even if it does, the caller must check that the new view equals the old one.
    """
    deal_a_pack(view, dice, state)
    while not has_reached(state.visible, view):
        if not stepping.follow(state, view.history[state.visible.history_length : view.history_length]):
            return False
    return True
