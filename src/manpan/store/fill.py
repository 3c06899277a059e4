"""Playing whatever a run folder lacks."""

from collections.abc import Iterator, Mapping
from typing import TypeVar

from manpan.base.progress import notice
from manpan.base.text import Text
from manpan.simulate.forecast import forecast_in_words, guessed_bytes
from manpan.simulate.runner import Runner
from manpan.simulate.shard import Shard, Work
from manpan.simulate.sinks import MakeSink, both
from manpan.store.claim import check_disk
from manpan.store.folder import RunFolder
from manpan.store.shard_files import File, ParquetSink

R = TypeVar("R")

_LONG_SECONDS, _TELLING_ROUNDS = 5, 10_000


def fill(runner: Runner, folder: RunFolder, sink: MakeSink[R], forecast: bool = False) -> Iterator[R]:
    """Yield the result of `sink` for each shard, once that is stored."""
    for fault in folder.prepare():
        notice(Text("Rebuilding: {fault}.", "다시 만듭니다: {fault}.")(fault=fault.message))
    gaps = folder.gaps()
    try:
        for shard in runner.play(Work([folder.plan], both(ParquetSink, sink)), gaps):
            files, result = shard.result
            folder.commit(shard, files)
            if forecast:
                _forecast(folder, gaps, shard, files, runner.workers.jobs)
                forecast = False
            yield result
    finally:
        folder.roll_back()
    folder.save()


def _forecast(folder: RunFolder, gaps: list[range], shard: Shard[object], files: Mapping[str, File], jobs: int) -> None:
    """Scale the first shard up to all the gaps."""
    plan, scale = folder.plan, sum(map(len, gaps)) / len(shard.matches)
    if (seconds := shard.seconds * scale / jobs) < _LONG_SECONDS:
        return
    if shard.rounds >= _TELLING_ROUNDS:
        sizes = {table: len(file.data) for table, file in files.items()}
        size = (sizes.pop("events", 0) * plan.logged_matches / plan.matches + sum(sizes.values())) * scale
    else:  # A small shard is mostly the files' own overhead.
        size = guessed_bytes(plan, gaps)
    check_disk(folder.path, size, plan.logged_matches > 0)
    notice(forecast_in_words(seconds, size))
