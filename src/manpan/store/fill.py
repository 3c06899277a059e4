"""Playing the matches that a folder lacks, into its tables or into its total."""

import time
from collections.abc import Callable, Mapping, Sequence
from functools import partial

from manpan.analysis.measuring import Collector, Measuring, Summarise, from_the_seed
from manpan.analysis.summary import Summary
from manpan.base.progress import notice
from manpan.base.spans import without
from manpan.base.text import Text
from manpan.simulate.checksums import sample_size
from manpan.simulate.plan import Plan
from manpan.simulate.runner import Runner
from manpan.simulate.shard import Play, Shard, Work
from manpan.simulate.sinks import both
from manpan.store.folder import RunFolder
from manpan.store.shard_files import File, ParquetSink
from manpan.store.total import Total

OnShard = Callable[[Shard[object], Mapping[str, File]], None]
"""A callback that gets each shard once the shard is stored, together with its files if it has any."""

REBUILDING = Text("Rebuilding: {fault}.", "다시 만듭니다: {fault}.")
_SAVING_SECONDS = 5
"""A total is written to disk this often, and also when play stops for any reason."""


def prepare(folder: RunFolder) -> None:
    for fault in folder.prepare():
        notice(REBUILDING(fault=fault.message))


def fill_tables(
    runner: Runner, folder: RunFolder, matches: int, measuring: Measuring[Summary] | None, on_shard: OnShard | None
) -> Summary:
    """Play whichever of the first `matches` a prepared folder lacks.

    Return the summary that `measuring` made of the newly played matches.
    """
    crowded = bool(measuring and measuring.in_full and folder.plan.logged_matches)
    work = Work([folder.plan], partial(_encode_and_measure, measuring), crowded=crowded)
    played = Summary()
    try:
        for shard in runner.play(work, without([range(matches)], folder.spans)):
            files, summary = shard.result
            folder.commit(shard, files)
            if on_shard:
                on_shard(shard, files)
            played += summary
    finally:
        folder.roll_back()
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
    arms: Mapping[str, Plan],
    summarise: Summarise,
    matches: int,
    on_shard: OnShard | None,
) -> None:
    """Bring a total up to the first `matches`. The workers summarise their shards, and this process only adds them."""
    work = Work(list(arms.values()), partial(from_the_seed, list(arms), summarise), in_pieces=True, sampled=True)
    written, due = total, 0.0
    try:
        for shard in runner.play(work, without([range(matches)], total.summary.matches)):
            total = total.plus(shard.result, shard.rounds)
            for (name, arm), sample in zip(arms.items(), shard.samples, strict=True):
                total = total.with_sample(name, sample, sample_size(arm))
            if time.monotonic() > due:
                total.write()
                written, due = total, time.monotonic() + _SAVING_SECONDS
            if on_shard:
                on_shard(shard, {})
    finally:
        if total is not written:
            total.write()
