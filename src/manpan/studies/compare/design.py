"""What a comparison plays, and stores."""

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
    """Its plan gives the rules, the deals and the size. The plan's own players are not used."""

    players: Annotated[list[StoredPlayer], Field(alias="compared")]
    until_decided: bool = False
    adjust_luck: bool = False
    gauntlet: bool = False
    yardstick_sums: dict[str, StoredMoments] = field(default_factory=dict, metadata=CARRIED_OVER)
    """By opponent's number: the money that its wins bring when it plays itself, against the number of those wins."""
    yardsticks: dict[str, int | float] = field(default_factory=dict, metadata=CARRIED_OVER)
    """By opponent's number: the mean alone, in a folder that lacks the sums."""
    cpu_seconds: list[float] = field(default_factory=list, metadata=CARRIED_OVER)
    """By strategy, for a round in one seat. It is empty until that has been measured."""

    def pairs(self) -> list[Pair]:
        """With more than two seats, one a against many b is not the mirror of one b against many a."""
        if self.gauntlet:
            return [(0, other) for other in range(1, len(self.players))]
        return list((combinations if self.plan.seats == 2 else permutations)(range(len(self.players)), 2))

    @property
    def mirrored(self) -> bool:
        """Whether a pair is also all that shows how its second strategy does against its first."""
        return self.gauntlet or self.plan.seats == 2

    @cached_property
    def rating_weights(self) -> list[dict[Pair, Fraction]]:
        """Two strategies need no rating."""
        return rating_weights(self.pairs(), len(self.players)) if len(self.players) > 2 else []

    def arms_of(self, pair: Pair) -> dict[str, Plan]:
        a, b = pair
        return seating_arms(pair_name(pair), self.plan, self.players[a], self.players[b])

    def arms(self) -> dict[str, Plan]:
        return {name: arm for pair in self.pairs() for name, arm in self.arms_of(pair).items()}

    def yardstick_plan(self, opponent: int, matches: int) -> Plan:
        """Its size follows from the comparison's alone, so an extended one ends as a new one would."""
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
        """What keeps a look at so many matches valid, unless it is the only one."""
        if self.until_decided:
            return ConfidenceSequence(10 * first_look(self.plan.match_rounds))
        is_early = matches < self.plan.matches
        return self.sizing.sequence or (after_a_first_look(self.plan.matches) if is_early else None)

    def looks(self) -> Iterable[int]:
        plan = self.plan
        return looks(plan.match_rounds, plan.matches, _LOOK_GROWTH) if self.until_decided else [plan.matches]


def pair_name(pair: Pair) -> str:
    return f"{pair[0]}-vs-{pair[1]}"
