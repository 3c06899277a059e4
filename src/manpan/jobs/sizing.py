"""How a study's size comes about. It may play on by itself, and a user may extend it after seeing its result."""

import math
from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Self

from manpan.base.progress import notice
from manpan.base.text import Text
from manpan.jobs.request import Request
from manpan.simulate.options import MATCHES, ROUNDS
from manpan.simulate.plan import Plan
from manpan.stats.decisions import ConfidenceSequence, after_a_first_look

_CAP_ROUNDS = 500
"""For each match of the default size. A match has 100 rounds by default, so this is five times the usual play."""
EXTENDED = Text(
    "This was extended from {was:,} matches after its result could be seen. Its intervals are wider than usual, so "
    "that they and the verdicts hold however often it is extended.",
    "매치 {was:,}번의 결과를 볼 수 있게 된 뒤에 늘린 것입니다. 몇 번을 늘려도 구간과 판정이 유효하도록 구간을 "
    "평소보다 넓게 잡았습니다.",
)


@dataclass(frozen=True)
class Sizing:
    cap: int | None = None
    """The matches up to which it plays on for want of an interval. None if the user gave the size."""
    extended_from: int | None = None
    """Its size when the user first extended it."""

    @classmethod
    def of(cls, request: Request, plan: Plan) -> Self:
        """For a new job."""
        given = request[ROUNDS] or request[MATCHES]
        return cls(None if given else plan.matches * max(_CAP_ROUNDS // plan.match_rounds, 1))

    def resumed(self, request: Request, stored: Plan, plan: Plan) -> Self:
        cap = None if request[ROUNDS] or request[MATCHES] else self.cap
        first = stored.matches if plan.matches > stored.matches else None
        return replace(self, cap=cap, extended_from=self.extended_from or first)

    @property
    def sequence(self) -> ConfidenceSequence | None:
        return after_a_first_look(self.extended_from) if self.extended_from else None

    def next_size(self, matches: int, needs: Iterable[float | None]) -> int | None:
        """The size at which to play on, given how many times this play each missing interval needs.

        It depends on how many matches bear on a figure and never on its value, so it is no look at the result.
        """
        sizes = [size for each in needs if each and (size := math.ceil(matches * each)) <= (self.cap or 0)]
        if not sizes:
            return None
        playing_on = Text(
            "Too few matches bear on a figure for an interval. Playing on to {size:,} matches; the cap is {cap:,}.",
            "구간을 내기에 매치가 모자란 수치가 있어 매치 {size:,}번까지 더 칩니다(상한 {cap:,}번).",
        )
        notice(playing_on(size=max(sizes), cap=self.cap))
        return max(sizes)
