"""Exact quantiles, from a histogram of how often each value occurs."""

import math
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Any

import numpy as np

from manpan.base.files import Json
from manpan.stats.estimate import Estimate, Z
from manpan.stats.moments import Moments, Values
from manpan.stats.ratios import ratio
from manpan.stats.student import critical_value


@dataclass(frozen=True, eq=False)
class Histogram:
    values: Values = field(default_factory=lambda: np.zeros(0, np.int64))
    """The distinct values, in ascending order."""
    counts: Values = field(default_factory=lambda: np.zeros(0, np.int64))

    @classmethod
    def of(cls, values: Values) -> "Histogram":
        return cls(*np.unique(values, return_counts=True))

    def __add__(self, other: "Histogram") -> "Histogram":
        values, counts = np.concatenate([self.values, other.values]), np.concatenate([self.counts, other.counts])
        order = np.argsort(values, kind="stable")  # A stable sort merges two sorted runs in one pass.
        starts = np.flatnonzero(np.diff(values[order], prepend=values.min(initial=0) - 1))
        return Histogram(values[order[starts]], np.add.reduceat(counts[order], starts))

    def to_json(self) -> Json:
        return {"values": self.values.tolist(), "counts": self.counts.tolist()}

    @classmethod
    def from_json(cls, stored: Json) -> "Histogram":
        return cls(np.array(stored["values"], np.int64), np.array(stored["counts"], np.int64))

    @property
    def size(self) -> int:
        return int(self.counts.sum())

    def quantile(self, level: float) -> Any:
        """The smallest value such that a share of at least `level` of the sample is at or below it."""
        if not self.size or not 0 < level <= 1:
            return None
        return self.values[np.searchsorted(self.counts.cumsum(), math.ceil(Fraction(str(level)) * self.size))].item()

    def distance_from(self, other: "Histogram", least: int) -> int:
        """A lower bound on how many values of `least` or more differ between the two samples."""
        gaps = self + Histogram(other.values, -other.counts)
        return int(np.abs(gaps.counts[gaps.values >= least]).sum())

    def estimate(self, level: float, above: Moments) -> Estimate:
        """Estimate a quantile, with Woodruff's interval.

        `above` holds the moments of the share of values above the quantile. The interval of that share is mapped back
        to values through the histogram.
        """
        if above.active < 2:
            return Estimate(self.quantile(level), None, None, above.units)
        error = max(ratio(above).error or 0, math.sqrt(level * (1 - level) / self.size))
        return self._within(level, level * (1 - level) / error**2, critical_value(above.active), above.units)

    def cautious_estimate(self, level: float, units: int) -> Estimate:
        """Estimate a quantile as if each unit gave a single value. A unit gives several, so the interval errs wide."""
        return self._within(level, max(units, 1), Z, units)

    def _within(self, level: float, trials: float, z: float, units: int) -> Estimate:
        """The quantile, with its interval for an effective sample size of `trials`.

        An end that lies beyond the sample is None. The extra half of a trial in the margin is the continuity
        correction.
        """
        margin, room = z * math.sqrt(level * (1 - level) / trials) + 0.5 / trials, min(level, 1 - level)
        ends = self.quantile(level - margin), self.quantile(level + margin)
        return Estimate(self.quantile(level), *ends, units, 1.5 * (margin / room) ** 2 if margin >= room else None)
