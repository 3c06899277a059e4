"""Forecasting how long a study will take. The players are timed on a sample, and the other costs are constants."""

from collections.abc import Sequence
from dataclasses import replace

from manpan.base.progress import is_shown, notice, without_bar
from manpan.simulate.forecast import forecast_in_words, guessed_bytes
from manpan.simulate.plan import Plan
from manpan.simulate.runner import Runner
from manpan.simulate.shard import Work, into
from manpan.simulate.sinks import Discard

_SAMPLING_SECONDS, _FEWEST_ROUNDS, _LARGEST_SHARE = 0.5, 4, 20
# The overhead of each arm and the time to write each round, as `scripts/benchmark.py forecasts` measures them. In a
# study of many small arms, these costs are nearly all of the time.
_ARM_SECONDS, _WRITING_SECONDS = 0.025, 1.2e-6


def _time_a_round(runner: Runner, plan: Plan, seconds: float) -> tuple[float, float]:
    """Measure the CPU time of a round, and the share of the planned rounds that are played and not lost to a bust."""
    size, timed = _FEWEST_ROUNDS, None
    while True:
        sample = replace(
            plan, matches=max(size // plan.match_rounds, 1), match_rounds=min(size, plan.match_rounds), events=0
        )
        with without_bar():
            played = list(runner.play(Work([sample], into(Discard))))
        spent, rounds = sum(each.seconds for each in played), sum(each.rounds for each in played)
        if spent <= seconds / 4 and size <= max(plan.rounds // _LARGEST_SHARE, 1000):
            size, timed = size * 8, None
        elif timed is None:
            timed = spent  # Time it again, since one pause, as for garbage collection, would look like slow players.
        else:
            return min(spent, timed) / rounds, rounds / sample.rounds


def seconds_to_play(runner: Runner, stored: Sequence[Plan], in_memory: Sequence[Plan]) -> float:
    """The `stored` arms are written to disk, and the `in_memory` plans are not."""
    kinds = {plan.seated: plan for plan in reversed([*stored, *in_memory])}
    timed = {kind: _time_a_round(runner, plan, _SAMPLING_SECONDS / len(kinds)) for kind, plan in kinds.items()}

    def playing(plan: Plan, writing: float) -> float:
        seconds, share = timed[plan.seated]
        return plan.rounds * share * (seconds + writing) / min(runner.workers.jobs, max(plan.matches, 1))

    total = sum(_ARM_SECONDS + playing(arm, _WRITING_SECONDS) for arm in stored if arm.matches)
    return total + sum(playing(plan, 0) for plan in in_memory)


def forecast(runner: Runner, stored: Sequence[Plan], in_memory: Sequence[Plan], reporting: float) -> None:
    """Tell the user how much time and disk space the play needs. `reporting` is the seconds of work that follow it."""
    if is_shown() and any(arm.matches for arm in stored):
        size = sum(guessed_bytes(arm, [range(arm.matches)]) for arm in stored)
        notice(forecast_in_words(seconds_to_play(runner, stored, in_memory) + reporting, size))
