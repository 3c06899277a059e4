"""What a game uses to describe its positions and options to the net."""

import numpy as np

from manpan.engine.core.money import most_payable
from manpan.engine.core.state import CommonView
from manpan.engine.learning.records import (
    MOVE_SLOTS,
    POINT_BITS,
    POLICY_WIDTH,
    SLOTS,
    TRAIT_SLOTS,
    Options,
    Position,
    Sketch,
    Slots,
)
from manpan.kernel.bits import unsigned
from manpan.kernel.intrinsics import leading_zeros, prefetch
from manpan.kernel.jit import compiled
from manpan.kernel.vectors import load, store

_POLICY_ROW_BYTES = 2 * POLICY_WIDTH
Fact = tuple[int, int]
"""A categorical input: a value from 0 up, and the number of categories. Higher values fall in the last category."""
_LARGEST_SCALE, _LARGEST_SUM = 1 << 30, 1 << 62 - POINT_BITS


@compiled(inline=True)
def _within(value: int, size: int) -> int:
    return np.int64(min(np.uint64(value), np.uint64(size - 1)))  # type: ignore[return-value]


@compiled(inline=True)
def cell(one: Fact, two: Fact = (0, 1), three: Fact = (0, 1), four: Fact = (0, 1)) -> Fact:
    """Cross up to four facts into one, which has a category for each combination of theirs."""
    value = _within(one[0], one[1]) * two[1] + _within(two[0], two[1])
    value = (value * three[1] + _within(three[0], three[1])) * four[1] + _within(four[0], four[1])
    return value, one[1] * two[1] * three[1] * four[1]


@compiled(inline=True)
def note(position: Slots, fact: Fact) -> None:
    """Put a fact in the position's next slot, as the row of weights for its category.

    Each slot's rows follow those of the slot before. A new input must therefore go last, where older weights hold
    zeros.
    """
    position.rows[position.slot] = position.first_row + _within(fact[0], fact[1])
    position.slot += 1
    position.first_row += fact[1]


@compiled(inline=True)
def note_extra(position: Position, applies: bool, fact: Fact) -> None:
    """Add a fact to the position only if it `applies`, so that it costs nothing and changes nothing where it does not.

    The fact takes the next rows either way. To let several facts share their rows, set `first_row` back between them.
    """
    if applies and position.extra_count < SLOTS:
        position.extras[position.extra_count] = position.first_row + _within(fact[0], fact[1])
        position.extra_count += 1
    position.first_row += fact[1]


@compiled(inline=True)
def _fetch(sketch: Sketch, row: int) -> None:
    for line in range(0, _POLICY_ROW_BYTES, 64):
        prefetch(sketch.table + row * _POLICY_ROW_BYTES + line)


@compiled(inline=True)
def fetch_question(sketch: Sketch) -> None:
    """Have the question's rows of weights fetched from memory while the moves are being sketched."""
    for slot in range(sketch.slot):
        _fetch(sketch, sketch.rows[slot])


@compiled(inline=True)
def note_move(sketch: Sketch, place: int, first_row: int, facts: tuple[Fact, Fact, Fact, Fact, Fact, Fact]) -> None:
    """Fill the slots of the move at `place`. Their rows follow from `first_row` on, and each fact must be in range."""
    for slot in range(MOVE_SLOTS):
        sketch.moves[unsigned(place), slot] = first_row + facts[slot][0]
        _fetch(sketch, first_row + facts[slot][0])
        first_row += facts[slot][1]


@compiled(inline=True)
def note_traits(sketch: Sketch, place: int, first_row: int, facts: tuple[Fact, Fact, Fact, Fact]) -> None:
    """Fill the slots for the traits of the move at `place`, as `note_move` fills the others."""
    for slot in range(TRAIT_SLOTS):
        sketch.moves[unsigned(place), MOVE_SLOTS + slot] = first_row + facts[slot][0]
        _fetch(sketch, first_row + facts[slot][0])
        first_row += facts[slot][1]


@compiled(inline=True)
def digits(number: int) -> int:
    """How many binary digits a number has: 0 for 0, 1 for 1, 2 for 2 and 3, and so on."""
    return 64 - leading_zeros(number)


@compiled(inline=True)
def level(multiplier: int) -> Fact:
    """A multiplier as a fact with four categories: 1; 2; 3 or 4; and 5 or more."""
    return digits(multiplier - 1), 4


@compiled(inline=True)
def affordable(view: CommonView, loser: int, winner: int) -> int:
    """The most points that one seat can pay another, rounded up."""
    return min((most_payable(view, loser, winner) - 1) // view.rules.point_value + 1, _LARGEST_SCALE)


@compiled(inline=True)
def value_of(view: CommonView, won: int) -> int:
    """Convert won to the net's unit of value, 1/65536 of a point."""
    return (min(max(won, -_LARGEST_SUM), _LARGEST_SUM) << POINT_BITS) // view.rules.point_value


@compiled(inline=True)
def offer_certain(options: Options, move: int, value: int) -> None:
    """Offer a move that ends the round, and so has a known value.

    It must not be the last option offered, because `weigh` starts from the last option's position.
    """
    place = options.length
    options.moves[place], options.wins[place] = move, value
    options.win_scales[place] = options.loss_scales[place] = options.planned[place] = 0
    options.length += 1


@compiled(inline=True)
def offer_position(options: Options, move: int, position: Position) -> None:
    """Offer a move whose value the net will estimate from `position`."""
    place = options.length
    offer_certain(options, move, 0)
    store(options.rows, place, load(position.rows, 0))
    options.extra_counts[place] = position.extra_count
    if position.extra_count:
        store(options.extras, place, load(position.extras, 0))
    options.win_scales[place], options.loss_scales[place] = max(position.win_scale, 1.0), max(position.loss_scale, 1.0)
