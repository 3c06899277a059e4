"""Making one shard's tables. They hold what the log says wherever it says it, and the engine's figure for the rest."""

import hashlib
import io
from collections import Counter
from collections.abc import Collection, Mapping
from typing import NamedTuple

import polars as pl

from manpan.analysis.measuring import Collector
from manpan.engine.core.columns import HAND, columns_of
from manpan.engine.game import LIVE
from manpan.replays.logged import Logged
from manpan.simulate.sinks import both
from manpan.stats.moments import Values
from manpan.store.imported import ACCOUNT, AS_PSEUDONYM, DTYPES, FAULT, PSEUDONYM, Imported
from manpan.store.shard_files import File, ParquetSink
from manpan.studies.importing.columns import IDS, PLAYER
from manpan.studies.importing.events import Events
from manpan.studies.importing.rounds import Rounds
from manpan.studies.importing.sources import KEPT

RESULTS = ("rounds", "seats")
_KEYS = (*IDS, "seat")
_NET, _BALANCE = pl.col("net"), pl.col("balance")


class Made(NamedTuple):
    matches: range
    rounds: int
    files: dict[str, File]
    columns: dict[str, dict[str, str]]
    given: dict[str, list[str]]
    holes: dict[str, list[str]]
    faults: Counter[str]
    orphaned: int
    repeated: int


def _by_seat(logged: pl.DataFrame, seats: int, families: Collection[str]) -> pl.DataFrame:
    """Turn the columns NAME_0, NAME_1 and so on into a row for each seat."""
    own = (
        logged.select(*IDS, *(pl.col(f"{name}_{seat}").alias(name) for name in families), seat=pl.lit(seat, pl.Int32))
        for seat in range(seats)
    )
    return pl.concat(own).sort(_KEYS)


def _spread(rows: pl.DataFrame, replayed: Values) -> pl.DataFrame:
    """Put the engine's rows, which only the replayed rounds have, in their places among rows of nulls."""
    places = pl.Series(replayed.cumsum() - 1).set(pl.Series(~replayed), None)
    return rows.select(pl.all().gather(places)).cast({pl.Enum: pl.String})


def _overlaid(plan: Imported, table: str, given: pl.DataFrame, engine: pl.DataFrame) -> pl.DataFrame:
    declared = columns_of(plan.game.tables, table, plan.rules)
    filled = (each for each in engine if each.name in given and not declared[each.name].nullable)
    both_known = given.with_columns(given[each.name].fill_null(each) for each in filled)
    return both_known.hstack([each for each in engine if each.name not in given])


def _seats(plan: Imported, given: pl.DataFrame, engine: pl.DataFrame) -> pl.DataFrame:
    if "net" in given and "balance" in engine:  # The engine's balance must follow the net that the log gives.
        engine = engine.with_columns(balance=_BALANCE - _NET + given["net"].fill_null(engine["net"]))
    seats = _overlaid(plan, "seats", given, engine)
    if "net" in seats and "balance" in seats:
        was_bust = (_BALANCE.shift(plan.seats) == 0) & (pl.col("round") > 0)
        refill = pl.when(was_bust).then((_BALANCE - _NET).clip(0)).otherwise(0)
        seats = seats.with_columns(refill=pl.coalesce("refill", refill) if "refill" in seats else refill)
    if PLAYER in seats:
        seats = seats.rename({PLAYER: ACCOUNT}).with_columns(AS_PSEUDONYM)
    return seats if "strategy" in seats else seats.with_columns(strategy=pl.lit(LIVE))


def _rounds(plan: Imported, given: pl.DataFrame, engine: pl.DataFrame, seats: pl.DataFrame) -> pl.DataFrame:
    sums = {"money": ("net", _NET.clip(0)), "fee": ("net", -_NET), "bust": ("balance", (_BALANCE == 0).cast(pl.Int32))}
    of_seats = {
        name: pl.when(term.is_not_null().all()).then(term.sum()) for name, (of, term) in sums.items() if of in seats
    }
    following = seats.group_by(IDS, maintain_order=True).agg(**of_seats).drop(IDS)
    rounds = _overlaid(plan, "rounds", given, pl.DataFrame([*engine.drop(of_seats, strict=False), *following]))
    if "winner" in given and "points" in rounds:
        rounds = rounds.with_columns(points=pl.coalesce("points", pl.when(pl.col("winner").is_null()).then(0)))
    if "time" in rounds:
        time = pl.col("time").dt
        rounds = rounds.with_columns(day=time.to_string("%F"), hour=time.hour().cast(pl.Int32))
    return rounds


def _kind(dtype: pl.DataType) -> str:
    return next((kind for kind, each in DTYPES.items() if each == dtype), "i4")


def _file(rows: pl.DataFrame) -> File:
    rows.write_parquet(buffer := io.BytesIO(), compression="zstd", compression_level=1)
    return File(data := buffer.getvalue(), hashlib.sha256(data).hexdigest())


class _EngineTables(ParquetSink):
    """Encodes the tables that are the engine's alone."""

    def take(self, table: str, columns: Mapping[str, Values]) -> None:
        if table not in RESULTS:
            super().take(table, columns)


def made(plan: Imported, rounds: Rounds, events: Events | None, shard: int) -> Made:
    read = rounds.shards.read(shard)
    assert read is not None
    logged, declared = read.sort(IDS), {each: columns_of(plan.game.tables, each, plan.rules) for each in RESULTS}
    families = [name for name in (*declared["seats"], PLAYER, PSEUDONYM) if f"{name}_0" in logged]
    seats = _by_seat(logged, plan.seats, families)
    own = logged.drop("key", *(f"{name}_{seat}" for name in families for seat in range(plan.seats)))
    matches, of_engine = range(own["match"][0], own["match"][-1] + 1), dict.fromkeys(RESULTS, pl.DataFrame())
    wanted = {table: [name for name in declared[table] if name not in (*_KEYS, "strategy")] for table in RESULTS}
    given = {
        table: [name for name in wanted[table] if name in rows]
        for table, rows in zip(RESULTS, (own, seats), strict=True)
    }
    sink = both(_EngineTables, lambda *at: Collector(wanted if events else {}, *at))(plan, matches)
    orphaned = 0
    repeated = 0
    if events:
        log, rows, orphaned, repeated = events.in_order(shard, logged)
        told = Logged.of(plan, own, seats, log, rows)
        told.replay(plan, sink, with_events=True)
        faults, hands = told.rounds["fault"], told.rounds["hands"][:, : plan.seats]
        replayed = {"rounds": faults == 0, "seats": (faults == 0).repeat(plan.seats)}
        own = own.with_columns(pl.Series(FAULT, [None, *plan.names[FAULT][1:]], pl.String).gather(faults))
        seats = seats.with_columns(pl.Series(HAND, hands.ravel()).set(pl.Series(~replayed["seats"]), None))
    files, batch = sink.result()
    of_engine |= {table: _spread(rows, replayed[table]) for table, rows in batch.tables.items()}
    seats = _seats(plan, seats, of_engine["seats"])
    own = _rounds(plan, own, of_engine["rounds"], seats).cast(dict.fromkeys(rounds.kept_numbers, pl.Int64))
    tables = {
        table: rows.select(*(name for name in declared[table] if name in rows), pl.exclude([*declared[table]]))
        for table, rows in zip(RESULTS, (own.rename(lambda name: name.removeprefix(KEPT)), seats), strict=True)
    }
    faulty = Counter(own[FAULT].drop_nulls() if events else ())

    def has_holes(table: str, column: pl.Series) -> bool:
        if column.name in declared[table] and declared[table][column.name].nullable:
            return bool(faulty) and column.name not in given[table]
        return column.has_nulls() and (column.name in declared[table] or column.name == HAND)

    return Made(
        matches,
        len(own),
        files | {table: _file(rows) for table, rows in tables.items()},
        {table: {each.name: _kind(each.dtype) for each in rows} for table, rows in tables.items()},
        given,
        {table: [each.name for each in rows if has_holes(table, each)] for table, rows in tables.items()},
        faulty,
        orphaned,
        repeated,
    )
