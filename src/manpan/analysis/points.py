"""The distribution of the points of wins: its histogram, tail and quantiles."""

from dataclasses import replace
from itertools import pairwise
from typing import NamedTuple

import polars as pl

from manpan.analysis.batch import Batch
from manpan.analysis.summary import Key, Part, Summary
from manpan.base.text import Text
from manpan.engine.core.state import NOBODY
from manpan.engine.metrics.measures import POINTS, WINS, Measure, Unit
from manpan.stats import counts, ratios
from manpan.stats.bands import STEPS, Cells, Distribution, Function, Line, Products
from manpan.stats.estimate import Estimate, Z
from manpan.stats.moments import Moments
from manpan.stats.quantiles import Histogram
from manpan.stats.ratios import Statistic

LEVELS = (0.1, 0.25, 0.5, 0.75, 0.9, 0.99, 0.999)
SPREAD = Measure(
    "points_spread",
    Text("Mean distance of points from their median", "점수가 중앙값에서 벗어난 평균 거리"),
    None,
    WINS,
    Unit.POINTS,
)
TOP_SHARE = Measure(
    "top_1_percent_share", Text("The top 1% of wins' share", "상위 1% 판의 몫"), None, POINTS, Unit.PORTION
)
SHAPES = {each.name: each for each in (SPREAD, TOP_SHARE)}
POINTS_USES = [("rounds", pl.col("winner")), ("rounds", pl.col("points"))]

_EVERY_WIN = [Line(0, 1)]


class Wins(NamedTuple):
    cells: Cells
    histogram: Histogram

    @classmethod
    def of(cls, batch: Batch, strategy: int | None = None) -> "Wins":
        match, winner, points = (batch.column("rounds", name) for name in ("match", "winner", "points"))
        is_win = winner != NOBODY if strategy is None else batch.dataset.strategy_in(match, winner) == strategy
        is_win = is_win & (points >= 0)  # A log may lack the points of a win.
        return cls(Cells.of(match[is_win], points[is_win]), Histogram.of(points[is_win]))

    def parts(self, of: int | str | None, baseline: "Wins | None" = None) -> dict[Key, Part]:
        parts: dict[Key, Part] = {
            Key("points", of): self.histogram,
            Key("points_within", of): Products.of(self.cells, self.cells),
        }
        return parts | {Key("points_across", of): Products.of(self.cells, baseline.cells)} if baseline else parts


class Points:
    """Figures about the points of wins, from a summary that holds `Wins.parts` and the moments of `mean_points`."""

    def __init__(self, summary: Summary, of: int | str | None) -> None:
        self.histogram = summary.get(Histogram, Key("points", of)) or Histogram()
        self._across = summary.get(Products, Key("points_across", of)) or Products()
        wins = summary.get(Moments, Key("mean_points", of)) or Moments(0, {}, 0, 0)
        within = summary.get(Products, Key("points_within", of)) or Products()
        self._distribution = Distribution(self.histogram, within, wins.units, wins.active)

    def within(self, band: range) -> Estimate:
        return counts.share(self._distribution.moments([Line(band.start, 1), Line(band.stop, 0)], _EVERY_WIN))

    def at_least(self, points: int) -> Estimate:
        return counts.share(self._distribution.moments([Line(points, 1)], _EVERY_WIN))

    def quantile(self, level: float) -> Estimate:
        above = [Line((self.histogram.quantile(level) or 0) + 1, 1)]
        return self.histogram.estimate(level, self._distribution.moments(above, _EVERY_WIN))

    def _ratio(self, measure: Measure) -> tuple[Function, Function]:
        """Express SPREAD or TOP_SHARE as a ratio of two functions of a win's points, each summed over the wins.

        Each figure is at its minimum when the true quantile is used, so the sampling error of the quantile does not
        enter the figure's error.
        """
        if measure is SPREAD:
            median = self.histogram.quantile(0.5) or 0
            return [Line(0, median, -1), Line(median, -median, 1)], _EVERY_WIN
        # The sum of the top 1% is their excess over the 99th percentile, plus that percentile times 1% of the wins.
        top = self.histogram.quantile(0.99) or 0
        return [Line(0, top), Line(top, -99 * top, 100)], [Line(0, 0, 100)]

    def statistic(self, measure: Measure) -> Statistic:
        """Estimate SPREAD or TOP_SHARE. TOP_SHARE rests on only one win in a hundred, so it has less support."""
        functions = self._ratio(measure)
        statistic = ratios.ratio(self._distribution.moments(*functions))
        statistic = replace(statistic, skews=ratios.leaning(self._distribution.skew(*functions)))
        return statistic if measure is SPREAD else statistic.resting_on(-(-self.histogram.size // 100))

    def estimate(self, measure: Measure, z: float = Z) -> Estimate:
        return measure.interval(self.statistic(measure), z)

    def change(self, measure: Measure, baseline: "Points", in_the_mean: Statistic) -> Statistic:
        """Estimate the paired change in SPREAD or TOP_SHARE from the baseline.

        The support and the size of the skewness come from `in_the_mean`, the change in mean points. The same rounds
        drive both changes, though perhaps in opposite directions.
        """
        moments = self._distribution.paired(
            self._ratio(measure), baseline._distribution, baseline._ratio(measure), self._across
        )
        statistic = ratios.change(replace(moments, differing=moments.active)).like(in_the_mean)
        statistic = statistic.leaning_either_way(max(statistic.skews))
        if measure is SPREAD:
            return statistic
        top = min(each.histogram.quantile(0.99) or 0 for each in (self, baseline))
        differing = self.histogram.distance_from(baseline.histogram, top + 1)
        return statistic.resting_on(min(differing, self.statistic(measure).support))


def point_bands(*points: Points) -> list[range]:
    """Return the bands that cover the points seen, from the lowest to the highest."""
    seen = [each.histogram.values[end] for each in points if each.histogram.size for end in (0, -1)]
    return [range(low, end) for low, end in pairwise(STEPS) if seen and end > min(seen) and low <= max(seen)]
