"""The part of its state and of its tables that every game has."""

from dataclasses import dataclass
from typing import Any

from manpan.kernel.record import Array, Index, Ints, Record, Stream, array

MOST_SEATS = 5
NOBODY = -1
OVER = 0
"""The question of a round that has ended."""
CHART_SIDE = 32
CHARTS = 2

# A move and a log entry are each one integer.
CARD_BITS = (1 << 52) - 1
PLACE_SHIFT, KIND_SHIFT = 52, 58
SEAT_SHIFT, CARD_SHIFT, VALUE_SHIFT = 6, 9, 16
NO_CARD = 64


class CommonView(Record):
    """What the seat that is asked may know. A game adds `rules`, `board` and `history`."""

    question: int
    seat: Index
    hand: int
    seats: int
    dealer: int
    round_index: int
    match_rounds: int
    balance: Ints = array(MOST_SEATS)
    told: Index
    """How many entries `history`, the public part of the log, holds."""


class CommonState(Record):
    """The whole truth. A game adds `visible`, its view, and `log`."""

    match: int
    match_key: int
    hands: Ints = array(MOST_SEATS)
    pack: Ints = array(52)
    pack_size: int
    top: Index
    """The place in `pack` of the stock's top card."""
    opening_balance: Ints = array(MOST_SEATS)
    outcome: int
    winner: int
    points: int
    unpaid: int
    logged: Index


class Moves(Record):
    length: Index
    moves: Ints = array(95)


class Parameters(Record):
    """Room for any strategy's parameters; the strategy recasts it."""

    words: Ints = array(48)


class Chair(Record):
    """A player's place in the round loop."""

    parameters: Parameters
    dice: Stream
    built_in: bool
    """Then it need not be asked for a forced move."""
    charted: bool
    chart: Ints = array(CHARTS * CHART_SIDE**3, "i1")
    """By `chart_cell`: 1 for the bold answer, -1 for the safe one, 0 to ask the strategy."""


class Job(Record):
    """What the round loop is to play, and how far it has come."""

    seed: int
    last_match: int
    logged_matches: int
    first_logged_round: int
    last_round: int
    """Each match is left after this round."""
    rotating: bool
    in_match: bool
    chair_of: Ints = array(MOST_SEATS)
    label_of: Ints = array(MOST_SEATS)
    """By chair: its strategy's code in the seats table."""
    halted: bool
    """Set from another thread; compiled code cannot see Ctrl-C."""
    failed: bool
    """A user's strategy gave no legal move."""


@dataclass(frozen=True)
class Column(Array):
    nullable: bool = False
    """Negative means null."""
    money: bool = False


FLAG = "u1"
"""The kind of a true-or-false column; numba has no arrays of bool inside records."""

# Not powers of two, or the same row of every column would fall into one set of the processor's cache.
ROUND_ROWS, SEAT_ROWS, DECISION_ROWS, EVENT_ROWS = 50_064, 100_112, 50_064, 500_048


def column(length: int, kind: str = "i4", **more: Any) -> Any:
    return Column(length, kind, **more)


class Rows(Record):
    """A buffer of columns, which the engine fills and the Parquet writer takes as they are."""

    length: Index


class CommonRoundRows(Rows):
    match: Ints = column(ROUND_ROWS, "i8")
    round: Ints = column(ROUND_ROWS)
    dealer: Ints = column(ROUND_ROWS)
    outcome: Ints = column(ROUND_ROWS)
    winner: Ints = column(ROUND_ROWS, nullable=True)
    points: Ints = column(ROUND_ROWS, "i8")
    money: Ints = column(ROUND_ROWS, "i8", money=True)
    unpaid: Ints = column(ROUND_ROWS, "i8", money=True)
    bust: Ints = column(ROUND_ROWS)
    turns: Ints = column(ROUND_ROWS)


class CommonSeatRows(Rows):
    match: Ints = column(SEAT_ROWS, "i8")
    round: Ints = column(SEAT_ROWS)
    seat: Ints = column(SEAT_ROWS)
    strategy: Ints = column(SEAT_ROWS)
    net: Ints = column(SEAT_ROWS, "i8", money=True)
    balance: Ints = column(SEAT_ROWS, "i8", money=True)


class CommonDecisionRows(Rows):
    match: Ints = column(DECISION_ROWS, "i8")
    round: Ints = column(DECISION_ROWS)
    seq: Ints = column(DECISION_ROWS)
    seat: Ints = column(DECISION_ROWS)
    question: Ints = column(DECISION_ROWS)
    answer: Ints = column(DECISION_ROWS)


class CommonEventRows(Rows):
    match: Ints = column(EVENT_ROWS, "i8")
    round: Ints = column(EVENT_ROWS)
    seq: Ints = column(EVENT_ROWS, "i2")
    seat: Ints = column(EVENT_ROWS, "i1", nullable=True)
    event: Ints = column(EVENT_ROWS, "i1")
    card: Ints = column(EVENT_ROWS, "i1", nullable=True)


class ProbeRows(Rows):
    """Charted questions, with the money that each answer made."""

    match: Ints = column(ROUND_ROWS, "i8")
    cell: Ints = column(ROUND_ROWS)
    bold: Ints = column(ROUND_ROWS, "i8")
    safe: Ints = column(ROUND_ROWS, "i8")
