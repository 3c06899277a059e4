"""What a round consists of, and what can happen in it."""

from enum import IntEnum

from manpan.engine.core.state import CommonState, CommonView
from manpan.kernel.record import Ints, Record, array

from ..settings.rules import Rules
from ..variant import HAND_SIZE, SEATS

TURNS = HAND_SIZE
OPPONENTS = SEATS - 1
UNCONDITIONAL = 1 << 52
"""The value of `Mission.cards` for an unconditional mission. It is a bit that no card has, so no captures hold it."""
_LOG_SIZE = 208 if SEATS == 2 else 400


class Question(IntEnum):
    NONE = 0
    LEAD = 1
    TAKE = 2
    GO = 3
    GUKJIN = 4
    CHONGTONG = 5
    PUSH = 6


class Move(IntEnum):
    NONE = 0
    PLAY = 1
    SHAKE = 2
    BOMB = 3
    FLIP = 4
    TAKE = 5
    GO = 6
    STOP = 7
    ANIMAL = 8
    PI = 9
    CONTINUE = 10
    PUSH = 11
    SETTLE = 12


class Event(IntEnum):
    """The kinds of log entry. An answer is logged under the same code as its `Move`."""

    DEAL = 0
    PLAY = 1
    SHAKE = 2
    BOMB = 3
    SPEND_FLIP = 4
    TAKE = 5
    GO = 6
    STOP = 7
    ANIMAL = 8
    PI = 9
    CONTINUE = 10
    PUSH = 11
    SETTLE = 12
    STOCK = 13
    FLOOR = 14
    FLIP = 15
    DRAW = 16
    MISSION = 17
    SHOW = 18
    JJOK = 19
    PPEOK = 20
    TTADAK = 21
    SWEEP = 22
    PILE = 23
    STEAL = 24
    SIDE_PAYMENT = 25
    WIN = 26
    NAGARI = 27
    VOID = 28


class Outcome(IntEnum):
    STOP = 0
    NAGARI = 1
    CHONGTONG = 2
    THREE_PPEOK = 3
    FLOOR_FOUR = 4
    VOID = 5


class MissionKind(IntEnum):
    NONE = 0
    CONDITIONAL = 1
    UNCONDITIONAL = 2


class Bill(Record):
    """The arithmetic of a stop: every term and factor of its points, and who pays them.

    A multiplier that does not apply is 1. Arrays have an item for each loser, starting with the seat after the winner.
    """

    gukjin_as_pi: bool
    losers_gukjin_as_pi: Ints = array(OPPONENTS, "u1")
    score: int
    go_bonus: int
    mission_bonus: int
    go_multiplier: int
    shake_multiplier: int
    bomb_multiplier: int
    pibak_multiplier: Ints = array(OPPONENTS)
    gwangbak_multiplier: Ints = array(OPPONENTS)
    meongbak_multiplier: int
    gobak_multiplier: Ints = array(OPPONENTS)
    mission_multiplier: int
    mission_card_multiplier: int
    continue_multiplier: int
    counter_go_multiplier: int
    combinations: int
    """A bit for each entry of the `combinations` setting that the winner holds."""
    baks: Ints = array(OPPONENTS)
    """For each loser, a bit for each entry of the `baks` setting that applies."""
    bonuses: Ints = array(OPPONENTS)
    """For each loser, a bit for each entry of the `bonuses` setting that applies."""
    points_before_bonuses: int
    merit: int
    """The number by which the two readings of gukjin are compared. The winner takes the higher."""
    shares: Ints = array(OPPONENTS)
    """The points that each loser owes before dok-bak."""
    dokbak: int
    """The seat that pays every loser's share, or NOBODY."""
    payments: Ints = array(OPPONENTS)
    """The points that each loser owes after dok-bak. A fixed win sets only these and `points`."""
    points: int


class Mission(Record):
    """The round's mission."""

    cards: int
    """The cards that the mission names. It is 0 if there is no mission, or UNCONDITIONAL."""
    need: int
    points: int
    multiplier: int
    number: int
    """The mission's number in the `missions` setting, from 1, or 0 if it is not from that list."""


class Board(Record):
    """The public facts of one round. Every array but `buried` has an item for each seat."""

    carry: int
    floor: int
    buried: Ints = array(12)
    """The jokers under each month's ppeok."""
    gukjin: int
    """How gukjin counts. It is the `gukjin` setting, until a player's choice replaces it."""
    captured: Ints = array(SEATS)
    piles: Ints = array(SEATS)
    """The months in which each seat made a ppeok."""
    shown: Ints = array(SEATS)
    led: Ints = array(SEATS)
    """Every card that has left each seat's hand."""
    passed: Ints = array(SEATS)
    """The cards that lay on the floor whenever each seat played a card that matched none of them."""
    hand_size: Ints = array(SEATS)
    turns: Ints = array(SEATS)
    """How many turns each seat has begun."""
    flips: Ints = array(SEATS)
    goes: Ints = array(SEATS)
    go_score: Ints = array(SEATS)
    last_go: Ints = array(SEATS)
    """The number of each seat's last go among all the goes of the round, from 1."""
    counter_goes: Ints = array(SEATS)
    """How many goes each seat called after an opponent had called one."""
    shakes: Ints = array(SEATS)
    bombs: Ints = array(SEATS)
    counted_bombs: Ints = array(SEATS)
    ppeoks: Ints = array(SEATS)
    jjoks: Ints = array(SEATS)
    ttadaks: Ints = array(SEATS)
    sweeps: Ints = array(SEATS)
    steals: Ints = array(SEATS)
    side_payments: Ints = array(SEATS)
    """What each seat has received in side payments, in won."""
    played: int
    """The card played from the hand in this turn, until it is settled.

    Likewise, `flipped` is the card from the stock.
    """
    flipped: int
    claims: int
    """How many steals this turn has earned so far."""
    bill: Bill
    """What stopping pays, worked out whenever a player may stop."""
    win_points: int
    """The points of a win whose winner has yet to push or settle."""
    win_outcome: int
    pushed: bool


class View(CommonView):
    rules: Rules
    continued: bool
    """Whether the seat that is asked played on with a chongtong. No other seat knows this."""
    mission: Mission
    carry: int
    pot: int
    board: Board
    history: Ints = array(_LOG_SIZE)


class State(CommonState):
    visible: View
    continued: Ints = array(SEATS)
    log: Ints = array(_LOG_SIZE)
