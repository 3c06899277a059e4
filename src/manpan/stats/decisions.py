"""Deciding honestly: many comparisons, repeated looks, and how much more play would tell."""

import math
import sys
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from manpan.stats.estimate import ALPHA, NORMAL, Z
from manpan.stats.ratios import ENOUGH_UNITS, Statistic

_POWER, _LEAST_GROWTH = 0.8, 1.5
_LATER_ALPHA, _USUAL_EXTENSION = 0.01, 4
_FIRST_LOOK_ROUNDS, _FIRST_LOOK_MATCHES = 1000, 100


def holm(p_values: Sequence[float]) -> list[float]:
    """Holm's adjusted p-values: calling each below 0.05 a finding risks any false one 5% of the time at most."""
    adjusted, highest = [1.0] * len(p_values), 0.0
    for rank, place in enumerate(sorted(range(len(p_values)), key=p_values.__getitem__)):
        adjusted[place] = highest = max(highest, min(1.0, (len(p_values) - rank) * p_values[place]))
    return adjusted


def first_look(match_rounds: int) -> int:
    return max(_FIRST_LOOK_ROUNDS // match_rounds, _FIRST_LOOK_MATCHES)


def looks(match_rounds: int, cap: int, growth: float) -> Iterator[int]:
    """The match counts at which results are looked at. They depend on neither the results nor the workers."""
    matches = first_look(match_rounds)
    while matches < cap:
        yield matches
        matches = int(matches * growth)
    yield cap


@dataclass(frozen=True)
class ConfidenceSequence:
    """The asymptotic confidence sequence of Waudby-Smith and others (2024): valid however often one looks."""

    tightest_at: int
    """The number of units at which it is narrowest for its size. It must not depend on the data."""
    alpha: float = ALPHA
    """The chance that any look at all misses the truth."""

    def _spread(self, units: int) -> float:
        scale = -2 * math.log(self.alpha)
        return units * (scale + math.log(scale + 1)) / self.tightest_at

    def width(self, units: int) -> float:
        """The interval's half-width in normal standard errors."""
        spread = self._spread(units)
        return math.sqrt(2 * (spread + 1) / spread * math.log(math.sqrt(spread + 1) / self.alpha))

    def p_value(self, statistic: Statistic) -> float:
        """Scaled so that it is below ALPHA exactly when the interval leaves 0 out."""
        spread, z = self._spread(statistic.units), NORMAL.inv_cdf(max(statistic.p_value / 2, sys.float_info.min))
        return min(1.0, ALPHA / self.alpha * math.sqrt(spread + 1) * math.exp(-(z**2) * spread / (2 * (spread + 1))))


def after_a_first_look(units: int) -> ConfidenceSequence:
    """For all looks after one at so many units. That one has spent the usual 5%, so these add as little as 1%."""
    return ConfidenceSequence(_USUAL_EXTENSION * units, _LATER_ALPHA)


def units_to_tell(statistic: Statistic, width: float = Z) -> int | None:
    """How many more units would show an effect of the size measured, four times out of five."""
    if not statistic.z:
        return None
    times = max(((width + NORMAL.inv_cdf(_POWER)) / statistic.z) ** 2, statistic.estimate().needs or 0, _LEAST_GROWTH)
    return math.ceil(statistic.units * (times - 1))


def trials_to_lead(edge: float, variance: float) -> float:
    """After how many trials a player with this edge, and this variance a trial, is ahead 95% of the time."""
    return max(variance * (NORMAL.inv_cdf(1 - ALPHA) / edge) ** 2, 1.0)


def needed(statistic: Statistic) -> float | None:
    """How many times the play an amount needs for an interval. If nothing bears on it yet, that is a lower limit."""
    return statistic.estimate().needs or (
        ENOUGH_UNITS if statistic.estimate().is_open and not statistic.support else None
    )
