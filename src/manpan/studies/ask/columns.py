"""The columns that a question may name. Together they form a table with one row for each seat in each round."""

from collections.abc import Collection
from typing import NamedTuple

import polars as pl

from manpan.analysis.batch import Batch, columns_for
from manpan.analysis.derived import FLAGS, derived_columns
from manpan.base.text import Text
from manpan.engine.core.columns import FLAG
from manpan.engine.metrics.measures import IS_WINNER
from manpan.games.dataset import DataSet

_SHARED = ("match", "round")


class Column(NamedTuple):
    table: str
    source: pl.Expr
    """The expression that gives the column's values from `table`."""
    meaning: Text
    flag: bool = False
    money: bool = False
    values: Collection[str] = ()
    """The names that the column may hold. This is empty unless it is a column of names."""

    @property
    def dtype(self) -> type[pl.DataType]:
        """The type that expressions see. Integers of every width become Int64, and names become plain text."""
        return pl.String if self.values else pl.Boolean if self.flag else pl.Int64


def columns_of(dataset: DataSet) -> dict[str, Column]:
    homes = {
        "rounds": Text("From the table rounds", "rounds 표의 열"),
        "seats": Text("From the table seats", "seats 표의 열"),
    }
    columns, clashing = dict[str, Column](), dataset.columns("seats").keys() - _SHARED
    for table, home in homes.items():
        for name, stored in dataset.columns(table).items():
            known = f"round_{name}" if table == "rounds" and name in clashing else name
            columns[known] = columns.get(known) or Column(
                table, pl.col(name), home, stored.kind == FLAG, stored.money, dataset.names.get(name, ())
            )
    wins, dealt = Text("1 if the seat won, else 0", "이겼으면 1, 아니면 0"), Text("Whether the seat dealt", "선인지")
    columns["wins"] = Column("seats", IS_WINNER.cast(pl.Int32), wins)
    columns["is_dealer"] = Column("seats", pl.col("seat") == pl.col("dealer"), dealt, flag=True)
    derived = derived_columns(dataset).items()
    return columns | {name: Column("seats", pl.col(name), each.meaning, name in FLAGS) for name, each in derived}


def stored_columns(dataset: DataSet, table: str, columns: Collection[Column]) -> dict[str, set[str]]:
    """List, for each table, the stored columns that must be read to work out these columns."""
    return columns_for(dataset, [(table, pl.col("match")), *((each.table, each.source) for each in columns)])


def rows_of(batch: Batch, table: str, columns: dict[str, Column]) -> pl.DataFrame:
    by_name = {"match": batch.tables[table]["match"]}
    for name, column in columns.items():
        sources = column.source.meta.root_names()
        if column.table != table:
            values = batch.of_rounds(*sources)
        else:
            values = batch.frame(table, sources).select(column.source).to_series()
        by_name[name] = values.cast(column.dtype)
    return pl.DataFrame(by_name)
