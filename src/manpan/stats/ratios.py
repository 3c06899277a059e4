"""The one estimator: R = Σy/Σx over independent units, and the change in it between two arms.

The error comes from each unit's residual (y − Rx)/Σx; for a change, from the difference of those, unit by unit.
docs/statistics.md has the reasoning.
"""

import math
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from fractions import Fraction
from itertools import product

from manpan.stats.estimate import Estimate, Z
from manpan.stats.moments import Moments
from manpan.stats.student import both_tails, critical_value

FEW_UNITS = 50
Ratios = Mapping[tuple[int, int], Fraction | int]
"""Ratios, each named by its columns (y, x), and the constant that each is multiplied by."""


@dataclass(frozen=True)
class Fit:
    value: float | None
    error: float | None
    """The standard error."""
    units: int
    active: int = 0
    """The units that have any trials. They set the degrees of freedom."""
    skew: float = 0.0

    def estimate(self, width: float | None = None) -> Estimate:
        """The interval of `width` standard errors; by default Student's."""
        if self.value is None or self.error is None:
            return Estimate(self.value, None, None, self.units)
        margin = self.error * (critical_value(self.active) if width is None else width)
        return Estimate(self.value, self.value - margin, self.value + margin, self.units)

    @property
    def z(self) -> float:
        return abs(self.value) / self.error if self.value and self.error else 0.0

    @property
    def p_value(self) -> float:
        """Student's, two-sided."""
        return both_tails(self.z, self.active) if self.z else 1.0

    @property
    def too_skewed(self) -> bool:
        """Cochran's rule for trusting a normal interval, as refined by Sugden, Smith and Jones (2000)."""
        return bool(self.error) and self.units < 28 + 25 * self.skew**2


def combination(moments: Moments, ratios: Ratios) -> Fit:
    """The sum of the ratios."""
    sums, units = moments.sums, moments.units
    if not all(sums[(x,)] for _, x in ratios):
        return Fit(None, None, units)
    value = Fraction(0)
    weights: dict[int, Fraction] = defaultdict(Fraction)
    for (y, x), times in ratios.items():
        term = times * Fraction(sums[(y,)]) / sums[(x,)]
        value += term
        weights[y] += Fraction(times) / sums[(x,)]
        weights[x] -= term / sums[(x,)]
    if moments.active < 2:
        return Fit(float(value), None, units)
    pairs = product(weights, repeat=2)
    squares = max(float(sum(weights[a] * weights[b] * sums[min(a, b), max(a, b)] for a, b in pairs)), 0)  # Of floats.
    skew = 0.0
    if (0, 0, 0) in sums and squares:
        scale = {column: float(weight) for column, weight in weights.items()}
        terms = (
            scale[a] * scale[b] * scale[c] * sums[tuple(sorted((a, b, c)))] for a, b, c in product(scale, repeat=3)
        )
        skew = sum(terms) / squares**1.5 * math.sqrt(units)
    return Fit(float(value), math.sqrt(squares * units / (units - 1)), units, moments.active, skew)


def ratio(moments: Moments) -> Fit:
    return combination(moments, {(0, 1): 1})


def change(moments: Moments) -> Fit:
    """The first pair's ratio less the second's."""
    return combination(moments, {(0, 1): 1, (2, 3): -1})


def mean(moments: Moments, signed: bool = False) -> Estimate:
    """An amount per something. Without any spread it has no interval: nothing bounds an unseen amount."""
    fit = ratio(moments)
    if not fit.error:
        return Estimate(fit.value, None, None, fit.units)
    estimate = fit.estimate()
    if signed or estimate.low is None:
        return estimate
    return Estimate(estimate.value, max(estimate.low, 0.0), estimate.high, estimate.n)


def _effective_trials(moments: Moments, fit: Fit, variance_of_one: float, unseen: int) -> float:
    """As many independent trials as would give this error. With no spread to go by, each match counts as one."""
    if not fit.error:
        return moments.active if variance_of_one else max(moments.active, unseen)
    return min(variance_of_one / (fit.error * critical_value(moments.active) / Z) ** 2, int(moments.sums[(1,)]))


def share(moments: Moments, independent: int = 0) -> Estimate:
    """Successes among trials, with Wilson's interval. So many `independent` trials bound what never or always came."""
    fit = ratio(moments)
    if (p := fit.value) is None:
        return fit.estimate()
    return _wilson(p, _effective_trials(moments, fit, p * (1 - p), independent), Z, fit.units)


def paired_share(moments: Moments, width: float | None = None) -> Estimate:
    """The same where each unit's trials offset each other's luck, and so count for more than independent ones.

    Few units may differ at all, so the error allows for one more trial that does; with no spread, one more unit.
    """
    fit = ratio(moments)
    if (p := fit.value) is None or fit.error is None or p in (0, 1):
        return fit.estimate() if p is None else _wilson(p, moments.active, width or Z, fit.units)
    error = math.hypot(fit.error, 1 / moments.sums[(1,)]) if fit.error else 1 / moments.active
    return _wilson(p, p * (1 - p) / error**2, width or critical_value(moments.active), fit.units)


def _wilson(p: float, n: float, z: float, units: int) -> Estimate:
    middle, margin = p + z**2 / (2 * n), z * math.sqrt(p * (1 - p) / n + z**2 / (4 * n**2))
    low, high = (middle - margin) / (1 + z**2 / n), (middle + margin) / (1 + z**2 / n)
    return Estimate(p, min(max(low, 0.0), p), max(min(high, 1.0), p), units)


def frequency(moments: Moments, independent: int = 0) -> Estimate:
    """Events per round, with the score interval for a Poisson rate: Wilson's for counts."""
    fit = ratio(moments)
    if (rate := fit.value) is None:
        return fit.estimate()
    n = rate / (fit.error * critical_value(moments.active) / Z) ** 2 if fit.error else moments.active
    n = n if rate else max(n, independent)
    middle, margin = rate + Z**2 / (2 * n), Z * math.sqrt(rate / n + Z**2 / (4 * n**2))
    return Estimate(rate, min(max(middle - margin, 0.0), rate), middle + margin, fit.units)
