"""What the practice loop is told, and what it notes as it plays."""

from manpan.engine.core.control import Control
from manpan.engine.learning.records import SLOTS, WIDTH, Layers, Mind, Position
from manpan.kernel.record import Floats, Ints, Record, array

HORIZON = 3
"""The turns for which a rival move is followed."""
MOST_STEPS = MOST_EXAMPLES = 256
"""Of one round. Any more are left out."""


class Drill(Record):
    """What one thread is to practise."""

    control: Control
    learner: int
    """An address."""
    first_round: int
    part: int
    """It plays every so many of a batch's rounds, from this one."""
    parts: int
    opposed: bool
    pairing: bool
    """Whether rival moves are tried."""
    short_stacks: float
    """The share of rounds that somebody starts with little money."""
    seat: int
    """In this round: the learner's, or NOBODY for all."""
    usual_stake: float


class Step(Record):
    """One choice of the learner's. Values are in points."""

    seat: int
    turn: int
    banked: float
    """What the seat had been paid in this round by then."""
    win: float
    """Of the best option."""
    loss: float
    position: Position
    """Of the option taken. Its scales are 0 if that ended the round."""
    explored: bool
    planned: bool
    rival: Position
    """Its scales are 0 if none was tried."""
    ahead: Floats = array(HORIZON, "f8")
    """How the seat stood at its next turns after the rival."""


class Example(Record):
    """A position, and the gradient of its error at each layer."""

    layers: Layers
    first: Floats = array(WIDTH, "f4")
    last: Floats = array(WIDTH, "f4")
    """Laid out as LAST_ROW is."""
    rows: Ints = array(SLOTS, "u2")


class Lesson(Record):
    """One round's examples lie in a row of their own, so no sum depends on which thread played it."""

    mind: Mind
    length: int
