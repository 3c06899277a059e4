"""Exact running sums over independent units.

The sums are Python integers, so they never overflow, and a figure does not depend on how a run was sharded.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations_with_replacement
from typing import Any

import numpy as np
from numpy.typing import NDArray

Values = NDArray[Any]
"""Whole numbers, one for each unit: int64, or Python integers where those are too small."""


def _largest(values: Values) -> int:
    return max(int(values.max()), -int(values.min()), 1) if len(values) else 1


@dataclass(frozen=True)
class Moments:
    """Sums of columns that come in pairs (y, x), and of their products."""

    units: int
    sums: dict[tuple[int, ...], int]
    """By the columns multiplied: (0,) is the sum of the first, (0, 1) that of its product with the second."""
    cubes: dict[tuple[int, ...], float]
    """The same for three columns. They only decide warnings, so floats will do."""
    active: int
    """Units with something in the first x."""
    differing: int
    """Units in which the two pairs differ, if there are two."""

    @classmethod
    def of(cls, columns: Sequence[Values], units: int | None = None, skew: bool = False) -> "Moments":
        """`units` also counts those that the columns leave out because they are all zero."""
        size, places = len(columns[0]), range(len(columns))
        if max(map(_largest, columns)) ** 2 * size >= 2**63:
            columns = [column.astype(object) for column in columns]
        sums: dict[tuple[int, ...], int] = {(place,): int(columns[place].sum()) for place in places}
        sums |= {(a, b): int(np.dot(columns[a], columns[b])) for a, b in combinations_with_replacement(places, 2)}
        cubes: dict[tuple[int, ...], float] = {}
        if skew:
            floats = [column.astype(np.float64) for column in columns]
            for key in combinations_with_replacement(places, 3):
                cubes[key] = float(np.einsum("i,i,i", *(floats[place] for place in key)))
        differing = len(columns) == 4 and np.count_nonzero((columns[0] != columns[2]) | (columns[1] != columns[3]))
        return cls(size if units is None else units, sums, cubes, int(np.count_nonzero(columns[1])), int(differing))

    def to_json(self) -> dict[str, object]:
        listed = {name: [[*key, value] for key, value in vars(self)[name].items()] for name in ("sums", "cubes")}
        return vars(self) | listed

    @classmethod
    def from_json(cls, stored: Mapping[str, Any]) -> "Moments":
        sums, cubes = ({tuple(key): value for *key, value in stored[name]} for name in ("sums", "cubes"))
        return cls(stored["units"], sums, cubes, stored["active"], stored["differing"])

    def __add__(self, other: "Moments") -> "Moments":
        return Moments(
            self.units + other.units,
            {key: value + other.sums[key] for key, value in self.sums.items()},
            {key: value + other.cubes[key] for key, value in self.cubes.items()},
            self.active + other.active,
            self.differing + other.differing,
        )


def accumulate(totals: dict[Any, Moments], key: object, more: Moments) -> None:
    totals[key] = totals[key] + more if key in totals else more
