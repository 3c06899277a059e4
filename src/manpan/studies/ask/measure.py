"""Summing a question's moments for each group, over one piece of the run at a time."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import polars as pl

from manpan.analysis.summary import Key, Part, Summary
from manpan.analysis.units import Units, moments_of
from manpan.base import limits
from manpan.base.errors import InputError, quoted
from manpan.base.text import Text
from manpan.queries.columns import Column
from manpan.queries.expression import Expression
from manpan.queries.operations import Operand, number, tidied, truth
from manpan.stats.moments import Values
from manpan.stats.quantiles import Histogram
from manpan.store.folder import RunFolder
from manpan.studies.ask.rows import parts_of, table_for

GROUP, NEGATIVE, BEYOND_0_AND_1 = "group", Key("negative"), Key("beyond_0_and_1")
"""The keys of a question's summary.

Each group's moments are kept under GROUP and the group's position. NEGATIVE is present only if some row's value is
negative, and BEYOND_0_AND_1 only if some row's value is neither 0 nor 1.
"""
ABOVE, _VALUE, _ROWS = "above", "value", "rows"
_LARGEST = 1e30


@dataclass(frozen=True)
class Question:
    folder: RunFolder
    measure: Expression
    by: Sequence[Expression]
    where: Expression | None
    levels: Sequence[float] = ()
    """The levels of the quantiles to give besides the mean."""

    @cached_property
    def columns(self) -> dict[str, Column]:
        return {
            name: each for used in (self.measure, *self.by, self.where) if used for name, each in used.columns.items()
        }

    @property
    def table(self) -> str:
        return table_for(self.folder, self.columns)

    def _evaluated(self, rows: pl.DataFrame) -> tuple[pl.Series, pl.Series, pl.DataFrame]:
        """Return each row's value, whether it is counted, and the keys of its group."""
        values = self.measure.values(rows, "--measure", number)
        counts = values.is_not_null()
        if self.where:
            counts &= self.where.values(rows, "--where", truth).fill_null(False)
        keys = {str(place): each.values(rows, "--by", _key) for place, each in enumerate(self.by)}
        return values, counts, pl.DataFrame(keys)

    def census(self, piece: range) -> pl.DataFrame:
        """Count the rows of each group, or of each value in each group if quantiles are wanted."""
        census = pl.DataFrame()
        for _, part in parts_of(self.folder, piece, self.columns):
            values, counts, keys = self._evaluated(part)
            rows = pl.DataFrame([*keys, *([values.cast(pl.Float64).alias(_VALUE)] if self.levels else [])]).filter(
                counts
            )
            census = merged(census, rows.with_columns(pl.lit(1, pl.Int64).alias(_ROWS)))
        return census

    def tally(self, piece: range, groups: pl.DataFrame, histograms: Sequence[Histogram]) -> Summary:
        """Sum each group's values by unit, and also its rows above each quantile of its histogram.

        As in a run's report, a match is a sampling unit of a group even if none of its rows in that group are counted.
        """
        totals, parts = dict[int, list[Values]](), dict[Key, Part]()
        for unit, rows in parts_of(self.folder, piece, self.columns):
            sums, kinds = self._sums(unit, rows, groups, histograms)
            parts |= dict.fromkeys(kinds, Histogram())
            for place, own in sums.items():  # Several parts are all of one unit.
                totals[place] = list(np.add(totals[place], own, dtype=float)) if place in totals else own
        for place, (y, x, *above) in totals.items():
            parts[Key(GROUP, place)] = moments_of(y, x, None, skew=True)
            parts |= {
                Key(GROUP, place, ABOVE, rank): moments_of(each, x, None, skew=False) for rank, each in enumerate(above)
            }
        return Summary([piece], parts)

    def _sums(
        self, unit: Values, rows: pl.DataFrame, groups: pl.DataFrame, histograms: Sequence[Histogram]
    ) -> tuple[dict[int, list[Values]], list[Key]]:
        """Return each group's sums by unit, and the kinds of value that occur."""
        values, counts, keys = self._evaluated(rows)
        ys = values.zip_with(counts, pl.Series([0])).to_numpy()
        if not np.abs(ys).max(initial=0) < _LARGEST:
            raise InputError(
                Text(
                    "--measure {typed} is past 1e30 in some rows. Scale it down.",
                    "--measure {typed} 값이 1e30을 넘는 행이 있습니다. 크기를 줄이세요.",
                ),
                typed=quoted(self.measure.typed),
            )
        if ys.dtype == float and np.abs(ys).max(initial=0) < 2**53 and (ys == np.rint(ys)).all():
            ys = ys.astype(np.int64)  # Sums of integers are exact.
        places = None
        if self.by:
            numbered = groups.with_row_index("place")
            placed = keys.join(numbered, keys.columns, "left", nulls_equal=True, maintain_order="left")
            places = placed["place"].fill_null(len(groups)).to_numpy()
        units = Units(unit, places)
        sums = [units.sums(each) for each in (ys, counts.cast(pl.Int64).to_numpy())]
        for level in self.levels:
            quantiles = np.array([*(each.quantile(level) or 0 for each in histograms), 0], float)
            sums.append(
                units.sums(((ys > quantiles[0 if places is None else places]) & counts.to_numpy()).astype(np.int64))
            )
        kinds = {NEGATIVE: ys < 0, BEYOND_0_AND_1: (ys != 0) & (ys != 1)}
        by_group = {place: [each[span] for each in sums] for place, span in units.groups.items()}
        return by_group, [key for key, found in kinds.items() if found.any()]


def merged(census: pl.DataFrame, more: pl.DataFrame) -> pl.DataFrame:
    """Add two results of `Question.census`. Refuse them if there are too many groups or values."""
    if not more.width:
        return census
    both = pl.concat([census, more]) if census.width else more
    within_the_limit(both := both.group_by(pl.exclude(_ROWS)).sum())
    if len(both) > limits.DISTINCT_VALUES:
        raise InputError(
            Text(
                "--quantile takes at most {most:,} different values. Round the measure, as in 'round(net, -3)'.",
                "--quantile 옵션은 서로 다른 값을 {most:,}개까지만 다룹니다. 'round(net, -3)'처럼 식을 반올림하세요.",
            ),
            most=limits.DISTINCT_VALUES,
        )
    return both


def histograms_of(census: pl.DataFrame, groups: pl.DataFrame) -> list[Histogram]:
    """Split a census into a histogram of the values of each group."""
    parts = (
        census.sort(_VALUE).partition_by(groups.columns, as_dict=True) if groups.width else {(): census.sort(_VALUE)}
    )
    keys = groups.rows() if groups.width else [()]
    return [Histogram(parts[key][_VALUE].to_numpy(), parts[key][_ROWS].to_numpy()) for key in keys]


def within_the_limit(census: pl.DataFrame) -> pl.DataFrame:
    """Return the distinct rows of a census's group keys, sorted. Refuse them if there are too many groups."""
    if not (keys := census.drop(_VALUE, _ROWS, strict=False)).width:
        return pl.DataFrame()
    if len(distinct := keys.unique()) > limits.GROUPS:
        raise InputError(
            Text(
                "--by gives more than {most:,} groups. Band it, as in 'floor(points / 10)' or 'least(points, 50)', or "
                "narrow it with --where.",
                "--by 식으로 나눈 묶음이 {most:,}개를 넘습니다. 'floor(points / 10)', 'least(points, 50)'처럼 구간으로 "
                "묶거나 --where 옵션으로 좁히세요.",
            ),
            most=limits.GROUPS,
        )
    return distinct.sort(distinct.columns, nulls_last=True)


def _key(given: Operand) -> pl.Series:
    return number(given) if given.values.dtype == pl.Null else tidied(given.values)
