"""Exact sums over independent units.

They are Python integers, so they never overflow, and a figure does not depend on how a run was sharded.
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
"""Whole numbers or truth values, in any of NumPy's kinds; Python integers where those are too small."""


def largest(values: Values) -> int:
    return max(int(values.max()), -int(values.min()), 1) if len(values) and values.dtype != bool else 1


def read_only(values: Values) -> Values:
    """For a compiled loop. Polars gives either kind, and numba would compile for each."""
    values = np.ascontiguousarray(values).view()
    values.flags.writeable = False
    return values


@dataclass(frozen=True)
class Moments:
    """Sums of columns that come in pairs (y, x), and of their products."""

    units: int
    sums: Mapping[tuple[int, ...], int | Fraction]
    """By the columns multiplied: (0,) is the sum of the first, (0, 1) that of its product with the second.

    Products of three, which give the skew, are kept only on request.
    """
    active: int
    """Units with something in the first x."""
    nonzero: int
    """Units with something in the first y."""
    differing: int = 0
    """Units in which the two ys differ, if there are two pairs."""

    @classmethod
    def of(cls, columns: Sequence[Values], units: int | None = None, skew: bool = False) -> "Moments":
        return Adder().moments(columns, units, skew)

    def __add__(self, other: "Moments") -> "Moments":
        """A stored total may lack the products of three, and then so does the sum."""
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
    """Works each sum out once, however many figures share its columns."""

    def __init__(self) -> None:
        self._columns: dict[int, tuple[Values, int]] = {}
        self._sums: dict[tuple[int, ...], int] = {}

    def moments(self, columns: Sequence[Values], units: int | None = None, skew: bool = False) -> Moments:
        """`units` also counts those that the columns leave out because they are all zero."""
        for column in columns:
            if id(column) not in self._columns:  # Holding it keeps its id from being reused.
                self._columns[id(column)] = column, largest(column)
        sums = {key: self._sum([columns[place] for place in key]) for key in _keys(len(columns), skew)}
        active, nonzero = (int(np.count_nonzero(columns[place])) for place in (1, 0))
        differing = int(len(columns) == 4 and np.count_nonzero(columns[0] != columns[2]))
        return Moments(len(columns[0]) if units is None else units, sums, active, nonzero, differing)

    def _sum(self, factors: Sequence[Values]) -> int:
        if (key := tuple(sorted(map(id, factors)))) not in self._sums:
            distinct = list({id(column): column for column in factors if column.dtype == bool}.values())
            numbers = [column for column in factors if column.dtype != bool]
            if len(distinct) + len(numbers) < len(factors):  # A flag's square is itself.
                self._sums[key] = self._sum([*distinct, *numbers])
            elif not numbers:
                self._sums[key] = int(np.count_nonzero(reduce(np.logical_and, distinct)))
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
    plain = len(factors) == 2 and factors[0].dtype == factors[1].dtype == np.int64  # Then `dot` starts sooner.
    wrapped = int(factors[0].dot(factors[1]) if plain else np.einsum(formula, *factors, dtype=np.int64))
    if bound < 2**63:
        return wrapped
    # That is right but for a multiple of 2^64, and within this bound floats are right to 2^62.
    rough = int(np.einsum(formula, *factors, dtype=np.float64))
    return wrapped + ((rough - wrapped + 2**63) >> 64 << 64)


def accumulate(totals: dict[K, Moments], key: K, more: Moments) -> None:
    totals[key] = totals[key] + more if key in totals else more
