"""The sink that encodes a shard's Parquet files. It returns them as bytes, since a cluster's workers share no disk."""

import hashlib
import math
from collections.abc import Mapping
from typing import NamedTuple

from manpan.engine.core.columns import FLAG
from manpan.simulate.plan import Plan
from manpan.stats.moments import Values
from manpan.store import parquet
from manpan.store.upgrade import earlier_values, stored_names

_KINDS = {FLAG: parquet.BOOLEAN, "i8": parquet.INT64}


class File(NamedTuple):
    data: bytes
    sha256: str

    @classmethod
    def of(cls, data: bytes) -> "File":
        return cls(data, hashlib.sha256(data).hexdigest())


def new_writer(plan: Plan, table: str) -> parquet.Writer:
    names, money_step = stored_names(plan), math.gcd(plan.rules["point_value"], *plan.bankrolls)
    lacking = earlier_values(plan, table)
    fields = [
        parquet.Field(
            name,
            parquet.STRING if name in names else _KINDS.get(column.kind, parquet.INT32),
            column.nullable,
            names.get(name, ()),
            money_step if column.money else 1,
            rising=name == "match",
        )
        for name, column in plan.columns(table).items()
        if name not in lacking
    ]
    return parquet.Writer(fields)


class ParquetSink:
    def __init__(self, plan: Plan, matches: range) -> None:
        self._writers = {table: new_writer(plan, table) for table in plan.tables_from(matches.start)}

    def take(self, table: str, columns: Mapping[str, Values]) -> None:
        if table in self._writers:
            self._writers[table].write(columns, len(columns["match"]))

    def result(self) -> dict[str, File]:
        return {table: File.of(writer.close()) for table, writer in self._writers.items()}
