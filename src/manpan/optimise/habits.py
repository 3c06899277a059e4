"""How a trained player's habits differ from its opponent's."""

import math
from collections.abc import Sequence
from dataclasses import replace

from manpan.analysis.batch import Batch, columns_for
from manpan.analysis.measuring import Measuring
from manpan.analysis.summary import Summary
from manpan.analysis.tally import tally, uses_of
from manpan.engine.metrics.catalogue import Catalogue
from manpan.engine.metrics.measures import Measure
from manpan.players.player import Player
from manpan.simulate.plan import Plan
from manpan.simulate.runner import Runner
from manpan.simulate.shard import Work
from manpan.stats.decisions import holm
from manpan.stats.estimate import ALPHA
from manpan.stats.moments import Moments
from manpan.stats.ratios import FEW_UNITS, Statistic, ratio
from manpan.studies.train.design import Difference


def choices_in(catalogue: Catalogue) -> list[Measure]:
    """List the figures for how often each question gets its bold answer. Each is the first figure of its group."""
    return [group.standing_alone()[0] for group in catalogue.decisions]


def habits_in(catalogue: Catalogue) -> list[Measure]:
    """List the figures that describe one player. The dealer's figures are left out, as they describe the table."""
    scoring = [each for group in catalogue.scoring for each in group.standing_alone()]
    return [*choices_in(catalogue), *(each for each in scoring if each.basis.whose in ("seat", "winner"))]


def _tallied(batches: Sequence[Batch]) -> Summary:
    (batch,) = batches
    return Summary([batch.matches], tally(batch, habits_in(batch.dataset.catalogue), split=True))


def _figures(runner: Runner, plan: Plan) -> Summary:
    columns = columns_for(plan, uses_of(habits_in(plan.catalogue), split=True))
    return sum((shard.result for shard in runner.play(Work([plan], Measuring(columns, _tallied)))), Summary())


def differences(runner: Runner, usual: Plan, learner: Player) -> list[Difference]:
    """List the habits that differ significantly after Holm's correction, the most significant first.

    The learner and its opponent are each measured against that same opponent, on independent deals.
    """
    mixed = replace(usual.reseeded("learner"), players=(learner, *usual.players[1:]))
    own, other = _figures(runner, mixed), _figures(runner, usual)
    measures = {(each.name, each.by and each.by.name): each for each in habits_in(usual.catalogue)}
    tested = []
    for key in sorted((key for key in own.parts.keys() & other.parts.keys() if key.of == 0), key=str):
        both: tuple[Moments, Moments] = own.moments(key), other.moments(key)
        one, two = map(ratio, both)
        if (
            one.value is not None
            and two.value is not None
            and (active := min(each.active for each in both)) >= FEW_UNITS
        ):
            gap = Statistic(one.value - two.value, math.hypot(one.error or 0, two.error or 0), active, active)
            learnt, theirs = (measures[key.name, key.bands].estimate(each) for each in both)
            tested.append((gap, Difference(key.name, key.bands, key.band, learnt, theirs)))
    tested.sort(key=lambda each: -each[0].z)
    return [habit for (_, habit), p in zip(tested, holm([gap.p_value for gap, _ in tested]), strict=True) if p < ALPHA]
