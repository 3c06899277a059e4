"""A shard: whole matches as Parquet bytes. Bytes, because a cluster's workers share no disk."""

import hashlib
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from manpan.batch.plan import Plan
from manpan.batch.sitting import Halt, Sitting
from manpan.games.common.records import FLAG, Column

TABLES = ("rounds", "seats", "decisions", "events")


@dataclass(frozen=True)
class Shard:
    matches: range
    rounds: int
    files: dict[str, bytes]
    hashes: dict[str, str]
    seconds: float
    """The CPU time that it took."""


class _Writer:
    """Turns one table's column buffers into row groups, without copying them."""

    def __init__(self, plan: Plan, table: str) -> None:
        rows = plan.game.tables.__annotations__[table]
        self._columns: dict[str, Column] = {name: getattr(rows, name) for name in rows.fields if name != "length"}
        names = {**plan.game.names, "strategy": [label.encode(errors="replace").decode() for label in plan.labels]}
        self._names = {name: pa.array(names[name], pa.string()) for name in self._columns if name in names}
        self._schema = pa.schema(
            pa.field(name, self._type(name), column.nullable) for name, column in self._columns.items()
        )
        # Measured on the benchmark: hashing small integers into a dictionary costs more than the game itself.
        packed = [
            name
            for name, column in self._columns.items()
            if name not in names and not column.repetitive and column.kind != FLAG
        ]
        self._sink = pa.BufferOutputStream()
        self._writer = pq.ParquetWriter(
            self._sink,
            self._schema,
            compression="zstd",
            use_dictionary=list(self._names),
            column_encoding=dict.fromkeys(packed, "DELTA_BINARY_PACKED"),
            write_statistics=["match"],
            store_schema=False,  # So that readers see plain strings, which compare and sort as people expect.
            write_batch_size=1 << 14,
            max_rows_per_page=1 << 20,
        )

    def _type(self, name: str) -> Any:
        if self._columns[name].kind == FLAG:
            return pa.bool_()
        kind = pa.from_numpy_dtype(np.dtype(self._columns[name].kind))
        return pa.dictionary(kind, pa.string()) if name in self._names else kind

    def _array(self, name: str, values: Any) -> Any:
        if self._columns[name].kind == FLAG:
            return pa.Array.from_buffers(pa.bool_(), len(values), [None, _bitmap(values)])
        valid = _bitmap(values >= 0) if self._columns[name].nullable else None
        array = pa.Array.from_buffers(pa.from_numpy_dtype(values.dtype), len(values), [valid, pa.py_buffer(values)])
        return pa.DictionaryArray.from_arrays(array, self._names[name], safe=False) if name in self._names else array

    def drain(self, rows: Any) -> None:
        if length := rows["length"]:
            arrays = [self._array(name, rows[name][:length]) for name in self._columns]
            self._writer.write_batch(pa.RecordBatch.from_arrays(arrays, schema=self._schema))
            rows["length"] = 0

    def close(self) -> bytes:
        self._writer.close()
        return bytes(self._sink.getvalue())


def _bitmap(flags: Any) -> Any:
    return pa.py_buffer(np.packbits(flags, bitorder="little"))


def empty_file(plan: Plan, table: str) -> bytes:
    return _Writer(plan, table).close()


def play_shard(plan: Plan, matches: range, halt: Halt, shared: Path | None = None) -> Shard:
    sitting = Sitting(plan, matches, shared=shared)
    started = time.thread_time()
    tables = TABLES if matches.start < plan.logged_matches else TABLES[:-1]
    writers = {table: _Writer(plan, table) for table in tables}
    rows: Any = plan.game.tables.new()
    rounds = 0
    for _ in sitting.fillings(rows, halt):
        rounds += int(rows["rounds"]["length"])
        for table, writer in writers.items():
            writer.drain(rows[table])
    files = {table: writer.close() for table, writer in writers.items()}
    hashes = {table: hashlib.sha256(data).hexdigest() for table, data in files.items()}
    return Shard(matches, rounds, files, hashes, time.thread_time() - started)
