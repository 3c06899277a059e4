"""Reading a run's tables, a block of whole matches at a time, so that memory stays flat."""

import contextlib
import io
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import polars as pl

from manpan.simulate.plan import EVERY_ROUND, Plan
from manpan.simulate.shard import TABLES, Shard
from manpan.store.folder import Receipt, RunFolder

_BLOCK_ROUNDS = 200_000
_ROUND = ["match", "round"]


@dataclass(frozen=True)
class Block:
    plan: Plan
    matches: range
    files: Mapping[str, Sequence[Path] | bytes]
    clipped: bool = False
    """Whether the files hold other matches too."""
    rounds: range = EVERY_ROUND
    """Those of each match that are read."""

    @classmethod
    def of_shard(cls, plan: Plan, shard: Shard) -> "Block":
        return cls(plan, shard.matches, shard.files)

    @classmethod
    def of_folder(cls, folder: RunFolder, matches: range) -> "Block":
        receipts = [each for each in folder.receipts if each.first < matches.stop and matches.start < each.span.stop]
        files = {
            table: [folder.file(table, each.first) for each in receipts if table in each.files] for table in TABLES
        }
        return cls(folder.plan, matches, files, sum(each.matches for each in receipts) > len(matches))

    def table(self, name: str) -> pl.LazyFrame:
        files = self.files[name]
        source = io.BytesIO(files) if isinstance(files, bytes) else list(map(_readable, files))
        frame = pl.scan_parquet(source, glob=False, hive_partitioning=False)  # A path may hold * or [.
        if self.clipped:
            frame = frame.filter(pl.col("match") >= self.matches.start, pl.col("match") < self.matches.stop)
        if self.rounds != EVERY_ROUND:
            frame = frame.filter(pl.col("round") >= self.rounds.start, pl.col("round") < self.rounds.stop)
        return frame

    def source(self, name: str) -> pl.LazyFrame:
        """A table, or one of the joins that `Basis.source` names."""
        if name == "results":
            return self.table("seats").join(self.table("rounds"), on=_ROUND).with_columns(seats=self.plan.seats)
        if name == "results_of_decisions":
            nets = self.table("seats").select(*_ROUND, "seat", "net")
            return self.table("decisions").join(self.table("rounds"), on=_ROUND).join(nets, on=[*_ROUND, "seat"])
        return self.table(name)

    def strategy_of(self, seat: str) -> pl.Expr:
        """The place in `plan.labels` of the strategy in the seat that a column names."""
        plan = self.plan
        slot = pl.col(seat) if plan.fixed_seats else (pl.col(seat) - pl.col("match")) % plan.seats
        places = [plan.labels.index(player.label) for player in plan.players]
        return slot.cast(pl.Int64).replace_strict(range(plan.seats), places, default=None, return_dtype=pl.Int64)


def _readable(path: Path) -> Any:
    """Polars opens only paths that are valid Unicode."""
    try:
        str(path.absolute()).encode()
    except UnicodeError:
        return io.BytesIO(path.read_bytes())
    return path.absolute()


def blocks(folder: RunFolder) -> Iterator[Block]:
    """All that the folder's receipts cover."""
    run: list[Receipt] = []
    for receipt in [*folder.receipts, None]:
        if run and (
            receipt is None or receipt.first != run[-1].span.stop or sum(each.rounds for each in run) >= _BLOCK_ROUNDS
        ):
            yield Block.of_folder(folder, range(run[0].first, run[-1].span.stop))
            run = []
        run += [receipt] if receipt else []


@contextlib.contextmanager
def reading(folder: RunFolder) -> Iterator[None]:
    """Turn trouble with the folder's files into advice."""
    folder.check_readable()
    try:
        yield
    except (pl.exceptions.PolarsError, pl.exceptions.PanicException, OSError):
        for fault in folder.faults(hashing=True):
            raise folder.damaged(fault.message) from None
        raise
