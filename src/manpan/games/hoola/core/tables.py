"""The columns that Hoola adds to the four tables. docs/reference/tables.md explains each."""

from manpan.engine.core import columns
from manpan.engine.core.columns import (
    DECISION_ROWS,
    EVENT_ROWS,
    MEDIUM,
    ROUND_ROWS,
    SEAT_ROWS,
    SMALL,
    bonus_flags,
    column,
)
from manpan.kernel.record import Ints


class RoundRows(columns.CommonRoundRows):
    hoola_multiplier: Ints = column(ROUND_ROWS, MEDIUM)
    blast_multiplier: Ints = column(ROUND_ROWS, MEDIUM)
    sole_payer: Ints = column(ROUND_ROWS, SMALL, nullable=True)
    sole_payer_multiplier: Ints = column(ROUND_ROWS, MEDIUM)
    bonus: Ints = bonus_flags(ROUND_ROWS)


class SeatRows(columns.CommonSeatRows):
    cards: Ints = column(SEAT_ROWS, SMALL)
    total: Ints = column(SEAT_ROWS, MEDIUM)
    sevens: Ints = column(SEAT_ROWS, SMALL)
    registered_turn: Ints = column(SEAT_ROWS, SMALL)
    sets: Ints = column(SEAT_ROWS, SMALL)
    runs: Ints = column(SEAT_ROWS, SMALL)
    lone_sevens: Ints = column(SEAT_ROWS, SMALL)
    layoffs: Ints = column(SEAT_ROWS, SMALL)
    claims: Ints = column(SEAT_ROWS, SMALL)
    passes: Ints = column(SEAT_ROWS, SMALL)
    turns_lost: Ints = column(SEAT_ROWS, SMALL)
    base: Ints = column(SEAT_ROWS, MEDIUM)
    unregistered_multiplier: Ints = column(SEAT_ROWS, MEDIUM)
    seven_multiplier: Ints = column(SEAT_ROWS)
    stop_bak_multiplier: Ints = column(SEAT_ROWS, MEDIUM)
    penalty: Ints = column(SEAT_ROWS, "i8")
    own_bonus: Ints = bonus_flags(SEAT_ROWS)


class DecisionRows(columns.CommonDecisionRows):
    turn: Ints = column(DECISION_ROWS, SMALL)
    total: Ints = column(DECISION_ROWS, MEDIUM)
    cards: Ints = column(DECISION_ROWS, SMALL)
    fewest_cards: Ints = column(DECISION_ROWS, SMALL)
    stock: Ints = column(DECISION_ROWS, SMALL)


class EventRows(columns.CommonEventRows):
    meld: Ints = column(EVENT_ROWS, SMALL)
    total: Ints = column(EVENT_ROWS, MEDIUM)
    points: Ints = column(EVENT_ROWS, "i8")


class Tables(columns.CommonTables):
    rounds: RoundRows
    seats: SeatRows
    decisions: DecisionRows
    events: EventRows
