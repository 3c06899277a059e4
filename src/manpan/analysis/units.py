"""Summing rows into matches, which are the independent units of every figure, and computing the units' moments.

The rows must be in order of match. The loops are compiled, because NumPy would first sort the rows or widen every
column.
"""

import math
from fractions import Fraction

import numpy as np

from manpan.kernel.jit import compiled, uncompiled
from manpan.stats.moments import Moments, Values, read_only

_PRODUCTS: tuple[tuple[int, ...], ...] = (
    (0,),
    (1,),
    (0, 0),
    (0, 1),
    (1, 1),
    (0, 0, 0),
    (0, 0, 1),
    (0, 1, 1),
    (1, 1, 1),
)


@compiled(entry=True)
def _number(matches: Values, groups: Values, sizes: Values, last: Values, units: Values) -> None:
    """Fill `units` with the number of each row's unit.

    The matches of each group are numbered consecutively, starting from the group's entry in `sizes`. `last` holds the
    latest match seen in each group, and must start as -1.
    """
    for row in range(len(matches)):
        group = groups[row]
        sizes[group] += last[group] != matches[row]
        last[group] = matches[row]
        units[row] = sizes[group] - 1


@compiled(entry=True)
def _add(values: Values, units: Values, sums: Values) -> int:
    """Add each value to the sum of its unit. Return an upper bound on the values' magnitudes, to detect overflow."""
    bound = 0
    for row in range(len(values)):
        value = values[row] + 0
        sums[units[row]] += value
        bound |= abs(value) if values.itemsize >= 8 else 2**32
    return bound


@compiled(entry=True, vectorised=True)
def _add_products(ys: Values, xs: Values, totals: Values) -> None:
    """Fill `totals` with the sums of `_PRODUCTS`, which may have overflowed, and three more numbers.

    Those are the count of units with a nonzero x, the count with a nonzero y, and an upper bound on the magnitude of
    every value.
    """
    a = b = aa = ab = bb = aaa = aab = abb = bbb = active = nonzero = bound = 0
    for unit in range(len(ys)):
        y, x = ys[unit], xs[unit]
        yy, xx = y * y, x * x
        a, b, aa, ab, bb = a + y, b + x, aa + yy, ab + y * x, bb + xx
        aaa, aab, abb, bbb = aaa + yy * y, aab + yy * x, abb + y * xx, bbb + xx * x
        active, nonzero = active + (x != 0), nonzero + (y != 0)
        bound |= abs(y) | abs(x)
    for place, total in enumerate((a, b, aa, ab, bb, aaa, aab, abb, bbb, active, nonzero, bound)):
        totals[place] = total


def moments_of(y: Values, x: Values, units: int | None, skew: bool) -> Moments:
    """Compute the same as `Moments.of` for one pair of columns, but in a single pass whenever 64 bits are enough."""
    if y.dtype == float:  # Only a user's own expression can have fractions. Its sums are rounded, not exact.
        columns = y, x.astype(float)
        rounded = {key: Fraction(np.sum(math.prod(columns[place] for place in key))) for key in _PRODUCTS}
        return Moments(len(y) if units is None else units, rounded, int(np.count_nonzero(x)), int(np.count_nonzero(y)))
    if not (y.dtype == x.dtype == bool or object in (y.dtype, x.dtype)):
        totals = np.empty(len(_PRODUCTS) + 3, np.int64)
        _add_products(read_only(np.asarray(y, np.int64)), read_only(np.asarray(x, np.int64)), totals)
        *sums, active, nonzero, bound = totals.tolist()
        if bound**2 * len(y) < 2**63 and not (skew and bound * max(sums[2], sums[4]) >= 2**63):
            kept = dict(zip(_PRODUCTS if skew else _PRODUCTS[:5], sums, strict=False))
            return Moments(len(y) if units is None else units, kept, active, nonzero)
    return Moments.of((y, x), units, skew)


class Units:
    """A mapping from rows to units, with one unit for each match that has rows.

    If each row's group is given, as a number from 0, there is one unit for each group and match instead.
    """

    def __init__(self, matches: Values, groups: Values | None = None) -> None:
        self._in_order = groups is None
        matches, self._units = read_only(matches), np.empty(len(matches), np.uint32)
        groups = np.zeros(len(matches), np.uint32) if groups is None else groups.astype(np.uint32)
        sizes = np.zeros(groups.max(initial=0) + 1, np.int64)
        _number(matches, groups, sizes, np.full_like(sizes, -1), self._units)
        ends, self.size = sizes.cumsum(), int(sizes.sum())
        if not self._in_order:
            # Renumber the units so that the groups lie end to end.
            _number(matches, groups, ends - sizes, np.full_like(sizes, -1), self._units)
        present = [0] if self._in_order else np.flatnonzero(sizes).tolist()
        self.groups = {group: slice(ends[group] - sizes[group], ends[group]) for group in present}
        """The slice of the units that belongs to each group."""

    def sums(self, values: Values) -> Values:
        if self._in_order and len(values) == self.size:
            return values
        if values.dtype == float:
            return np.bincount(self._units, values, self.size)
        sums = np.zeros(self.size, np.int64)
        if _add(read_only(values), self._units, sums) * len(values) >= 2**63:
            uncompiled(_add)(values.astype(object), self._units, sums := np.zeros(self.size, object))
        return sums
