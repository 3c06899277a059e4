"""Measures of the shape of a run: its settlements' histogram, tail and quantiles, and its matches over time."""

from itertools import pairwise

import polars as pl

from manpan.base.text import Text
from manpan.engine.measures import (
    FIRST_ROUND,
    HAS_WINNER,
    MATCHES,
    POINTS,
    SEAT_MATCHES,
    WINS,
    Basis,
    Measure,
    Unit,
    share,
)
from manpan.stats.quantiles import Histogram

LEVELS = (0.1, 0.25, 0.5, 0.75, 0.9, 0.99, 0.999)
_STEPS = sorted({0, *(step * 10**power // 10 for power in range(14) for step in (10, 15, 20, 30, 50, 70))})
_CHECKPOINTS = 10
_POINTS = pl.col("points")
_UNTITLED = Text("", "")


def point_bands(*histograms: Histogram) -> list[range]:
    """Bands that widen by about half each, from the lowest points seen to the highest."""
    seen = [value for histogram in histograms for value in histogram.values[:1] + histogram.values[-1:]]
    return [range(low, end) for low, end in pairwise(_STEPS) if seen and end > min(seen) and low <= max(seen)]


def within(band: range) -> Measure:
    return share(
        f"points_{band.start}_to_{band.stop - 1}", _UNTITLED, _POINTS.is_between(band.start, band.stop - 1), WINS
    )


def at_least(points: int) -> Measure:
    return share(f"points_from_{points}", _UNTITLED, points <= _POINTS, WINS)


def above_quantile(histogram: Histogram, level: float) -> Measure:
    """The share whose error gives the quantile its interval."""
    return at_least((histogram.quantile(level) or 0) + 1)


def spread_and_tail(histogram: Histogram, suffix: str = "") -> list[Measure]:
    """Figures that depend on a quantile. Each is at a minimum there, so the quantile's own error does not enter."""
    median, top = histogram.quantile(0.5) or 0, histogram.quantile(0.99) or 0
    # The top 1% sum to what they exceed the 99th percentile by, plus 1% of all wins at that percentile.
    excess = (_POINTS - top).clip(lower_bound=0).cast(pl.Int128) * 100 + HAS_WINNER.cast(pl.Int128) * top
    hundredfold = Basis("rounds", _POINTS.cast(pl.Int128) * 100, POINTS.name, "winner")
    spread = (_POINTS - median).abs() * HAS_WINNER
    return [
        Measure(
            f"points_spread{suffix}",
            Text("Mean distance of points from their median", "점수가 중앙값에서 벗어난 평균 거리"),
            spread,
            WINS,
            Unit.POINTS,
        ),
        Measure(
            f"top_1_percent_share{suffix}",
            Text("The top 1% of wins' share", "상위 1% 판의 몫"),
            excess,
            hundredfold,
            Unit.PORTION,
        ),
    ]


def checkpoints(match_rounds: int) -> list[int]:
    """Numbers of rounds after which a match is looked at. None, if it has only one."""
    return sorted({-(-match_rounds * step // _CHECKPOINTS) for step in range(1, _CHECKPOINTS + 1)}) * (match_rounds > 1)


def surviving(rounds: int) -> tuple[Measure, Measure]:
    """Matches without a bust, and players who are not bust, after so many rounds."""
    early, started = pl.col("round") < rounds, FIRST_ROUND.cast(pl.Int64)
    return (
        Measure(f"survival_{rounds}", _UNTITLED, started - (early & (pl.col("bust") > 0)), MATCHES),
        Measure(f"solvency_{rounds}", _UNTITLED, started - (early & (pl.col("balance") == 0)), SEAT_MATCHES),
    )
