"""The records of the practice loop, which plays the rounds that the net learns from (`templates/practice.py`)."""

from manpan.engine.core.control import Control
from manpan.engine.learning.records import MOST_OPTIONS, WIDTH, Layers, Mind, Position, Sketch
from manpan.kernel.record import Floats, Record, array

HORIZON = 3
"""How many of the seat's own turns are played after a rival move, to compare it with the move that was chosen."""
MOST_STEPS = MOST_EXAMPLES = 256
"""The most steps and examples that are kept from one round. Any more are left out."""
MOST_CHOICES = 64


class Drill(Record):
    """One training thread's orders: which rounds of a batch it plays, and how it plays them."""

    control: Control
    learner: int
    """The address of the `Learner`, which all threads share."""
    first_round: int
    part: int
    """This thread's number. Of a batch's rounds it plays number `part`, then `part + parts`, and so on."""
    parts: int
    opposed: bool
    """Whether the learner has one seat and a fixed opponent has the others. If not, the learner plays itself."""
    pairing: bool
    """Whether a rival move is played beside each chosen move, on the same hidden cards."""
    short_stacks: float
    """The share of rounds in which one seat starts with a reduced balance."""
    seat: int
    """The learner's seat in this round, or NOBODY if the learner plays every seat."""
    usual_stake: float
    """What is at stake before this round's deal, in points. An example's weight depends on its stake over this one."""


class Step(Record):
    """One decision of the learner's in a practice round. Values are in points."""

    seat: int
    turn: int
    banked: float
    """The seat's net gain in this round before the decision."""
    win: float
    """The best option's expected win. Likewise, `loss` is its expected loss."""
    loss: float
    position: Position
    """The position after the option that was taken. Its scales are 0 if that option ended the round."""
    explored: bool
    planned: bool
    rival: Position
    """The position after a rival move, which is played too for comparison. Its `win_scale` is 0 if there was none."""
    ahead: Floats = array(HORIZON, "f8")
    """The seat's net gain plus its position's value, at each of its next turns after the rival move."""


class Example(Record):
    """One training example: a position, its activations, and the gradient of its error at each layer."""

    layers: Layers
    first: Floats = array(WIDTH, "f4")
    last: Floats = array(WIDTH, "f4")
    """The gradient for LAST_ROW, in that row's layout."""
    position: Position


class Choice(Record):
    """One question that the policy learns from, with the teacher's opinion of each of its `length` moves."""

    sketch: Sketch
    length: int
    slots: int
    """How many of each move's slots the sketch fills."""
    losses: Floats = array(MOST_OPTIONS, "f4")
    """How much each move loses against the best, as a share of what is at stake."""
    weight: float


class Lesson(Record):
    """The rules of one practice round, as a `Mind`, and how many examples or choices the round gave.

    Each round's examples lie in their own row of the batch's array, so no sum depends on which thread played the round.
    """

    mind: Mind
    length: int
