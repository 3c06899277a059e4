"""Score intervals for shares and frequencies.

Unlike an amount, a count has a bound on what the sample may have missed, so these intervals exist at any sample size.
"""

import math

from manpan.stats.estimate import NORMAL, Estimate, Z
from manpan.stats.moments import Moments
from manpan.stats.ratios import Statistic, ratio
from manpan.stats.student import critical_value


def _effective_trials(moments: Moments, statistic: Statistic, variance_of_one: float, z: float) -> float:
    """The effective sample size: the number of independent trials that would give the same standard error.

    It is reduced when there are few units, because the standard error is then itself uncertain.
    """
    if moments.active < 2:
        return min(1.0, float(moments.sums[(1,)]))
    trials = min(variance_of_one / statistic.error**2, float(moments.sums[(1,)])) if statistic.error else moments.active
    return trials * (z / critical_value(moments.active, z)) ** 2


def _score_interval(rate: float, trials: float, z: float, at_most_one: bool) -> tuple[float, float]:
    """Wilson's interval for a share, or the score interval for a Poisson rate, with the continuity correction.

    Without the correction, one or two events would rule out a true rate that is only a little lower.
    """

    def end(sign: int) -> float:
        corrected, spread = rate + sign * 0.5 / trials, z * z / trials
        if corrected <= 0 or (at_most_one and corrected >= 1):
            return float(corrected > 0)
        margin = math.sqrt(spread * corrected * (1 - corrected * at_most_one) + spread**2 / 4)
        return (corrected + spread / 2 + sign * margin) / (1 + spread * at_most_one)

    return min(end(-1), rate), max(end(1), rate)


def _never_or_always(value: float, trials: int, z: float, units: int) -> Estimate:
    """The interval for a share of exactly 0 or 1.

    Its width is Wilson's bound of about 3.84 / trials. For a handful of trials the exact binomial bound is wider, and
    is used instead.
    """
    bound = max(z * z / (trials + z * z), 1 - NORMAL.cdf(-z) ** (1 / trials))
    return Estimate(value, 1 - bound, 1.0, units) if value else Estimate(value, 0.0, bound, units)


def share(moments: Moments, independent: int = 0, z: float = Z) -> Estimate:
    """Estimate a share: the successes y among the trials x.

    If the event never or always happened, the bound counts each unit that had a trial as one trial. A caller who knows
    of more `independent` trials than that gets a tighter bound.
    """
    statistic = ratio(moments)
    if (p := statistic.value) is None:
        return statistic.estimate()
    if p in (0, 1):
        return _never_or_always(p, max(moments.active, independent), z, statistic.units)
    return Estimate(
        p, *_score_interval(p, _effective_trials(moments, statistic, p * (1 - p), z), z, True), statistic.units
    )


def paired_share(moments: Moments, z: float = Z) -> Estimate:
    """Estimate a share from paired trials, whose luck cancels within each unit.

    Such trials tell more than the same number of independent ones. But only a few units may differ at all, so the
    standard error allows for a few more trials that differ. If the sample has no variance, it allows for a few more
    whole units.
    """
    statistic = ratio(moments)
    if (p := statistic.value) is None or statistic.error is None or p in (0, 1):
        return share(moments, z=z)
    t = critical_value(moments.active, z)
    error = math.hypot(statistic.error, t / (moments.sums[(1,)] if statistic.error else moments.active))
    return Estimate(p, *_score_interval(p, p * (1 - p) / error**2, t, True), statistic.units)


def frequency(moments: Moments, independent: int = 0, z: float = Z) -> Estimate:
    """Estimate the number of events per round. `independent` means the same as in `share`."""
    statistic = ratio(moments)
    if (rate := statistic.value) is None:
        return statistic.estimate()
    if not rate:
        return Estimate(rate, 0.0, z * z / max(moments.active, independent), statistic.units)
    return Estimate(
        rate, *_score_interval(rate, _effective_trials(moments, statistic, rate, z), z, False), statistic.units
    )
