"""Reading a run's tables one block of whole matches at a time, so that memory does not grow with the run."""

import contextlib
import io
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import polars as pl

from manpan.analysis.batch import Batch, Columns
from manpan.engine.core.columns import TABLES
from manpan.simulate.plan import EVERY_ROUND, Plan
from manpan.simulate.shard import Shard
from manpan.store.folder import RunFolder
from manpan.store.shard_files import File
from manpan.store.upgrade import lacking_columns, stored_names


@dataclass(frozen=True)
class Block:
    plan: Plan
    matches: range
    files: Mapping[str, Sequence[Path] | bytes]
    clipped: bool = False
    """Whether the files also hold matches outside `matches`, which must be filtered out."""
    rounds: range = EVERY_ROUND
    """The rounds that are read from each match."""

    @classmethod
    def of_shard(cls, plan: Plan, shard: Shard[Mapping[str, File]]) -> "Block":
        return cls(plan, shard.matches, {table: file.data for table, file in shard.result.items()})

    @classmethod
    def of_folder(cls, folder: RunFolder, matches: range) -> "Block":
        receipts = folder.receipts_of(matches)
        files = {
            table: [folder.file(table, each.first) for each in receipts if table in each.files] for table in TABLES
        }
        return cls(folder.plan, matches, files, sum(each.matches for each in receipts) > len(matches))

    def table(self, name: str) -> pl.LazyFrame:
        files = self.files[name]
        source = io.BytesIO(files) if isinstance(files, bytes) else list(map(_readable, files))
        frame = pl.scan_parquet(source, glob=False, hive_partitioning=False)  # A path may hold * or [.
        frame = frame.with_columns(lacking_columns(self.plan, name).values())
        if self.clipped:
            frame = frame.filter(pl.col("match") >= self.matches.start, pl.col("match") < self.matches.stop)
        if self.rounds != EVERY_ROUND:
            frame = frame.filter(pl.col("round") >= self.rounds.start, pl.col("round") < self.rounds.stop)
        return frame


def _readable(path: Path) -> Any:
    """Return the path, or the file's content if the path is not valid Unicode, since Polars cannot open such a path."""
    try:
        str(path.absolute()).encode()
    except UnicodeError:
        return io.BytesIO(path.read_bytes())
    return path.absolute()


def read_batch(folder: RunFolder, matches: range, columns: Columns) -> Batch:
    """Read these columns of some matches. The files' checksums are verified first, since the result may be cached."""
    folder.check_unaltered(matches, columns)
    plan, tables, rows = folder.plan, dict[str, pl.DataFrame](), slice(0)
    for table in (table for table in TABLES if table in columns):
        files = (folder.file(table, receipt.first) for receipt in folder.receipts_of(matches))
        earlier = {name: column for name, column in lacking_columns(plan, table).items() if name in columns[table]}
        # `match` is the slowest column to read, so for `seats` it is copied from `rounds`.
        stored = ({"seat", *columns[table]} - {"match"}) if table == "seats" else {"match", *columns[table]}
        frame = pl.concat(_read_coded(plan, file, sorted(stored - earlier.keys())) for file in files)
        if table == "seats":
            frame = frame[rows.start * plan.seats : rows.stop * plan.seats]
            frame = frame.with_columns(match=tables["rounds"]["match"].to_numpy().repeat(plan.seats))
        else:
            rows = slice(*frame["match"].search_sorted(pl.Series([matches.start, matches.stop]), "left"))
            frame = frame[rows]
        tables[table] = frame.with_columns(earlier.values()).rechunk()
    return Batch(plan, matches, tables)


def _read_coded(plan: Plan, path: Path, columns: list[str]) -> pl.DataFrame:
    """Read a file, with its columns of names as enums that are built from the stored dictionary codes.

    Polars' own reader would expand every value into a string, and then compare them as text.
    """
    import pyarrow.parquet as pq

    with path.open("rb") as file:
        coded = list(plan.names.keys() & columns)
        table = pq.ParquetFile(file, read_dictionary=coded).read(columns, use_threads=False)

    def decoded(name: str) -> pl.Series:
        kind, shown = pl.Enum(plan.names[name]), dict(zip(stored_names(plan)[name], plan.names[name], strict=True))
        chunks = (
            pl.Series(name, [shown.get(text, text) for text in each.dictionary.to_pylist()], kind).gather(
                pl.Series(each.indices)
            )
            for each in table[name].chunks
        )
        return pl.concat([pl.Series(name, [], kind), *chunks])

    return pl.DataFrame([decoded(name) if name in coded else pl.Series(name, table[name]) for name in columns])


@contextlib.contextmanager
def reading(folder: RunFolder) -> Iterator[None]:
    """Check the folder, and turn an error from reading a damaged file into advice on how to repair it."""
    folder.check_readable()
    try:
        yield
    except (pl.exceptions.PolarsError, pl.exceptions.PanicException, OSError):
        for fault in folder.faults(hashing=True):
            raise folder.damaged(fault.message) from None
        raise
