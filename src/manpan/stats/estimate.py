"""An estimate with its 95% interval."""

from dataclasses import asdict, dataclass
from statistics import NormalDist

ALPHA = 0.05
NORMAL = NormalDist()
Z = NORMAL.inv_cdf(1 - ALPHA / 2)

_FEW_DEGREES = (12.7062, 4.3027, 3.1824, 2.7764)


@dataclass(frozen=True)
class Estimate:
    """A value and its 95% interval, from `n` independent matches. What is undefined is None."""

    value: float | None
    low: float | None
    high: float | None
    n: int

    def __neg__(self) -> "Estimate":
        value, high, low = (None if end is None else -end for end in (self.value, self.low, self.high))
        return Estimate(value, low, high, self.n)

    def to_json(self) -> dict[str, float | None]:
        return asdict(self)


def critical_value(units: int) -> float:
    """Student's t for a 95% interval on a mean of `units` values (Abramowitz and Stegun, 26.7.5)."""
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
