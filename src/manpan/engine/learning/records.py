"""The shapes of the two nets, and the records that they work on.

The value net values a position. A position is described by SLOTS categorical inputs, and under unusual rules by up to
SLOTS more. Each input picks one row of a table of weights. The sum of those rows is the first layer, which has WIDTH
units. A second layer of NARROW units follows, and then two outputs. These are the logarithms of the points that the
seat will win and will lose, each divided by a known scale.

The policy net ranks the moves at a question, from a much cheaper sketch. It sums a few rows for the question and
MOVE_SLOTS rows for each move, in one layer of POLICY_WIDTH units. A move's score is a weighted sum of those units.

An imitation is a policy that was fitted to other players' answers. It also sums a few rows for each move's traits: the
plain facts that people go by, and at a weighty question the value net's opinion.
"""

from typing import TYPE_CHECKING, Any, cast

import numpy as np
from numpy.typing import NDArray

from manpan.kernel.record import Floats, Index, Ints, Record, array

WIDTH, NARROW, SLOTS = 128, 32, 64
UNIT_BITS = 10
"""A weight is a whole number of 1/1024ths."""
POINT_BITS = 16
"""A position's value is a whole number of 1/65536ths of a point."""
FEE_BITS = 14

# The rows of the table of weights. Row 0 stays zero, for a slot that is not in use.
BIAS_ROW = 1
SECOND_LAYER = 2
LAST_ROW = SECOND_LAYER + NARROW
"""A row in four parts of NARROW numbers each.

They are the second layer's biases, the win output's weights, the loss output's weights, and the two outputs' biases.
"""
RULE_ROWS, ROWS_A_SETTING, MOST_SETTINGS = 64, 8, 96
INPUT_ROWS = RULE_ROWS + ROWS_A_SETTING * MOST_SETTINGS
ROWS = 16_384

POLICY_WIDTH, QUESTION_SLOTS, MOVE_SLOTS = 64, 32, 6
TRAIT_SLOTS = 4
OPINION_SLOT = MOVE_SLOTS + TRAIT_SLOTS
IMITATION_SLOTS = OPINION_SLOT + 2
OPINION_ROWS, TRAIT_ROWS, POLICY_ROWS = ROWS, ROWS + 1024, ROWS + 8192
"""The first rows for the value net's opinion and for a game's traits, and the size of the policy's table."""
POLICY_BITS = 8
"""A weight of the policy is a whole number of 1/256ths. Its table has the same bias row and rows for settings."""
SCORE_ROW, MARGIN_ROW = 2, 3
"""The weights of a move's score, and a row whose first number is the margin within which a move counts as close."""
TRUST_ROW = 4
"""In an imitation, for each question: the score that a move gains if the value net puts it a whole stake ahead."""

MOST_OPTIONS = 32
KINDS_OF_LUCK = 8


class Net(Record):
    """The weights that play, as integers."""

    table: Ints = array((ROWS, WIDTH), "i2")
    pairs: Ints = array((WIDTH // 2, 2 * NARROW), "i2")
    """A copy of the second layer, arranged by pairs of first-layer units. Likewise, `last` is a copy of LAST_ROW."""
    last: Ints = array((4, NARROW), "i4")
    policy: Ints = array((POLICY_ROWS, POLICY_WIDTH), "i2")
    """All zeros in weights that have no policy. The value net then weighs every move."""


POLICY_OFFSET: int = cast(Any, Net.dtype.fields)["policy"][1]


def arrange(net: Net) -> None:
    """Bring `net.pairs` and `net.last` up to date with the table."""
    table: NDArray[np.int16] = np.asarray(net.table)
    net["pairs"] = table[SECOND_LAYER:LAST_ROW].reshape(NARROW, -1, 2).swapaxes(0, 1).reshape(-1, 2 * NARROW)
    net["last"] = table[LAST_ROW].reshape(4, NARROW).astype(np.int32) << np.array([[UNIT_BITS], [0], [0], [UNIT_BITS]])


def net_of(table: NDArray[np.int16], policy: NDArray[np.int16]) -> Net:
    net = Net.aligned()
    net["table"], net["policy"] = table, policy
    arrange(net)
    return net


class Slots(Record):
    """A net's inputs: a row of weights for each slot."""

    slot: Index
    """The next slot for `note` to fill. `first_row` is the first of that slot's rows."""
    first_row: int

    if TYPE_CHECKING:  # Each subclass declares this, with its own size.
        rows: Ints


class Position(Slots):
    """What one seat knows, encoded as the value net's inputs."""

    rows: Ints = array(SLOTS, "u2")
    extras: Ints = array(SLOTS, "u2")
    """The inputs that only unusual rules give, in any order. The first `extra_count` are in use."""
    extra_count: Index
    win_scale: float
    """A rough size for a win, in points, with every multiplier that is already known.

    The net's output is multiplied by it, so the net need only learn the rest. `loss_scale` does the same for a loss.
    """
    loss_scale: float


class Sketch(Slots):
    """A question and its moves, encoded as the policy's inputs."""

    rows: Ints = array(QUESTION_SLOTS, "u2")
    moves: Ints = array((MOST_OPTIONS, IMITATION_SLOTS), "u2")
    table: int
    """The address of the policy's weights, so that rows can be fetched as soon as they are known."""
    doubts: int
    """A bit for each move that the value net must weigh, because it hangs on something that the sketch leaves out."""
    caution: int
    """By how many halves the margin is widened, because much is at stake or the policy often errs at such questions."""
    question: int
    leads: Ints = array(MOST_OPTIONS, "i2")
    """For an imitation: how far the value net puts each move ahead of the best other, in 1/256ths of the stake."""


class Options(Record):
    """The moves worth weighing at a question, each with the position that it leads to."""

    length: int
    turn: int
    """How many turns the seat has had. It lets two lines of play be compared at the same turn."""
    moves: Ints = array(MOST_OPTIONS)
    rows: Ints = array((MOST_OPTIONS, SLOTS), "u2")
    extras: Ints = array((MOST_OPTIONS, SLOTS), "u2")
    extra_counts: Ints = array(MOST_OPTIONS)
    win_scales: Floats = array(MOST_OPTIONS, "f8")
    loss_scales: Floats = array(MOST_OPTIONS, "f8")
    planned: Ints = array(MOST_OPTIONS)
    """Set if the position lies several of the seat's own moves ahead. It is offered again when play gets there."""
    wins: Ints = array(MOST_OPTIONS)
    """At first, the part of each option's value that is certain. `weigh` then adds the net's expected win."""
    losses: Ints = array(MOST_OPTIONS)
    best: int


class Mind(Record):
    """A learned player as compiled code takes it: its parameters, its net's address, and the rules that it plays under.

    `weights.mind_under` makes one. It travels in a slot's `Parameters`, as any strategy's parameters do.
    """

    rollouts: int
    doubt: float
    mistakes: float
    handicap: float
    bias: float
    endgame: int
    inputs_version: int
    fee: int
    """The share of a win that the house takes, in 1/16384ths. The net itself values a win before the fee."""
    net: int
    """The address of the `Net`."""
    context_length: int
    context: Ints = array(1 + MOST_SETTINGS, "u2")
    """The rows that are added to every position: the bias, and those of the settings that are not at their defaults."""


class Layers(Record):
    """The activations of both layers for one position."""

    first: Ints = array(WIDTH, "i2")
    second: Ints = array(NARROW, "i4")


class Learner(Record):
    """The weights that are trained, as floats, with the optimiser's state. The `Net` is a rounded copy of them."""

    table: Floats = array((ROWS, WIDTH), "f4")
    squares: Floats = array((ROWS, WIDTH), "f4")
    gradient: Floats = array((ROWS, WIDTH), "f4")
    updates: Ints = array(ROWS, "i4")
    haste: Floats = array(ROWS, "f4")
    """The factor on each row's learning rate."""
    touched: Ints = array(ROWS, "i4")
    policy: Floats = array((POLICY_ROWS, POLICY_WIDTH), "f4")
    policy_squares: Floats = array(POLICY_ROWS, "f4")
    """For each row of the policy, a slowly fading sum of its squared gradients."""
