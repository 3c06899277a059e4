"""A shard: whole matches as Parquet bytes. Bytes, because a cluster's workers share no disk."""

import hashlib
import math
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from manpan.engine.columns import FLAG, Column
from manpan.players.player import Player
from manpan.simulate.plan import EVERY_ROUND, Plan
from manpan.simulate.round_loop import Halt, RoundLoop
from manpan.store import parquet

TABLES = ("rounds", "seats", "decisions", "events")
_KINDS = {FLAG: parquet.BOOLEAN, "i8": parquet.INT64}


@dataclass(frozen=True)
class Shard:
    matches: range
    rounds: int
    files: dict[str, bytes]
    hashes: dict[str, str]
    seconds: float
    """The CPU time that it took."""
    players: tuple[Player, ...]


def fields_of(plan: Plan, table: str) -> list[parquet.Field]:
    rows = plan.game.tables.__annotations__[table]
    names = {**plan.game.names, "strategy": plan.labels}
    columns: dict[str, Column] = {name: getattr(rows, name) for name in rows.fields if name != "length"}
    won = math.gcd(int(plan.rules["point_value"]), int(plan.rules["bankroll"]))
    return [
        parquet.Field(
            name,
            parquet.STRING if name in names else _KINDS.get(column.kind, parquet.INT32),
            column.nullable,
            names.get(name, ()),
            won if column.money else 1,
        )
        for name, column in columns.items()
    ]


def empty_file(plan: Plan, table: str) -> bytes:
    return parquet.Writer(fields_of(plan, table)).close()


def play_shard(
    plan: Plan, matches: range, halt: Halt, shared: Path | None = None, rounds: range = EVERY_ROUND
) -> Shard:
    loop = RoundLoop(plan, matches, shared=shared, rounds=rounds)
    started = time.thread_time()
    tables = TABLES if matches.start < plan.logged_matches else TABLES[:-1]
    writers = {table: parquet.Writer(fields_of(plan, table)) for table in tables}
    rows: Any = plan.game.tables.new()
    lengths = dict.fromkeys(tables, 0)

    def drain(fullness: float) -> None:
        for table, writer in writers.items():
            buffers, length = rows[table], int(rows[table]["length"])
            if length >= fullness * len(buffers["match"]):
                writer.write(buffers, length)
                buffers["length"] = 0
                lengths[table] += length

    for _ in loop.fillings(rows, halt):
        drain(0.9)  # The others wait, so that row groups stay large.
    drain(0)
    files = {table: writer.close() for table, writer in writers.items()}
    hashes = {table: hashlib.sha256(data).hexdigest() for table, data in files.items()}
    read = tuple(player.after_play() for player in plan.players)
    return Shard(matches, lengths["rounds"], files, hashes, time.thread_time() - started, read)
