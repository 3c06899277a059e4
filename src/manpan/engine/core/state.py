"""The fields that every game's state and view have."""

from typing import TYPE_CHECKING, Self

from manpan.engine.settings.stakes import GameRules
from manpan.kernel.record import Index, Ints, Record, array

MOST_SEATS = 5
MOST_MOVES = 95
"""The most legal moves that one question can have."""
NOBODY = -1
OVER = 0
"""The value of `question` once the round has ended."""


class CommonView(Record):
    """What the seat that is asked may know: every public fact, and its own hand."""

    question: int
    seat: Index
    hand: int
    seats: int
    dealer: int
    round_index: int
    match_rounds: int
    balance: Ints = array(MOST_SEATS)
    opening_balance: Ints = array(MOST_SEATS)
    """Each seat's balance when the round was dealt."""
    refills_used: Ints = array(MOST_SEATS)
    wins_before: Ints = array(MOST_SEATS)
    losses_before: Ints = array(MOST_SEATS)
    """Each seat's wins, and its losses, in a row before this round. A round without a winner leaves both alone."""
    history_length: Index
    """How many entries `history`, the public part of the log, holds."""

    if TYPE_CHECKING:  # Each game declares these, with its own types and sizes.
        rules: GameRules
        history: Ints


class CommonState(Record):
    """Everything about a match in play, including the hidden cards."""

    match: int
    match_key: int
    hands: Ints = array(MOST_SEATS)
    pack: Ints = array(52)
    pack_size: int
    top: Index
    """The index in `pack` of the stock's top card."""
    bankroll: Ints = array(MOST_SEATS)
    """Each seat's own bankroll, or 0 to use the `bankroll` setting."""
    refill: Ints = array(MOST_SEATS)
    """The refill that each seat got before this round, in won. It is already part of `opening_balance`."""
    outcome: int
    winner: int
    points: int
    unpaid: int
    fee: int
    logged: Index

    if TYPE_CHECKING:  # Each game declares these too.
        visible: CommonView
        log: Ints

    @classmethod
    def under(cls, rules: GameRules, seats: int, match_rounds: int) -> Self:
        state = cls.new()
        state.visible.rules, state.visible.seats, state.visible.match_rounds = rules, seats, match_rounds
        return state


class Moves(Record):
    length: Index
    moves: Ints = array(MOST_MOVES)
