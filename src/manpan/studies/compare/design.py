"""What a comparison plays, and what it stores.

Each pair (a, b) has one *arm*, a stored run, for each seat: a sits in that seat, and b in all the others. An opponent's
*yardstick* is the mean size of a win when that opponent plays itself, which reports call an ordinary win. It is used to
split an edge into winning more often, winning bigger and losing smaller.
"""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from fractions import Fraction
from functools import cached_property
from itertools import combinations, permutations
from typing import Annotated

from pydantic import Field

from manpan.analysis.edge import seating_arms
from manpan.jobs.design import CARRIED_OVER, Design, StoredPlayer, stored_by
from manpan.simulate.plan import Plan
from manpan.stats.decisions import ConfidenceSequence, after_a_first_look, first_look, looks
from manpan.stats.moments import Moments
from manpan.stats.ratings import rating_weights
from manpan.stats.ratios import Statistic, ratio

Pair = tuple[int, int]
_LOOK_GROWTH = 1.5
_YARDSTICK_ROUNDS, _YARDSTICK_MATCHES = 1000, 50


StoredMoments = Annotated[Moments, stored_by(lambda stored, _: Moments.from_json(stored))]


@dataclass(kw_only=True)
class Comparison(Design):
    """The design of a comparison. Its `plan` gives the rules, deals and size, but the plan's players are not used."""

    players: Annotated[list[StoredPlayer], Field(alias="compared")]
    until_decided: bool = False
    adjust_luck: bool = False
    gauntlet: bool = False
    yardstick_sums: dict[str, StoredMoments] = field(default_factory=dict, metadata=CARRIED_OVER)
    """The moments of each yardstick, keyed by the opponent's number: the money from wins, over the number of wins."""
    yardsticks: dict[str, int | float] = field(default_factory=dict, metadata=CARRIED_OVER)
    """Each yardstick as a bare mean, keyed by the opponent's number. It is used only if a folder lacks the sums."""
    cpu_seconds: list[float] = field(default_factory=list, metadata=CARRIED_OVER)
    """Each strategy's CPU time for one round in one seat. The list is empty until the times have been measured."""

    def pairs(self) -> list[Pair]:
        """List the pairs to play. A gauntlet plays the first strategy against each of the others.

        Otherwise every pair is played. With more than two seats it is played in both orders, because one a against
        several b is not the mirror image of one b against several a.
        """
        if self.gauntlet:
            return [(0, other) for other in range(1, len(self.players))]
        return list((combinations if self.plan.seats == 2 else permutations)(range(len(self.players)), 2))

    @property
    def mirrored(self) -> bool:
        """Whether each pair is played in one order only, so that (a, b) also gives the result of b against a."""
        return self.gauntlet or self.plan.seats == 2

    @cached_property
    def rating_weights(self) -> list[dict[Pair, Fraction]]:
        """For each strategy, the weight of each pair's edge in its rating. With two strategies there are no ratings."""
        return rating_weights(self.pairs(), len(self.players)) if len(self.players) > 2 else []

    def arms_of(self, pair: Pair) -> dict[str, Plan]:
        a, b = pair
        return seating_arms(pair_name(pair), self.plan, self.players[a], self.players[b])

    def arms(self) -> dict[str, Plan]:
        return {name: arm for pair in self.pairs() for name, arm in self.arms_of(pair).items()}

    def yardstick_plan(self, opponent: int, matches: int) -> Plan:
        """Plan the opponent's self-play for a comparison of `matches` matches.

        The size depends only on `matches`, so an extended comparison ends with the same yardstick as a new one would.
        """
        plan, player = self.plan, self.players[opponent]
        fewest = min(matches, max(_YARDSTICK_ROUNDS // plan.match_rounds, _YARDSTICK_MATCHES))
        return replace(
            plan.seating(player, 0, player).reseeded("yardstick"), matches=max(matches // 4, fewest), events=0
        )

    def yardstick(self, opponent: int) -> Statistic:
        if sums := self.yardstick_sums.get(str(opponent)):
            return ratio(sums) if sums.active else Statistic(0.0, 0.0, sums.units, exact=True)
        return Statistic(self.yardsticks[str(opponent)], None, self.plan.matches, self.plan.matches)

    def sequence(self, matches: int) -> ConfidenceSequence | None:
        """Return the confidence sequence that keeps the intervals valid when they are looked at repeatedly.

        Return None if the look after `matches` matches is the only one, so that ordinary intervals hold.
        """
        if self.until_decided:
            return ConfidenceSequence(10 * first_look(self.plan.match_rounds))
        is_early = matches < self.plan.matches
        return self.sizing.sequence or (after_a_first_look(self.plan.matches) if is_early else None)

    def looks(self) -> Iterable[int]:
        plan = self.plan
        return looks(plan.match_rounds, plan.matches, _LOOK_GROWTH) if self.until_decided else [plan.matches]


def pair_name(pair: Pair) -> str:
    return f"{pair[0]}-vs-{pair[1]}"
