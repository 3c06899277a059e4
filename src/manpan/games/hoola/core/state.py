"""What a round of Hoola consists of, and what can happen in it."""

from enum import IntEnum

from manpan.engine.core.state import MOST_SEATS, CommonState, CommonView
from manpan.games.hoola.settings.rules import Rules
from manpan.kernel.record import Ints, Record, array

HAND_SIZE = 7
MOST_MELDS = 20
"""The table can hold at most four lone sevens and sixteen melds of three."""
# Each card is drawn, discarded and laid at most once, and each discard is passed by at most four players.
_PUBLIC_EVENTS, _EVENTS = 3 * 52 + 4, 7 * 52 + 4


class Question(IntEnum):
    NONE = 0
    CLAIM = 1
    DRAW = 2
    STOP = 3
    """The start of a turn at which a stop is allowed."""
    LAY = 4


class Move(IntEnum):
    NONE = 0
    CLAIM = 1
    PASS = 2
    DRAW = 3
    STOP = 4
    BLAST = 5
    MELD = 6
    ADD = 7
    DISCARD = 8


class Event(IntEnum):
    """The kinds of log entry. An answer is logged under the same code as its `Move`, with an entry for each card."""

    DEAL = 0
    CLAIM = 1
    PASS = 2
    DRAW = 3
    STOP = 4
    BLAST = 5
    MELD = 6
    ADD = 7
    DISCARD = 8
    STOCK = 9
    UPCARD = 10
    WIN = 11
    VOID = 12


class Outcome(IntEnum):
    OUT = 0
    HOOLA = 1
    STOP = 2
    STOP_FAILED = 3
    BLAST = 4
    STOCK_END = 5
    VOID = 6


class Bill(Record):
    """The arithmetic of a settlement, by seat. A multiplier that does not apply is 1."""

    base: Ints = array(MOST_SEATS)
    unregistered_multiplier: Ints = array(MOST_SEATS)
    seven_multiplier: Ints = array(MOST_SEATS)
    stop_bak_multiplier: Ints = array(MOST_SEATS)
    bonuses: Ints = array(MOST_SEATS)
    """A bit for each entry of the `bonuses` setting that applies to the seat."""
    penalty: Ints = array(MOST_SEATS)
    hoola_multiplier: int
    blast_multiplier: int
    sole_payer: int
    sole_payer_multiplier: int


class Board(Record):
    """The public facts of one round. The first three arrays have an item for each meld, and the rest for each seat."""

    melds: Ints = array(MOST_MELDS)
    ends: Ints = array(MOST_MELDS)
    """The cards that each meld accepts."""
    meld_owners: Ints = array(MOST_MELDS)
    meld_count: int
    run_ends: int
    """The cards that some run or lone seven accepts.

    Likewise, `set_ends` has those that some set accepts. Both are exact only for cards that are still in play.
    """
    set_ends: int
    exposed: int
    """Every card that has been laid or discarded."""
    stock_size: int
    offered: int
    """The discard that may be claimed."""
    discarder: int
    claimed_from: int
    """The seat whose discard was claimed in this turn, or NOBODY."""
    fresh: bool
    """Whether the seat that is moving was unregistered when this turn began. If so, going out now is a hoola."""
    last_discard: Ints = array(MOST_SEATS)
    hand_size: Ints = array(MOST_SEATS)
    turns: Ints = array(MOST_SEATS)
    """How many turns each seat has begun."""
    registered_turn: Ints = array(MOST_SEATS)
    """The turn in which each seat registered, or 0 if it has not."""
    sets: Ints = array(MOST_SEATS)
    runs: Ints = array(MOST_SEATS)
    lone_sevens: Ints = array(MOST_SEATS)
    layoffs: Ints = array(MOST_SEATS)
    claims: Ints = array(MOST_SEATS)
    turns_lost: Ints = array(MOST_SEATS)


class View(CommonView):
    rules: Rules
    board: Board
    history: Ints = array(_PUBLIC_EVENTS)


class State(CommonState):
    visible: View
    passes: Ints = array(MOST_SEATS)
    bill: Bill
    log: Ints = array(_EVENTS)
