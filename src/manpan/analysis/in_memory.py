"""Measuring a few named figures of many plans in memory, for searches that keep no tables."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial

from manpan.analysis.batch import Batch, columns_for
from manpan.analysis.measuring import Measuring
from manpan.analysis.named import Figure, estimate_of, measures_of
from manpan.analysis.points import POINTS_USES, SHAPES, Wins
from manpan.analysis.summary import Key, Part, Summary
from manpan.analysis.tally import tally, uses_of
from manpan.engine.metrics.measures import Measure
from manpan.games.dataset import DataSet
from manpan.simulate.plan import Plan
from manpan.simulate.runner import Runner
from manpan.simulate.shard import Work
from manpan.stats.estimate import Estimate


def _summed(dataset: DataSet, names: Sequence[str]) -> list[Measure]:
    known = measures_of(dataset)
    wanted = {"mean_points" if name in SHAPES else name for name in names if name in known}
    wanted |= {part for name in wanted if (part := known[name].rests_on)}
    return [known[name] for name in sorted(wanted)]


def _summarise(names: Sequence[str], split: bool, batches: Sequence[Batch]) -> Summary:
    (batch,) = batches
    parts: dict[Key, Part] = {**tally(batch, _summed(batch.dataset, names), split)}
    return Summary([batch.matches], parts | Wins.of(batch).parts(None) if SHAPES.keys() & names else parts)


def summaries(runner: Runner, plans: Sequence[Plan], names: Sequence[str], split: bool = False) -> list[Summary]:
    """Play each plan, and sum the figures of these names for it. The plans must all be of the same size."""
    works = [
        Work([replace(plan, events=0)], Measuring(columns_for(plan, uses), partial(_summarise, names, split)))
        for plan in plans
        for uses in [[*uses_of(_summed(plan, names), split), *POINTS_USES]]
    ]
    totals = [Summary()] * len(plans)
    for number, shard in runner.play_each(works):
        totals[number] += shard.result
    return totals


def measured(runner: Runner, plans: Sequence[Plan], figures: Sequence[Figure]) -> list[Mapping[Figure, Estimate]]:
    """Play each plan, and estimate these figures for it."""
    split = any(each.player for each in figures) and len(plans[0].labels) > 1
    totals = summaries(runner, plans, [each.metric for each in figures], split)
    return [
        {each: estimate_of(plan, total, each) for each in figures} for plan, total in zip(plans, totals, strict=True)
    ]
