"""What a round of Matgo consists of, and what can happen in it."""

from enum import IntEnum

from manpan.engine.state import CommonState, CommonView
from manpan.games.matgo.rules import Rules
from manpan.kernel.record import Ints, Record, array

HAND_SIZE = TURNS = 10
FLOOR_SIZE = 8
UNCONDITIONAL = 1 << 52
"""The mission that names no cards. No captures ever hold it."""
_LOG_SIZE = 208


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
    """The arithmetic of a stop. A multiplier that does not apply is 1."""

    gukjin_as_pi: bool
    score: int
    go_bonus: int
    mission_bonus: int
    go_multiplier: int
    shake_multiplier: int
    bomb_multiplier: int
    pibak_multiplier: int
    gwangbak_multiplier: int
    meongbak_multiplier: int
    gobak_multiplier: int
    mission_multiplier: int
    mission_card_multiplier: int
    continue_multiplier: int
    counter_go_multiplier: int
    combinations: int
    """A bit for each listed one that the winner holds. Likewise `baks`."""
    baks: int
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
    """The public facts of one round. Arrays of two are by seat."""

    carry: int
    floor: int
    buried: Ints = array(12)
    """The jokers under each month's ppeok."""
    gukjin: int
    """The `gukjin` setting, until a choice replaces it."""
    captured: Ints = array(2)
    piles: Ints = array(2)
    """The months in which each seat made a ppeok."""
    shown: Ints = array(2)
    led: Ints = array(2)
    """Every card that has left each hand."""
    passed: Ints = array(2)
    """What lay on the floor whenever each seat played a card that captured nothing."""
    hand_size: Ints = array(2)
    turns: Ints = array(2)
    """Turns begun."""
    flips: Ints = array(2)
    goes: Ints = array(2)
    go_score: Ints = array(2)
    counter_goes: Ints = array(2)
    """Goes called after an opponent had called one."""
    shakes: Ints = array(2)
    bombs: Ints = array(2)
    counted_bombs: Ints = array(2)
    ppeoks: Ints = array(2)
    jjoks: Ints = array(2)
    ttadaks: Ints = array(2)
    sweeps: Ints = array(2)
    steals: Ints = array(2)
    side_payments: Ints = array(2)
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
    continued: Ints = array(2)
    log: Ints = array(_LOG_SIZE)
