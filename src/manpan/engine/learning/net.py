"""The net's forward pass, which values positions. It uses only integers, so every processor makes the same moves."""

from manpan.engine.learning.records import FEE_BITS, POINT_BITS, SLOTS, UNIT_BITS, WIDTH, Layers, Mind, Net, Options
from manpan.kernel.bits import first, unsigned
from manpan.kernel.intrinsics import at, local, recast
from manpan.kernel.jit import compiled
from manpan.kernel.record import Ints, Record, array
from manpan.kernel.vectors import Vector, differences, load, pair_products, store, total, where_positive

_ONE = 1 << POINT_BITS
_LEAST, _MOST = -14 * _ONE, 10 * _ONE
_CURVE = 22_512
"""The curvature, in units of 1/_ONE, of a parabola that stays within 0.4% of 2^x for x from 0 to 1."""


class _Pairs(Record):
    first: Ints = array(WIDTH // 2, "i4")


@compiled(inline=True)
def two_to_the(output: int) -> int:
    """Raise 2 to the power of a raw output, in fixed point. The net's outputs are base-2 logarithms."""
    power = min(max(output >> 2 * UNIT_BITS - POINT_BITS, _LEAST), _MOST) - _LEAST
    part = power & _ONE - 1
    mantissa = _ONE + part - (_CURVE * part * (_ONE - part) >> 2 * POINT_BITS)
    return mantissa << (power >> POINT_BITS) >> -_LEAST // _ONE


@compiled(inline=True)
def first_layer(mind: Mind, rows: Ints) -> Vector:
    """The first layer before its ReLU: the sum of the context's rows and the position's rows."""
    table = at(mind.net, Net).table
    summed = load(table, mind.context[0])
    for place in range(1, mind.context_length):
        summed = summed + load(table, mind.context[place])
    for slot in range(SLOTS):
        summed = summed + load(table, rows[slot])
    return summed


@compiled(inline=True)
def with_extras(mind: Mind, summed: Vector, extras: Ints, count: int) -> Vector:
    for place in range(count):
        summed = summed + load(at(mind.net, Net).table, extras[place])
    return summed


@compiled(inline=True)
def outputs(mind: Mind, summed: Vector, layers: Layers) -> tuple[int, int]:
    """The expected win, after the fee, and the expected loss, both for a position whose scales are one point."""
    net, pairs = at(mind.net, Net), recast(layers, _Pairs)
    store(layers.first, 0, where_positive(summed, summed))
    second = load(net.last, 0)
    active = differences(load(pairs.first, 0), load(pairs.first, 0) * 0)
    while active:
        pair = unsigned(first(active))
        second = second + pair_products(load(net.pairs, pair), pairs.first[pair])
        active &= active - 1
    second = where_positive(second, second) >> UNIT_BITS
    store(layers.second, 0, second)
    win, loss = total(second * load(net.last, 1)), total(second * load(net.last, 2))
    win = two_to_the(win + net.last[3, 0])
    return win - (win * mind.fee >> FEE_BITS), two_to_the(loss + net.last[3, 1])


@compiled(inline=True)
def worth(options: Options, place: int) -> int:
    """An option's expected win less its expected loss."""
    return options.wins[place] - options.losses[place]


@compiled(inline=True)
def stake_of(options: Options) -> int:
    """What is at stake between weighed options: the best one's expected win plus its expected loss."""
    return max(options.wins[options.best] + options.losses[options.best], 1)


@compiled(inline=True)
def loss_by(options: Options, move: int) -> float:
    """How much less a move is worth than the best of some weighed options, as a share of the stake, up to 1."""
    loss = 1.0
    for place in range(options.length):
        if options.moves[place] == move:
            loss = min(loss, (worth(options, options.best) - worth(options, place)) / stake_of(options))
    return loss


@compiled
def weigh(mind: Mind, options: Options) -> None:
    """Value each option, and set `options.best`.

    The options share most of their inputs. So the first layer is summed in full only for the last option, and is
    corrected in the slots where each other option differs.
    """
    table, layers, model = at(mind.net, Net).table, local(Layers), options.length - 1
    common, options.best = first_layer(mind, options.rows[model, :]), 0
    for place in range(options.length):
        options.losses[place] = 0
        if options.win_scales[place]:
            summed, changed = common, differences(load(options.rows, place), load(options.rows, model))
            while changed:
                slot = unsigned(first(changed))
                summed = summed + load(table, options.rows[place, slot]) - load(table, options.rows[model, slot])
                changed &= changed - 1
            summed = with_extras(mind, summed, options.extras[place, :], options.extra_counts[place])
            win, loss = outputs(mind, summed, layers)
            options.wins[place] += int(win * options.win_scales[place])
            options.losses[place] = int(loss * options.loss_scales[place])
        if worth(options, place) > worth(options, options.best):
            options.best = place
