"""Exact quantiles of whole numbers, from how often each occurs."""

import math
from collections.abc import Mapping
from fractions import Fraction

import numpy as np

from manpan.stats.estimate import Estimate, Z
from manpan.stats.moments import Moments
from manpan.stats.ratios import ratio


class Histogram:
    def __init__(self, counts: Mapping[int, int]) -> None:
        self.values = sorted(counts)
        self._running = np.cumsum([counts[value] for value in self.values], dtype=np.int64)
        self.size = int(self._running[-1]) if counts else 0

    def quantile(self, level: float) -> int | None:
        """The smallest value with at least this share of all at or below it."""
        if not self.size or not 0 < level <= 1:
            return None
        return self.values[int(np.searchsorted(self._running, math.ceil(Fraction(str(level)) * self.size)))]

    def estimate(self, level: float, above: Moments | None) -> Estimate:
        """Woodruff's interval: that of the share `above` the quantile, read back through the histogram."""
        if above is None or above.active < 2:
            return Estimate(self.quantile(level), None, None, above.units if above else 0)
        error = max(ratio(above).error or 0, math.sqrt(level * (1 - level) / self.size))
        return self._within(level, Z * error, above.units)

    def cautious_estimate(self, level: float, units: int) -> Estimate:
        """As if each unit gave a single value. It gives several, so this errs on the wide side."""
        return self._within(level, Z * math.sqrt(level * (1 - level) / max(units, 1)), units)

    def _within(self, level: float, margin: float, units: int) -> Estimate:
        """An end that lies beyond the sample is None."""
        return Estimate(self.quantile(level), self.quantile(level - margin), self.quantile(level + margin), units)
