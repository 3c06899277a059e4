"""Measuring a shard while its rows are still in memory."""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Generic, TypeVar

import numpy as np
import polars as pl

from manpan.analysis.batch import Batch, Columns
from manpan.analysis.summary import Summary
from manpan.base.spans import cut
from manpan.engine.core.columns import FLAG, MEDIUM, SMALL, PlayoutTables, columns_of
from manpan.simulate.plan import Plan
from manpan.simulate.shard import Play, rounds_in_memory
from manpan.stats.moments import Values

R = TypeVar("R", covariant=True)


@dataclass(frozen=True)
class Measuring(Generic[R]):
    """A function that measures one batch from each arm, together with the columns that it needs.

    Calling it plays the arms and measures them, so it serves as a `Task`. `of_arm` measures stored tables in the same
    way.
    """

    columns: Columns
    measure: Callable[[Sequence[Batch]], R]
    in_full: bool = False
    """Whether it computes all the measures of a report, which need much memory."""

    def of_arm(self, read: "Read", matches: range) -> R:
        return self.measure([read("", matches, self.columns)])

    def __call__(self, play: Play, arms: Sequence[Plan], matches: range) -> R:
        return self.measure([play(arm, matches, partial(Collector, self.columns)) for arm in arms])


def _widened(values: Values) -> Values:
    """Copy a buffer into the wider type that its column has in a table, so that arithmetic on it does not overflow."""
    return values.astype(np.int32 if values.dtype in (SMALL, MEDIUM) else values.dtype)


class Collector:
    """A sink that collects some columns into a `Batch`."""

    def __init__(self, columns: Columns, plan: Plan, matches: range) -> None:
        self._columns, self._plan, self._matches = columns, plan, matches
        self._pieces: dict[tuple[str, str], list[Values]] = defaultdict(list)

    def take(self, table: str, columns: Mapping[str, Values]) -> None:
        for name in self._columns.get(table, ()):
            self._pieces[table, name].append(_widened(columns[name]))

    def _frame(self, table: str) -> pl.DataFrame:
        plan, coded, series = self._plan, self._plan.names, []
        declared = columns_of(PlayoutTables if table in PlayoutTables.fields else plan.game.tables, table, plan.rules)
        for name in self._columns[table]:
            pieces = self._pieces.pop((table, name))
            values = np.concatenate(pieces) if len(pieces) > 1 else pieces[0]
            column = pl.Series(name, values.view(bool) if declared[name].kind == FLAG else values)
            if declared[name].nullable:
                column = column.set(column < 0, None)
            names = coded.get(name)
            series.append(pl.Series(name, names, pl.Enum(names)).gather(column) if names else column)
        return pl.DataFrame(series)

    def result(self) -> Batch:
        return Batch(self._plan, self._matches, {table: self._frame(table) for table in self._columns})


Read = Callable[[str, range, Columns], Batch]
"""A function that gives these columns of some matches of the named arm, from its tables or by playing its seed."""
Summarise = Callable[[Read, range], Summary]
"""A function that summarises one span of matches of all the arms.

The arms are taken together because a paired interval needs the covariance between them on the same deals.
"""


def from_the_seed(
    names: Sequence[str], summarise: Summarise, play: Play, arms: Sequence[Plan], matches: range
) -> Summary:
    """Summarise the arms without any stored tables, by playing an arm whenever `summarise` reads it.

    With `names` and `summarise` bound, this function is a `Task`.
    """
    plans = dict(zip(names, arms, strict=True))

    def read(name: str, piece: range, columns: Columns) -> Batch:
        plan = replace(plans[name], events=None) if "events" in columns else plans[name]
        return play(plan, piece, partial(Collector, columns))

    pieces = cut(matches, rounds_in_memory(arms[0].seats) // arms[0].match_rounds)
    return sum((summarise(read, piece) for piece in pieces), Summary())
