"""An estimate with its 95% interval."""

from dataclasses import asdict, dataclass
from statistics import NormalDist

ALPHA = 0.05
NORMAL = NormalDist()
Z = NORMAL.inv_cdf(1 - ALPHA / 2)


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
