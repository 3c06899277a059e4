"""Student's t distribution. Formula numbers are those of Abramowitz and Stegun."""

import math

from manpan.stats.estimate import Z

_FEW_DEGREES = (12.7062, 4.3027, 3.1824, 2.7764)
_MOST_TERMS, _CLOSE_ENOUGH = 1000, 1e-14
_AS_GOOD_AS_NORMAL = 10**7


def critical_value(units: int) -> float:
    """The t for a 95% interval on a mean of `units` values (26.7.5)."""
    degrees = units - 1
    if degrees <= len(_FEW_DEGREES):
        return _FEW_DEGREES[degrees - 1]
    terms = (
        (Z**3 + Z) / 4,
        (5 * Z**5 + 16 * Z**3 + 3 * Z) / 96,
        (3 * Z**7 + 19 * Z**5 + 17 * Z**3 - 15 * Z) / 384,
        (79 * Z**9 + 776 * Z**7 + 1482 * Z**5 - 1920 * Z**3 - 945 * Z) / 92160,
    )
    return Z + sum(term / degrees**power for power, term in enumerate(terms, 1))


def both_tails(t: float, units: int) -> float:
    """The chance that a mean of `units` values lies more than `t` standard errors from the truth (26.7.1)."""
    degrees = units - 1
    if degrees > _AS_GOOD_AS_NORMAL:  # Beyond this, the logarithms below lose more digits than 26.7.8 does.
        return math.erfc(t * (1 - 1 / (4 * degrees)) / math.sqrt(2 + t * t / degrees))
    return _incomplete_beta(degrees / (degrees + t * t), degrees / 2, 0.5)


def _incomplete_beta(x: float, a: float, b: float) -> float:
    """By the continued fraction 26.5.8, summed by Lentz's method on the side where it converges fast."""
    if not 0 < x < 1:
        return x
    if x > (a + 1) / (a + b + 2):
        return 1 - _incomplete_beta(1 - x, b, a)
    fraction, above, below = 1.0, 1.0, 0.0
    for term in range(1, _MOST_TERMS):
        m = term // 2
        top = -(a + m) * (a + b + m) if term % 2 else m * (b - m)
        step = x * top / ((a + term - 1) * (a + term))
        above, below = 1 + step / above, 1 / (1 + step * below)
        fraction *= above * below
        if abs(above * below - 1) < _CLOSE_ENOUGH:
            break
    log_beta = math.lgamma(a) + math.lgamma(b) - math.lgamma(a + b)
    return math.exp(a * math.log(x) + b * math.log1p(-x) - log_beta) / (a * fraction)
