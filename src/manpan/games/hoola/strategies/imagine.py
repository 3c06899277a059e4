"""Making up the hidden cards, for `search` and `advise`."""

from manpan.games.common.records import NOBODY
from manpan.games.common.table import take_many
from manpan.games.hoola.sight import hidden_cards
from manpan.games.hoola.state import State, View
from manpan.kernel.intrinsics import copy
from manpan.kernel.jit import compiled
from manpan.kernel.record import Stream
from manpan.kernel.streams import shuffle_into


@compiled(entry=True)
def imagine(view: View, dice: Stream, state: State) -> None:
    """Fill `state` with a world drawn evenly from those that fit the view."""
    copy(state.visible, view)
    state.top = state.logged = state.unpaid = state.points = 0
    state.winner = NOBODY
    state.pack_size = shuffle_into(dice, state.pack, hidden_cards(view))
    for seat in range(view.seats):
        state.hands[seat] = view.hand if seat == view.seat else take_many(state, view.board.hand_size[seat])
        state.passes[seat] = 0
