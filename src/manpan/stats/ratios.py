"""The ratio estimator R = Σy/Σx over independent units, and the change in R between two arms of a study.

The standard error comes from each unit's residual, (y − Rx)/Σx. For a change, it comes from the difference between the
two arms' residuals in each unit. docs/reference/statistics.md has the reasoning, and
scripts/calibrate.py checks the constants.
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
"""A sample that is expected to hold this many relevant units is almost certain to hold at least FEW_UNITS."""
_PER_SKEW, _PER_UNIT, _SMALL_SAMPLE, _USUAL_SKEW = 2.0, 6.0, 45.0, 10.0

Ratios = Mapping[tuple[int, int], Fraction | int]
"""A linear combination of ratios. Each key gives the columns (y, x) of a ratio, and its value is the coefficient."""


@dataclass(frozen=True)
class Statistic:
    """A value and its standard error, with the other facts that its confidence interval must allow for."""

    value: float | None
    error: float | None
    units: int
    support: int = 0
    """The number of units that bear on the standard error. It sets the degrees of freedom."""
    skews: tuple[float, float] = (0.0, 0.0)
    """The skewness of the value's sampling distribution, as a downward and an upward part, each from 0 to 1."""
    grain: float = 0.0
    """For a count of events, how much one more event would add to the value. For an amount, 0.

    The grain bounds what the sample may have missed, so a count has an interval without FEW_UNITS of support.
    """
    exact: bool = False
    """Whether the value is known without sampling, as when a strategy is compared with itself."""

    def resting_on(self, support: int) -> Self:
        return replace(self, support=min(self.support, support))

    def leaning_either_way(self, skew: float) -> Self:
        return replace(self, skews=(skew, skew))

    def like(self, other: "Statistic") -> Self:
        """Take the other statistic's skewness, and at most its support. Use this when the same rounds drive both."""
        return replace(self.resting_on(other.support), skews=other.skews)

    @property
    def is_bounded(self) -> bool:
        if self.grain:
            return self.error is not None and self.support > 1
        return bool(self.error) and self.support >= FEW_UNITS

    def estimate(self, z: float = Z) -> Estimate:
        """The value and its interval, at the confidence level of the normal critical value `z`."""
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
        """Extra half-width, in standard errors, in case the sample has missed a heavy tail.

        Such a sample understates both the variance and the skewness. The second term matters only below about 100
        units, where Go-Stop's large wins are often missed altogether.
        """
        return _PER_UNIT / math.sqrt(self.support) + (_SMALL_SAMPLE / self.support) ** 2

    @property
    def z(self) -> float:
        return abs(self.value) / self.error if self.value and self.error else 0.0

    @property
    def p_value(self) -> float:
        """The two-sided p-value. It agrees with `estimate`: it is below 0.05 exactly when the interval excludes 0."""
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


def of_large_units(statistic: Statistic, grain: float) -> Statistic:
    """Give an interval to a statistic over a few units that are each a sum of very many rounds, as worlds are.

    Such sums are nearly normal, so Student's t holds without FEW_UNITS of them. The interval is widened for any skew
    that they show, and for one more event of the size `grain`. If that is 0, nothing is left to chance.
    """
    if not (grain or statistic.error):
        return replace(statistic, exact=True)
    error = statistic.error and statistic.error * (1 + max(statistic.skews))
    return replace(statistic, error=error, grain=grain or math.ulp(1.0))


def leaning(skew: float) -> tuple[float, float]:
    return min(max(-skew, 0.0), 1.0), min(max(skew, 0.0), 1.0)


def combination(moments: Moments, ratios: Ratios) -> Statistic:
    """A linear combination of ratios, with its standard error by the delta method."""
    sums, units = moments.sums, moments.units
    if not all(sums[(x,)] for _, x in ratios):
        return Statistic(None, None, units)
    value = Fraction(0)
    weights: dict[int, Fraction] = defaultdict(Fraction)
    for (y, x), coefficient in ratios.items():
        term = coefficient * Fraction(sums[(y,)]) / sums[(x,)]
        value += term
        weights[y] += Fraction(coefficient) / sums[(x,)]
        weights[x] -= term / sums[(x,)]
    if moments.active < 2:
        return Statistic(float(value), None, units, moments.active)
    pairs = product(weights, repeat=2)
    # Rounding in sums of floats can make the sum of squared residuals slightly negative.
    squares = max(float(sum(weights[a] * weights[b] * sums[min(a, b), max(a, b)] for a, b in pairs)), 0)
    statistic = Statistic(float(value), math.sqrt(squares * units / (units - 1)), units, moments.active)
    if (0, 0, 0) not in sums or not squares:
        return statistic.leaning_either_way(min(_USUAL_SKEW / math.sqrt(moments.active), 1.0))
    scale = {column: float(weight) for column, weight in weights.items()}
    cubes = (scale[a] * scale[b] * scale[c] * sums[tuple(sorted((a, b, c)))] for a, b, c in product(scale, repeat=3))
    return replace(statistic, skews=leaning(sum(cubes) / squares**1.5))


def ratio(moments: Moments) -> Statistic:
    return combination(moments, {(0, 1): 1}).resting_on(moments.nonzero)


def change(moments: Moments) -> Statistic:
    """The paired difference between two ratios: the first pair of columns minus the second."""
    return combination(moments, {(0, 1): 1, (2, 3): -1}).resting_on(moments.differing)


def change_in_count(moments: Moments, active: int) -> Statistic:
    """The paired difference between two shares or two frequencies.

    `active` is the number of units that have a trial, in the arm with fewer of them. The interval allows for one more
    event that differs between the arms. While fewer than FEW_UNITS units differ, it allows for one more whole unit.
    """
    statistic, sums = combination(moments, {(0, 1): 1, (2, 3): -1}).resting_on(active), moments.sums
    if statistic.value is None:
        return statistic
    rate = max(float(sums[(y,)] / sums[(y + 1,)]) for y in (0, 2))
    trials = active if moments.differing < FEW_UNITS else min(sums[(1,)], sums[(3,)])
    return replace(statistic, grain=_events_in_a_busy_trial(rate) / float(trials))


def _events_in_a_busy_trial(rate: float) -> float:
    """The mean plus one Poisson standard deviation, and at least 1."""
    return max(rate + math.sqrt(rate), 1.0)


def difference(one: Statistic, other: Statistic, related: bool = False) -> Statistic:
    """The first statistic less the second, from samples that cannot be paired.

    The samples are independent unless they are `related`. The standard error is then the largest that any correlation
    could give.
    """
    units, sampled = min(one.units, other.units), [each for each in (one, other) if not each.exact]
    if one.value is None or other.value is None:
        return Statistic(None, None, units)
    value, support = one.value - other.value, min((each.support for each in sampled), default=units)
    if any(each.error is None for each in sampled):
        return Statistic(value, None, units, support)
    first, second = one.error or 0.0, other.error or 0.0
    error = first + second if related else math.hypot(first, second)
    # The second's upward skew is the difference's downward skew.
    down, up = (
        (own * first**3 + theirs * second**3) / math.hypot(first, second) ** 3 if error else 0.0
        for own, theirs in zip(one.skews, other.skews[::-1], strict=True)
    )
    return Statistic(value, error, units, support, (down, up), exact=not sampled)


def difference_in_count(one: Moments, other: Moments, related: bool = False) -> Statistic:
    """Like `change_in_count`, for two shares or two frequencies from samples that cannot be paired."""
    first, second = (combination(each, {(0, 1): 1}) for each in (one, other))
    if first.value is None or second.value is None:
        return difference(first, second)
    few = min(one.nonzero, other.nonzero) < FEW_UNITS
    trials = min(each.active if few else each.sums[(1,)] for each in (one, other))
    events = _events_in_a_busy_trial(max(first.value, second.value))
    return replace(difference(first, second, related), grain=events / float(trials))
