"""Moments for figures that depend on a quantile, from sums that were taken before the quantile was known.

Values fall into fixed bands. Each unit has a count and a total of its values in each band, and the pairwise products of
these counts and totals are summed over the units. Those sums give the exact moments of any function that is linear
within each band. In the one band where a function bends, it is replaced by its least-squares line.
docs/reference/statistics.md has the reasoning.
"""

import bisect
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cached_property
from itertools import combinations_with_replacement, groupby
from typing import NamedTuple

import numpy as np

from manpan.base.files import Json
from manpan.kernel.jit import compiled, uncompiled
from manpan.stats.moments import Moments, Values, largest, read_only
from manpan.stats.quantiles import Histogram

STEPS = sorted({0, *(step * 10**power // 10 for power in range(14) for step in (10, 15, 20, 30, 50, 70))})
"""The lowest value of each band. Each band starts about 1.5 times as high as the one before."""
_SMALL_BANDS = np.searchsorted(STEPS, np.arange(1000), "right") - 1


class Line(NamedTuple):
    """One piece of a piecewise linear function: `height` + `slope` × value, from `start` up to the next piece."""

    start: int
    height: int
    slope: int = 0


Function = Sequence[Line]
"""A piecewise linear function, as its pieces in order of `start`. The function is 0 before the first piece."""


def _line_at(function: Function, value: int) -> Line:
    return next((line for line in reversed(function) if line.start <= value), Line(0, 0))


def _value_at(function: Function, value: int) -> int:
    line = _line_at(function, value)
    return line.height + line.slope * value


class Cells(NamedTuple):
    """The count (`size`) and the total of the values in each unit and band that has any. The rows are in unit order."""

    unit: Values
    band: Values
    size: Values
    total: Values

    @classmethod
    def of(cls, units: Values, values: Values) -> "Cells":
        bands, large = _SMALL_BANDS.take(values, mode="clip"), np.flatnonzero(values >= len(_SMALL_BANDS))
        bands[large] = np.searchsorted(STEPS, values[large], "right") - 1
        cells = np.zeros((len(cls._fields), len(values)), np.int64)
        size = _gather(read_only(units), bands, read_only(values), np.full(len(STEPS), -1), cells)
        return cls(*cells[:, :size])


@compiled(entry=True)
def _gather(units: Values, bands: Values, values: Values, latest: Values, cells: Values) -> int:
    """Fill in `cells`, and return how many were filled.

    `latest` holds the index of each band's most recent cell, and must start as all -1.
    """
    size = first = 0
    for row in range(len(values)):
        unit, band = units[row], bands[row]
        if row and unit != units[row - 1]:
            first = size
        if latest[band] < first:
            latest[band], cells[0, size], cells[1, size] = size, unit, band
            size += 1
        cells[2, latest[band]] += 1
        cells[3, latest[band]] += values[row]
    return size


@compiled(entry=True)
def _multiply(one: tuple[Values, ...], other: tuple[Values, ...], sums: Values) -> None:
    (units, bands, sizes, totals), (their_units, their_bands, their_sizes, their_totals) = one, other
    first = 0
    for cell in range(len(units)):
        while first < len(their_units) and their_units[first] < units[cell]:
            first += 1
        theirs = first
        while theirs < len(their_units) and their_units[theirs] == units[cell]:
            row, column = 2 * bands[cell], 2 * their_bands[theirs]
            sums[row, column] += sizes[cell] * their_sizes[theirs]
            sums[row, column + 1] += sizes[cell] * their_totals[theirs]
            sums[row + 1, column] += totals[cell] * their_sizes[theirs]
            sums[row + 1, column + 1] += totals[cell] * their_totals[theirs]
            theirs += 1


@dataclass(frozen=True)
class Products:
    sums: dict[tuple[int, int], int] = field(default_factory=dict)
    """The sum over the units of each product, by its two factors. Factor 2b is band b's count, and 2b + 1 its total."""

    @classmethod
    def of(cls, one: Cells, other: Cells) -> "Products":
        sums, cells = np.zeros((2 * len(STEPS),) * 2, np.int64), [tuple(one), tuple(other)]
        if max(map(largest, one[2:])) * (int(other.size.sum()) + float(other.total.sum(dtype=float))) < 2**62:
            _multiply(cells[0], cells[1], sums)
        else:
            wide = [tuple(column.astype(object) for column in each) for each in cells]
            uncompiled(_multiply)(wide[0], wide[1], sums := sums.astype(object))
        return cls({(row, column): int(sums[row, column]) for row, column in np.argwhere(sums).tolist()})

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
    """The coefficient of each band's count and total, numbered as in `Products`."""
    total: int | Fraction
    unexplained: int | Fraction
    """The residual sum of squares of the least-squares lines."""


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
        weights: dict[int, int | Fraction] = {}
        total: int | Fraction = 0
        unexplained: int | Fraction = 0
        for band, rows in self._bands.items():
            (size, amount), line = self._totals[band], _line_at(function, rows[0][0])
            height: int | Fraction = line.height
            slope: int | Fraction = line.slope
            if line != _line_at(function, rows[-1][0]):
                points = [(v, n, _value_at(function, v)) for v, n in rows]
                sum_y, sum_xy = sum(n * y for _, n, y in points), sum(n * v * y for v, n, y in points)
                slope = Fraction(size * sum_xy - amount * sum_y, size * sum(n * v * v for v, n in rows) - amount**2)
                height = (sum_y - slope * amount) / size
                unexplained += sum(n * y * y for _, n, y in points) - height * sum_y - slope * sum_xy
            weights |= {place: weight for place, weight in enumerate((height, slope), 2 * band) if weight}
            total += height * size + slope * amount
        return _Fitted(weights, total, unexplained)

    def moments(self, y: Function, x: Function) -> Moments:
        """The moments of the functions y and x, each summed over the values of a unit.

        The residuals from y's least-squares line are treated as independent from value to value. That is exact if each
        unit has only one value.
        """
        fitted = [self._fitted(y), self._fitted(x)]
        sums = _sums(fitted, lambda a, b: self.products)
        return Moments(self.units, sums | {(0, 0): sums[0, 0] + fitted[0].unexplained}, self.active, self.active)

    def skew(self, y: Function, x: Function) -> float:
        """The skewness of the sampling distribution of Σy / Σx, treating each value as an independent unit."""
        values, counts = self.histogram.values.tolist(), self.histogram.counts
        ys, xs = (np.array([_value_at(function, value) for value in values], float) for function in (y, x))
        residuals = ys * (counts @ xs) - xs * (counts @ ys)
        return float(counts @ residuals**3 / squares**1.5) if (squares := counts @ residuals**2) else 0.0

    def paired(
        self, own: Sequence[Function], other: "Distribution", theirs: Sequence[Function], across: Products
    ) -> Moments:
        """The joint moments of two pairs (y, x) on the same units: `own` of this distribution, `theirs` of the `other`.

        `across` holds the products between the two distributions. The residuals from the least-squares lines are left
        out, because they mostly cancel in a paired difference.
        """
        fitted = [*map(self._fitted, own), *map(other._fitted, theirs)]
        sums = _sums(fitted, lambda a, b: self.products if b < 2 else across if a < 2 else other.products)
        return Moments(self.units, sums, self.active, self.active)


def _sums(fitted: Sequence[_Fitted], products: Callable[[int, int], Products]) -> dict[tuple[int, ...], int | Fraction]:
    pairs = combinations_with_replacement(range(len(fitted)), 2)
    sums: dict[tuple[int, ...], int | Fraction] = {
        (a, b): products(a, b).between(fitted[a], fitted[b]) for a, b in pairs
    }
    return sums | {(place,): each.total for place, each in enumerate(fitted)}
