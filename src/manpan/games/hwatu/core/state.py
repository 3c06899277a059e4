"""What a round consists of, and what can happen in it."""

from enum import IntEnum

from manpan.engine.core.state import CommonState, CommonView
from manpan.kernel.record import Ints, Record, array

from ..settings.rules import Rules
from ..variant import HAND_SIZE, SEATS

TURNS = HAND_SIZE
OPPONENTS = SEATS - 1
UNCONDITIONAL = 1 << 52
"""The mission that names no cards. No captures ever hold it."""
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
    """An answer is logged under its move's own code."""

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
    """The arithmetic of a stop. A multiplier that does not apply is 1. Arrays are by loser, from the next seat on."""

    gukjin_as_pi: bool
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
    """A bit for each listed one that the winner holds. Likewise `baks`."""
    baks: Ints = array(OPPONENTS)
    merit: int
    """By which the readings of gukjin are compared."""
    shares: Ints = array(OPPONENTS)
    """Each loser's own points."""
    dokbak: int
    """The seat that pays every share, or NOBODY."""
    payments: Ints = array(OPPONENTS)
    """After dok-bak. These and `points` are also set by a fixed win."""
    points: int


class Mission(Record):
    """The round's mission."""

    cards: int
    """0 if there is none, or UNCONDITIONAL."""
    need: int
    points: int
    multiplier: int
    number: int
    """In the list `missions`, from 1; 0 if it is not from there."""


class Board(Record):
    """The public facts of one round. Short arrays are by seat."""

    carry: int
    floor: int
    buried: Ints = array(12)
    """The jokers under each month's ppeok."""
    gukjin: int
    """The `gukjin` setting, until a choice replaces it."""
    captured: Ints = array(SEATS)
    piles: Ints = array(SEATS)
    """The months in which each seat made a ppeok."""
    shown: Ints = array(SEATS)
    led: Ints = array(SEATS)
    """Every card that has left each hand."""
    passed: Ints = array(SEATS)
    """What lay on the floor whenever each seat played a card that captured nothing."""
    hand_size: Ints = array(SEATS)
    turns: Ints = array(SEATS)
    """Turns begun."""
    flips: Ints = array(SEATS)
    goes: Ints = array(SEATS)
    go_score: Ints = array(SEATS)
    last_go: Ints = array(SEATS)
    """Which of the round's goes was each seat's last, from 1."""
    counter_goes: Ints = array(SEATS)
    """Goes called after an opponent had called one."""
    shakes: Ints = array(SEATS)
    bombs: Ints = array(SEATS)
    counted_bombs: Ints = array(SEATS)
    ppeoks: Ints = array(SEATS)
    jjoks: Ints = array(SEATS)
    ttadaks: Ints = array(SEATS)
    sweeps: Ints = array(SEATS)
    steals: Ints = array(SEATS)
    side_payments: Ints = array(SEATS)
    """Won received."""
    played: int
    """This turn's card from the hand, until it is settled. Likewise `flipped`."""
    flipped: int
    claims: int
    bill: Bill
    """What stopping pays, worked out whenever a player may stop."""
    win_points: int
    """The points of a win that waits for push or settle."""
    win_outcome: int
    pushed: bool


class View(CommonView):
    rules: Rules
    continued: bool
    """The seat that is asked played on with a chongtong, which only it knows."""
    mission: Mission
    carry: int
    pot: int
    board: Board
    history: Ints = array(_LOG_SIZE)


class State(CommonState):
    visible: View
    continued: Ints = array(SEATS)
    log: Ints = array(_LOG_SIZE)
