"""Working out the hands that were dealt, from the seed alone."""

from manpan.engine.core.state import CommonState
from manpan.engine.core.steps import seat_after, take_many
from manpan.kernel.jit import compiled
from manpan.kernel.record import Ints

from . import flow
from .parts import engine


@compiled(entry=True)
def fill_hands(state: CommonState, seed: int, matches: Ints, rounds: Ints, dealers: Ints, hands: Ints) -> None:
    """Fill `hands` with one hand for each row of the seats table, given three columns of the rounds table."""
    view = state.visible
    for row in range(len(matches)):
        state.match_key, view.round_index, state.top = flow.key_of_match(seed, matches[row]), rounds[row], 0
        engine.shuffle(state)
        seat = dealers[row] + 0
        for _ in range(view.seats):
            hands[row * view.seats + seat] = take_many(state, engine.HAND_SIZE)
            seat = seat_after(view, seat)
