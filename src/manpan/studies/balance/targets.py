"""Bounds that a designer wants a figure to keep."""

import math
import re
from collections.abc import Mapping
from dataclasses import dataclass

from manpan.base import values
from manpan.base.errors import InputError, quoted, unknown
from manpan.engine.measures import Measure, Unit
from manpan.stats.estimate import Estimate

_TARGET = re.compile(r"\s*([\w-]+)\s*(<=|>=|<|>|≤|≥)\s*([^%]*?)\s*(%?)\s*")


@dataclass(frozen=True)
class Target:
    metric: str
    at_most: bool
    bound: float

    @classmethod
    def parse(cls, text: str, metrics: Mapping[str, Measure]) -> "Target":
        found = _TARGET.fullmatch(text[:200])
        if not found or (bound := values.decimal(found[3])) is None or not math.isfinite(bound):
            raise InputError(f'{quoted(text)} is not a target. Write one like "dealer_win_rate<=0.55", in quotes.')
        if (metric := values.folded(found[1])) not in metrics:
            raise unknown("metric", found[1], metrics)
        bound = bound / 100 if found[4] else bound
        if metrics[metric].unit in (Unit.SHARE, Unit.PORTION) and not 0 <= bound <= 1:
            raise InputError(f"{metric} lies between 0 and 1, so {quoted(text)} decides nothing. Write 0.55 or 55%.")
        return cls(metric, found[2][0] in "<≤", float(bound))

    def __str__(self) -> str:
        return f"{self.metric}{'<=' if self.at_most else '>='}{self.bound:.12g}"

    def judge(self, estimate: Estimate) -> str:
        if estimate.low is None or estimate.high is None or estimate.low < self.bound < estimate.high:
            return "undecided"
        return "meets" if (estimate.high <= self.bound if self.at_most else estimate.low >= self.bound) else "misses"
