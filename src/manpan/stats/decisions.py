"""Deciding honestly: many comparisons, repeated looks, and how much more play would tell."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from manpan.stats.estimate import ALPHA, NORMAL, Z
from manpan.stats.ratios import Fit

_POWER = 0.8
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

    def _spread(self, units: int) -> float:
        scale = -2 * math.log(ALPHA)
        return units * (scale + math.log(scale + 1)) / self.tightest_at

    def width(self, units: int) -> float:
        """The interval's half-width in standard errors."""
        spread = self._spread(units)
        return math.sqrt(2 * (spread + 1) / spread * math.log(math.sqrt(spread + 1) / ALPHA))

    def p_value(self, fit: Fit) -> float:
        spread = self._spread(fit.units)
        return min(1.0, math.sqrt(spread + 1) * math.exp(-(fit.z**2) * spread / (2 * (spread + 1))))


def units_to_tell(fit: Fit, width: float = Z) -> int | None:
    """How many more units would show an effect of the size measured, four times out of five."""
    if not fit.z:
        return None
    return max(math.ceil(fit.units * (((width + NORMAL.inv_cdf(_POWER)) / fit.z) ** 2 - 1)), 1)


def trials_to_lead(edge: float, variance: float) -> float:
    """After how many trials a player with this edge, and this variance a trial, is ahead 95% of the time."""
    return max(variance * (NORMAL.inv_cdf(1 - ALPHA) / edge) ** 2, 1.0)
