"""Imagining the hidden cards, for `search` and `advise`."""

from manpan.engine.core.state import NOBODY
from manpan.games.hoola.cards import SEVENS
from manpan.games.hoola.core.melds import rank_sum, ranks_up_to
from manpan.games.hoola.core.state import State, View
from manpan.games.hoola.core.view_fields import hidden_cards
from manpan.kernel.bits import count
from manpan.kernel.intrinsics import copy
from manpan.kernel.jit import compiled
from manpan.kernel.record import Stream
from manpan.kernel.streams import pick, shuffle_into, uniform

_READ_DISCARDS = 0.8
"""How often a hidden card is drawn from the likely cards. It is below 1, so that every hand stays possible."""
_SMALL_HAND = 4


@compiled(inline=True)
def likely_cards(view: View, seat: int, unseen: int) -> int:
    """The unseen cards that a seat is likely to hold.

    A registered player lays its sevens, and a small hand seldom holds a card higher than its last discard.
    """
    board = view.board
    likely = unseen & ~SEVENS if board.registered_turn[seat] else unseen
    if board.last_discard[seat] and board.hand_size[seat] <= _SMALL_HAND:
        likely &= ranks_up_to(rank_sum(board.last_discard[seat]))
    return likely or unseen


@compiled(inline=True)
def worth_trying(view: View, move: int) -> bool:
    return True


@compiled(entry=True)
def deal_hidden_cards(view: View, dice: Stream, state: State) -> None:
    """Fill `state` with a random world that fits the view, favouring the hands that the discards suggest."""
    copy(state.visible, view)
    state.top = state.logged = state.unpaid = state.points = 0
    state.winner = NOBODY
    unseen = hidden_cards(view)
    for seat in range(view.seats):
        size, hand = view.board.hand_size[seat], view.hand if seat == view.seat else 0
        while count(hand) < size:
            card = pick(dice, likely_cards(view, seat, unseen) if uniform(dice) < _READ_DISCARDS else unseen)
            hand |= card
            unseen ^= card
        state.hands[seat] = hand
        state.passes[seat] = 0
    state.pack_size = shuffle_into(dice, state.pack, unseen)
