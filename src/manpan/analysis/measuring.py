"""The sink that measures a shard while its rows are still in memory."""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Generic, TypeVar

import numpy as np
import polars as pl

from manpan.analysis.batch import Batch, Columns
from manpan.engine.columns import FLAG, PlayoutTables, columns_of
from manpan.simulate.plan import Plan
from manpan.stats.moments import Values

R = TypeVar("R", covariant=True)


@dataclass(frozen=True)
class Measuring(Generic[R]):
    """What to make of a batch from each arm, and the columns that this takes. Stored tables are measured alike."""

    columns: Columns
    measure: Callable[[Sequence[Batch]], R]

    def __call__(self, arms: Sequence[Plan], matches: range) -> "_Collector[R]":
        return _Collector(self, arms, matches)


class _Collector(Generic[R]):
    def __init__(self, measuring: Measuring[R], arms: Sequence[Plan], matches: range) -> None:
        self._measuring, self._arms, self._matches = measuring, arms, matches
        self._pieces: dict[tuple[int, str, str], list[Values]] = defaultdict(list)

    def take(self, arm: int, table: str, columns: Mapping[str, Values]) -> None:
        for name in self._measuring.columns.get(table, ()):
            self._pieces[arm, table, name].append(columns[name].copy())

    def _frame(self, arm: int, table: str) -> pl.DataFrame:
        plan = self._arms[arm]
        coded = plan.names
        declared, series = (
            columns_of(PlayoutTables if table in PlayoutTables.fields else plan.game.tables, table, plan.rules),
            [],
        )
        for name in self._measuring.columns[table]:
            values = np.concatenate(self._pieces.pop((arm, table, name)))
            column = pl.Series(name, values.view(bool) if declared[name].kind == FLAG else values)
            if declared[name].nullable:
                column = column.set(column < 0, None)
            names = coded.get(name)
            series.append(pl.Series(name, names, pl.Enum(names)).gather(column) if names else column)
        return pl.DataFrame(series)

    def result(self) -> R:
        batches = [
            Batch(plan, self._matches, {table: self._frame(arm, table) for table in self._measuring.columns})
            for arm, plan in enumerate(self._arms)
        ]
        return self._measuring.measure(batches)
