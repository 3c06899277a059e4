"""An estimate with its 95% interval."""

import math
from dataclasses import dataclass, field, replace
from statistics import NormalDist

ALPHA = 0.05
NORMAL = NormalDist()
Z = NORMAL.inv_cdf(1 - ALPHA / 2)


@dataclass(frozen=True)
class Estimate:
    """A measured `value`, with its 95% confidence interval from `low` to `high`.

    `n` is the number of independent matches behind the estimate. An end is None if there was too little play to give
    it, and the value is None if there was nothing to measure.

    >>> result = manpan.run(players="greedy", rounds=1000, seed=1, no_report=True)
    >>> rate = result.metrics["dealer_win_rate"]
    >>> print(f"{rate.value:.0%}, between {rate.low:.0%} and {rate.high:.0%}, from {rate.n} matches")
    53%, between 50% and 56%, from 1000 matches
    """

    value: float | None
    low: float | None
    high: float | None
    n: int
    needs: float | None = field(default=None, compare=False, repr=False)
    """If an end is missing because the sample is too small: about how many times as much play would supply it."""

    @property
    def ends(self) -> tuple[float, float]:
        """The two ends of the interval, with an infinity in place of a missing end."""
        return -math.inf if self.low is None else self.low, math.inf if self.high is None else self.high

    @property
    def is_open(self) -> bool:
        """Whether there is a value, but the sample is too small to bound it on both sides."""
        return self.value is not None and (self.low is None or self.high is None)

    @property
    def reach(self) -> float | None:
        """The distance from the value to the farther end of the interval."""
        if self.value is None or self.low is None or self.high is None:
            return None
        return max(self.value - self.low, self.high - self.value)

    def is_above(self, other: "Estimate") -> bool:
        """Tell whether this whole interval lies above the other estimate's interval.

        >>> manpan.Estimate(0.6, 0.55, 0.65, 400).is_above(manpan.Estimate(0.5, 0.44, 0.56, 400))
        False
        """
        return self.ends[0] > other.ends[1]

    def within(self, least: float, most: float = math.inf) -> "Estimate":
        """Clip the interval to the range of values that the figure can take."""
        low, high = (None if end is None else min(max(end, least), most) for end in (self.low, self.high))
        return replace(self, low=low, high=high)

    def scaled(self, factor: float) -> "Estimate":
        """Multiply the value and its interval by a positive number.

        >>> manpan.Estimate(0.5, 0.25, 0.75, 400).scaled(100)
        Estimate(value=50.0, low=25.0, high=75.0, n=400)
        """
        value, low, high = (None if end is None else end * factor for end in (self.value, self.low, self.high))
        return Estimate(value, low, high, self.n, self.needs)

    def __neg__(self) -> "Estimate":
        value, high, low = (None if end is None else -end for end in (self.value, self.low, self.high))
        return Estimate(value, low, high, self.n, self.needs)

    def to_json(self) -> dict[str, float | None]:
        """Return the estimate as a plain dict.

        >>> manpan.Estimate(0.6, 0.55, 0.65, 400).to_json()
        {'value': 0.6, 'low': 0.55, 'high': 0.65, 'n': 400}
        """
        return {"value": self.value, "low": self.low, "high": self.high, "n": self.n}
