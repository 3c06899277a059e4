"""Filling the columns that every game's tables have."""

from manpan.engine.core.columns import (
    DECISION_ROWS,
    EVENT_ROWS,
    ROOM_FOR_A_ROUND,
    ROUND_ROWS,
    SEAT_ROWS,
    CommonDecisionRows,
    CommonEventRows,
    CommonRoundRows,
    CommonSeatRows,
    CommonTables,
)
from manpan.engine.core.control import Control
from manpan.engine.core.packing import NO_CARD
from manpan.engine.core.state import MOST_SEATS, NOBODY, CommonState
from manpan.engine.core.steps import entry, kind_of, seat_after, split_entry
from manpan.kernel.bits import unsigned
from manpan.kernel.intrinsics import local
from manpan.kernel.jit import compiled
from manpan.kernel.record import Ints, Record, array

from .parts import engine

_LANES = 16


class _Entries(Record):
    entries: Ints = array(ROOM_FOR_A_ROUND)


@compiled(inline=True)
def have_room(tables: CommonTables) -> bool:
    return (
        (tables.rounds.length < ROUND_ROWS)
        & (tables.seats.length + MOST_SEATS <= SEAT_ROWS)
        & (tables.decisions.length + ROOM_FOR_A_ROUND <= DECISION_ROWS)
        & (tables.events.length + ROOM_FOR_A_ROUND <= EVENT_ROWS)
    )


@compiled(inline=True)
def _new_row(rows: CommonRoundRows | CommonSeatRows | CommonDecisionRows | CommonEventRows, state: CommonState) -> int:
    row = rows.length
    rows.length += 1
    rows.match[row] = state.match
    rows.round[row] = state.visible.round_index
    return row


@compiled
def write_decision(tables: CommonTables, state: CommonState, move: int) -> None:
    view, rows = state.visible, tables.decisions
    row = _new_row(rows, state)
    rows.seq[row] = view.seats * engine.HAND_SIZE + state.logged
    rows.seat[row] = view.seat
    rows.question[row] = view.question
    rows.answer[row] = kind_of(move)
    engine.fill_decision(tables, row, view)


@compiled
def write_round(tables: CommonTables, state: CommonState, control: Control) -> None:
    view, rounds, seats = state.visible, tables.rounds, tables.seats
    money = bust = 0
    for seat in range(view.seats):
        net = view.balance[seat] - view.opening_balance[seat]
        money += max(net, 0)
        bust += view.balance[seat] == 0
        row = _new_row(seats, state)
        seats.seat[row] = seat
        seats.strategy[row] = control.label_of[control.slot_of[seat]]
        seats.net[row] = net
        seats.balance[row] = view.balance[seat]
        seats.refill[row] = state.refill[seat]
        engine.fill_seat(tables, row, state, seat)
    row = _new_row(rounds, state)
    rounds.dealer[row] = view.dealer
    rounds.outcome[row] = state.outcome
    rounds.winner[row] = state.winner
    rounds.points[row] = state.points
    rounds.money[row] = money
    rounds.unpaid[row] = state.unpaid
    rounds.bust[row] = bust
    rounds.fee[row] = state.fee
    engine.fill_round(tables, row, state)


@compiled(inline=True)
def _write_event(tables: CommonTables, row: int, logged: int) -> None:
    rows = tables.events
    event, seat, card_number, value = split_entry(logged)
    rows.event[row] = event
    rows.seat[row] = seat
    rows.card[row] = -1 if card_number == NO_CARD else card_number
    engine.fill_event(tables, row, event, value)


@compiled(vectorised=True)
def write_events(tables: CommonTables, state: CommonState) -> None:
    """Write a round's events: the hands as dealt, then the log, then what is left of the stock.

    The events that take a card from the pack name every card once, in the order in which the pack lay.
    """
    view, rows, entries = state.visible, tables.events, local(_Entries).entries
    seat, dealt, stock = view.dealer, view.seats * engine.HAND_SIZE, state.pack_size - state.top
    for hand in range(view.seats):
        for place in range(hand * engine.HAND_SIZE, (hand + 1) * engine.HAND_SIZE):
            entries[unsigned(place)] = entry(engine.DEAL, seat, state.pack[unsigned(place)], 0)
        seat = seat_after(view, seat)
    for place in range(state.logged):
        entries[unsigned(dealt + place)] = state.log[place]
    for place in range(stock):
        entries[unsigned(dealt + state.logged + place)] = entry(engine.STOCK, NOBODY, state.pack[state.top + place], 0)
    start, size, match, index = rows.length, dealt + state.logged + stock, state.match, view.round_index
    # Round up to whole SIMD vectors, which is quicker. The next round overwrites the extra rows.
    for seq in range(size + _LANES - 1 & -_LANES):
        row = unsigned(start + seq)
        rows.match[row], rows.round[row], rows.seq[row] = match, index, seq
        _write_event(tables, row, entries[seq])
    rows.length += size


@compiled
def write_entries(tables: CommonTables, state: CommonState, entries: Ints) -> None:
    """Write a round's events just as a log has them."""
    rows = tables.events
    for seq in range(len(entries)):
        row = _new_row(rows, state)
        rows.seq[row] = seq
        _write_event(tables, row, entries[seq])
