"""The part of its state and of its tables that every game has."""

from typing import TYPE_CHECKING, Self

from manpan.engine.settings.stakes import GameRules
from manpan.kernel.record import Index, Ints, Record, array

MOST_SEATS = 5
MOST_MOVES = 95
"""Legal moves at one question."""
NOBODY = -1
OVER = 0
"""The question of a round that has ended."""


class CommonView(Record):
    """What the seat that is asked may know."""

    question: int
    seat: Index
    hand: int
    seats: int
    dealer: int
    round_index: int
    match_rounds: int
    balance: Ints = array(MOST_SEATS)
    opening_balance: Ints = array(MOST_SEATS)
    """As the round was dealt."""
    refills_used: Ints = array(MOST_SEATS)
    history_length: Index
    """How many entries `history`, the public part of the log, holds."""

    if TYPE_CHECKING:  # Each game declares these, with its own kinds and sizes.
        rules: GameRules
        history: Ints


class CommonState(Record):
    """The whole truth."""

    match: int
    match_key: int
    hands: Ints = array(MOST_SEATS)
    pack: Ints = array(52)
    pack_size: int
    top: Index
    """The place in `pack` of the stock's top card."""
    bankroll: Ints = array(MOST_SEATS)
    """0 for the setting's."""
    refill: Ints = array(MOST_SEATS)
    """Won received before this round, and so part of its `opening_balance`."""
    outcome: int
    winner: int
    points: int
    unpaid: int
    fee: int
    logged: Index

    if TYPE_CHECKING:  # Likewise.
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
