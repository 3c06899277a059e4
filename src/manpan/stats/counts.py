"""Score intervals for shares and frequencies. A count bounds what it has not seen, so these exist at any size."""

import math

from manpan.stats.estimate import NORMAL, Estimate, Z
from manpan.stats.moments import Moments
from manpan.stats.ratios import Statistic, ratio
from manpan.stats.student import critical_value


def _effective_trials(moments: Moments, statistic: Statistic, variance_of_one: float, z: float) -> float:
    """As many independent trials as would give this error, and fewer where the error is itself uncertain."""
    if moments.active < 2:
        return min(1.0, float(moments.sums[(1,)]))
    trials = min(variance_of_one / statistic.error**2, float(moments.sums[(1,)])) if statistic.error else moments.active
    return trials * (z / critical_value(moments.active, z)) ** 2


def _score_interval(rate: float, trials: float, z: float, at_most_one: bool) -> tuple[float, float]:
    """Wilson's interval, or its like for a Poisson rate, with the continuity correction.

    Without that correction, one or two events rule out a truth that is only a little rarer.
    """

    def end(sign: int) -> float:
        seen, spread = rate + sign * 0.5 / trials, z * z / trials
        if seen <= 0 or (at_most_one and seen >= 1):
            return float(seen > 0)
        margin = math.sqrt(spread * seen * (1 - seen * at_most_one) + spread**2 / 4)
        return (seen + spread / 2 + sign * margin) / (1 + spread * at_most_one)

    return min(end(-1), rate), max(end(1), rate)


def _never_or_always(value: float, trials: int, z: float, units: int) -> Estimate:
    """Wilson's bound of about 3.84 / trials, or for a handful of trials the exact one, which is wider."""
    bound = max(z * z / (trials + z * z), 1 - NORMAL.cdf(-z) ** (1 / trials))
    return Estimate(value, 1 - bound, 1.0, units) if value else Estimate(value, 0.0, bound, units)


def share(moments: Moments, independent: int = 0, z: float = Z) -> Estimate:
    """Successes among trials. What never or always came is bounded by the units, or by more `independent` trials."""
    statistic = ratio(moments)
    if (p := statistic.value) is None:
        return statistic.estimate()
    if p in (0, 1):
        return _never_or_always(p, max(moments.active, independent), z, statistic.units)
    return Estimate(
        p, *_score_interval(p, _effective_trials(moments, statistic, p * (1 - p), z), z, True), statistic.units
    )


def paired_share(moments: Moments, z: float = Z) -> Estimate:
    """The same where each unit's trials offset each other's luck, and so count for more than independent ones.

    Few units may differ at all, so the error allows for a few more trials that do; with no spread, for more units.
    """
    statistic = ratio(moments)
    if (p := statistic.value) is None or statistic.error is None or p in (0, 1):
        return share(moments, z=z)
    t = critical_value(moments.active, z)
    error = math.hypot(statistic.error, t / (moments.sums[(1,)] if statistic.error else moments.active))
    return Estimate(p, *_score_interval(p, p * (1 - p) / error**2, t, True), statistic.units)


def frequency(moments: Moments, independent: int = 0, z: float = Z) -> Estimate:
    """Events per round."""
    statistic = ratio(moments)
    if (rate := statistic.value) is None:
        return statistic.estimate()
    if not rate:
        return Estimate(rate, 0.0, z * z / max(moments.active, independent), statistic.units)
    return Estimate(
        rate, *_score_interval(rate, _effective_trials(moments, statistic, rate, z), z, False), statistic.units
    )
