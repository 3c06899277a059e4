"""The net's shape, and what it is given.

A position is up to SLOTS rows of a table. Their sum is the first layer, WIDTH wide. A second layer of NARROW follows,
and then two outputs: the logarithms of the points that the seat will win and will lose, each over a known scale.
"""

import numpy as np
from numpy.typing import NDArray

from manpan.kernel.record import Floats, Index, Ints, Record, array

WIDTH, NARROW, SLOTS = 128, 32, 64
UNIT_BITS = 10
"""A weight is a whole number of 1/1024ths."""
POINT_BITS = 16
"""A value is a whole number of 1/65536ths of a point."""
FEE_BITS = 14

# The table. Row 0 stays empty, for a slot that has nothing to say.
BIAS_ROW = 1
SECOND_LAYER = 2
LAST_ROW = SECOND_LAYER + NARROW
"""NARROW numbers each: the second layer's biases, the weights of the two outputs, and those outputs' biases."""
RULE_ROWS, ROWS_A_SETTING, MOST_SETTINGS = 64, 8, 96
INPUT_ROWS = RULE_ROWS + ROWS_A_SETTING * MOST_SETTINGS
ROWS = 12_288

MOST_OPTIONS = 32
KINDS_OF_LUCK = 8


class Net(Record):
    table: Ints = array((ROWS, WIDTH), "i2")
    pairs: Ints = array((WIDTH // 2, 2 * NARROW), "i2")
    """The second layer again, by pairs of first-layer units. Likewise `last`, for LAST_ROW."""
    last: Ints = array((4, NARROW), "i4")


def arrange(net: Net) -> None:
    """Bring the copies up to date with the table."""
    table: NDArray[np.int16] = np.asarray(net.table)
    net["pairs"] = table[SECOND_LAYER:LAST_ROW].reshape(NARROW, -1, 2).swapaxes(0, 1).reshape(-1, 2 * NARROW)
    net["last"] = table[LAST_ROW].reshape(4, NARROW).astype(np.int32) << np.array([[UNIT_BITS], [0], [0], [UNIT_BITS]])


def net_of(table: NDArray[np.int16]) -> Net:
    net = Net.aligned()
    net["table"] = table
    arrange(net)
    return net


class Position(Record):
    """One seat's knowledge, as the net's inputs."""

    rows: Ints = array(SLOTS, "u2")
    slot: Index
    """The next to be noted, and the first of its rows."""
    first_row: int
    win_scale: int
    """Points, with every multiplier that is already known. The net need only learn the rest."""
    loss_scale: int


class Options(Record):
    """The moves worth weighing at a question, each with the position that it leads to."""

    length: int
    turn: int
    """The seat's turns so far. Two lines of play are compared at the same turn."""
    moves: Ints = array(MOST_OPTIONS)
    rows: Ints = array((MOST_OPTIONS, SLOTS), "u2")
    win_scales: Ints = array(MOST_OPTIONS)
    loss_scales: Ints = array(MOST_OPTIONS)
    planned: Ints = array(MOST_OPTIONS)
    """The position lies some more of the seat's own moves ahead, where it is offered again."""
    wins: Ints = array(MOST_OPTIONS)
    """The value that is certain, and then with the net's added."""
    losses: Ints = array(MOST_OPTIONS)
    best: int


class Mind(Record):
    """A learned player's parameters, as compiled code takes them."""

    rollouts: int
    doubt: float
    mistakes: float
    bias: float
    fee: int
    """The share of a win that it loses, in 1/16384ths. The net itself values a win before that."""
    net: int
    """An address."""
    context_length: int
    context: Ints = array(1 + MOST_SETTINGS, "u2")
    """The rows of every position: the bias, and one for each setting that is off its default."""


class Layers(Record):
    """What each layer gave for one position."""

    first: Ints = array(WIDTH, "i2")
    second: Ints = array(NARROW, "i4")


class Learner(Record):
    """The table as real numbers, with the optimiser's state."""

    table: Floats = array((ROWS, WIDTH), "f4")
    squares: Floats = array((ROWS, WIDTH), "f4")
    gradient: Floats = array((ROWS, WIDTH), "f4")
    updates: Ints = array(ROWS, "i4")
    touched: Ints = array(ROWS, "i4")
