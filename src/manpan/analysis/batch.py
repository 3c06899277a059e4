"""Some whole matches of one plan in memory, whether they come from the engine's buffers or from Parquet."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass
from typing import TypeVar

import numpy as np
import polars as pl

from manpan.engine.columns import columns_of
from manpan.engine.game import Game
from manpan.engine.state import NOBODY
from manpan.simulate.plan import Plan
from manpan.stats.moments import Values

K = TypeVar("K")

Columns = Mapping[str, Collection[str]]
"""By table."""

_TABLES_OF = {"results": ("seats", "rounds"), "results_of_decisions": ("decisions", "rounds", "seats")}
"""The joins that `Basis.source` may name. Of two columns with one name, the first table's is taken."""


def columns_for(game: Game, uses: Iterable[tuple[str, pl.Expr]]) -> dict[str, set[str]]:
    """What must be read to work out these expressions, each over its source."""
    names: dict[str, set[str]] = defaultdict(set)
    for source, expression in uses:
        names[source].update(expression.meta.root_names())
    columns: dict[str, set[str]] = defaultdict(set)
    for source, wanted in names.items():
        for table in _TABLES_OF.get(source, (source,)):
            own = columns_of(game.tables, table).keys()
            joining = {"round", "seat"} if source == "results_of_decisions" and table != "seats" else set()
            columns[table] |= own & {"match", *joining, *wanted}
            wanted = wanted - own
    return dict(columns)


@dataclass(frozen=True)
class Batch:
    """Each table is in order of match, round and seat, as the engine wrote it."""

    plan: Plan
    matches: range
    tables: Mapping[str, pl.DataFrame]

    def column(self, table: str, name: str) -> Values:
        """A null, as in `winner`, is NOBODY."""
        return self.tables[table][name].fill_null(NOBODY).to_numpy()

    def evaluate(self, source: str, expressions: Mapping[K, pl.Expr]) -> dict[K, Values]:
        """Each expression for every row of a source, in one pass. A null counts as 0."""
        names = {name for each in expressions.values() for name in each.meta.root_names()}
        named = (each.alias(str(place)) for place, each in enumerate(expressions.values()))
        found = self._source(source, names).select(named)
        assert not any(kind.is_float() for kind in found.dtypes), "Sums are exact, so a measure takes whole numbers."
        return {
            key: (column.fill_null(strategy="zero") if column.has_nulls() else column).to_numpy()
            for key, column in zip(expressions, found, strict=True)
        }

    def _source(self, source: str, names: set[str]) -> pl.DataFrame:
        """The tables are in step, so a join needs no hashing: each row's partner is at a known place."""
        first, *others = _TABLES_OF.get(source, (source,))
        frame, seats = self.tables[first], self.plan.seats
        if first == "seats":
            places = {"rounds": np.arange(len(frame)) // seats}
        elif others:
            own, every = (
                self.column(table, "match") * self.plan.match_rounds + self.column(table, "round")
                for table in (first, "rounds")
            )
            places = {"rounds": (row := np.searchsorted(every, own)), "seats": row * seats + self.column(first, "seat")}
        for table in others:
            if more := sorted(names.intersection(self.tables[table].columns).difference(frame.columns)):
                frame = frame.hstack(self.tables[table].select(more)[places[table]])
        return frame.with_columns(seats=seats) if others else frame

    def strategy_in(self, matches: Values, seats: Values) -> Values:
        """The place in `plan.labels` of whoever sat in each of these seats, in these matches; -1 for NOBODY."""
        plan = self.plan
        places = np.array([plan.labels.index(player.label) for player in plan.players])
        return np.where(seats == NOBODY, -1, places[seats if plan.fixed_seats else (seats - matches) % plan.seats])
