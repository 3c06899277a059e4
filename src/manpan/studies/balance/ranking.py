"""Ranks that claim no more than the intervals show."""

from collections.abc import Mapping
from typing import NamedTuple

from manpan.base.text import Text
from manpan.stats.estimate import Estimate


class Rank(NamedTuple):
    best: int
    worst: int
    tied_with: list[str]

    def __str__(self) -> str:
        tied = Text("{best}–{worst}, tied", "공동 {best}~{worst}위")
        return tied(best=self.best, worst=self.worst) if self.tied_with else str(self.best)


def size_of(change: Estimate) -> Estimate:
    """A change without its sign."""
    if change.value is None or change.low is None or change.high is None:
        return change
    return Estimate(abs(change.value), max(change.low, -change.high, 0), max(-change.low, change.high), change.n)


def ranks(estimates: Mapping[str, Estimate]) -> dict[str, Rank]:
    """The highest first. Two are tied if their intervals overlap, so each gets the range of places that it may hold."""

    def is_above(one: Estimate, other: Estimate) -> bool:
        return one.low is not None and other.high is not None and one.low > other.high

    found = {}
    for name, own in sorted(estimates.items(), key=lambda each: -(each[1].value or 0)):
        best = 1 + sum(is_above(other, own) for other in estimates.values())
        tied = [
            key
            for key, other in estimates.items()
            if key != name and not is_above(other, own) and not is_above(own, other)
        ]
        found[name] = Rank(best, best + len(tied), tied)
    return found
