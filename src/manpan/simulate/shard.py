"""A shard: some whole matches, played by one worker. This is the one loop that drains the engine."""

import time
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Generic, TypeVar

from manpan.engine.columns import PlayoutTables, columns_of
from manpan.players.player import Player
from manpan.simulate.halt import Halt
from manpan.simulate.plan import EVERY_ROUND, Plan
from manpan.simulate.round_loop import RoundLoop
from manpan.simulate.sinks import MakeSink

R = TypeVar("R", covariant=True)

_FULL_ENOUGH = 0.9
"""A table that is less full waits for more rows, so that Parquet's row groups stay large."""


@dataclass(frozen=True)
class Work(Generic[R]):
    arms: Sequence[Plan]
    """Each plays the same matches in turn, so that a sink can pair them."""
    sink: MakeSink[R]
    rounds: range = EVERY_ROUND
    """Each match is played to the end of these, and only their events are logged."""
    charting: bool = False
    """Fill the `playouts` table in place of the usual four."""


@dataclass(frozen=True)
class Shard(Generic[R]):
    matches: range
    rounds: int
    seconds: float
    """The CPU time that it took."""
    players: Sequence[Player]
    """The first arm's, knowing the files that they read."""
    result: R


def play_shard(work: Work[R], matches: range, halt: Halt, shared: Path | None = None) -> Shard[R]:
    kind = PlayoutTables if work.charting else work.arms[0].game.tables
    tables, sink = kind.new(), work.sink(work.arms, matches)
    rounds, started = 0, time.thread_time()
    for arm, plan in enumerate(work.arms):
        seating = time.thread_time()
        loop = RoundLoop(plan, matches, work.charting, work.rounds, shared)
        started += time.thread_time() - seating  # That may have been compiling.
        buffers = {
            table: {
                name: each.buffer(tables[table], name) for name, each in columns_of(kind, table, plan.rules).items()
            }
            for table in kind.fields
        }
        try:
            while not loop.finished:
                loop.fill(tables, halt)
                for table, columns in buffers.items():
                    length = int(tables[table]["length"])
                    if loop.finished or length >= _FULL_ENOUGH * len(columns["match"]):
                        sink.take(arm, table, {name: values[:length] for name, values in columns.items()})
                        tables[table]["length"] = 0
        finally:
            started -= loop.leave()
        rounds += int(loop.control.rounds_played)
    result, players = sink.result(), [player.after_play() for player in work.arms[0].players]
    return Shard(matches, rounds, time.thread_time() - started, players, result)
