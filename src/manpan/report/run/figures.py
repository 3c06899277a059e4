"""Estimating every figure of a data set from its summary.

A `strategy` is a position in the data set's labels, and None stands for all the strategies together.
"""

from collections.abc import Iterable
from dataclasses import replace

from manpan.analysis.named import estimate_in, is_even_by_definition
from manpan.analysis.notables import notables
from manpan.analysis.over_time import balances, checkpoints_of, survival
from manpan.analysis.points import LEVELS, SPREAD, TOP_SHARE, Points, point_bands
from manpan.analysis.runs import hand_groups, has_points, strategies_of
from manpan.analysis.summary import Key, Summary
from manpan.base.files import Json
from manpan.base.names import distinct
from manpan.base.text import Text
from manpan.engine.metrics.measures import Measure, Unit
from manpan.games.dataset import DataSet
from manpan.report.document import Name
from manpan.report.names import player_names
from manpan.report.numbers import Amount, Odds, matches_needed
from manpan.stats.estimate import Estimate
from manpan.stats.moments import Moments

BALANCE_LEVELS = (0.05, 0.25, 0.5, 0.75, 0.95)


class Headline:
    """The headline figures, which the terminal shows at the end of a run."""

    def __init__(self, dataset: DataSet, summary: Summary) -> None:
        self.dataset, self.summary, self.catalogue = dataset, summary, dataset.catalogue
        self.headline = self.catalogue.headline_measures()

    def amount(self, measure: Measure, strategy: int | None = None, band: int | None = None) -> Amount:
        def moments_of(each: Measure) -> Moments | None:
            return self.summary.get(Moments, Key(each.key, strategy, each.by.name if each.by else None, band))

        estimate = estimate_in(self.catalogue.scalars, moments_of, measure)
        if (
            exact := measure.y is not None
            and strategy is None
            and not measure.by
            and is_even_by_definition(measure, self.dataset)
        ):
            estimate = replace(estimate, low=estimate.value, high=estimate.value, needs=None)
        return Amount(estimate, measure.unit, measure.signed, measure.off and not estimate.value, exact)

    def unbounded(self) -> dict[Measure, Estimate]:
        """Return the headline figures whose sample is too small for a confidence interval."""
        return {each: estimate for each in self.headline if (estimate := self.amount(each).estimate).needs}

    def needs(self) -> list[float | None]:
        return [each.needs for each in self.unbounded().values()]

    def estimates(self, measures: Iterable[Measure], strategy: int | None = None, band: int | None = None) -> Json:
        own = (each for each in measures if each.y is not None and (strategy is None or each.basis.whose))
        return {measure.name: self.amount(measure, strategy, band).estimate.to_json() for measure in own}

    def to_json(self) -> Json:
        return {
            "metrics": self.estimates(self.headline),
            "too_skewed": [measure.name for measure in self.unbounded()],
            "matches_needed": matches_needed(self.unbounded().values()),
        }


class Figures(Headline):
    """All the figures in a run's report."""

    def __init__(self, dataset: DataSet, summary: Summary) -> None:
        super().__init__(dataset, summary)
        self.strategies = strategies_of(self.dataset)
        labels = distinct([*dataset.labels, Text("All", "전체")()])
        self._labels = player_names(dataset.game, labels)
        self.points = {strategy: Points(summary, strategy) for strategy in self.strategies}
        self.bands = point_bands(self.points[None])
        self.checkpoints = checkpoints_of(dataset)
        self.notables = notables(summary, self.catalogue)
        self.hands = [group for group in hand_groups(self.dataset) if self.bands_of(group.measures[0])]
        self.rare = [
            replace(group, measures=kept)
            for group in self.catalogue.rare
            if (kept := [each for each in group.measures if Key(each.name) in summary.parts])
        ]

    @property
    def has_economy(self) -> bool:
        """Whether the room has a fee, refills, a win cap, a money limit or unequal bankrolls."""
        rules = self.dataset.rules
        return len(set(self.dataset.bankrolls)) > 1 or any(
            rules[name] for name in ("fee_percent", "refills", "win_cap", "money_limit")
        )

    def label(self, strategy: int | None) -> Name:
        return self._labels[-1 if strategy is None else strategy]

    def bands_of(self, measure: Measure) -> list[int]:
        assert measure.by
        keys = (key for key in self.summary.parts if (key.name, key.bands) == (measure.key, measure.by.name))
        return sorted({key.band for key in keys if key.band is not None and self.summary.moments(key).active})

    def odds(self, measure: Measure, strategy: int | None = None) -> Odds:
        return Odds(self.amount(measure, strategy).estimate, measure.unit)

    def quantile(self, level: float, strategy: int | None) -> Amount:
        return Amount(self.points[strategy].quantile(level), Unit.POINTS)

    def shape(self, measure: Measure, strategy: int | None) -> Amount:
        return Amount(self.points[strategy].estimate(measure), measure.unit)

    def within(self, band: range, strategy: int | None) -> Amount:
        return Amount(self.points[strategy].within(band), Unit.SHARE)

    def at_least(self, band: range, strategy: int | None) -> Amount:
        return Amount(self.points[strategy].at_least(band.start), Unit.SHARE)

    def surviving(self, after: int, strategy: int | None) -> Amount:
        return Amount(survival(self.summary, after, strategy), Unit.SHARE)

    def balances(self, after: int, strategy: int | None) -> dict[float, Amount]:
        """Estimate quantiles of the players' balances after `after` rounds."""
        histogram = balances(self.summary, after, strategy)
        return {
            level: Amount(histogram.cautious_estimate(level, self.summary.size), Unit.WON) for level in BALANCE_LEVELS
        }

    def _figures_of(self, strategy: int | None) -> Json:
        others = (each for name, each in self.catalogue.scalars.items() if name not in self.catalogue.headline)
        details = self.estimates(others, strategy)
        details |= self.estimates(self.catalogue.players.measures, strategy)
        points, shapes = self.points[strategy], (SPREAD, TOP_SHARE) if has_points(self.dataset) else ()
        details |= {measure.name: points.estimate(measure).to_json() for measure in shapes}
        return {
            "metrics": self.estimates(self.headline, strategy),
            "details": details,
            "breakdowns": {
                group.name: {
                    group.by.label(band): self.estimates(group.measures, strategy, band)
                    for band in self.bands_of(group.measures[0])
                }
                for group in (*self.catalogue.groups(), *self.hands)
                if group.by
            },
            "rare_events": self.estimates((each for group in self.rare for each in group.measures), strategy),
            "points": {
                "quantiles": {str(level): points.quantile(level).to_json() for level in LEVELS},
                "histogram": {
                    f"points_{band.start}_to_{band[-1]}": points.within(band).to_json() for band in self.bands
                },
                "tail": {f"points_from_{band.start}": points.at_least(band.start).to_json() for band in self.bands},
            },
            "over_time": {
                str(after): {
                    "survival": self.surviving(after, strategy).estimate.to_json(),
                    "balance_quantiles": {
                        str(level): amount.estimate.to_json()
                        for level, amount in self.balances(after, strategy).items()
                    },
                }
                for after in self.checkpoints
            },
        }

    def to_json(self) -> Json:
        return {
            **super().to_json(),
            **self._figures_of(None),
            "by_strategy": {self.label(strategy).key: self._figures_of(strategy) for strategy in self.strategies[1:]},
            "notable_rounds": [
                {"title": each.title.en, "value": each.value, "match": each.match, "round": each.round}
                for each in self.notables
            ],
        }
