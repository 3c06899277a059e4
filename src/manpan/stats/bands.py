"""Moments for figures that rest on a quantile, from sums that were made before the quantile was known.

Values fall into fixed bands. For each unit and band there is a count and a total, and the products of those are
summed over the units. That gives the exact moments of any function which is a straight line within each band. In the
one band where a function bends, its least-squares line stands in for it. docs/statistics.md has the reasoning.
"""

import bisect
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cached_property
from itertools import combinations_with_replacement, groupby, product
from typing import NamedTuple

import numpy as np

from manpan.base.files import Json
from manpan.stats.moments import Moments, Values, largest
from manpan.stats.quantiles import Histogram

STEPS = sorted({0, *(step * 10**power // 10 for power in range(14) for step in (10, 15, 20, 30, 50, 70))})
"""Where each band starts. They widen by about half each."""


class Line(NamedTuple):
    """From `start` on, until the next line, a function is `height` + `slope` × value."""

    start: int
    height: int
    slope: int = 0


Function = Sequence[Line]
"""In order of their starts. It is 0 before the first."""


class Cells(NamedTuple):
    """A row for each unit and band that has values, in order."""

    unit: Values
    band: Values
    size: Values
    total: Values

    @classmethod
    def of(cls, units: Values, values: Values) -> "Cells":
        keys = units * len(STEPS) + np.searchsorted(STEPS, values, "right") - 1
        order = np.argsort(keys, kind="stable")
        starts = np.flatnonzero(np.diff(keys[order], prepend=-1))
        unit, band = np.divmod(keys[order[starts]], len(STEPS))
        return cls(unit, band, np.diff(starts, append=len(keys)), np.add.reduceat(values[order], starts))


@dataclass(frozen=True)
class Products:
    sums: dict[tuple[int, int], int] = field(default_factory=dict)
    """A band's count is number 2 × band, and its total the next."""

    @classmethod
    def of(cls, one: Cells, other: Cells) -> "Products":
        first, end = (np.searchsorted(other.unit, one.unit, side) for side in ("left", "right"))
        left = np.repeat(np.arange(len(first)), end - first)
        right = np.arange(len(left)) + (end - np.cumsum(end - first))[left]
        bands, sums = one.band[left] * len(STEPS) + other.band[right], {}
        for (i, a), (j, b) in product(enumerate(one[2:]), enumerate(other[2:])):
            kind = np.int64 if largest(a) * largest(b) * len(a) < 2**63 else object
            found = np.zeros(len(STEPS) ** 2, kind)
            np.add.at(found, bands, a.astype(kind)[left] * b[right])
            for place in np.flatnonzero(found).tolist():
                sums[place // len(STEPS) * 2 + i, place % len(STEPS) * 2 + j] = int(found[place])
        return cls(sums)

    def __add__(self, other: "Products") -> "Products":
        return Products(self.sums | {key: value + self.sums.get(key, 0) for key, value in other.sums.items()})

    def to_json(self) -> Json:
        return {"sums": [[*key, value] for key, value in self.sums.items()]}

    @classmethod
    def from_json(cls, stored: Json) -> "Products":
        return cls({(i, j): value for i, j, value in stored["sums"]})

    def between(self, one: "_Fitted", other: "_Fitted") -> int | Fraction:
        rows: dict[int, int | Fraction] = defaultdict(int)
        for (i, j), value in self.sums.items():
            if i in one.weights and j in other.weights:
                rows[i] += value * other.weights[j]
        return sum(one.weights[i] * row for i, row in rows.items())


class _Fitted(NamedTuple):
    weights: dict[int, int | Fraction]
    """Of each band's count and total."""
    total: int | Fraction
    unexplained: int | Fraction
    """The sum of the squares of what the lines miss."""


@dataclass(frozen=True)
class Distribution:
    histogram: Histogram
    products: Products
    units: int
    active: int

    @cached_property
    def _bands(self) -> dict[int, list[tuple[int, int]]]:
        counted = zip(self.histogram.values.tolist(), self.histogram.counts.tolist(), strict=True)
        return {band: list(rows) for band, rows in groupby(counted, lambda row: bisect.bisect(STEPS, row[0]) - 1)}

    @cached_property
    def _totals(self) -> dict[int, tuple[int, int]]:
        return {band: (sum(n for _, n in rows), sum(n * v for v, n in rows)) for band, rows in self._bands.items()}

    def _fitted(self, function: Function) -> _Fitted:
        def line_at(value: int) -> Line:
            return next((line for line in reversed(function) if line.start <= value), Line(0, 0))

        weights: dict[int, int | Fraction] = {}
        total: int | Fraction = 0
        unexplained: int | Fraction = 0
        for band, rows in self._bands.items():
            (size, amount), line = self._totals[band], line_at(rows[0][0])
            height: int | Fraction = line.height
            slope: int | Fraction = line.slope
            if line != line_at(rows[-1][0]):
                points = [(v, n, line_at(v).height + line_at(v).slope * v) for v, n in rows]
                sum_y, sum_xy = sum(n * y for _, n, y in points), sum(n * v * y for v, n, y in points)
                slope = Fraction(size * sum_xy - amount * sum_y, size * sum(n * v * v for v, n in rows) - amount**2)
                height = (sum_y - slope * amount) / size
                unexplained += sum(n * y * y for _, n, y in points) - height * sum_y - slope * sum_xy
            weights |= {place: weight for place, weight in enumerate((height, slope), 2 * band) if weight}
            total += height * size + slope * amount
        return _Fitted(weights, total, unexplained)

    def moments(self, y: Function, x: Function) -> Moments:
        """What the line misses is counted as independent from value to value, which is exact for one value a unit."""
        fitted = [self._fitted(y), self._fitted(x)]
        sums = _sums(fitted, lambda a, b: self.products)
        return Moments(self.units, sums | {(0, 0): sums[0, 0] + fitted[0].unexplained}, self.active)

    def paired(
        self, own: Sequence[Function], other: "Distribution", theirs: Sequence[Function], across: Products
    ) -> Moments:
        """Two (y, x) on the same units. What their lines miss mostly cancels, and is left out."""
        fitted = [*map(self._fitted, own), *map(other._fitted, theirs)]
        sums = _sums(fitted, lambda a, b: self.products if b < 2 else across if a < 2 else other.products)
        return Moments(self.units, sums, self.active)


def _sums(fitted: Sequence[_Fitted], products: Callable[[int, int], Products]) -> dict[tuple[int, ...], int | Fraction]:
    pairs = combinations_with_replacement(range(len(fitted)), 2)
    sums: dict[tuple[int, ...], int | Fraction] = {
        (a, b): products(a, b).between(fitted[a], fitted[b]) for a, b in pairs
    }
    return sums | {(place,): each.total for place, each in enumerate(fitted)}
