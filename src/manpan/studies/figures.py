"""A few named figures of many plans, measured in memory, for searches that keep no tables."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from manpan.analysis.batch import Batch, columns_for
from manpan.analysis.measuring import Measuring
from manpan.analysis.points import POINTS_USES, SHAPES, Points, Wins
from manpan.analysis.summary import Key, Part, Summary
from manpan.analysis.tally import tally, uses_of
from manpan.base import values
from manpan.base.errors import InputError, quoted, unknown
from manpan.engine.measures import Measure, Unit
from manpan.simulate.plan import Plan
from manpan.simulate.runner import Runner
from manpan.simulate.shard import Work
from manpan.stats.estimate import Estimate
from manpan.stats.moments import Moments


class Figure(NamedTuple):
    metric: str
    player: int | None = None
    """Its number among the plan's players, from 1."""


def measures_of(plan: Plan) -> dict[str, Measure]:
    """Every figure that has a name."""
    return plan.catalogue.scalars | {each.name: each for each in plan.catalogue.players.measures} | SHAPES


def find_metric(typed: str, metrics: Iterable[str]) -> str:
    for alike in (str.strip, values.folded):
        for name in metrics:
            if alike(name) == alike(typed):
                return name
    raise unknown("metric", typed, metrics)


def value_for(measure: Measure, typed: object) -> float:
    """A value that the figure could have."""
    shares = measure.unit in (Unit.SHARE, Unit.PORTION)
    found = values.amount(typed, (*values.PERCENT, "원", "won", "점", "points"))
    if found is None or abs(found) > 10**30:
        raise InputError(f"{measure.name} needs a number, not {quoted(typed)}.")
    if shares and not -measure.signed <= found <= 1:
        raise InputError(f"{measure.name} lies between 0 and 1, so {quoted(typed)} decides nothing. Write 0.55 or 55%.")
    return float(found)


def strategy_of(plan: Plan, player: int | None) -> int | None:
    """Whose figures in a summary are this player's."""
    return None if player is None or len(plan.labels) == 1 else plan.labels.index(plan.players[player - 1].label)


def _summed(plan: Plan, names: Sequence[str]) -> list[Measure]:
    known = measures_of(plan)
    wanted = {"mean_points" if name in SHAPES else name for name in names if name in known}
    return [known[name] for name in sorted(wanted)]


def _summarise(names: Sequence[str], split: bool, batches: Sequence[Batch]) -> Summary:
    (batch,) = batches
    parts: dict[Key, Part] = {**tally(batch, _summed(batch.plan, names), split)}
    return Summary([batch.matches], parts | Wins.of(batch).parts(None) if SHAPES.keys() & names else parts)


def _estimate(plan: Plan, summary: Summary, figure: Figure) -> Estimate:
    if (measure := measures_of(plan).get(figure.metric)) is None:  # These rules have no such thing.
        return Estimate(0.0, 0.0, 0.0, plan.matches)
    if measure.name in SHAPES:
        return Points(summary, None).estimate(measure)
    moments = summary.get(Moments, Key(measure.name, strategy_of(plan, figure.player)))
    return measure.estimate(moments) if moments else Estimate(None, None, None, plan.matches)


def measured(runner: Runner, plans: Sequence[Plan], figures: Sequence[Figure]) -> list[Mapping[Figure, Estimate]]:
    """The plans are of one size."""
    names, split = [each.metric for each in figures], any(each.player for each in figures) and len(plans[0].labels) > 1
    works = [
        Work([replace(plan, events=0)], Measuring(columns_for(plan, uses), partial(_summarise, names, split)))
        for plan in plans
        for uses in [[*uses_of(_summed(plan, names), split), *POINTS_USES]]
    ]
    totals = [Summary()] * len(plans)
    for number, shard in runner.play_each(works):
        totals[number] += shard.result
    return [{each: _estimate(plan, total, each) for each in figures} for plan, total in zip(plans, totals, strict=True)]
