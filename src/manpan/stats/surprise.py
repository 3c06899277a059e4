"""Tests of sums whose mean is known if the cards are fair: counts of events, and contrasts between seats."""

import math
from dataclasses import astuple, dataclass
from typing import Any

import numpy as np

from manpan.stats.decisions import POWER
from manpan.stats.estimate import NORMAL, Z
from manpan.stats.moments import Values


def deviate(excess: Any, variance: Any, step: Any) -> Any:
    """Turn a sum's excess over its mean into a normal deviate, if the sum moves in jumps of about `step`.

    This is the signed root of the Poisson deviance, with a continuity correction. Unlike excess ÷ standard deviation,
    it does not overstate a few rare events.
    """
    size, variance = np.maximum(np.abs(excess) - step / 2, 0), np.maximum(variance, 1e-30)
    skew = np.maximum(step * size / variance, 1e-4)
    return np.sign(excess) * size / skew * np.sqrt(2 * ((1 + skew) * np.log1p(skew) - skew) / variance)


def either_way(z: float) -> float:
    """The two-sided p-value of a normal deviate."""
    return math.erfc(abs(z) / math.sqrt(2))


def threshold(p: float) -> float:
    """The deviate whose two-sided p-value is `p`."""
    return -NORMAL.inv_cdf(p / 2)


def chi_square_tail(total: float, degrees: float) -> float:
    """The chance of a larger sum of squares, by the cube root of Wilson and Hilferty."""
    spread = 2 / (9 * degrees)
    return math.erfc((math.cbrt(total / degrees) - 1 + spread) / math.sqrt(2 * spread)) / 2


@dataclass(frozen=True)
class Sum:
    """A sum over rounds, beside what fair cards would give. Each field may be an array, for many sums at once."""

    observed: Any
    expected: Any
    variance: Any
    """The variance that theory gives, or 0 if there is none."""
    squares: Any
    cubes: Any
    trials: Any
    """The excess divided by this is the size of the bias."""

    @classmethod
    def of_events(cls, happened: Values, chances: Values) -> "Sum":
        """Count events along the first axis. Each had the given chance, in view of all that came before it."""
        chances = np.broadcast_to(chances, happened.shape)
        variance = (chances * (1 - chances)).sum(axis=0)
        return cls(happened.sum(axis=0, dtype=int), chances.sum(axis=0), variance, 0.0, variance, len(happened))

    @classmethod
    def of_count(cls, observed: int, expected: float, trials: int) -> "Sum":
        """A count that varies no more than a Poisson count."""
        return cls(observed, expected, expected, 0.0, expected, trials)

    @classmethod
    def of_amounts(cls, amounts: Values, mean: float) -> "Sum":
        excess = amounts - mean
        return cls(amounts.sum(), mean * len(amounts), 0.0, (excess**2).sum(), (excess**3).sum(), len(amounts))

    @classmethod
    def of_contrast(cls, marked: Values, amounts: Values) -> "Sum":
        """How much more the marked seats get than the others in their round. Both have a column for each seat.

        The variance is that of handing each round's amounts to its seats in a random order.
        """
        weights = marked - marked.mean(axis=1, keepdims=True)
        terms, sizes = (weights * amounts).sum(axis=1), (weights**2).sum(axis=1)
        variance = sizes @ amounts.var(axis=1, ddof=1)
        return cls(terms.sum(), 0.0, variance, (terms**2).sum(), (terms**3).sum(), sizes.sum())

    def __add__(self, other: "Sum") -> "Sum":
        return Sum(*(one + two for one, two in zip(astuple(self), astuple(other), strict=True)))

    @property
    def spread(self) -> Any:
        return np.maximum(self.variance, self.squares)

    @property
    def z(self) -> Any:
        return deviate(self.observed - self.expected, self.spread, np.abs(self.cubes) / np.maximum(self.spread, 1e-30))

    def smallest_seen(self, p: float) -> float:
        """The bias, for each trial, that a test at the level `p` finds four times in five."""
        return float((threshold(p) + NORMAL.inv_cdf(POWER)) * np.sqrt(np.max(self.spread)) / self.trials)

    @property
    def usual_range(self) -> tuple[int, int]:
        """The counts between which about 95% of fair logs of this size would fall."""
        reach, skew = Z * math.sqrt(self.spread), (Z * Z - 1) / 6 * min(self.spread, 1)
        return max(round(self.expected - reach + skew), 0), round(self.expected + reach + skew)
