"""Ranking estimates without claiming any order that their confidence intervals do not show."""

from collections.abc import Mapping
from typing import NamedTuple

from manpan.base.text import Text
from manpan.stats.estimate import Estimate


class Rank(NamedTuple):
    best: int
    worst: int
    overlapping: list[str]
    """The other entries whose intervals overlap this one's. An overlap does not show that they are equal."""

    def __str__(self) -> str:
        among = Text("between {best} and {worst}", "{best}~{worst}위 사이")
        return among(best=self.best, worst=self.worst) if self.overlapping else str(self.best)


def size_of(change: Estimate) -> Estimate:
    """Return the absolute value of a change, with the corresponding interval."""
    if change.value is None:
        return change
    low, high = change.ends
    return Estimate(abs(change.value), max(low, -high, 0), None if change.is_open else max(-low, high), change.n)


def ranks(estimates: Mapping[str, Estimate]) -> dict[str, Rank]:
    """Rank the estimates, highest first. Where intervals overlap, each gets the range of places that it may hold."""
    by_name = {}
    for name, own in sorted(estimates.items(), key=lambda each: -(each[1].value or 0)):
        best = 1 + sum(other.is_above(own) for other in estimates.values())
        overlapping = [
            key for key, other in estimates.items() if key != name and not (other.is_above(own) or own.is_above(other))
        ]
        by_name[name] = Rank(best, best + len(overlapping), overlapping)
    return by_name
