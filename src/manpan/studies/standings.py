"""A comparison's figures: each pair's edge and where it comes from, and the ranking."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import combinations, permutations
from pathlib import Path
from typing import Any

from manpan.batch.folder import RunFolder
from manpan.batch.plan import Plan
from manpan.games.players import Player
from manpan.stats.decisions import ConfidenceSequence, holm, units_to_tell
from manpan.stats.estimate import ALPHA, NORMAL, Estimate, Z
from manpan.stats.moments import Moments, Values, accumulate
from manpan.stats.ratios import Fit, ratio, share
from manpan.studies.arms import ARMS
from manpan.studies.seatings import Results, results_by_seat, seating_arms, spans, summed

Pair = tuple[int, int]
PARTS = ("winning_more_often", "winning_bigger", "losing_smaller", "rounds_without_a_winner")

_FIRST_LOOK_ROUNDS, _FIRST_LOOK_MATCHES, _LOOK_GROWTH = 1000, 100, 1.5


@dataclass
class Comparison:
    plan: Plan
    """The rules, deals and size. Its own players are not used."""
    players: list[Player]
    until_decided: bool
    yardsticks: dict[str, int] = field(default_factory=dict)
    """By opponent's number: the won that a win brings when it plays itself."""

    def pairs(self) -> list[Pair]:
        """With more than two seats, one a against many b is not the mirror of one b against many a."""
        return list((combinations if self.plan.seats == 2 else permutations)(range(len(self.players)), 2))

    def arms_of(self, pair: Pair) -> dict[str, Plan]:
        a, b = pair
        return seating_arms(f"{a}-vs-{b}", self.plan, self.players[a], self.players[b])

    def arms(self) -> dict[str, Plan]:
        return {name: arm for pair in self.pairs() for name, arm in self.arms_of(pair).items()}

    def looks(self) -> Iterator[int]:
        """The match counts at which results are looked at. They never depend on the results."""
        matches = first_look(self.plan)
        while self.until_decided and matches < self.plan.matches:
            yield matches
            matches = int(matches * _LOOK_GROWTH)
        yield self.plan.matches

    def to_json(self) -> dict[str, Any]:
        players = [player.to_json() for player in self.players]
        own = {"compared": players, "until_decided": self.until_decided, "yardsticks": self.yardsticks}
        return {**self.plan.to_json(), **own, "arms": list(self.arms())}

    @classmethod
    def from_json(cls, stored: Mapping[str, Any]) -> "Comparison":
        players = list(map(Player.from_json, stored["compared"]))
        return cls(Plan.from_json(stored), players, stored["until_decided"], stored["yardsticks"])


def first_look(plan: Plan) -> int:
    return max(_FIRST_LOOK_ROUNDS // plan.match_rounds, _FIRST_LOOK_MATCHES)


def sequence_for(plan: Plan) -> ConfidenceSequence:
    return ConfidenceSequence(10 * first_look(plan))


class Standings:
    """Running totals over the first so many matches of every arm."""

    def __init__(self, comparison: Comparison, folder: Path) -> None:
        self.comparison, self._folder = comparison, folder
        self.matches = 0
        self._totals: dict[tuple[object, str], Moments] = {}
        self._sequence = sequence_for(comparison.plan) if comparison.until_decided else None

    def arms_of(self, pair: Pair) -> list[RunFolder]:
        return [RunFolder.open(self._folder / ARMS / name) for name in self.comparison.arms_of(pair)]

    def extend_to(self, matches: int) -> None:
        study, plan = self.comparison, self.comparison.plan
        arms = {pair: self.arms_of(pair) for pair in study.pairs()}
        for span in spans(plan, range(self.matches, matches)):
            overall: dict[int, list[tuple[Values, Values]]] = {number: [] for number in range(len(study.players))}
            for (a, b), folders in arms.items():
                results = summed(results_by_seat(folders, span))
                worth = results["played"] * int(plan.rules["point_value"])
                self._add((a, b), "edge", results["net"], worth)
                self._add((a, b), "win_rate", results["won"], results["won"] + results["lost"])
                for name, part in zip(PARTS, _parts(results, plan.seats - 1, study.yardsticks[str(b)]), strict=True):
                    self._add((a, b), name, part, worth * (plan.seats - 1))
                overall[a].append((results["net"], worth))
                overall[b] += [(-results["net"], worth)] * (plan.seats == 2)
            for number, terms in overall.items():
                self._add(number, "edge", *map(sum, zip(*terms, strict=True)))
        self.matches = matches

    def _add(self, who: object, name: str, *columns: Any) -> None:
        accumulate(self._totals, (who, name), Moments.of(columns, skew=name == "edge"))

    def fit(self, who: Pair | int, name: str = "edge") -> Fit:
        return ratio(self._totals[who, name])

    @property
    def _width(self) -> float | None:
        return self._sequence.width(self.matches) if self._sequence else None

    def estimate(self, who: Pair | int, name: str = "edge") -> Estimate:
        found = self.fit(who, name).estimate(self._width)
        if name != "win_rate":
            return found
        wilson = share(self._totals[who, name])
        if (
            self._sequence is None
            or found.low is None
            or found.high is None
            or wilson.low is None
            or wilson.high is None
        ):
            return wilson
        return Estimate(
            found.value, max(min(found.low, wilson.low), 0.0), min(max(found.high, wilson.high), 1.0), found.n
        )

    def p_values(self) -> dict[Pair, float]:
        """Holm's, over all pairs."""
        pairs = self.comparison.pairs()
        raw = [self._sequence.p_value(self.fit(pair)) if self._sequence else self.fit(pair).p_value for pair in pairs]
        return dict(zip(pairs, holm(raw), strict=True))

    def decided(self) -> bool:
        return all(p < ALPHA for p in self.p_values().values())

    def matches_to_tell(self, pair: Pair) -> int | None:
        corrected = NORMAL.inv_cdf(1 - ALPHA / 2 / len(self.comparison.pairs()))
        return units_to_tell(self.fit(pair), (self._width or Z) + corrected - Z)

    def ranking(self) -> Sequence[int]:
        return sorted(range(len(self.comparison.players)), key=lambda number: -(self.fit(number).value or 0))


def _parts(results: Results, losers: int, yardstick: int) -> tuple[Values, ...]:
    """The net, times `losers`, in the four PARTS. An ordinary win brings `yardstick`, which the losers share."""
    won, lost, wins, losses = results["won"], results["lost"], results["net_of_wins"], results["net_of_losses"]
    return (
        yardstick * (losers * won - lost),
        losers * (wins - yardstick * won),
        losers * losses + yardstick * lost,
        losers * (results["net"] - wins - losses),
    )
