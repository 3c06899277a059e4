"""Playing a run into its folder, up to its size or until its intervals are narrow enough."""

from collections.abc import Mapping
from dataclasses import replace

from manpan.analysis.runs import measuring_everything, measuring_headline
from manpan.analysis.summary import Summary
from manpan.base.progress import notice, progress_bar
from manpan.base.spans import without
from manpan.simulate.forecast import forecast_in_words, guessed_bytes
from manpan.simulate.runner import PLAYING, Runner
from manpan.simulate.shard import Shard
from manpan.store.arms import Arms
from manpan.store.claim import check_disk
from manpan.store.folder import RunFolder
from manpan.store.shard_files import File

_LONG_SECONDS, _TELLING_ROUNDS = 5, 10_000


def play_run(folder: RunFolder, runner: Runner, jobs: int | None, finished: int) -> Summary:
    """Play the matches that the folder lacks, and return the summary of the whole run.

    `finished` is the size at which the run was completed earlier, or 0. The run never stops short of that size, even if
    damage to the folder has lost some of those matches.
    """
    plan, precision = folder.plan, folder.precision
    if folder.reported or not plan.tables or (precision and not precision.within_headline(plan)):
        name, measuring = "report", measuring_everything(plan)
    else:
        name, measuring = "headline", measuring_headline(plan)
    arms = Arms.of(folder.path, name, {"": plan}, measuring.of_arm)

    def up_to(matches: int, known: Summary) -> Summary:
        gaps = without([range(matches)], folder.spans)

        def after_the_first(shard: Shard[object], files: Mapping[str, File]) -> None:
            if gaps:
                _forecast(folder, gaps, shard, files, runner.workers.jobs)
            gaps.clear()

        played = arms.fill(runner, [("", folder)], matches, measuring, after_the_first)
        folder.save()
        return arms.summary(None, known + played, jobs)

    summary = Summary()
    if not precision:
        return up_to(plan.matches, summary)
    reach = max([finished, *(span.stop for span in folder.spans)])
    with progress_bar(PLAYING, (plan.matches - folder.played) * plan.match_rounds):
        for matches in (look for look in precision.looks(plan) if look >= reach):
            summary = up_to(matches, summary)
            if precision.is_met(plan, summary):
                break
    folder.plan = replace(folder.plan, matches=summary.size)
    folder.save()
    return summary


def _forecast(folder: RunFolder, gaps: list[range], shard: Shard[object], files: Mapping[str, File], jobs: int) -> None:
    """Forecast the time and the disk space by scaling the first shard up to all the missing matches.

    If the run will be long, check that the disk has room, and tell the user.
    """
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
