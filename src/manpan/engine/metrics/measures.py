"""How a figure is declared. A figure is a ratio of two sums, y over x, and both are first summed within each match."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace

import polars as pl

from manpan.base.text import Text, Words
from manpan.engine.metrics.unit import PERCENTAGES as PERCENTAGES
from manpan.engine.metrics.unit import Unit as Unit
from manpan.stats import counts, ratios
from manpan.stats.estimate import Estimate, Z
from manpan.stats.moments import Moments


@dataclass(frozen=True, eq=False)
class Basis:
    """A figure's denominator: a table, an expression `x` for how much each row counts, and a name for reports."""

    table: str
    """The table that is summed.

    A row of `seats` also has its round's columns, and a row of `decisions` has its round's and its seat's.
    """
    x: pl.Expr
    name: Text
    whose: str | None = "seat"
    """The column that names the seat whose strategy a row is credited to, or None if no one seat owns a row."""
    own_x: pl.Expr | None = None
    """The x to use when the figure is split by strategy, if it differs from `x`."""


@dataclass(frozen=True, eq=False)
class Measure:
    """One figure: the sum of `y` over the sum of its basis's `x`."""

    name: str
    title: Text
    y: pl.Expr | None
    """The numerator's expression. It is None if the figure is no sum over rows, or if a log lacks its columns."""
    basis: Basis
    unit: Unit = Unit.SHARE
    signed: bool = False
    by: "Bands | None" = None
    off: bool = False
    """Whether the rules, or the length of a match, make the figure exactly 0."""
    trials_a_round: int = 0
    """Independent trials in a round, at most.

    It is 0 if earlier rounds can bear on the figure, in which case only whole matches are independent.
    """
    rests_on: str = ""
    """The name of another amount that is a rare part of this one.

    Until that part has come up often enough to have an interval, this figure gets none, since it would be too narrow.
    """
    kept_as: str = ""
    """The key of the figure's sums in a summary, if that is not its name.

    Summaries are stored, so a figure whose sums change meaning needs a new key.
    """

    @property
    def key(self) -> str:
        return self.kept_as or self.name

    @property
    def is_amount(self) -> bool:
        return self.unit not in (Unit.SHARE, Unit.FREQUENCY)

    def estimate(self, moments: Moments | None, z: float = Z) -> Estimate:
        """The figure and its interval. Without moments it was not measured, so its value is None and not 0."""
        if moments is None:
            return Estimate(None, None, None, 0)
        if not self.is_amount:
            rounds = int(moments.sums[(1,)]) // self.trials_a_round if self.trials_a_round else 0
            return (counts.share if self.unit is Unit.SHARE else counts.frequency)(moments, rounds, z)
        statistic = ratios.ratio(moments)  # A service may pay what its rules rule out.
        return self.interval(replace(statistic, exact=self.off and not statistic.value), z)

    def interval(self, statistic: ratios.Statistic, z: float = Z) -> Estimate:
        """An amount's estimate, with its interval clipped to the values that the amount can take."""
        return statistic.estimate(z).within(
            -math.inf if self.signed else 0.0, 1.0 if self.unit is Unit.PORTION else math.inf
        )


@dataclass(frozen=True, eq=False)
class Bands:
    """A whole number by which figures are broken down. If `last` is given, that band also takes all higher values."""

    name: str
    title: Text
    value: pl.Expr
    last: int | None = None

    def shown(self, key: int) -> int | str:
        return f"{key}+" if key == self.last else key

    def label(self, key: int) -> str:
        return str(self.shown(key))


@dataclass(frozen=True, eq=False)
class Group:
    """Figures that share a table in a report, and a picture if they are `pictured`."""

    name: str
    title: Text
    measures: Sequence[Measure]
    note: Text | None = None
    pictured: bool = False
    by: Bands | None = None
    naming: Text | None = None
    """A template that turns a figure's {title} into one that makes sense outside this group."""
    rows: Sequence[Words] = ()
    """The name of each row, if the figures form a grid. `measures` then runs row by row, through `columns`."""
    columns: Sequence[Text] = ()

    def row(self, place: int) -> Sequence[Measure]:
        return self.measures[place * len(self.columns) : (place + 1) * len(self.columns)]

    def standing_alone(self) -> list[Measure]:
        if (naming := self.naming) is None:
            return list(self.measures)
        return [
            replace(each, title=Text(naming.en.format(title=each.title.en), naming.ko.format(title=each.title.ko)))
            for each in self.measures
        ]

    def broken_down(self, by: Bands, title: Text) -> "Group":
        measures = [replace(measure, by=by) for measure in self.measures]
        return Group(f"{self.name}_by_{by.name}", title, measures, pictured=True, by=by)


ONE = pl.col("match") >= 0
"""True for every row. A literal would not do: it would be summed once for a match, and not once for each row."""
HAS_WINNER = pl.col("winner").is_not_null()
IS_WINNER = pl.col("winner").eq_missing(pl.col("seat"))
FIRST_ROUND = pl.col("round") == 0

ROUNDS = Basis("rounds", ONE, Text("all rounds", "전체 판"), "dealer")
WINS = Basis("rounds", HAS_WINNER, Text("rounds with a winner", "승자가 있는 판"), "winner")
POINTS = Basis("rounds", pl.col("points"), Text("all points won", "전체 점수"), "winner")
MATCHES = Basis("rounds", FIRST_ROUND, Text("matches", "전체 매치"), None)
ANY_SEAT = Basis("seats", pl.col("seat") == 0, Text("all rounds", "전체 판"), own_x=ONE)
"""The basis for events that any seat may cause. It counts rounds, or each seat's own rounds when split by strategy."""
SEAT_ROUNDS = Basis("seats", ONE, Text("a player's rounds", "한 사람이 친 판"))
SEAT_MATCHES = Basis("seats", FIRST_ROUND, Text("a player's matches", "한 사람이 친 매치"))

PLAYERS = Group(
    "players",
    Text("Each player's results", "참가자의 성적"),
    [
        Measure("win_rate", Text("Win rate", "승률"), IS_WINNER, Basis("seats", HAS_WINNER, WINS.name)),
        Measure("net_per_round", Text("Gain per round", "한 판에 따는 돈"), pl.col("net"), SEAT_ROUNDS, Unit.WON, True),
    ],
)
"""Figures that are of interest only when they are split, by strategy or by position."""

RATE, PER_ROUND = Text("{title} rate", "{title} 비율"), Text("{title} per round", "판당 {title}")


def rounded_down(amount: pl.Expr) -> pl.Expr:
    """Round floats from 0 to 2^53 down to integers.

    Dividing floats and casting without a check is several times as fast in Polars as integer division.
    """
    return amount.cast(pl.Int64, wrap_numerical=True)


def share(name: str, title: Text, happened: pl.Expr, basis: Basis) -> Measure:
    """How often something happens among the rows of `basis`."""
    return Measure(name, title, happened & basis.x, basis)


def per_round(name: str, title: Text, column: str) -> Measure:
    return Measure(f"{name}_per_round", title, pl.col(column), ANY_SEAT, Unit.FREQUENCY)


def outcomes(titles: Mapping[str, Text], note: Text | None = None) -> Group:
    measures = [Measure(f"{name}_rate", title, pl.col("outcome") == name, ROUNDS) for name, title in titles.items()]
    naming = Text("{title} rate", "{title} 종료 비율")
    return Group("outcomes", Text("How rounds end", "판이 끝나는 방식"), measures, note, pictured=True, naming=naming)


def contributions(titles: Mapping[str, Text], without: Callable[[str], tuple[Basis, pl.Expr]]) -> Group:
    """The share of all points that each multiplier adds.

    Given a multiplier's name, `without` returns the basis whose table holds it, and each row's points had that
    multiplier been 1.
    """
    measures = [
        Measure(f"{name}_contribution", title, basis.x - points, basis, Unit.PORTION)
        for name, title in titles.items()
        for basis, points in [without(name)]
    ]
    note = Text(
        "The share of all points that would vanish if that multiplier alone were 1, with the same play. "
        "Multipliers overlap, so the shares need not add up.",
        "같은 진행에서 그 배수만 1이었다면 사라질 점수의 비율입니다. 배수는 겹치므로 합이 맞지 않을 수 있습니다.",
    )
    naming = Text("{title}'s share of points", "{title} 기여도")
    return Group(
        "multipliers",
        Text("What each multiplier contributes", "배수별 기여도"),
        measures,
        note,
        pictured=True,
        naming=naming,
    )


def money(*more: Measure) -> Group:
    measures = [
        Measure("mean_points", Text("Mean points", "평균 점수"), pl.col("points"), WINS, Unit.POINTS),
        Measure(
            "money_per_round", Text("Money moved per round", "한 판에 오가는 돈"), pl.col("money"), ROUNDS, Unit.WON
        ),
        share("capped_rate", Text("Payments that are capped", "한도에 걸린 정산"), pl.col("unpaid") > 0, WINS),
        Measure(
            "unpaid_per_round",
            Text("Money that the caps take off", "한도에 걸려 못 받는 돈"),
            pl.col("unpaid"),
            ROUNDS,
            Unit.WON,
        ),
        Measure("mean_turns", Text("Round length", "판의 길이"), pl.col("turns"), ROUNDS, Unit.TURNS),
        *more,
    ]
    return Group("money", Text("Points and money", "점수와 돈"), measures)
