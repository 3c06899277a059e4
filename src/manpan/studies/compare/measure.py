"""Measuring a comparison: each pair's edge, the parts that make up that edge, and the ranking."""

import math
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction
from functools import cached_property
from statistics import fmean

import numpy as np
import polars as pl

from manpan.analysis.batch import Batch, columns_for
from manpan.analysis.edge import RESULT_COLUMNS, Results, edge_of
from manpan.analysis.measuring import Measuring, Read
from manpan.analysis.notables import notable_parts, notable_uses
from manpan.analysis.summary import Key, Part, Summary
from manpan.simulate.shard import Work
from manpan.stats.controls import FOLDS, controlled_ratio
from manpan.stats.counts import paired_share
from manpan.stats.decisions import after_a_first_look, holm, needed, units_to_tell
from manpan.stats.estimate import ALPHA, NORMAL, Estimate, Z
from manpan.stats.moments import Adder, Moments, Values
from manpan.stats.ratios import Ratios, Statistic, combination, ratio
from manpan.store.manifest import ARMS
from manpan.studies.compare.design import Comparison, Pair, pair_name
from manpan.studies.compare.luck import event_columns, luck_moments

PARTS = ("winning_more_often", "winning_bigger", "losing_smaller", "rounds_without_a_winner")


def summarise(design: Comparison, read: Read, matches: range) -> Summary:
    plan, catalogue = design.plan, design.plan.catalogue
    uses = [(table, pl.col(name)) for table, names in RESULT_COLUMNS.items() for name in names]
    columns = columns_for(plan, [*uses, *notable_uses(catalogue)])
    columns |= event_columns(plan) if design.adjust_luck else {}
    parts: dict[Key, Part] = {}
    overall: dict[int, Values] = defaultdict(lambda: np.zeros((4, len(matches)), np.int64))
    notable, edges = Summary(), {}
    for a, b in design.pairs():
        batches = {name: read(name, matches, columns) for name in design.arms_of((a, b))}
        for name, batch in batches.items():
            notable += Summary((), notable_parts(batch, catalogue, f"{ARMS}/{name}"))
        results = Results.in_turn(batches.values())
        parts |= {Key(name, pair_name((a, b))): moments for name, moments in pair_moments(results).items()}
        for fold, moments in enumerate(
            luck_moments(plan, list(batches.values()), results) if design.adjust_luck else ()
        ):
            parts[Key("luck", pair_name((a, b)), "fold", fold)] = moments
        decided, others = results.wins + results.losses, plan.seats - 1
        overall[a] = overall[a] + np.stack([results.net, results.worth, results.wins, decided])
        if design.mirrored:
            overall[b] = overall[b] + np.stack([-results.net, results.worth * others, results.losses, decided * others])
        edges[a, b] = results.net, results.worth
    adder = Adder()
    for number, weights in enumerate(design.rating_weights):
        parts[Key("rating", number)] = adder.moments([column for pair in weights for column in edges[pair]])
    for number, columns_of_one in overall.items():
        parts[Key("edge", number)] = Moments.of(list(columns_of_one[:2]), skew=True)
        parts[Key("win_rate", number)] = Moments.of(list(columns_of_one[2:]))
    return Summary([matches], parts) + notable


def pair_moments(results: Results) -> dict[str, Moments]:
    win_rate = Moments.of((results.wins, results.wins + results.losses))
    return {
        "edge": results.edge(),
        "win_rate": win_rate,
        "parts": Moments.of(results[:6], skew=True),
        "undecided_rounds": Moments.of(
            (results.net - results.net_of_wins - results.net_of_losses, results.worth), skew=True
        ),
        "net": Moments.of((results.after_fees, results.worth), skew=True),
    }


def _ordinary_win(batches: Sequence[Batch]) -> Moments:
    (batch,) = batches
    results = Results.summed([Results.of(batch, seat) for seat in range(batch.dataset.seats)])
    return Moments.of((results.net_of_wins, results.wins), skew=True)


def yardstick_work(design: Comparison, opponent: int, matches: int) -> Work[Moments]:
    return Work([design.yardstick_plan(opponent, matches)], Measuring(RESULT_COLUMNS, _ordinary_win))


class Standings:
    """The figures of a comparison, from the first `matches` matches of every arm.

    An argument called `who` is either a pair, or the number of a strategy for its mean over all its opponents.
    """

    def __init__(self, comparison: Comparison, summary: Summary) -> None:
        self.comparison, self.summary, self.matches = comparison, summary, summary.size
        self._sequence = comparison.sequence(self.matches)
        self._width = self._sequence.width(self.matches) if self._sequence else Z

    def _moments(self, name: str, who: Pair | int) -> Moments:
        return self.summary.moments(Key(name, who if isinstance(who, int) else pair_name(who)))

    def _plain(self, who: Pair | int) -> Statistic:
        players = self.comparison.players if isinstance(who, int) else [self.comparison.players[each] for each in who]
        return edge_of(self._moments("edge", who), players)

    def statistic(self, who: Pair | int) -> Statistic:
        plain = self._plain(who)
        if not self.comparison.adjust_luck or plain.exact:
            return plain
        if not isinstance(who, int):
            folds = [self.summary.moments(Key("luck", pair_name(who), "fold", fold)) for fold in range(FOLDS)]
            return controlled_ratio(folds).like(plain)
        # The standard error of a mean is at most the mean of its terms' standard errors, whatever their covariance.
        sides = (1, -1 / (self.comparison.plan.seats - 1)) if self.comparison.mirrored else (1,)
        own = [
            (sign, self.statistic(pair))
            for pair in self.comparison.pairs()
            for sign, n in zip(sides, pair, strict=False)
            if n == who
        ]
        error = plain.error and fmean(abs(sign) * (statistic.error or 0) for sign, statistic in own)
        return replace(plain, value=fmean(sign * (statistic.value or 0) for sign, statistic in own), error=error)

    def edge(self, who: Pair | int) -> Estimate:
        return self.statistic(who).estimate(self._width)

    def _rating(self, number: int) -> Statistic:
        weights = self.comparison.rating_weights[number]
        ratios = {(2 * place, 2 * place + 1): weight for place, weight in enumerate(weights.values())}
        edges = [self._plain(pair) for pair in weights]
        plain = combination(self._moments("rating", number), ratios).resting_on(max(each.support for each in edges))
        plain = replace(plain, exact=all(each.exact for each in edges))
        plain = plain.leaning_either_way(fmean(max(each.skews) for each in edges))
        if not self.comparison.adjust_luck:
            return plain
        terms = [(float(weight), self.statistic(pair)) for pair, weight in weights.items()]
        error = plain.error and sum(abs(weight) * (statistic.error or 0) for weight, statistic in terms)
        return replace(plain, value=sum(weight * (statistic.value or 0) for weight, statistic in terms), error=error)

    @cached_property
    def ratings(self) -> list[Estimate]:
        """Each strategy's rating, in points a round. The list is empty if there are only two strategies."""
        return [self._rating(number).estimate(self._width) for number in range(len(self.comparison.rating_weights))]

    def plain_edge(self, pair: Pair) -> Estimate:
        """Estimate a pair's edge as it was played, without any adjustment for luck."""
        return self._plain(pair).estimate(self._width)

    def net(self, pair: Pair) -> Estimate:
        """Estimate the net money of a pair's first strategy after fees, in points a round."""
        statistic = (
            ratio(self._moments("net", pair)) if self.comparison.plan.rules["fee_percent"] else self._plain(pair)
        )
        return statistic.estimate(self._width)

    def win_rate(self, who: Pair | int) -> Estimate:
        """A total from an earlier release has the win rates of its pairs alone."""
        moments = self.summary.get(Moments, Key("win_rate", who if isinstance(who, int) else pair_name(who)))
        return paired_share(moments, self._width) if moments else Estimate(None, None, None, 0)

    def parts(self, pair: Pair) -> dict[str, Estimate]:
        statistics = parts_of(
            self._moments("parts", pair), self.comparison.plan.seats, self.comparison.yardstick(pair[1])
        )
        if rare := self.summary.get(Moments, Key("undecided_rounds", pair_name(pair))):
            statistics[PARTS[-1]] = statistics[PARTS[-1]].resting_on(rare.nonzero)
        return {name: statistic.estimate(self._width) for name, statistic in statistics.items()}

    @cached_property
    def p_values(self) -> dict[Pair, float]:
        """Each pair's p-value, adjusted by Holm's method over all the pairs."""
        pairs = self.comparison.pairs()
        raw = [
            self._sequence.p_value(self.statistic(pair)) if self._sequence else self.statistic(pair).p_value
            for pair in pairs
        ]
        return dict(zip(pairs, holm(raw), strict=True))

    def decided(self) -> bool:
        return all(p < ALPHA for p in self.p_values.values())

    def winner(self, pair: Pair) -> int | None:
        return pair[(self.statistic(pair).value or 0) < 0] if self.p_values[pair] < ALPHA else None

    def matches_to_tell(self, pair: Pair) -> int | None:
        """Estimate how many more matches would decide this pair, if its measured edge is the true one.

        The estimate allows for the wider intervals that a comparison gets once it is extended.
        """
        corrected = NORMAL.inv_cdf(1 - ALPHA / 2 / len(self.comparison.pairs()))
        sequence = self._sequence or after_a_first_look(self.matches)
        return units_to_tell(
            self.statistic(pair), sequence.width(max(self.matches, sequence.tightest_at)) + corrected - Z
        )

    def needs(self) -> list[float | None]:
        """For each pair, give the factor by which the sample must grow for its edge to get an interval, or None."""
        return [needed(self.statistic(pair)) for pair in self.comparison.pairs()]

    def is_ahead(self, one: int, other: int) -> bool:
        """Whether the sample shows that one strategy ranks above another."""
        own = self.ratings if self.comparison.gauntlet else list(map(self.edge, range(len(self.comparison.players))))
        beats = any(self.winner(pair) == one for pair in self.comparison.pairs() if {*pair} == {one, other})
        return beats or own[one].is_above(own[other])

    def ranking(self) -> Sequence[int]:
        if self.comparison.gauntlet and self.ratings:  # Mean edges would be over different opponents.
            return sorted(range(len(self.ratings)), key=lambda number: -(self.ratings[number].value or 0))
        return sorted(range(len(self.comparison.players)), key=lambda number: -(self.statistic(number).value or 0))


def parts_of(sums: Moments, seats: int, yardstick: Statistic) -> dict[str, Statistic]:
    """Split an edge into its `PARTS`.

    The `yardstick` is the money that an ordinary win brings. An ordinary loss is one loser's equal share of that.
    """
    # Each of these is a ratio: a column of `Results` over column 1, `worth`.
    net, win_count, loss_count, of_wins, of_losses = ((column, 1) for column in (0, 2, 3, 4, 5))
    share, win = Fraction(1, seats - 1), Fraction(yardstick.value or 0)
    # Each part is an amount of money plus a multiple of the yardstick.
    terms: list[tuple[Ratios, Ratios]] = [
        ({}, {win_count: 1, loss_count: -share}),
        ({of_wins: 1}, {win_count: -1}),
        ({of_losses: 1}, {loss_count: share}),
        ({net: 1, of_wins: -1, of_losses: -1}, {}),
    ]
    # The yardstick is the mean of heavy-tailed wins, so its error is taken from the longer side of its interval.
    doubt, parts = yardstick.estimate().reach, {}
    for name, (money, wins) in zip(PARTS, terms, strict=True):
        statistic = combination(sums, {**money, **{key: times * win for key, times in wins.items()}})
        if slope := combination(sums, wins).value:
            # The yardstick comes from other deals, so its error is independent of the rest.
            error = None if statistic.error is None or doubt is None else math.hypot(statistic.error, slope * doubt / Z)
            statistic = replace(statistic, error=error)
        if not money:  # This part is a count of wins, so it needs a count's interval when few wins differ.
            statistic = replace(statistic, grain=float(abs(win) / sums.sums[(1,)]))
        parts[name] = statistic
    return parts
