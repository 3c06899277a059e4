"""Every figure of a run, from its folder alone."""

from collections.abc import Iterable, Sequence

import polars as pl

from manpan.analysis import shapes
from manpan.analysis.tally import Key, points_histograms, tally
from manpan.base.files import Json
from manpan.base.text import Text
from manpan.engine.measures import PLAYERS, Measure, Unit
from manpan.report.notables import notable_rounds
from manpan.report.numbers import Amount
from manpan.stats.estimate import Estimate
from manpan.stats.moments import Moments
from manpan.stats.quantiles import Histogram
from manpan.stats.ratios import ratio
from manpan.store.folder import RunFolder
from manpan.store.tables import Block, blocks, reading

BALANCE_LEVELS = (0.05, 0.25, 0.5, 0.75, 0.95)


class Headline:
    """The figures that a run ends with. They take one cheap pass."""

    def __init__(self, folder: RunFolder, jobs: int) -> None:
        self.folder, self.plan, self._jobs = folder, folder.plan, jobs
        self.catalogue = self.plan.game.catalogue(self.plan.rules)
        self.headline = [self.catalogue.scalars[name] for name in self.catalogue.headline]
        with reading(folder):
            self.moments = self._gather(list(blocks(folder)))

    def _gather(self, parts: Sequence[Block]) -> dict[Key, Moments]:
        return tally(parts, self.headline, False, self._jobs)

    def amount(self, measure: Measure, strategy: int | None = None, band: int | None = None) -> Amount:
        moments = self.moments.get(Key(measure.name, strategy, measure.by.name if measure.by else None, band))
        estimate = measure.estimate(moments) if moments else Estimate(None, None, None, 0)
        return Amount(estimate, measure.unit, measure.signed)

    def too_skewed(self, measures: Iterable[Measure]) -> list[Measure]:
        return [
            m
            for m in measures
            if m.is_amount and Key(m.name) in self.moments and ratio(self.moments[Key(m.name)]).too_skewed
        ]

    def estimates(self, measures: Iterable[Measure], strategy: int | None = None, band: int | None = None) -> Json:
        own = (measure for measure in measures if strategy is None or measure.basis.whose)
        return {measure.name: self.amount(measure, strategy, band).estimate.to_json() for measure in own}

    def to_json(self) -> Json:
        return {
            "kind": "run",
            **self.plan.to_json(),
            "complete": not self.folder.gaps(),
            "matches_played": self.folder.played,
            "rounds_played": self.folder.rounds,
            "metrics": self.estimates(self.headline),
            "too_skewed": [measure.name for measure in self.too_skewed(self.headline)],
        }


class Analysis(Headline):
    """Everything in a run's report. The first pass finds the quantiles, which the second needs."""

    def _gather(self, parts: Sequence[Block]) -> dict[Key, Moments]:
        labels = self.plan.labels
        self.strategies: list[int | None] = [None, *(range(len(labels)) if len(labels) > 1 else ())]
        counted = points_histograms(parts)
        self.histograms = {strategy: counted.get(strategy, Histogram({})) for strategy in self.strategies}
        self.bands = shapes.point_bands(self.histograms[None])
        self.checkpoints = shapes.checkpoints(self.plan.match_rounds)
        self.tails = {
            s: shapes.spread_and_tail(self.histograms[s], "" if s is None else f"_{s}") for s in self.strategies
        }
        self.notables = notable_rounds([self.folder])
        self._balances = self._count_balances(parts)
        steps = [shapes.at_least(band.start) for band in self.bands]
        steps += [shapes.above_quantile(each, level) for each in self.histograms.values() for level in shapes.LEVELS]
        measures = [
            *(measure for group in self.catalogue.groups() for measure in group.measures),
            *(measure for tail in self.tails.values() for measure in tail),
            *PLAYERS.measures,
            *map(shapes.within, self.bands),
            *{step.name: step for step in steps}.values(),
            *(measure for rounds in self.checkpoints for measure in shapes.surviving(rounds)),
        ]
        return tally(parts, measures, len(labels) > 1, self._jobs)

    def _count_balances(self, parts: Sequence[Block]) -> pl.DataFrame | None:
        """How often each balance occurs at each checkpoint. A match that is over keeps its last balances."""
        counts = None
        keys = ["after", "strategy", "balance"]
        for block in parts if self.checkpoints else ():
            played = pl.col("round") + 1
            seats = block.table("seats").with_columns(is_last=pl.col("round") == pl.col("round").max().over("match"))
            seen = (
                seats.filter(played.is_in(self.checkpoints) | pl.col("is_last"))
                .join(pl.LazyFrame({"after": self.checkpoints}), how="cross")
                .filter((played == pl.col("after")) | (pl.col("is_last") & (played < pl.col("after"))))
                .select("after", "balance", strategy=block.strategy_of("seat"), size=pl.lit(1, pl.Int64))
                .select(*keys, "size")
            )
            merged: pl.LazyFrame = seen if counts is None else pl.concat([counts.lazy(), seen])
            counts = merged.group_by(keys).agg(pl.col("size").sum()).collect()
        return counts

    def label(self, strategy: int | None) -> str:
        return str(Text("All", "전체")) if strategy is None else self.plan.labels[strategy]

    def bands_of(self, measure: Measure) -> list[int]:
        assert measure.by
        seen = (key for key, moments in self.moments.items() if moments.active and key.name == measure.name)
        return sorted({key.band for key in seen if key.bands == measure.by.name and key.band is not None})

    def quantile(self, level: float, strategy: int | None) -> Amount:
        histogram = self.histograms[strategy]
        above = self.moments.get(Key(shapes.above_quantile(histogram, level).name, strategy))
        return Amount(histogram.estimate(level, above), Unit.POINTS)

    def balances(self, after: int, strategy: int | None) -> dict[float, Amount]:
        """Quantiles of the players' balances."""
        counts: dict[int, int] = {}
        if self._balances is not None:
            rows = self._balances.filter(
                pl.col("after") == after, True if strategy is None else pl.col("strategy") == strategy
            )
            counts = dict(rows.group_by("balance").agg(pl.col("size").sum()).rows())
        histogram = Histogram(counts)
        return {
            level: Amount(histogram.cautious_estimate(level, self.folder.played), Unit.WON) for level in BALANCE_LEVELS
        }

    def _figures_of(self, strategy: int | None) -> Json:
        details = self.estimates((m for m in self.catalogue.scalars.values() if m not in self.headline), strategy)
        details |= self.estimates(PLAYERS.measures, strategy) if strategy is not None else {}
        details |= {
            all_.name: self.amount(own, strategy).estimate.to_json()
            for all_, own in zip(self.tails[None], self.tails[strategy], strict=True)
        }
        return {
            "metrics": self.estimates(self.headline, strategy),
            "details": details,
            "breakdowns": {
                group.name: {
                    group.by.label(band): self.estimates(group.measures, strategy, band)
                    for band in self.bands_of(group.measures[0])
                }
                for group in self.catalogue.groups()
                if group.by
            },
            "points": {
                "quantiles": {str(level): self.quantile(level, strategy).estimate.to_json() for level in shapes.LEVELS},
                "histogram": self.estimates(map(shapes.within, self.bands), strategy),
                "tail": self.estimates((shapes.at_least(band.start) for band in self.bands), strategy),
            },
            "over_time": {
                str(after): {
                    "survival": self.amount(shapes.surviving(after)[strategy is not None], strategy).estimate.to_json(),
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
            "by_strategy": {self.label(strategy): self._figures_of(strategy) for strategy in self.strategies[1:]},
            "notable_rounds": [
                {"title": each.title.en, "value": each.value, "match": each.match, "round": each.round}
                for each in self.notables
            ],
        }
