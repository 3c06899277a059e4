"""Playing a shard, which is a span of whole matches for one worker.

This module has the one loop that empties the engine's buffers into a sink.
"""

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
"""A report's measures take about 300 bytes for each row of `seats`. This limit keeps two workers under 500 MB."""
_FULL_ENOUGH = 0.9
"""A buffer that is less full than this waits for more rows, so that Parquet's row groups stay large."""

Task = Callable[["Play", Sequence[Plan], range], R]
"""A function that a worker runs to turn some matches of the arms into a result.

It calls `Play` for the matches as it needs them. It must be picklable.
"""


def rounds_in_memory(seats: int) -> int:
    """Return the most rounds that a worker may hold at once.

    Two seats count as three, because the columns of `rounds` then take as much memory as a third seat would.
    """
    return _SEAT_ROWS_IN_MEMORY // max(seats, 3)


@dataclass(frozen=True)
class Work(Generic[R]):
    arms: Sequence[Plan]
    """The plans to play. All of them get the same matches, so that the task can pair their results."""
    task: Task[R]
    rounds: range = EVERY_ROUND
    """Each match is played up to the end of these rounds, and events are logged only for them."""
    charting: bool = False
    """Whether to fill the `playouts` table instead of the usual four tables."""
    in_pieces: bool = False
    """Whether the task takes its matches a piece at a time, so that memory does not limit the size of a shard."""
    crowded: bool = False
    """Whether a worker holds the events as well as all the measures. Only half the usual rounds then fit in memory."""
    sampled: bool = False
    """Whether to take checksums of a sample of the matches, which is needed when their rows are not stored."""


@dataclass(frozen=True)
class Shard(Generic[R]):
    matches: range
    rounds: int
    seconds: float
    """The CPU time that the shard took."""
    samples: Sequence[Sample]
    """A sample for each arm. It is empty unless the work is `sampled` and the arm runs the user's code."""
    result: R


class _Spare(threading.local):
    """A worker's emptied buffers, kept for reuse. Fresh memory would add about 5% to the time that filling takes."""

    def __init__(self) -> None:
        self.tables: dict[type[Record], Record] = {}


_spare = _Spare()


class Play:
    """Plays matches into a sink, and keeps count of the rounds, the CPU time and the samples."""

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
        self._started += time.thread_time() - seating  # Seating is not timed, since it may include compiling.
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
    """Return the task that plays a single arm into a sink."""
    return partial(_one_arm, sink)


def play_shard(work: Work[R], matches: range, halt: Halt, shared: Path | None = None) -> Shard[R]:
    play = Play(work, halt, shared)
    result = work.task(play, work.arms, matches)
    return Shard(matches, play.rounds, play.seconds, play.samples, result)
