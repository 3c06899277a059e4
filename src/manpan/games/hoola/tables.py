"""The columns that Hoola adds to the four tables. docs/tables.md explains each."""

from manpan.engine import columns
from manpan.engine.columns import DECISION_ROWS, EVENT_ROWS, ROUND_ROWS, SEAT_ROWS, column
from manpan.kernel.record import Ints


class RoundRows(columns.CommonRoundRows):
    hoola_multiplier: Ints = column(ROUND_ROWS)
    blast_multiplier: Ints = column(ROUND_ROWS)
    sole_payer: Ints = column(ROUND_ROWS, nullable=True)
    sole_payer_multiplier: Ints = column(ROUND_ROWS, since=2, earlier=1)


class SeatRows(columns.CommonSeatRows):
    cards: Ints = column(SEAT_ROWS)
    total: Ints = column(SEAT_ROWS)
    sevens: Ints = column(SEAT_ROWS)
    registered_turn: Ints = column(SEAT_ROWS)
    sets: Ints = column(SEAT_ROWS)
    runs: Ints = column(SEAT_ROWS)
    lone_sevens: Ints = column(SEAT_ROWS)
    layoffs: Ints = column(SEAT_ROWS)
    claims: Ints = column(SEAT_ROWS)
    passes: Ints = column(SEAT_ROWS)
    turns_lost: Ints = column(SEAT_ROWS)
    base: Ints = column(SEAT_ROWS)
    unregistered_multiplier: Ints = column(SEAT_ROWS)
    seven_multiplier: Ints = column(SEAT_ROWS)
    stop_bak_multiplier: Ints = column(SEAT_ROWS)
    penalty: Ints = column(SEAT_ROWS, "i8")


class DecisionRows(columns.CommonDecisionRows):
    turn: Ints = column(DECISION_ROWS)
    total: Ints = column(DECISION_ROWS)
    cards: Ints = column(DECISION_ROWS)
    fewest_cards: Ints = column(DECISION_ROWS)
    stock: Ints = column(DECISION_ROWS)


class EventRows(columns.CommonEventRows):
    meld: Ints = column(EVENT_ROWS, "i1")
    total: Ints = column(EVENT_ROWS, "i2")
    points: Ints = column(EVENT_ROWS, "i8")


class Tables(columns.CommonTables):
    rounds: RoundRows
    seats: SeatRows
    decisions: DecisionRows
    events: EventRows
