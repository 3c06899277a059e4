"""How the net learns: back-propagation, then RMSprop on the rows of weights that were used."""

import math

from manpan.engine.learning.net import first_layer, outputs, with_extras
from manpan.engine.learning.practice import Example, Lesson
from manpan.engine.learning.records import (
    BIAS_ROW,
    LAST_ROW,
    NARROW,
    POINT_BITS,
    ROWS,
    SECOND_LAYER,
    SLOTS,
    UNIT_BITS,
    Learner,
    Mind,
    Net,
    Position,
)
from manpan.kernel.intrinsics import at, copy
from manpan.kernel.jit import compiled
from manpan.kernel.record import Ints
from manpan.kernel.vectors import Vector, as_reals, load, roots, rounded, store, where_positive

_UNIT = 1 << UNIT_BITS
_MEMORY, _FLOOR = 0.99, 1e-3


@compiled
def predict(mind: Mind, position: Position, example: Example) -> tuple[float, float]:
    """Return a position's expected win and loss, in points. The activations are kept in `example`, for `correct`."""
    copy(example.position, position)
    summed = with_extras(mind, first_layer(mind, position.rows), position.extras, position.extra_count)
    win, loss = outputs(mind, summed, example.layers)
    return win * position.win_scale / (1 << POINT_BITS), loss * position.loss_scale / (1 << POINT_BITS)


@compiled
def correct(learner: Learner, example: Example, win: float, loss: float) -> None:
    """Back-propagate the gradients at the two outputs, `win` and `loss`, and store the result in `example`."""
    table, last = learner.table, example.last
    store(last, 0, load(table, 0))
    last[3 * NARROW], last[3 * NARROW + 1] = win, loss
    summed = load(table, 0)
    for unit in range(NARROW):
        if example.layers.second[unit]:
            output = example.layers.second[unit] / _UNIT
            last[unit] = win * table[LAST_ROW, NARROW + unit] + loss * table[LAST_ROW, 2 * NARROW + unit]
            last[NARROW + unit], last[2 * NARROW + unit] = win * output, loss * output
            summed = summed + load(table, SECOND_LAYER + unit) * last[unit]
    store(example.first, 0, where_positive(load(example.layers.first, 0), summed))


@compiled(inline=True)
def _add(learner: Learner, row: int, gradient: Vector) -> None:
    store(learner.gradient, row, load(learner.gradient, row) + gradient)
    learner.touched[row] = 1


@compiled(inline=True)
def _gather(learner: Learner, lesson: Lesson, examples: list[Example], owners: Ints, part: int) -> None:
    """Add one round's gradients to the rows that thread `part` owns."""
    summed = load(learner.table, 0)
    for place in range(lesson.length):
        example = examples[place]
        summed = summed + load(example.first, 0)
        for slot in range(SLOTS + example.position.extra_count):
            row = example.position.rows[slot] if slot < SLOTS else example.position.extras[slot - SLOTS]
            if owners[row] == part:
                _add(learner, row, load(example.first, 0))
        if owners[LAST_ROW] == part:
            _add(learner, LAST_ROW, load(example.last, 0))
            first = as_reals(load(example.layers.first, 0)) * (1 / _UNIT)
            for unit in range(NARROW):
                if example.last[unit]:
                    _add(learner, SECOND_LAYER + unit, first * example.last[unit])
    for place in range(lesson.mind.context_length):
        if owners[lesson.mind.context[place]] == part:
            _add(learner, lesson.mind.context[place], summed)


@compiled(entry=True)
def descend(
    learner_at: int,
    net_at: int,
    lessons: list[Lesson],
    examples: list[list[Example]],
    owners: Ints,
    part: int,
    rate: float,
) -> None:
    """Take one RMSprop step on the rows that thread `part` owns, in the learner and in the net that plays."""
    learner, net = at(learner_at, Learner), at(net_at, Net)
    for number in range(len(lessons)):
        _gather(learner, lessons[number], examples[number], owners, part)
    for row in range(BIAS_ROW, ROWS):
        if owners[row] == part and learner.touched[row]:
            learner.touched[row] = 0
            learner.updates[row] += 1
            gradient = load(learner.gradient, row)
            # The tiny term stops an idle weight's mean square from decaying into subnormal numbers, which are slow.
            squares = load(learner.squares, row) * _MEMORY + gradient * gradient * (1 - _MEMORY) + 1e-20
            step = rate * learner.haste[row] * math.sqrt(1 - _MEMORY ** float(learner.updates[row]))
            weights = load(learner.table, row) - gradient * step / (roots(squares) + _FLOOR)
            store(learner.squares, row, squares)
            store(learner.table, row, weights)
            store(learner.gradient, row, load(learner.table, 0))
            store(net.table, row, rounded(weights * _UNIT))
