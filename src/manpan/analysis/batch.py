"""`Batch`: some whole matches of one data set in memory, from either the engine's buffers or Parquet files."""

from collections.abc import Callable, Collection, Iterable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import TypeVar

import numpy as np
import polars as pl

from manpan.analysis.derived import derived_columns, fortunes
from manpan.engine.core.columns import HAND
from manpan.engine.core.state import NOBODY
from manpan.games.dataset import DataSet
from manpan.stats.moments import Values

K = TypeVar("K")

Columns = Mapping[str, Collection[str]]
"""The names of some columns, by table."""

_JOINED = {"seats": ("rounds",), "decisions": ("rounds", "seats")}
"""For each table, the other tables from which it can take columns by a join."""
_KEYS = {"rounds": {"match"}, "seats": {"match"}, "decisions": {"match", "round", "seat"}}


def sources_of(
    dataset: DataSet, table: str, expressions: Iterable[pl.Expr], fields: Callable[[str], Collection[str]]
) -> set[tuple[str, str]]:
    """Find the stored columns behind some expressions over a table, each with the table that has it among its `fields`.

    A column that no table has is put down to `table`.
    """
    named, derived = {name for each in expressions for name in each.meta.root_names()}, derived_columns(dataset)
    stored = {source for each in named - {"seats"} for source in (derived[each].sources if each in derived else [each])}
    tables = {each: fields(each) for each in (table, *_JOINED.get(table, ()))}
    return {(next((each for each in tables if name in tables[each]), table), name) for name in stored}


def columns_for(dataset: DataSet, uses: Iterable[tuple[str, pl.Expr]]) -> dict[str, set[str]]:
    """Return the stored columns that must be read to evaluate these expressions, each over its own table."""
    columns, by_table = {"rounds": set(_KEYS["rounds"])}, dict[str, list[pl.Expr]]()
    for table, expression in uses:
        by_table.setdefault(table, [*map(pl.col, _KEYS[table])]).append(expression)
    for table, expressions in by_table.items():
        for home, name in sources_of(dataset, table, expressions, dataset.columns):
            assert name in dataset.columns(home), f"A measure of {table} uses {name}, which is not one of its columns."
            # `rounds` has the same values of `round` in fewer rows.
            columns.setdefault("rounds" if (home, name) == ("seats", "round") else home, set()).add(name)
    return columns


@dataclass(frozen=True)
class Batch:
    """The tables of some matches. Each table is in order of match, round and seat, as the engine wrote it."""

    dataset: DataSet
    matches: range
    tables: Mapping[str, pl.DataFrame]
    _joins: dict[tuple[str, str], pl.Series] = field(default_factory=dict, init=False)

    def column(self, table: str, name: str) -> Values:
        """Return a column as an array. A null, such as the `winner` of a drawn round, becomes NOBODY."""
        column = self.tables[table][name]
        return (column.fill_null(NOBODY) if column.has_nulls() else column).to_numpy()

    @cached_property
    def first_rounds(self) -> Values:
        """The row of `rounds` at which each match starts."""
        match = self.column("rounds", "match")
        return np.flatnonzero(np.append(len(match) > 0, match[1:] != match[:-1]))

    @cached_property
    def hands(self) -> Values:
        if HAND in self.tables["seats"].columns:
            return self.column("seats", HAND)
        return self.dataset.dealt_hands(*(self.column("rounds", name) for name in ("match", "round", "dealer")))

    @cached_property
    def fortunes(self) -> Values:
        """Each fact is right only if its own sources were read. Zeros stand in for the others."""
        winners, balances, nets = (
            self.column(table, name) if name in self.tables[table] else np.zeros(len(self.tables[table]), np.int64)
            for table, name in (("rounds", "winner"), ("seats", "balance"), ("seats", "net"))
        )
        return fortunes(self.first_rounds, winners, balances, nets, self.dataset.seats)

    def evaluate(self, table: str, expressions: Mapping[K, pl.Expr]) -> dict[K, Values]:
        """Evaluate each expression for every row of a table, in one pass.

        A null result counts as 0. An expression may use the column `seats`, which is the number of seats.
        """
        frame = self.frame(
            table, {name for each in expressions.values() for name in each.meta.root_names()} - {"seats"}
        )
        named = (each.alias(str(place)) for place, each in enumerate(expressions.values()))
        evaluated = frame.lazy().with_columns(seats=self.dataset.seats).select(named).collect(engine="in-memory")
        return {key: _values(column) for key, column in zip(expressions, evaluated, strict=True)}

    def frame(self, table: str, names: Collection[str]) -> pl.DataFrame:
        """Return a table with at least these columns. Any that it lacks are joined from another table or derived."""
        frame = self.tables[table]
        return frame.hstack([self._joined(table, name) for name in names if name not in frame.columns])

    def of_rounds(self, name: str) -> pl.Series:
        """Return a column of `rounds`, repeated to give a value for each row of `seats`."""
        return self.tables["rounds"][name].gather(self._rounds_of_seats)

    def _joined(self, table: str, name: str) -> pl.Series:
        """Return a column that `table` lacks, with the value for each row's round or seat.

        The tables are all in the same order, so the join is by position and needs no hashing.
        """
        if (table, name) not in self._joins:
            other = next((other for other in _JOINED[table] if name in self.tables.get(other, ())), None)
            if other is None:
                column = derived_columns(self.dataset)[name].of(self).alias(name)
            elif table == "seats":
                column = self.of_rounds(name)
            else:
                column = self.tables[other][name].gather(self._partners_of_decisions[other])
            self._joins[table, name] = column
        return self._joins[table, name]

    @cached_property
    def _rounds_of_seats(self) -> pl.Series:
        return pl.Series(np.arange(len(self.tables["seats"]), dtype=np.uint32) // self.dataset.seats)

    @cached_property
    def _partners_of_decisions(self) -> dict[str, pl.Series]:
        match, index, seat = (self.column("decisions", name) for name in ("match", "round", "seat"))
        rounds = (self.first_rounds.take(match - self.matches.start) + index).astype(np.uint32)
        return {"rounds": pl.Series(rounds), "seats": pl.Series(rounds * self.dataset.seats + seat.astype(np.uint32))}


def _values(column: pl.Series) -> Values:
    assert not column.dtype.is_float(), "Sums are exact, so a measure takes whole numbers or truth values."
    if column.has_nulls():
        column = column.fill_null(strategy="zero")
    if column.dtype != pl.Boolean:
        return column.to_numpy()
    bits = column.rechunk().to_arrow()  # NumPy unpacks bits ten times as fast as Polars does.
    unpacked = np.unpackbits(np.frombuffer(bits.buffers()[1] or b"", np.uint8), bitorder="little")
    return unpacked[bits.offset : bits.offset + len(bits)].view(bool)
