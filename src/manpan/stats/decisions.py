"""Guarding against false findings from multiple comparisons and repeated looks, and estimating sample sizes."""

import math
import sys
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from manpan.stats.estimate import ALPHA, NORMAL, Z
from manpan.stats.ratios import ENOUGH_UNITS, Statistic

POWER, _LEAST_GROWTH = 0.8, 1.5
_LATER_ALPHA, _USUAL_EXTENSION = 0.01, 4
_FIRST_LOOK_ROUNDS, _FIRST_LOOK_MATCHES = 1000, 100


def holm(p_values: Sequence[float]) -> list[float]:
    """Holm's adjusted p-values.

    If each one below 0.05 is called a finding, the chance of any false one is at most 5%.
    """
    adjusted, highest = [1.0] * len(p_values), 0.0
    for rank, place in enumerate(sorted(range(len(p_values)), key=p_values.__getitem__)):
        adjusted[place] = highest = max(highest, min(1.0, (len(p_values) - rank) * p_values[place]))
    return adjusted


def first_look(match_rounds: int) -> int:
    return max(_FIRST_LOOK_ROUNDS // match_rounds, _FIRST_LOOK_MATCHES)


def looks(match_rounds: int, cap: int, growth: float) -> Iterator[int]:
    """The numbers of matches at which the results are looked at. They depend on neither the results nor the workers."""
    matches = first_look(match_rounds)
    while matches < cap:
        yield matches
        matches = int(matches * growth)
    yield cap


@dataclass(frozen=True)
class ConfidenceSequence:
    """The asymptotic confidence sequence of Waudby-Smith and others (2024), which is valid however often one looks."""

    tightest_at: int
    """The number of units at which the interval is narrowest, relative to the standard error.

    It must be chosen without seeing the data.
    """
    alpha: float = ALPHA
    """The probability that the interval misses the true value at one or more of the looks."""

    def _spread(self, units: int) -> float:
        scale = -2 * math.log(self.alpha)
        return units * (scale + math.log(scale + 1)) / self.tightest_at

    def width(self, units: int) -> float:
        """The half-width of the interval after this many units, in standard errors. It takes the place of z = 1.96."""
        spread = self._spread(units)
        return math.sqrt(2 * (spread + 1) / spread * math.log(math.sqrt(spread + 1) / self.alpha))

    def p_value(self, statistic: Statistic) -> float:
        """A p-value that is valid at every look, scaled to be below ALPHA exactly when the interval excludes 0."""
        spread, z = self._spread(statistic.units), NORMAL.inv_cdf(max(statistic.p_value / 2, sys.float_info.min))
        return min(1.0, ALPHA / self.alpha * math.sqrt(spread + 1) * math.exp(-(z**2) * spread / (2 * (spread + 1))))


def after_a_first_look(units: int) -> ConfidenceSequence:
    """The confidence sequence for all the looks that follow a first look at this many units.

    The first look has spent the usual 5% risk of a false finding, so the later looks together may add only 1%.
    """
    return ConfidenceSequence(_USUAL_EXTENSION * units, _LATER_ALPHA)


def units_to_tell(statistic: Statistic, width: float = Z) -> int | None:
    """The number of further units that would detect an effect of the measured size with 80% power."""
    if not statistic.z:
        return None
    growth = max(((width + NORMAL.inv_cdf(POWER)) / statistic.z) ** 2, statistic.estimate().needs or 0, _LEAST_GROWTH)
    return math.ceil(statistic.units * (growth - 1))


def trials_to_lead(edge: float, variance: float) -> float:
    """The number of trials after which a player is ahead 95% of the time, given its mean and variance per trial."""
    return max(variance * (NORMAL.inv_cdf(1 - ALPHA) / edge) ** 2, 1.0)


def needed(statistic: Statistic) -> float | None:
    """The factor by which a sample that is too small must grow for an amount to get an interval, or else None.

    If no unit bears on the amount yet, the factor is only a lower limit.
    """
    return statistic.estimate().needs or (
        ENOUGH_UNITS if statistic.estimate().is_open and not statistic.support else None
    )
