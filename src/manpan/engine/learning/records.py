"""The net's shape, and the records that it works on.

A position is described by up to SLOTS categorical inputs, each of which picks one row of a table of weights. The sum of
those rows is the first layer, which has WIDTH units. A second layer of NARROW units follows, and then two outputs.
These are the logarithms of the points that the seat will win and will lose, each divided by a known scale.
"""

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
ROWS = 12_288

MOST_OPTIONS = 32
KINDS_OF_LUCK = 8


class Net(Record):
    """The weights that play, as integers."""

    table: Ints = array((ROWS, WIDTH), "i2")
    pairs: Ints = array((WIDTH // 2, 2 * NARROW), "i2")
    """A copy of the second layer, arranged by pairs of first-layer units. Likewise, `last` is a copy of LAST_ROW."""
    last: Ints = array((4, NARROW), "i4")


def arrange(net: Net) -> None:
    """Bring `net.pairs` and `net.last` up to date with the table."""
    table: NDArray[np.int16] = np.asarray(net.table)
    net["pairs"] = table[SECOND_LAYER:LAST_ROW].reshape(NARROW, -1, 2).swapaxes(0, 1).reshape(-1, 2 * NARROW)
    net["last"] = table[LAST_ROW].reshape(4, NARROW).astype(np.int32) << np.array([[UNIT_BITS], [0], [0], [UNIT_BITS]])


def net_of(table: NDArray[np.int16]) -> Net:
    net = Net.aligned()
    net["table"] = table
    arrange(net)
    return net


class Position(Record):
    """What one seat knows, encoded as the net's inputs: a row of weights for each slot."""

    rows: Ints = array(SLOTS, "u2")
    slot: Index
    """The next slot for `note` to fill. `first_row` is the first of that slot's rows."""
    first_row: int
    win_scale: int
    """A rough size for a win, in points, with every multiplier that is already known.

    The net's output is multiplied by it, so the net need only learn the rest. `loss_scale` does the same for a loss.
    """
    loss_scale: int


class Options(Record):
    """The moves worth weighing at a question, each with the position that it leads to."""

    length: int
    turn: int
    """How many turns the seat has had. It lets two lines of play be compared at the same turn."""
    moves: Ints = array(MOST_OPTIONS)
    rows: Ints = array((MOST_OPTIONS, SLOTS), "u2")
    win_scales: Ints = array(MOST_OPTIONS)
    loss_scales: Ints = array(MOST_OPTIONS)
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
    bias: float
    fee: int
    """The share of a win that the house takes, in 1/16384ths. The net itself values a win before the fee."""
    net: int
    """The address of the `Net`."""
    context_length: int
    context: Ints = array(1 + MOST_SETTINGS, "u2")
    """The rows that are added to every position: the bias, and one for each setting that is not at its default."""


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
    touched: Ints = array(ROWS, "i4")
