"""Student's t distribution. Formula numbers are those of Abramowitz and Stegun."""

import math
from functools import lru_cache

from manpan.stats.estimate import Z

_FEW_DEGREES, _BISECTIONS = 30, 50
_MOST_TERMS, _CLOSE_ENOUGH = 1000, 1e-14
_AS_GOOD_AS_NORMAL = 10**7


@lru_cache(maxsize=1024)
def critical_value(units: int, z: float = Z) -> float:
    """The critical t for a mean of `units` values, at the same confidence level as the normal `z` (26.7.5)."""
    degrees = units - 1
    if degrees < _FEW_DEGREES:  # The series is inaccurate for few degrees of freedom, so bisect.
        low, high = z, 1e12
        for _ in range(_BISECTIONS):
            middle = math.sqrt(low * high)
            low, high = (middle, high) if both_tails(middle, units) > math.erfc(z / math.sqrt(2)) else (low, middle)
        return high
    terms = (
        (z**3 + z) / 4,
        (5 * z**5 + 16 * z**3 + 3 * z) / 96,
        (3 * z**7 + 19 * z**5 + 17 * z**3 - 15 * z) / 384,
        (79 * z**9 + 776 * z**7 + 1482 * z**5 - 1920 * z**3 - 945 * z) / 92160,
    )
    return z + sum(term / degrees**power for power, term in enumerate(terms, 1))


def both_tails(t: float, units: int) -> float:
    """The probability that a mean of `units` values lies more than `t` standard errors from the true mean (26.7.1)."""
    degrees = units - 1
    # Here the logarithms in `_incomplete_beta` lose more digits than the normal approximation 26.7.8 does.
    if degrees > _AS_GOOD_AS_NORMAL:
        return math.erfc(t * (1 - 1 / (4 * degrees)) / math.sqrt(2 + t * t / degrees))
    return _incomplete_beta(degrees / (degrees + t * t), degrees / 2, 0.5)


def _incomplete_beta(x: float, a: float, b: float) -> float:
    """The regularised incomplete beta function, from the continued fraction 26.5.8 by Lentz's method.

    Where the fraction would converge slowly, the function's symmetry gives the value from the other side.
    """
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
