"""The records with which a round is retraced from a log, and the reasons why that can fail."""

from enum import IntEnum

from manpan.base.text import Text
from manpan.engine.core.columns import ROOM_FOR_A_ROUND
from manpan.engine.core.state import MOST_SEATS
from manpan.kernel.record import Ints, Record, array

UNSTATED = -(2**62)
"""Stands for a figure that the log does not give. The round before, or else the engine, then supplies it."""
UNCONDITIONAL_MISSION = -1
MOST_FORKS = 32


class Fault(IntEnum):
    """Why a round cannot be replayed. Up to BAD_DEAL, its cards cannot be trusted either."""

    NONE = 0
    NO_EVENTS = 1
    MISSING_CARD = 2
    REPEATED_CARD = 3
    FOREIGN_CARD = 4
    BAD_DEAL = 5
    ILLEGAL_MOVE = 6
    CUT_SHORT = 7
    LEFT_OVER = 8
    STRAY_EVENT = 9


FAULTS = {
    "no_events": Text("The round has no events", "이벤트가 없는 판"),
    "missing_card": Text("An event lacks its card", "패가 빠진 이벤트"),
    "repeated_card": Text("A card comes twice", "같은 패가 두 번 나옴"),
    "foreign_card": Text("A card is not in the pack of these rules", "이 규칙에서 쓰지 않는 패"),
    "bad_deal": Text("A seat is dealt too many cards or too few", "나눠 준 패의 장수가 맞지 않음"),
    "illegal_move": Text("A move is illegal, or out of turn", "규칙이나 차례에 어긋나는 수"),
    "cut_short": Text("The events end before the round does", "판이 끝나기 전에 이벤트가 끊김"),
    "left_over": Text("The events go on after the round has ended", "판이 끝난 뒤에도 이벤트가 이어짐"),
    "stray_event": Text("An event does not follow from the play", "진행과 맞지 않는 이벤트"),
}


class LoggedRound(Record):
    """What a log says of one round. Any figure after `end` may be UNSTATED."""

    match: int
    round: int
    first: int
    end: int
    """The round's entries are `log[first:end]`."""
    dealer: int
    carry: int
    mission: int
    """A listed mission's number from 1, or UNCONDITIONAL_MISSION. It counts only if no entry names the mission."""
    pushed: int
    outcome: int
    winner: int
    points: int
    net: Ints = array(MOST_SEATS)
    balance: Ints = array(MOST_SEATS)
    refill: Ints = array(MOST_SEATS)
    # Retracing fills in the rest, and the dealer.
    fault: int
    at: int
    """The place among the round's entries at which the fault showed."""
    hands: Ints = array(MOST_SEATS)


class Trace(Record):
    """The moves of a round that was retraced, and the search that found them."""

    length: int
    moves: Ints = array(ROOM_FOR_A_ROUND)
    drawn: int
    """How many cards of the pack were dealt or drawn."""
    unknown: int
    """How many cards at the bottom of the pack the log does not show. They are put there in card order."""
    answer_count: int
    answers: Ints = array(ROOM_FOR_A_ROUND)
    """The round's entries that record answers. `places` has the place of each among all its entries."""
    places: Ints = array(ROOM_FOR_A_ROUND)
    forks: int
    """The questions at which several moves fitted the log. At each, `taken` picks one of the `ways`."""
    ways: Ints = array(MOST_FORKS)
    taken: Ints = array(MOST_FORKS)
