"""Playing stored matches again with the user's code, so that one folder never holds the play of two strategies."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from manpan.analysis.notables import biggest_rounds
from manpan.base import limits
from manpan.base.disk import files_in
from manpan.base.progress import without_bar
from manpan.replays.stored import played_again, stored_sample
from manpan.simulate.plan import Plan
from manpan.simulate.runner import Runner
from manpan.simulate.samples import changed, check_sample, not_repeating, repeats, tell
from manpan.store.folder import RunFolder
from manpan.store.total import TOTALS, Total

Resumed = tuple[RunFolder, Plan]
"""A folder, with the plan that is to continue in it."""


def totals_of(study: Path, arms: Mapping[str, RunFolder]) -> list[Total]:
    runs = {name: arm.identity for name, arm in arms.items()}
    return [Total.read(file, runs, limits.ROUNDS, of_all=False) for file in files_in(study / TOTALS, "*.json.gz")]


def gives_points(plan: Plan, match: int, index: int, points: int) -> bool:
    with without_bar():
        (block,) = played_again(replace(plan, tables=True), range(match, match + 1), range(index + 1))
    return block.table("rounds").select("round", "points").tail(1).collect().row(0) == (index, points)


def _check_arm(runner: Runner, name: str, arm: Resumed, totals: Sequence[Total], share: float) -> int | None:
    """Return the number of matches that agree with the folder, or None if the arm's play does not repeat."""
    folder, plan = arm
    sample = stored_sample(folder)
    for total in totals:
        sample |= total.samples.get(name, {})
    if sample:
        return check_sample(runner.play, plan, sample, share)
    # If a total has no sample, its biggest rounds are the only rows that can be compared.
    biggest = [each[:3] for total in totals for each in biggest_rounds(total.summary) if Path(each[3]).name == name]
    for points, match, index in biggest:
        if not gives_points(plan, match, index, points):
            if repeats(runner.play, plan, [match]):
                raise changed(plan, match)
            return None
    return len(biggest)


def recheck(runner: Runner, arms: Mapping[str, Resumed], totals: Sequence[Total]) -> tuple[int, list[str]]:
    """Refuse plans whose code no longer plays their folders' matches in the same way.

    A lone run is passed as an arm with the empty name. Return the number of matches that agree, and notes about any
    strategies whose play does not repeat.
    """
    agreeing = {name: _check_arm(runner, name, arm, totals, 1 / len(arms)) for name, arm in arms.items()}
    notes = {not_repeating(plan) for name, (_, plan) in arms.items() if agreeing[name] is None}
    return sum(filter(None, agreeing.values())), sorted(notes)


def check_resumed(runner: Runner, path: Path, arms: Mapping[str, Resumed]) -> None:
    """Recheck the arms that run the user's code. Call this before the folder of a run or a study is changed."""
    if own := {name: (folder, plan) for name, (folder, plan) in arms.items() if plan.own_files}:
        _, notes = recheck(runner, own, totals_of(path, {name: folder for name, (folder, _) in arms.items()}))
        for note in notes:
            tell(note)
