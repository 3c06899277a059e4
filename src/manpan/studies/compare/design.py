"""What a comparison plays, and stores."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from fractions import Fraction
from functools import cached_property
from itertools import combinations, permutations
from pathlib import Path

from manpan.analysis.edge import seating_arms
from manpan.base.files import Json
from manpan.jobs.sizing import Sizing
from manpan.players.player import Player
from manpan.simulate.plan import Plan
from manpan.stats.decisions import ConfidenceSequence, after_a_first_look, first_look, looks
from manpan.stats.moments import Moments
from manpan.stats.ratings import rating_weights
from manpan.stats.ratios import Statistic, ratio

Pair = tuple[int, int]
_LOOK_GROWTH = 1.5
_YARDSTICK_ROUNDS, _YARDSTICK_MATCHES = 1000, 50


@dataclass
class Comparison:
    plan: Plan
    """The rules, deals and size. Its own players are not used."""
    players: list[Player]
    until_decided: bool
    adjust_luck: bool
    gauntlet: bool
    reported: bool
    yardsticks: dict[str, Moments] = field(default_factory=dict)
    """By opponent's number: the won that its wins bring when it plays itself, against how many they are."""
    bare_yardsticks: dict[str, int] = field(default_factory=dict)
    """What release 1 stored instead: the mean, without its error."""
    cpu_seconds: list[float] = field(default_factory=list)
    """By strategy: for a round in one seat. Empty until it has been measured."""
    sizing: Sizing = field(default_factory=Sizing)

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
        if sums := self.yardsticks.get(str(opponent)):
            return ratio(sums) if sums.active else Statistic(0.0, 0.0, sums.units, exact=True)
        return Statistic(self.bare_yardsticks[str(opponent)], None, self.plan.matches, self.plan.matches)

    def sequence(self, matches: int) -> ConfidenceSequence | None:
        """What keeps a look at so many matches valid, unless it is the only one."""
        if self.until_decided:
            return ConfidenceSequence(10 * first_look(self.plan.match_rounds))
        is_early = matches < self.plan.matches
        return self.sizing.sequence or (after_a_first_look(self.plan.matches) if is_early else None)

    def looks(self) -> Iterable[int]:
        plan = self.plan
        return looks(plan.match_rounds, plan.matches, _LOOK_GROWTH) if self.until_decided else [plan.matches]

    def to_json(self) -> Json:
        players = [player.to_json() for player in self.players]
        own: dict[str, object] = {
            "compared": players,
            "until_decided": self.until_decided,
            "adjust_luck": self.adjust_luck,
            "gauntlet": self.gauntlet,
            "reported": self.reported,
            "cpu_seconds": self.cpu_seconds,
            "yardsticks": self.bare_yardsticks,
        }
        own["yardstick_sums"] = {opponent: sums.to_json() for opponent, sums in self.yardsticks.items()}
        return {**self.plan.to_json(), **own, **self.sizing.to_json(), "arms": list(self.arms())}

    @classmethod
    def from_json(cls, stored: Json, kept: Path) -> "Comparison":
        players = [Player.from_json(each, kept) for each in stored["compared"]]
        sums = {opponent: Moments.from_json(each) for opponent, each in stored.get("yardstick_sums", {}).items()}
        switches = stored["until_decided"], stored.get("adjust_luck", False), stored.get("gauntlet", False)
        timed = [float(seconds) for seconds in stored.get("cpu_seconds", [])]
        return cls(
            Plan.from_json(stored, kept),
            players,
            *switches,
            stored.get("reported", True),
            sums,
            stored["yardsticks"],
            timed,
            Sizing.from_json(stored),
        )


def pair_name(pair: Pair) -> str:
    return f"{pair[0]}-vs-{pair[1]}"
