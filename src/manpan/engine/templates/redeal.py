"""Dealing afresh all that a seat cannot see.

It makes a whole pack, and plays the public history on it. So the result is a round that could really have happened, and
every pack that fits is as likely as any other. `hidden.deal_hidden_cards` is quicker, and leans on what play suggests.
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
    """By seat, as bits: the places in the pack that it has taken cards from, and that have no card yet."""


@compiled
def _put(cards: int, places: int, pack: Ints, dice: Stream) -> int:
    """Put each card in any of these places, and return those that are left."""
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


@compiled(entry=True)
def try_a_pack(view: CommonView, dice: Stream, state: CommonState) -> bool:
    """Whether play on it reaches this seat's question. Even then, the caller must compare the two views."""
    now = state.visible
    copy(now, view)
    for seat in range(view.seats):
        now.balance[seat] = view.opening_balance[seat]
    state.match_key = draw(dice)
    _make_pack(view, dice, state)
    flow.open_round(state)
    while now.history_length != view.history_length or now.seat != view.seat or now.question != view.question:
        if not stepping.follow(state, view.history[now.history_length : view.history_length]):
            return False
    return True
