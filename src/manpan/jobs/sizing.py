"""How a study's size is decided. The study may play on by itself, and a user may extend it after seeing its result."""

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
"""The cap on automatic play, in rounds for each match of the default size.

A match has 100 rounds by default, so the cap is then five times the usual play.
"""
EXTENDED = Text(
    "This was extended from {was:,} matches after its result could be seen. Its intervals are wider than usual, so "
    "that they and the verdicts hold however often it is extended.",
    "매치 {was:,}번의 결과를 볼 수 있게 된 뒤에 늘린 것입니다. 몇 번을 늘려도 구간과 판정이 유효하도록 구간을 "
    "평소보다 넓게 잡았습니다.",
)


@dataclass(frozen=True)
class Sizing:
    cap: int | None = None
    """The most matches that the study may play on to while a figure lacks an interval.

    None if the user gave the size.
    """
    extended_from: int | None = None
    """The number of matches that the study had when the user first extended it."""

    @classmethod
    def of(cls, request: Request, plan: Plan) -> Self:
        """Decide the sizing of a new job."""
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
        """Return the number of matches to play on to, or None to stop.

        `needs` says how many times as much play each missing interval needs. The decision depends on how many matches
        bear on a figure and never on the figure's value, so it does not count as a look at the result.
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
