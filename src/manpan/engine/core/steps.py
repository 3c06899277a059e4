"""Small compiled steps that any game's turn is made of: moves, the log and the stock."""

from manpan.engine.core import packing
from manpan.engine.core.control import CHART_SIDE
from manpan.engine.core.packing import NO_CARD
from manpan.engine.core.state import CommonState, CommonView, Moves
from manpan.kernel.bits import first, lowest
from manpan.kernel.jit import compiled
from manpan.kernel.streams import derive

_join_move = compiled(inline=True)(packing.join_move)
_split_move = compiled(inline=True)(packing.split_move)
_join_entry = compiled(inline=True)(packing.join_entry)
split_entry = compiled(inline=True)(packing.split_entry)


@compiled(inline=True)
def move_of(kind: int, cards: int) -> int:
    return _join_move(kind, cards, 0)


@compiled(inline=True)
def move_onto(kind: int, cards: int, place: int) -> int:
    """A move that also names a place on the table, such as a meld in Hoola."""
    return _join_move(kind, cards, place)


@compiled(inline=True)
def kind_of(move: int) -> int:
    """A move's kind."""
    return _split_move(move)[0]


@compiled(inline=True)
def cards_of(move: int) -> int:
    """The set of cards that a move names."""
    return _split_move(move)[1]


@compiled(inline=True)
def place_of(move: int) -> int:
    """The place on the table that a move names."""
    return _split_move(move)[2]


@compiled(inline=True)
def offer(moves: Moves, move: int) -> None:
    moves.moves[moves.length] = move
    moves.length += 1


@compiled(inline=True)
def offer_each(moves: Moves, move: int, cards: int) -> None:
    """Offer `move` once with each of `cards`, in card order."""
    while cards:
        offer(moves, move | lowest(cards))
        cards &= cards - 1


@compiled(inline=True)
def ask(state: CommonState, seat: int, question: int) -> None:
    """Put a question to a seat. The view then shows that seat's hand."""
    state.visible.question = question
    state.visible.seat = seat
    state.visible.hand = state.hands[seat]


@compiled(inline=True)
def entry(event: int, seat: int, card: int, value: int) -> int:
    """Pack a log entry. `card` is a set of one card, or 0 for none."""
    return _join_entry(event, seat, first(card), value)


@compiled(inline=True)
def unpacked(logged: int) -> tuple[int, int, int, int]:
    """A log entry's event, seat, card and value. The card is a set, which is empty if the entry has none."""
    event, seat, card_number, value = split_entry(logged)
    return event, seat, 0 if card_number == NO_CARD else 1 << card_number, value


@compiled(inline=True)
def log_secret(state: CommonState, event: int, seat: int, card: int, value: int) -> None:
    """Log an event that the other seats do not see."""
    state.log[state.logged] = entry(event, seat, card, value)
    state.logged += 1


@compiled(inline=True)
def add_to_history(view: CommonView, event: int, seat: int, card: int, value: int) -> None:
    """Add an event to the public history, but not to the full log."""
    view.history[view.history_length] = entry(event, seat, card, value)
    view.history_length += 1


@compiled(inline=True)
def log_public(state: CommonState, event: int, seat: int, card: int, value: int) -> None:
    """Log an event that every seat sees, both in the full log and in the public history."""
    log_secret(state, event, seat, card, value)
    add_to_history(state.visible, event, seat, card, value)


@compiled(inline=True)
def take_top(state: CommonState) -> int:
    state.top += 1
    return state.pack[state.top - 1]


@compiled(inline=True)
def take_many(state: CommonState, size: int) -> int:
    cards = 0
    for place in range(state.top, state.top + size):
        cards |= state.pack[place]
    state.top += size
    return cards


@compiled(inline=True)
def seat_after(view: CommonView, seat: int) -> int:
    return 0 if seat + 1 == view.seats else seat + 1


@compiled(inline=True)
def round_key(state: CommonState, purpose: int) -> int:
    """The key of this round's random stream for one `Purpose`."""
    return derive(derive(state.match_key, state.visible.round_index), purpose)


@compiled(inline=True)
def chart_cell(chart: int, first_axis: int, second_axis: int, third_axis: int) -> int:
    """The index of a position's cell in `Slot.chart`. The last cell of each axis also takes all higher values."""
    cell = chart
    for place in (first_axis, second_axis, third_axis):
        cell = cell * CHART_SIDE + min(place, CHART_SIDE - 1)
    return cell
