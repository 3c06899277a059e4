"""The one estimator: R = Σy/Σx over independent units, and the change in it between two arms.

The error comes from each unit's residual (y − Rx)/Σx; for a change, from the difference of those, unit by unit.
docs/reference/statistics.md has the reasoning, and scripts/calibrate.py checks the constants.
"""

import math
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, replace
from fractions import Fraction
from itertools import product
from typing import Self

from manpan.stats.estimate import Estimate, Z
from manpan.stats.moments import Moments
from manpan.stats.student import both_tails, critical_value

FEW_UNITS = 30
"""An amount that rests on fewer units than this gets no interval, since nothing bounds the amounts not yet seen."""
ENOUGH_UNITS = 45
"""A sample that is expected to hold so many is all but sure to hold FEW_UNITS."""
_PER_SKEW, _PER_UNIT, _USUAL_SKEW = 2.0, 6.0, 10.0

Ratios = Mapping[tuple[int, int], Fraction | int]
"""Ratios, each named by its columns (y, x), and the constant that each is multiplied by."""


@dataclass(frozen=True)
class Statistic:
    """A value and its standard error, with what its interval must allow for."""

    value: float | None
    error: float | None
    units: int
    support: int = 0
    """The units that the error rests on. They set the degrees of freedom."""
    skews: tuple[float, float] = (0.0, 0.0)
    """How far the value's own distribution leans downwards and upwards, each from 0 to 1."""
    grain: float = 0.0
    """If it counts events, what one more would add. That bounds what is unseen, so it needs no support."""
    exact: bool = False
    """It is known without sampling, as when a thing is compared with itself."""

    def resting_on(self, support: int) -> Self:
        return replace(self, support=min(self.support, support))

    def leaning_either_way(self, skew: float) -> Self:
        return replace(self, skews=(skew, skew))

    def like(self, other: "Statistic") -> Self:
        """For a figure that the same rounds move as move the other."""
        return replace(self.resting_on(other.support), skews=other.skews)

    @property
    def is_bounded(self) -> bool:
        if self.grain:
            return self.error is not None and self.support > 1
        return bool(self.error) and self.support >= FEW_UNITS

    def estimate(self, z: float = Z) -> Estimate:
        """The interval that is as sure as `z` normal standard errors."""
        if self.value is None or self.exact:
            return Estimate(self.value, self.value, self.value, self.units)
        if self.error is None or not self.is_bounded:
            needs = ENOUGH_UNITS / self.support if 0 < self.support < FEW_UNITS else None
            return Estimate(self.value, None, None, self.units, needs)
        t = critical_value(self.support, z)
        if self.grain:
            down = up = math.hypot(t * self.error, t * t * self.grain)
        else:
            down, up = (self.error * (t * (1 + _PER_SKEW * skew) + self._unseen) for skew in self.skews)
        return Estimate(self.value, self.value - down, self.value + up, self.units)

    @property
    def _unseen(self) -> float:
        """A sample that has missed a heavy tail shows neither its spread nor its skew. This allows for that."""
        return _PER_UNIT / math.sqrt(self.support)

    @property
    def z(self) -> float:
        return abs(self.value) / self.error if self.value and self.error else 0.0

    @property
    def p_value(self) -> float:
        """Two-sided, and in step with `estimate`: below 0.05 exactly when the interval leaves 0 out."""
        if self.exact:
            return float(not self.value)
        if not self.value or self.error is None or not self.is_bounded:
            return 1.0
        if self.grain:
            variance = self.error**2
            t = abs(self.value) * math.sqrt(2 / (variance + math.hypot(variance, 2 * self.grain * self.value)))
        else:
            t = (self.z - self._unseen) / (1 + _PER_SKEW * (self.skews[0] if self.value > 0 else self.skews[1]))
        return both_tails(t, self.support) if t > 0 else 1.0


def leaning(skew: float) -> tuple[float, float]:
    return min(max(-skew, 0.0), 1.0), min(max(skew, 0.0), 1.0)


def combination(moments: Moments, ratios: Ratios) -> Statistic:
    """The sum of the ratios."""
    sums, units = moments.sums, moments.units
    if not all(sums[(x,)] for _, x in ratios):
        return Statistic(None, None, units)
    value = Fraction(0)
    weights: dict[int, Fraction] = defaultdict(Fraction)
    for (y, x), times in ratios.items():
        term = times * Fraction(sums[(y,)]) / sums[(x,)]
        value += term
        weights[y] += Fraction(times) / sums[(x,)]
        weights[x] -= term / sums[(x,)]
    if moments.active < 2:
        return Statistic(float(value), None, units, moments.active)
    pairs = product(weights, repeat=2)
    squares = max(float(sum(weights[a] * weights[b] * sums[min(a, b), max(a, b)] for a, b in pairs)), 0)  # Of floats.
    statistic = Statistic(float(value), math.sqrt(squares * units / (units - 1)), units, moments.active)
    if (0, 0, 0) not in sums or not squares:
        return statistic.leaning_either_way(min(_USUAL_SKEW / math.sqrt(moments.active), 1.0))
    scale = {column: float(weight) for column, weight in weights.items()}
    cubes = (scale[a] * scale[b] * scale[c] * sums[tuple(sorted((a, b, c)))] for a, b, c in product(scale, repeat=3))
    return replace(statistic, skews=leaning(sum(cubes) / squares**1.5))


def ratio(moments: Moments) -> Statistic:
    return combination(moments, {(0, 1): 1}).resting_on(moments.nonzero)


def change(moments: Moments) -> Statistic:
    """The first pair's ratio less the second's."""
    return combination(moments, {(0, 1): 1, (2, 3): -1}).resting_on(moments.differing)


def change_in_count(moments: Moments, active: int) -> Statistic:
    """The same for a share or a frequency. `active` is the number of units with a trial, in the arm that has fewer.

    It allows for one more event that differs between the arms; while few units differ, for one more whole unit.
    """
    statistic, sums = combination(moments, {(0, 1): 1, (2, 3): -1}).resting_on(active), moments.sums
    if statistic.value is None:
        return statistic
    rate = max(float(sums[(y,)] / sums[(y + 1,)]) for y in (0, 2))
    events = max(rate + math.sqrt(rate), 1.0)  # What one busy trial holds.
    return replace(
        statistic, grain=events / float(active if moments.differing < FEW_UNITS else min(sums[(1,)], sums[(3,)]))
    )
