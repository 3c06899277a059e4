"""A shard: some whole matches, played by one worker. This is the one loop that drains the engine."""

import threading
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Generic, TypeVar

from manpan.engine.core.columns import PlayoutTables, columns_of
from manpan.kernel.record import Record
from manpan.simulate.checksums import Checksums, Sample
from manpan.simulate.halt import Halt
from manpan.simulate.plan import EVERY_ROUND, Plan
from manpan.simulate.round_loop import RoundLoop
from manpan.simulate.sinks import MakeSink, both

R = TypeVar("R", covariant=True)
Q = TypeVar("Q")

_SEAT_ROWS_IN_MEMORY = 240_000
"""A report's measures take about 300 bytes for each row of `seats`. Two workers then stay under 500 MB."""
_FULL_ENOUGH = 0.9
"""A table that is less full waits for more rows, so that Parquet's row groups stay large."""

Task = Callable[["Play", Sequence[Plan], range], R]
"""What a worker makes of the arms' matches, playing them as it needs them. It must pickle."""


def rounds_in_memory(seats: int) -> int:
    """The most rounds that a worker holds at once. With two seats, the columns of `rounds` weigh as much as a third."""
    return _SEAT_ROWS_IN_MEMORY // max(seats, 3)


@dataclass(frozen=True)
class Work(Generic[R]):
    arms: Sequence[Plan]
    """All get the same matches, so that the task can pair them."""
    task: Task[R]
    rounds: range = EVERY_ROUND
    """Each match is played to the end of these, and only their events are logged."""
    charting: bool = False
    """Fill the `playouts` table in place of the usual four."""
    in_pieces: bool = False
    """The task takes its matches a piece at a time, so a shard may have any number."""
    crowded: bool = False
    """Its worker holds the events as well as all the measures, so only half the usual rounds fit in memory."""
    sampled: bool = False
    """Its rows are not kept, so a sample is."""


@dataclass(frozen=True)
class Shard(Generic[R]):
    matches: range
    rounds: int
    seconds: float
    """The CPU time that it took."""
    samples: Sequence[Sample]
    """Each arm's, if the work is `sampled` and the arm runs the user's code."""
    result: R


class _Spare(threading.local):
    """A worker's emptied buffers. Fresh memory would cost a twentieth of the time that it takes to fill."""

    def __init__(self) -> None:
        self.tables: dict[type[Record], Record] = {}


_spare = _Spare()


class Play:
    """Plays matches into a sink, and keeps count."""

    def __init__(self, work: Work[object], halt: Halt, shared: Path | None) -> None:
        self._work, self._halt, self._shared = work, halt, shared
        self._kind = PlayoutTables if work.charting else work.arms[0].game.tables
        self.rounds, self._started = 0, time.thread_time()
        self.samples = [Sample() for _ in work.arms]

    @property
    def seconds(self) -> float:
        return time.thread_time() - self._started

    def __call__(self, plan: Plan, matches: range, make_sink: MakeSink[Q]) -> Q:
        if not (self._work.sampled and plan.own_files):
            return self._drain(plan, matches, make_sink)
        result, sample = self._drain(plan, matches, both(make_sink, Checksums))
        for arm, so_far in zip(self._work.arms, self.samples, strict=True):
            if arm.players is plan.players and arm.rules is plan.rules and not so_far:
                so_far |= sample
        return result

    def _drain(self, plan: Plan, matches: range, make_sink: MakeSink[Q]) -> Q:
        seating, kind = time.thread_time(), self._kind
        tables = _spare.tables.pop(kind) if kind in _spare.tables else kind.new()
        loop = RoundLoop(plan, matches, self._work.charting, self._work.rounds, self._shared)
        self._started += time.thread_time() - seating  # That may have been compiling.
        buffers = {
            table: {
                name: each.buffer(tables[table], name) for name, each in columns_of(kind, table, plan.rules).items()
            }
            for table in kind.fields
        }
        try:
            sink = make_sink(plan, matches)
            while not loop.finished:
                loop.fill(tables, self._halt)
                for table, columns in buffers.items():
                    length = int(tables[table]["length"])
                    if loop.finished or length >= _FULL_ENOUGH * len(columns["match"]):
                        sink.take(table, {name: values[:length] for name, values in columns.items()})
                        tables[table]["length"] = 0
        finally:
            self._started -= loop.leave()
        _spare.tables = {kind: tables}
        self.rounds += int(loop.control.rounds_played)
        return sink.result()


def _one_arm(sink: MakeSink[Q], play: Play, arms: Sequence[Plan], matches: range) -> Q:
    (plan,) = arms
    return play(plan, matches, sink)


def into(sink: MakeSink[Q]) -> Task[Q]:
    """The task of playing a lone arm into a sink."""
    return partial(_one_arm, sink)


def play_shard(work: Work[R], matches: range, halt: Halt, shared: Path | None = None) -> Shard[R]:
    play = Play(work, halt, shared)
    result = work.task(play, work.arms, matches)
    return Shard(matches, play.rounds, play.seconds, play.samples, result)
