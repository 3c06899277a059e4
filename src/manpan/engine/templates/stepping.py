"""What Python calls to step a match and to read a view."""

from manpan.engine.core.fields import Numbers, fields_of
from manpan.engine.core.state import OVER, CommonState, CommonView, Moves
from manpan.kernel.intrinsics import clear, copy, flatten, local
from manpan.kernel.jit import compiled
from manpan.kernel.record import Ints

from . import flow
from .parts import State, engine

_STARTS = (0, *(field.end for field in fields_of(engine.view_fields).values()))


@compiled(entry=True)
def step(state: CommonState, move: int, moves: Moves) -> int:
    """Make a legal move, or none if `move` is 0. Then list the legal moves, and return how many there are."""
    if move:
        engine.apply(state, move)
    engine.legal(state.visible, moves)
    return moves.length


@compiled
def follow(state: CommonState, log: Ints) -> int:
    """Make the move that `log` begins with, and return it. If that move is not legal, do nothing and return 0."""
    moves, move = local(Moves), engine.logged_move(state.visible, log)
    for place in range(step(state, 0, moves)):
        if moves.moves[place] == move:
            step(state, move, moves)
            return move
    return 0


@compiled(entry=True)
def deal_first_round(state: CommonState, seed: int, match: int) -> None:
    state.match, state.match_key = match, flow.key_of_match(seed, match)
    flow.open_match(state)
    engine.shuffle(state)
    flow.open_round(state)


@compiled(entry=True)
def deal_next_round(state: CommonState) -> bool:
    """Deal the match's next round. If the match is over, change nothing and return False."""
    view = state.visible
    dealer, index = view.dealer, view.round_index
    if not flow.close_round(state):
        view.dealer, view.round_index = dealer, index
        return False
    engine.shuffle(state)
    flow.open_round(state)
    return True


@compiled(entry=True)
def write_view(view: CommonView, numbers: Numbers) -> None:
    moves = local(Moves)
    engine.legal(view, moves)
    clear(numbers)
    flatten(engine.view_fields(view, moves), _STARTS, numbers)


@compiled(entry=True)
def write_view_of(state: CommonState, seat: int, numbers: Numbers) -> None:
    """Write out the view of any seat, whether or not it is the one being asked."""
    if seat == state.visible.seat and state.visible.question != OVER:
        write_view(state.visible, numbers)
    else:
        other = local(State)
        copy(other, state)
        engine.show_to(other, seat)
        write_view(other.visible, numbers)


@compiled(entry=True, allocates=True)
def look(view: CommonView, moves: Moves) -> tuple[object, ...]:
    """The view's fields as a user's compiled strategy gets them, so that the strategy can be run as plain Python."""
    engine.legal(view, moves)
    return engine.view_fields(view, moves)
