"""A comparison's figures: each pair's edge and where it comes from, and the ranking."""

import math
from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction
from pathlib import Path
from typing import Any

from manpan.stats.decisions import holm, units_to_tell
from manpan.stats.estimate import ALPHA, NORMAL, Estimate, Z
from manpan.stats.moments import Moments, Values, accumulate
from manpan.stats.ratios import Fit, Ratios, combination, paired_share, ratio
from manpan.store.folder import RunFolder
from manpan.studies.arms import ARMS
from manpan.studies.compare.design import Comparison, Pair, sequence_for
from manpan.studies.seatings import Results, results_by_seat, spans, summed

PARTS = ("winning_more_often", "winning_bigger", "losing_smaller", "rounds_without_a_winner")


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
                columns = pair_columns(summed(results_by_seat(folders, span)), int(plan.rules["point_value"]))
                for name, each in columns.items():
                    self._add((a, b), name, *each)
                net, worth = columns["edge"]
                overall[a].append((net, worth))
                overall[b] += [(-net, worth)] * (plan.seats == 2)
            for number, terms in overall.items():
                self._add(number, "edge", *map(sum, zip(*terms, strict=True)))
        self.matches = matches

    def _add(self, who: object, name: str, *columns: Any) -> None:
        accumulate(self._totals, (who, name), Moments.of(columns, skew=name == "edge"))

    def fit(self, who: Pair | int) -> Fit:
        return ratio(self._totals[who, "edge"])

    @property
    def _width(self) -> float | None:
        return self._sequence.width(self.matches) if self._sequence else None

    def edge(self, who: Pair | int) -> Estimate:
        return self.fit(who).estimate(self._width)

    def win_rate(self, pair: Pair) -> Estimate:
        return paired_share(self._totals[pair, "win_rate"], self._width)

    def parts(self, pair: Pair) -> dict[str, Estimate]:
        fits = parts_of(self._totals[pair, "parts"], self.comparison.plan.seats, self.comparison.yardstick(pair[1]))
        return {name: fit.estimate(self._width) for name, fit in fits.items()}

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


def pair_columns(results: Results, point_value: int) -> dict[str, tuple[Values, ...]]:
    worth, won, lost = results["played"] * point_value, results["won"], results["lost"]
    return {
        "edge": (results["net"], worth),
        "win_rate": (won, won + lost),
        "parts": (results["net"], worth, won, lost, results["net_of_wins"], results["net_of_losses"]),
    }


def parts_of(sums: Moments, seats: int, yardstick: Fit) -> dict[str, Fit]:
    """The edge in its PARTS. An ordinary win brings the `yardstick`, which the losers share."""
    net, won, lost, of_wins, of_losses = ((column, 1) for column in (0, 2, 3, 4, 5))
    share, win = Fraction(1, seats - 1), Fraction(yardstick.value or 0)
    # Each is some money, and so many ordinary wins.
    terms: list[tuple[Ratios, Ratios]] = [
        ({}, {won: 1, lost: -share}),
        ({of_wins: 1}, {won: -1}),
        ({of_losses: 1}, {lost: share}),
        ({net: 1, of_wins: -1, of_losses: -1}, {}),
    ]
    parts = {}
    for name, (money, wins) in zip(PARTS, terms, strict=True):
        fit = combination(sums, {**money, **{key: times * win for key, times in wins.items()}})
        if slope := combination(sums, wins).value:
            # The yardstick comes from other deals, so its error is independent of the rest.
            error = (
                None if fit.error is None or yardstick.error is None else math.hypot(fit.error, slope * yardstick.error)
            )
            fit = replace(fit, error=error, active=min(fit.active, yardstick.active))
        parts[name] = fit
    return parts
