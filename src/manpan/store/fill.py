"""Playing whatever a folder lacks, into its tables or into its total."""

import time
from collections.abc import Callable, Mapping, Sequence
from functools import partial

from manpan.analysis.measuring import Collector, Measuring, Summarise, from_the_seed
from manpan.analysis.summary import Summary
from manpan.base.progress import notice
from manpan.base.spans import without
from manpan.base.text import Text
from manpan.simulate.checksums import sample_size
from manpan.simulate.forecast import forecast_in_words, guessed_bytes
from manpan.simulate.plan import Plan
from manpan.simulate.runner import Runner
from manpan.simulate.shard import Play, Shard, Work
from manpan.simulate.sinks import both
from manpan.store.claim import check_disk
from manpan.store.folder import RunFolder
from manpan.store.shard_files import File, ParquetSink
from manpan.store.total import Total

REBUILDING = Text("Rebuilding: {fault}.", "다시 만듭니다: {fault}.")
_LONG_SECONDS, _TELLING_ROUNDS = 5, 10_000
_SAVING_SECONDS = 5
"""A total is written this often, and when play stops for any reason."""


def prepare(folder: RunFolder) -> None:
    for fault in folder.prepare():
        notice(REBUILDING(fault=fault.message))


def fill(
    runner: Runner, folder: RunFolder, matches: int, measuring: Measuring[Summary] | None = None, forecast: bool = False
) -> Summary:
    """Play what a prepared folder lacks of its first so many matches, and return what `measuring` made of those."""
    gaps, played = without([range(matches)], folder.spans), Summary()

    def tell(shard: Shard[object], files: Mapping[str, File]) -> None:
        nonlocal forecast
        if forecast:
            _forecast(folder, gaps, shard, files, runner.workers.jobs)
        forecast = False

    if folder.plan.tables:
        most = measuring.most_rounds if measuring else None
        try:
            for shard in runner.play(
                Work([folder.plan], partial(_encode_and_measure, measuring), most_rounds=most), gaps
            ):
                files, summary = shard.result
                folder.commit(shard, files)
                tell(shard, files)
                played += summary
        finally:
            folder.roll_back()
    else:
        assert measuring
        folder.total = add_up(runner, folder.total, {"": folder}, measuring.of_arm, matches, partial(tell, files={}))
    folder.save()
    return played


def _encode_and_measure(
    measuring: Measuring[Summary] | None, play: Play, arms: Sequence[Plan], matches: range
) -> tuple[dict[str, File], Summary]:
    files, batch = play(arms[0], matches, both(ParquetSink, partial(Collector, measuring.columns if measuring else {})))
    return files, measuring.measure([batch]) if measuring else Summary()


def add_up(
    runner: Runner,
    total: Total,
    arms: Mapping[str, RunFolder],
    summarise: Summarise,
    matches: int,
    on_shard: Callable[[Shard[object]], None] = lambda shard: None,
) -> Total:
    """Bring a total up to the first so many matches. The workers summarise, so nothing is left here but to add."""
    work = Work(
        [arm.plan for arm in arms.values()], partial(from_the_seed, list(arms), summarise), in_pieces=True, sampled=True
    )
    written, due = total, 0.0
    try:
        for shard in runner.play(work, without([range(matches)], total.summary.matches)):
            total = total.plus(shard.result, shard.rounds)
            for (name, arm), sample in zip(arms.items(), shard.samples, strict=True):
                total = total.with_sample(name, sample, sample_size(arm.plan))
            if time.monotonic() > due:
                total.write()
                written, due = total, time.monotonic() + _SAVING_SECONDS
            on_shard(shard)
    finally:
        if total is not written:
            total.write()
    return total


def _forecast(folder: RunFolder, gaps: list[range], shard: Shard[object], files: Mapping[str, File], jobs: int) -> None:
    """Scale the first shard up to all the gaps."""
    plan, scale = folder.plan, sum(map(len, gaps)) / len(shard.matches)
    if (seconds := shard.seconds * scale / jobs) < _LONG_SECONDS:
        return
    if files and shard.rounds >= _TELLING_ROUNDS:
        sizes = {table: len(file.data) for table, file in files.items()}
        size = (sizes.pop("events", 0) * plan.logged_matches / plan.matches + sum(sizes.values())) * scale
    else:  # A small shard is mostly the files' own overhead.
        size = guessed_bytes(plan, gaps)
    check_disk(folder.path, size, plan.logged_matches > 0)
    notice(forecast_in_words(seconds, size))
