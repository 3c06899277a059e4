"""Exact sums over independent units, from which means, variances and covariances follow.

The sums are Python integers, so they never overflow, and a figure does not depend on how a run was sharded.
"""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cache, reduce
from itertools import combinations_with_replacement
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from manpan.base.files import Json

K = TypeVar("K")
Values = NDArray[Any]
"""An array of integers or booleans of any NumPy type, or of Python integers where 64 bits are too few."""


def largest(values: Values) -> int:
    return max(int(values.max()), -int(values.min()), 1) if len(values) and values.dtype != bool else 1


def read_only(values: Values) -> Values:
    """A read-only view, to pass to a compiled loop.

    Polars gives both writable and read-only arrays, and numba would compile the loop once for each.
    """
    values = np.ascontiguousarray(values).view()
    values.flags.writeable = False
    return values


@dataclass(frozen=True)
class Moments:
    """The sums of some columns, and of their products.

    The columns come in pairs (y, x), and have a row for each unit.
    """

    units: int
    sums: Mapping[tuple[int, ...], int | Fraction]
    """The sums, keyed by the columns that were multiplied together.

    For example, (0,) is the sum of the first column, and (0, 1) is the sum of its products with the second. Products of
    three columns, which give the skewness, are kept only on request.
    """
    active: int
    """The number of units in which the first x is not 0."""
    nonzero: int
    """The number of units in which the first y is not 0."""
    differing: int = 0
    """If there are two pairs, the number of units in which their two y columns differ."""

    @classmethod
    def of(cls, columns: Sequence[Values], units: int | None = None, skew: bool = False) -> "Moments":
        return Adder().moments(columns, units, skew)

    def __add__(self, other: "Moments") -> "Moments":
        """Stored moments may lack the products of three columns. The result then lacks them too."""
        sums = {key: value + other.sums[key] for key, value in self.sums.items() if key in other.sums}
        counts = self.active + other.active, self.nonzero + other.nonzero, self.differing + other.differing
        return Moments(self.units + other.units, sums, *counts)

    def to_json(self) -> Json:
        return vars(self) | {"sums": [[*key, value] for key, value in self.sums.items()]}

    @classmethod
    def from_json(cls, stored: Json) -> "Moments":
        sums = {tuple(key): value for *key, value in stored["sums"]}
        return cls(stored["units"], sums, stored["active"], stored["nonzero"], stored["differing"])


class Adder:
    """Computes moments, and caches each sum so that figures that share columns also share the work."""

    def __init__(self) -> None:
        self._columns: dict[int, tuple[Values, int]] = {}
        self._sums: dict[tuple[int, ...], int] = {}

    def moments(self, columns: Sequence[Values], units: int | None = None, skew: bool = False) -> Moments:
        """Pass `units` if the columns leave out some units whose values are all 0, since those units still count."""
        for column in columns:
            if id(column) not in self._columns:  # Holding on to the column keeps its id from being reused.
                self._columns[id(column)] = column, largest(column)
        sums = {key: self._sum([columns[place] for place in key]) for key in _keys(len(columns), skew)}
        active, nonzero = (int(np.count_nonzero(columns[place])) for place in (1, 0))
        differing = int(len(columns) == 4 and np.count_nonzero(columns[0] != columns[2]))
        return Moments(len(columns[0]) if units is None else units, sums, active, nonzero, differing)

    def _sum(self, factors: Sequence[Values]) -> int:
        if (key := tuple(sorted(map(id, factors)))) not in self._sums:
            flags = list({id(column): column for column in factors if column.dtype == bool}.values())
            numbers = [column for column in factors if column.dtype != bool]
            if len(flags) + len(numbers) < len(factors):  # The square of a boolean column is the column itself.
                self._sums[key] = self._sum([*flags, *numbers])
            elif not numbers:
                self._sums[key] = int(np.count_nonzero(reduce(np.logical_and, flags)))
            else:
                bound = math.prod(self._columns[each][1] for each in key) * len(factors[0])
                self._sums[key] = _sum_of_products(factors, bound)
        return self._sums[key]


@cache
def _keys(columns: int, skew: bool) -> list[tuple[int, ...]]:
    sizes = (1, 2, 3) if skew else (1, 2)
    return [key for size in sizes for key in combinations_with_replacement(range(columns), size)]


def _sum_of_products(factors: Sequence[Values], bound: int) -> int:
    if bound * len(factors[0]) >= 2**114 or any(column.dtype == object for column in factors):
        return int(math.prod(column.astype(object) for column in factors).sum())  # type: ignore[union-attr]
    formula = ",".join("i" * len(factors)) + "->"
    plain = len(factors) == 2 and factors[0].dtype == factors[1].dtype == np.int64  # Then `dot` has less overhead.
    wrapped = int(factors[0].dot(factors[1]) if plain else np.einsum(formula, *factors, dtype=np.int64))
    if bound < 2**63:
        return wrapped
    # The int64 sum is exact modulo 2^64. Within this bound a float sum is off by less than 2^62, so it supplies the
    # missing multiple of 2^64.
    rough = int(np.einsum(formula, *factors, dtype=np.float64))
    return wrapped + ((rough - wrapped + 2**63) >> 64 << 64)


def accumulate(totals: dict[K, Moments], key: K, more: Moments) -> None:
    totals[key] = totals[key] + more if key in totals else more
