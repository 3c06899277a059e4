"""From rows to the independent units of every figure, which are matches, and on to their moments.

The rows come in order of match. The loops are compiled, since NumPy would sort the rows or widen every column first.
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
    """Number each group's matches on from its entry in `sizes`. `last` starts with no match for any group."""
    for row in range(len(matches)):
        group = groups[row]
        sizes[group] += last[group] != matches[row]
        last[group] = matches[row]
        units[row] = sizes[group] - 1


@compiled(entry=True)
def _add(values: Values, units: Values, sums: Values) -> int:
    """Return a number that no value is larger than."""
    bound = 0
    for row in range(len(values)):
        value = values[row] + 0
        sums[units[row]] += value
        bound |= abs(value) if values.itemsize >= 8 else 2**32
    return bound


@compiled(entry=True, vectorised=True)
def _add_products(ys: Values, xs: Values, found: Values) -> None:
    """The sums of `_PRODUCTS`, which may wrap; the units with an x, and with a y; and a bound on every value."""
    a = b = aa = ab = bb = aaa = aab = abb = bbb = active = nonzero = bound = 0
    for unit in range(len(ys)):
        y, x = ys[unit], xs[unit]
        yy, xx = y * y, x * x
        a, b, aa, ab, bb = a + y, b + x, aa + yy, ab + y * x, bb + xx
        aaa, aab, abb, bbb = aaa + yy * y, aab + yy * x, abb + y * xx, bbb + xx * x
        active, nonzero = active + (x != 0), nonzero + (y != 0)
        bound |= abs(y) | abs(x)
    for place, total in enumerate((a, b, aa, ab, bb, aaa, aab, abb, bbb, active, nonzero, bound)):
        found[place] = total


def moments_of(y: Values, x: Values, units: int | None, skew: bool) -> Moments:
    """`Moments.of` for one pair, in one pass wherever 64 bits are enough."""
    if y.dtype == float:  # Only a user's own expression has fractions, and then the sums are rounded.
        columns = y, x.astype(float)
        rounded = {key: Fraction(np.sum(math.prod(columns[place] for place in key))) for key in _PRODUCTS}
        return Moments(len(y) if units is None else units, rounded, int(np.count_nonzero(x)), int(np.count_nonzero(y)))
    if not (y.dtype == x.dtype == bool or object in (y.dtype, x.dtype)):
        found = np.empty(len(_PRODUCTS) + 3, np.int64)
        _add_products(read_only(np.asarray(y, np.int64)), read_only(np.asarray(x, np.int64)), found)
        *sums, active, nonzero, bound = found.tolist()
        if bound**2 * len(y) < 2**63 and not (skew and bound * max(sums[2], sums[4]) >= 2**63):
            kept = dict(zip(_PRODUCTS if skew else _PRODUCTS[:5], sums, strict=False))
            return Moments(len(y) if units is None else units, kept, active, nonzero)
    return Moments.of((y, x), units, skew)


class Units:
    """A unit for each match that has rows; or, given each row's group from 0, for each group and match."""

    def __init__(self, matches: Values, groups: Values | None = None) -> None:
        self._in_order = groups is None
        matches, self._units = read_only(matches), np.empty(len(matches), np.uint32)
        groups = np.zeros(len(matches), np.uint32) if groups is None else groups.astype(np.uint32)
        sizes = np.zeros(groups.max(initial=0) + 1, np.int64)
        _number(matches, groups, sizes, np.full_like(sizes, -1), self._units)
        ends, self.size = sizes.cumsum(), int(sizes.sum())
        if not self._in_order:
            _number(matches, groups, ends - sizes, np.full_like(sizes, -1), self._units)  # Now laid end to end.
        present = [0] if self._in_order else np.flatnonzero(sizes).tolist()
        self.groups = {group: slice(ends[group] - sizes[group], ends[group]) for group in present}
        """Where each group's units lie."""

    def sums(self, values: Values) -> Values:
        if self._in_order and len(values) == self.size:
            return values
        if values.dtype == float:
            return np.bincount(self._units, values, self.size)
        sums = np.zeros(self.size, np.int64)
        if _add(read_only(values), self._units, sums) * len(values) >= 2**63:
            uncompiled(_add)(values.astype(object), self._units, sums := np.zeros(self.size, object))
        return sums
